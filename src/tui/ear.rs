//! What comes from the piano: the connection, the keys that are down, and where each note goes.

use std::sync::Arc;

use crossterm::event::{KeyCode, KeyEvent as TypedKey};

use super::action::Action;
use super::app::App;
use super::dialogs::Dialog;
use super::effect::Effect;
use super::event::Source;
use super::recording::Recording;
use crate::device::{InputEvent, InputStatus, computer_key};
use crate::library::Identifier;
use crate::score::{KeyEvent, Micros, Performance};

/// Terminals do not report releases, so a computer key sounds for this long.
const COMPUTER_NOTE: Micros = Micros::from_millis(350);

#[derive(Default)]
pub struct Ear {
    pub status: InputStatus,
    pub held: Vec<u8>,
    pub recording: Option<Recording>,
    pub identifier: Option<Arc<Identifier>>,
    /// A checksum of the pieces that the identifier was last asked to know.
    pub known: Option<u64>,
    /// The octave shift, while the computer's keys are a piano.
    pub computer_piano: Option<i8>,
    releases: Vec<(Micros, u8)>,
    pub is_playing_back: bool,
    has_asked_about_sound: bool,
}

impl App {
    pub(super) fn hear(&mut self, source: Source, event: InputEvent) {
        match event {
            InputEvent::Key(at, event) => self.hear_key(source, at, event),
            InputEvent::Status(status) => self.connection_changed(status),
            InputEvent::ReplayEnded if source == Source::Playback => drop(self.stop_playback()),
            InputEvent::ReplayEnded => self.finish_take(),
        }
    }

    fn hear_key(&mut self, source: Source, at: Micros, event: KeyEvent) {
        let is_press = matches!(event, KeyEvent::Press { .. });
        if source != Source::Keyboard || self.preferences.sound_keys != Some(false) {
            self.effects.push(Effect::SoundKey(event));
        }
        if let KeyEvent::Press { key, .. } | KeyEvent::Release { key } = event {
            self.ear.held.retain(|held| *held != key);
            self.ear.held.extend(is_press.then_some(key));
        }
        if source == Source::Playback {
            return self.play_in_room(at, event);
        }
        if let KeyEvent::Press { key, .. } = event {
            match &mut self.dialog {
                Some(Dialog::Range(learner)) => {
                    return learner.press(key).map_or((), |range| self.set_range(range));
                }
                Some(Dialog::Latency(meter)) => {
                    return meter
                        .press(at)
                        .map_or((), |latency| self.set_latency(latency));
                }
                _ => {}
            }
            self.make_way_for_playing();
        }
        self.record(at, event);
        if self.results.is_none() && self.timer.is_none() {
            self.play_in_room(at, event);
        }
        if is_press {
            self.name_the_take();
        }
        if is_press && source == Source::Keyboard {
            self.get_to_know_keyboard();
        }
    }

    /// Playing clears away what was only there to be looked at.
    fn make_way_for_playing(&mut self) {
        self.notice
            .take_if(|notice| self.now.clock >= notice.read_by);
        self.stop_preview();
        self.stop_playback();
        self.dialog
            .take_if(|dialog| matches!(dialog, Dialog::Menu(menu) if menu.is_fleeting));
        if self.ear.recording.is_none() && self.dialog.is_none() {
            self.results = None;
            if self
                .practice
                .as_ref()
                .is_some_and(|practice| practice.by_ear)
            {
                self.close_practice();
            }
        }
    }

    fn get_to_know_keyboard(&mut self) {
        let port = self.ear.status.connected.clone();
        if port.is_some() && port != self.preferences.port {
            self.prefer(move |preferences| preferences.port.clone_from(&port));
        }
        if self.preferences.sound_keys.is_none()
            && self.dialog.is_none()
            && !std::mem::replace(&mut self.ear.has_asked_about_sound, true)
        {
            self.ask_about_speakers();
        }
    }

    fn connection_changed(&mut self, status: InputStatus) {
        match (&self.ear.status.connected, &status.connected) {
            (Some(lost), None) => {
                self.complain(format!(
                    "{lost} has gone. What you played is kept; plug it in again to go on."
                ));
                self.pause_practice();
            }
            (None, Some(found)) => self.say(format!("Listening to {found}.")),
            _ => {}
        }
        self.effects.extend(
            (!status.ports.is_empty() && self.preferences.sound_keys != Some(false))
                .then_some(Effect::WarmSound),
        );
        self.ear.status = status;
    }

    pub(super) fn switch_listening(&mut self) {
        let on = !self.preferences.listening;
        self.end_take();
        self.prefer(move |preferences| preferences.listening = on);
        self.say(if on {
            "Recording is on: whatever you play becomes a take.".into()
        } else {
            format!(
                "Recording is off until you press {} again.",
                self.key_for(Action::Listening)
            )
        });
    }

    pub(super) fn start_computer_piano(&mut self) {
        self.ear.computer_piano = Some(0);
        self.effects.push(Effect::WarmSound);
    }

    /// False if the key is not the piano's.
    pub(super) fn press_on_computer_piano(&mut self, typed: TypedKey) -> bool {
        let Some(octave) = &mut self.ear.computer_piano else {
            return false;
        };
        match typed.code {
            KeyCode::Esc => self.ear.computer_piano = None,
            KeyCode::Char('z') => *octave = (*octave - 1).max(-3),
            KeyCode::Char('x') => *octave = (*octave + 1).min(3),
            KeyCode::Char(letter) if letter.is_lowercase() || letter == ';' => {
                // A slip of the finger must not quit or change the mode.
                let Some(key) = computer_key(letter, *octave) else {
                    return true;
                };
                self.ear.releases.retain(|(_, held)| *held != key);
                self.ear
                    .releases
                    .push((self.now.clock + COMPUTER_NOTE, key));
                self.hear_key(
                    Source::StandIn,
                    self.now.clock,
                    KeyEvent::Press { key, velocity: 80 },
                );
            }
            _ if self.look.keymap.action(self.screen(), typed) == Some(Action::ComputerPiano) => {
                self.ear.computer_piano = None
            }
            _ => return false,
        }
        true
    }

    pub(super) fn play_back(&mut self, played: Performance) {
        self.ear.is_playing_back = true;
        self.effects
            .push(Effect::Replay(Some((Source::Playback, played))));
    }

    /// False if nothing was being played back.
    pub(super) fn stop_playback(&mut self) -> bool {
        if !std::mem::take(&mut self.ear.is_playing_back) {
            return false;
        }
        self.effects.push(Effect::Replay(None));
        self.return_from_playback();
        true
    }

    pub(super) fn tick_ear(&mut self) {
        let now = self.now.clock;
        for (_, key) in self
            .ear
            .releases
            .extract_if(.., |(at, _)| *at <= now)
            .collect::<Vec<_>>()
        {
            self.hear_key(Source::StandIn, now, KeyEvent::Release { key });
        }
        self.tick_recording();
    }

    pub(super) fn ear_wake(&self) -> Option<Micros> {
        self.ear
            .releases
            .iter()
            .map(|(at, _)| *at)
            .chain(self.recording_wake())
            .min()
    }
}
