//! Decides which port is the keyboard, and tidies what it sends. It touches no driver.

use super::{InputEvent, InputStatus};
use crate::device::held::Held;
use crate::device::ports::{self, BUSY_ADVICE, NO_KEYBOARD_ADVICE, NO_MIDI_ADVICE};
use crate::score::{KeyEvent, Micros};

/// A layered voice sends each press on two channels. No finger repeats a key this fast.
const DOUBLED: Micros = Micros::from_millis(15);

pub struct Selector {
    on_event: Box<dyn Fn(InputEvent) + Send>,
    preferred: Option<String>,
    /// `None` without a MIDI system.
    ports: Option<Vec<String>>,
    /// The ports that would not open.
    busy: Vec<String>,
    /// The port that has sent a note.
    playing: Option<String>,
    /// The port that was playing when it went away.
    lost: Option<String>,
    held: Held,
    pressed_at: [Option<Micros>; 256],
    latest: Micros,
    reported: Option<InputStatus>,
}

impl Selector {
    pub fn new(preferred: Option<String>, on_event: impl Fn(InputEvent) + Send + 'static) -> Self {
        Self {
            on_event: Box::new(on_event),
            preferred,
            ports: None,
            busy: Vec::new(),
            playing: None,
            lost: None,
            held: Held::default(),
            pressed_at: [None; 256],
            latest: Micros::ZERO,
            reported: None,
        }
    }

    pub fn prefer(&mut self, name: Option<String>, now: Micros) {
        self.preferred = name;
        self.lost = None;
        self.let_go(now);
    }

    /// Takes the latest list of ports.
    pub fn found(&mut self, ports: Option<Vec<String>>, now: Micros) {
        self.ports = ports;
        if let Some(playing) = self.playing.clone() {
            if !self.present().contains(&playing) {
                self.lost = Some(playing);
                self.let_go(now);
            } else if !self.wants(&playing) {
                self.let_go(now);
            }
        }
    }

    /// Takes the wanted ports that could not be opened, which ends a scan.
    pub fn opened_all_but(&mut self, busy: Vec<String>) {
        self.busy = busy;
        self.report();
    }

    /// Until one is chosen, every port is listened to.
    pub fn wants(&self, port: &str) -> bool {
        self.chosen().is_none_or(|chosen| chosen == port)
    }

    pub fn hear(&mut self, port: &str, at: Micros, event: KeyEvent) {
        if !self.wants(port) {
            return;
        }
        if let KeyEvent::Press { key, .. } = event {
            if self.playing.is_none() {
                (self.playing, self.lost) = (Some(port.into()), None);
                self.report();
            }
            let before = self.pressed_at[usize::from(key)].replace(at);
            if before.is_some_and(|before| at - before < DOUBLED) && self.held.is_down(key) {
                return;
            }
        }
        if self.held.moves(event) {
            self.send(at, event);
        }
    }

    /// Releases what was down, since the real releases will never arrive.
    pub fn let_go(&mut self, now: Micros) {
        self.playing = None;
        for event in self.held.release_all() {
            self.send(now, event);
        }
    }

    fn send(&mut self, at: Micros, event: KeyEvent) {
        self.latest = self.latest.max(at);
        (self.on_event)(InputEvent::Key(self.latest, event));
    }

    fn present(&self) -> &[String] {
        self.ports.as_deref().unwrap_or_default()
    }

    fn chosen(&self) -> Option<&String> {
        let preferred = self.preferred.as_deref();
        let index = preferred.and_then(|name| ports::find(self.present().iter(), name));
        index
            .map(|index| &self.present()[index])
            .or(self.playing.as_ref())
    }

    fn status(&self) -> InputStatus {
        let ports = self.present();
        let returned = self.lost.as_ref().filter(|lost| ports.contains(lost));
        let only = ports
            .first()
            .filter(|_| ports.len() == 1 && self.lost.is_none());
        let keyboard = self.chosen().or(returned).or(only);
        let connected = keyboard.filter(|name| !self.busy.contains(name));
        let problem = match (&self.ports, self.busy.first(), &self.lost) {
            _ if connected.is_some() => None,
            (None, ..) => Some(format!("MIDI is not available. {NO_MIDI_ADVICE}")),
            (_, Some(busy), _) => Some(format!("{busy} would not open. {BUSY_ADVICE}")),
            (_, _, Some(lost)) => Some(format!("{lost} is unplugged. Plug it in to carry on.")),
            _ if ports.is_empty() => Some(format!("No keyboard found. {NO_KEYBOARD_ADVICE}")),
            _ => Some("Several MIDI devices found. Play a note on the one to use.".into()),
        };
        InputStatus {
            ports: ports.to_vec(),
            connected: connected.cloned(),
            problem,
        }
    }

    fn report(&mut self) {
        let status = self.status();
        if self.reported.as_ref() != Some(&status) {
            self.reported = Some(status.clone());
            (self.on_event)(InputEvent::Status(status));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::{self, Receiver};

    use super::*;
    use crate::score::Pedal;

    const PRESS: KeyEvent = KeyEvent::Press {
        key: 60,
        velocity: 70,
    };
    const RELEASE: KeyEvent = KeyEvent::Release { key: 60 };

    const fn sustain(down: bool) -> KeyEvent {
        let pedal = Pedal::Sustain;
        KeyEvent::Pedal { pedal, down }
    }

    struct Desk(Selector, Receiver<InputEvent>);

    impl Desk {
        fn new(preferred: Option<&str>, ports: &[&str]) -> Self {
            let (sender, events) = mpsc::channel();
            let on_event = move |event| sender.send(event).unwrap();
            let mut desk = Self(Selector::new(preferred.map(Into::into), on_event), events);
            desk.scan(ports);
            desk
        }

        fn scan(&mut self, ports: &[&str]) {
            let names = ports.iter().map(ToString::to_string).collect();
            self.0.found(Some(names), Micros::ZERO);
            self.0.opened_all_but(Vec::new());
        }

        fn keys(&self) -> Vec<KeyEvent> {
            let key = |event| match event {
                InputEvent::Key(_, key) => Some(key),
                _ => None,
            };
            self.1.try_iter().filter_map(key).collect()
        }

        fn says(&self) -> String {
            let status = self.0.reported.clone().unwrap();
            status.connected.xor(status.problem).unwrap()
        }
    }

    #[test]
    fn the_port_that_sends_a_note_wins() {
        let mut desk = Desk::new(None, &["Interface"]);
        desk.scan(&["Interface", "Piano"]);
        assert!(desk.says().contains("Play a note"));
        desk.0.hear("Piano", Micros(0), PRESS);
        desk.0.hear("Interface", Micros(90_000), PRESS);
        assert_eq!((desk.says(), desk.keys()), ("Piano".into(), vec![PRESS]));
    }

    #[test]
    fn another_keyboard_serves_until_the_preferred_one_appears() {
        let mut desk = Desk::new(Some("Piano"), &["Spare"]);
        desk.0.hear("Spare", Micros(0), PRESS);
        desk.scan(&["Spare", "Piano"]);
        assert_eq!(desk.says(), "Piano");
        assert_eq!(desk.keys(), [PRESS, RELEASE]);
        assert!(!desk.0.wants("Spare"));
    }

    #[test]
    fn unplugging_releases_keys_and_pedal_and_replugging_carries_on() {
        let mut desk = Desk::new(None, &["Interface", "Piano"]);
        desk.0.hear("Piano", Micros(0), PRESS);
        desk.0.hear("Piano", Micros(1), sustain(true));
        desk.scan(&["Interface"]);
        assert_eq!(desk.keys()[2..], [RELEASE, sustain(false)]);
        assert!(desk.says().starts_with("Piano is unplugged"));
        desk.scan(&["Interface", "Piano"]);
        assert_eq!(desk.says(), "Piano");
    }

    #[test]
    fn status_is_sent_only_on_change() {
        let mut desk = Desk::new(None, &[]);
        desk.scan(&[]);
        assert_eq!(desk.1.try_iter().count(), 1);
        assert!(desk.says().starts_with("No keyboard"));
    }

    #[test]
    fn a_busy_port_and_a_missing_sequencer_are_explained() {
        let mut desk = Desk::new(None, &["Piano"]);
        desk.0.opened_all_but(vec!["Piano".into()]);
        assert!(desk.says().contains("Another program"));
        desk.0.found(None, Micros::ZERO);
        desk.0.opened_all_but(Vec::new());
        assert!(desk.says().starts_with("MIDI is not available"));
    }

    #[test]
    fn half_pedal_floods_and_layered_voices_count_once() {
        let mut desk = Desk::new(None, &["Piano"]);
        let sent = [sustain(true), sustain(true), PRESS, PRESS, RELEASE, RELEASE];
        for event in sent {
            desk.0.hear("Piano", Micros(0), event);
        }
        assert_eq!(desk.keys(), [sustain(true), PRESS, RELEASE]);
    }

    #[test]
    fn a_key_repeated_without_rising_fully_counts_twice() {
        let mut desk = Desk::new(None, &["Piano"]);
        desk.0.hear("Piano", Micros(0), PRESS);
        desk.0.hear("Piano", Micros::from_millis(80), PRESS);
        assert_eq!(desk.keys(), [PRESS, PRESS]);
    }
}
