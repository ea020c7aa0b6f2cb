//! Draws the practice room.

use std::borrow::Cow;

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Styled;
use ratatui::text::Line;

use super::Practice;
use crate::practice::{Mode, NoteMark};
use crate::score::{Hands, Repeats};
use crate::tui::action::Action;
use crate::tui::app::App;
use crate::tui::widgets::key_hints;
use crate::tui::widgets::music::MusicView;

/// How many of the latest passes are shown.
const PASSES: usize = 8;

impl App {
    pub(in crate::tui) fn draw_practice(&self, frame: &mut Frame, area: Rect) {
        let Some(practice) = &self.practice else {
            return;
        };
        let (theme, room, setup) = (&self.look.theme, &practice.room, practice.room.setup());
        let [controls, music] = area.layout(&Layout::vertical([
            Constraint::Length(1),
            Constraint::Fill(1),
        ]));
        let pulse = self.pulse_line(practice);
        let [choices, beat] = controls.layout(&Layout::horizontal([
            Constraint::Fill(1),
            Constraint::Length(pulse.width() as u16),
        ]));
        frame.render_widget(self.choices_line(practice, choices.width.into()), choices);
        frame.render_widget(pulse, beat);
        // Notes that Etude could not have heard were not missed.
        let unheard = |mark: &NoteMark| {
            if *mark == NoteMark::Missed {
                NoteMark::Waiting
            } else {
                *mark
            }
        };
        let marks: Cow<[NoteMark]> = if self.can_hear(practice) {
            room.marks().into()
        } else {
            room.marks().iter().map(unheard).collect()
        };
        let view = MusicView {
            view: self.preferences.view,
            score: room.score(),
            engraving: &practice.engraving,
            position: room.playhead(),
            marks: &marks,
            wrong_keys: room.wrong_keys(),
            held: &self.ear.held,
            expected: room.expected(),
            range: setup.range,
            hands: setup.hands,
            passage: setup.passage,
            note_names: self.preferences.note_names,
            styles: &theme.music,
        };
        frame.render_widget(view, music);
    }

    fn can_hear(&self, practice: &Practice) -> bool {
        !self.ear.status.ports.is_empty()
            || self.ear.computer_piano.is_some()
            || self.ear.is_playing_back
            || !practice.matches.is_empty()
            || practice.has_heard
    }

    /// Each choice with its key, as many as fit.
    fn choices_line(&self, practice: &Practice, width: usize) -> Line<'static> {
        let setup = practice.room.setup();
        let state = |words: &str, on: bool| format!("{words} {}", if on { "on" } else { "off" });
        let tempo = format!(
            "{:.0} BPM{}",
            practice.room.bpm(),
            if setup.ramp { " ↗" } else { "" }
        );
        let choices = [
            Some((Action::Mode, setup.mode.words().into())),
            Some((Action::Hands, setup.hands.words().into())),
            Some((
                Action::Loop,
                setup
                    .passage
                    .map_or("no loop".into(), |bars| bars.to_string()),
            )),
            Some((Action::More, tempo)),
            Some((Action::Click, state("click", setup.metronome))),
            (setup.hands != Hands::Both)
                .then(|| (Action::Accompany, state("other hand", setup.accompany))),
            practice
                .repeats
                .map(|repeats| (Action::Repeats, state("repeats", repeats == Repeats::Taken))),
            Some((Action::Ramp, state("ramp", setup.ramp))),
        ];
        let key = |action| {
            if action == Action::More {
                self.key_for(action) + &self.key_for(Action::Less)
            } else {
                self.key_for(action)
            }
        };
        let mut line = Line::default();
        for hint in choices.into_iter().flatten().map(|(action, words)| {
            key_hints(
                &crate::tui::theme::Theme {
                    quiet: self.look.theme.text,
                    ..self.look.theme.clone()
                },
                [(key(action), words)],
            )
        }) {
            if line.width() + hint.width() <= width {
                line.spans.extend(hint.spans);
            }
        }
        line
    }

    /// The visible metronome.
    fn pulse_line(&self, practice: &Practice) -> Line<'static> {
        let theme = &self.look.theme;
        match practice.room.beat() {
            Some((beat, beats @ ..=6)) => (1..=beats)
                .map(|each| {
                    if each == beat {
                        "● ".set_style(theme.key)
                    } else {
                        "○ ".set_style(theme.quiet)
                    }
                })
                .collect(),
            Some((beat, beats)) => Line::styled(format!("{beat:2} of {beats} "), theme.key),
            None => Line::default(),
        }
    }

    /// What is going on in the room, or what to do in it.
    pub(in crate::tui) fn practice_line(&self) -> String {
        let Some(practice) = &self.practice else {
            return String::new();
        };
        let (room, start) = (&practice.room, self.key_for(Action::StartStop));

        let passes: String = practice
            .passes
            .iter()
            .rev()
            .take(PASSES)
            .rev()
            .map(|pass| {
                if pass.clean {
                    " ✓".into()
                } else {
                    format!(" {:.0}%", 100.0 * pass.accuracy)
                }
            })
            .collect();
        let state = match room.setup().mode {
            _ if room.counting_in() => "Counting in…".into(),
            _ if !passes.is_empty() && room.setup().passage.is_some() => format!("Passes:{passes}"),
            _ if room.is_running() => format!("Bar {}", room.score().bar_at(room.position())),
            _ if self.programme.is_some() => String::new(),
            Mode::Listen => format!("{start} plays it."),
            Mode::InTime => format!("{start} counts you in, or start on the first note."),
            _ if !self.can_hear(practice) => format!(
                "Etude cannot hear you. {} times your practice; {} plays on the computer's keys.",
                self.key_for(Action::Timer),
                self.key_for(Action::ComputerPiano)
            ),
            _ => "Begin when you like, anywhere in the piece.".into(),
        };
        self.programme_line()
            .into_iter()
            .chain(Some(state).filter(|state| !state.is_empty()))
            .collect::<Vec<_>>()
            .join("  ·  ")
    }
}
