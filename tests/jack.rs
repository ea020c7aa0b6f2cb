//! The real midir path, against a JACK server that needs no hardware.
//!
//! Run with `cargo test --features jack --test jack`, with `jackd` installed.
#![cfg(feature = "jack")]
#![allow(clippy::unwrap_used, clippy::panic)]

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use etude::device::{Clock, InputEvent, InputStatus, MidiIn, Sound, SoundSettings, check};
use etude::practice::Cue;
use etude::score::{KeyEvent, Micros, Pedal};
use midir::os::unix::{VirtualInput, VirtualOutput};
use midir::{MidiInput, MidiOutput, MidiOutputConnection};

const PATIENCE: Duration = Duration::from_secs(30);

struct Server(Child);

impl Server {
    /// In synchronous mode a busy machine makes the server late, instead of losing messages.
    fn start(name: &str) -> Self {
        let child = Command::new("jackd")
            .args(["--name", name, "--no-realtime", "--sync"])
            .args(["-d", "dummy", "-r", "48000", "-p", "256"])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .expect("jackd is installed");
        let (server, began) = (Self(child), Instant::now());
        while MidiOutput::new("probe").is_err() {
            assert!(began.elapsed() < PATIENCE, "jackd did not start");
            std::thread::sleep(Duration::from_millis(50));
        }
        server
    }
}

impl Drop for Server {
    /// Killed outright, it would keep one of JACK's eight server slots.
    fn drop(&mut self) {
        Command::new("kill")
            .arg(self.0.id().to_string())
            .status()
            .ok();
        self.0.wait().ok();
    }
}

fn plug_in(name: &str) -> MidiOutputConnection {
    MidiOutput::new(name)
        .unwrap()
        .create_virtual("keys")
        .unwrap()
}

const fn press(key: u8) -> KeyEvent {
    KeyEvent::Press { key, velocity: 64 }
}

const fn sustain(down: bool) -> KeyEvent {
    let pedal = Pedal::Sustain;
    KeyEvent::Pedal { pedal, down }
}

struct Listener {
    input: MidiIn,
    events: Receiver<InputEvent>,
}

impl Listener {
    fn start(clock: Clock) -> Self {
        let (sender, events) = mpsc::channel();
        let input = MidiIn::start(clock, None, move |event| {
            sender.send(event).ok();
        });
        Self { input, events }
    }

    /// Waits for a status that says `words`. No key may come before it.
    #[track_caller]
    fn until(&self, words: &str) -> InputStatus {
        loop {
            let event = self.events.recv_timeout(PATIENCE).expect(words);
            let InputEvent::Status(status) = event else {
                panic!("{event:?} came before {words:?}");
            };
            let said = status.connected.as_ref().or(status.problem.as_ref());
            if said.unwrap().starts_with(words) {
                return status;
            }
        }
    }

    /// JACK drops what is sent in the cycle in which a connection is made. A pedal that is down
    /// already does not move, so pressing it again is harmless.
    fn until_heard(&self, keyboard: &mut MidiOutputConnection) {
        let began = Instant::now();
        while !matches!(self.events.recv_timeout(Duration::from_millis(50)), Ok(InputEvent::Key(_, event)) if event == sustain(true))
        {
            assert!(began.elapsed() < PATIENCE, "the pedal was not heard");
            keyboard.send(&[0xb0, 64, 127]).unwrap();
        }
        keyboard.send(&[0xb0, 64, 0]).unwrap();
        assert_eq!(self.key().1, sustain(false));
    }

    #[track_caller]
    fn key(&self) -> (Micros, KeyEvent) {
        loop {
            if let InputEvent::Key(at, event) = self.events.recv_timeout(PATIENCE).unwrap() {
                return (at, event);
            }
        }
    }
}

/// One test, because the server is chosen by the environment of the whole process.
#[test]
fn a_keyboard_from_plugging_in_to_leaving() {
    let name = format!("etude-test-{}", std::process::id());
    // SAFETY: no other thread of this process reads the environment yet.
    unsafe { std::env::set_var("JACK_DEFAULT_SERVER", &name) };
    let _server = Server::start(&name);
    let clock = Clock::start();
    let listener = Listener::start(clock);
    listener.until("No keyboard");

    let _loopback = plug_in("Midi Through");
    let mut piano = plug_in("Piano");
    assert_eq!(listener.until("Piano:keys").ports, ["Piano:keys"]);
    listener.until_heard(&mut piano);
    notes_arrive_in_order_through_a_flood(clock, &listener, &mut piano);
    let mut piano = unplugging_mid_take_releases_and_recovers(&listener, piano);
    a_note_or_a_name_chooses_among_several(&listener, &mut piano);

    let keyboard = &check(&SoundSettings::default(), Some("piano"))[0];
    assert!(keyboard.ok && keyboard.found == "Piano:keys");
    midi_out_sends_only_the_music_and_releases_it(clock);
}

fn notes_arrive_in_order_through_a_flood(
    clock: Clock,
    listener: &Listener,
    piano: &mut MidiOutputConnection,
) {
    let mut latest = clock.now();
    for key in 21..=108 {
        let noise: [&[u8]; 3] = [&[0xf8], &[0xfe], &[0xb0, 88, 17]];
        for message in noise.repeat(5) {
            piano.send(message).unwrap();
        }
        piano.send(&[0x90, key, 64]).unwrap();
        piano.send(&[0x90, key, 0]).unwrap();
        for expected in [press(key), KeyEvent::Release { key }] {
            let (at, event) = listener.key();
            assert_eq!(event, expected);
            assert!(latest <= at && at <= clock.now());
            latest = at;
        }
    }
}

fn unplugging_mid_take_releases_and_recovers(
    listener: &Listener,
    mut piano: MidiOutputConnection,
) -> MidiOutputConnection {
    for message in [[0xb0, 64, 90], [0xb0, 64, 127], [0x90, 60, 64]] {
        piano.send(&message).unwrap();
    }
    assert_eq!(
        [listener.key().1, listener.key().1],
        [sustain(true), press(60)]
    );
    drop(piano);
    assert_eq!(listener.key().1, KeyEvent::Release { key: 60 });
    let (unplugged, event) = listener.key();
    assert_eq!(event, sustain(false));
    listener.until("Piano:keys is unplugged");

    let mut piano = plug_in("Piano");
    assert_eq!(listener.until("Piano:keys").problem, None);
    listener.until_heard(&mut piano);
    piano.send(&[0x90, 62, 64]).unwrap();
    piano.send(&[0x80, 62, 0]).unwrap();
    let (at, event) = listener.key();
    assert!(event == press(62) && at > unplugged);
    assert_eq!(listener.key().1, KeyEvent::Release { key: 62 });
    piano
}

fn a_note_or_a_name_chooses_among_several(listener: &Listener, piano: &mut MidiOutputConnection) {
    let mut organ = plug_in("Organ");
    listener.input.prefer(None);
    listener.until("Several");
    listener.until_heard(&mut organ);
    organ.send(&[0x90, 70, 64]).unwrap();
    listener.until("Organ:keys");
    assert_eq!(listener.key().1, press(70));

    listener.input.prefer(Some("piano".into()));
    assert_eq!(listener.key().1, KeyEvent::Release { key: 70 });
    listener.until("Piano:keys");
    listener.until_heard(piano);
    organ.send(&[0x90, 71, 64]).unwrap();
    piano.send(&[0x90, 72, 64]).unwrap();
    assert_eq!(listener.key().1, press(72));
}

fn midi_out_sends_only_the_music_and_releases_it(clock: Clock) {
    let (sender, messages) = mpsc::channel();
    let on_message = move |_, bytes: &[u8], _: &mut ()| {
        sender.send(KeyEvent::from_midi(bytes)).ok();
    };
    let instrument = MidiInput::new("Instrument").unwrap();
    let _port = instrument.create_virtual("sound", on_message, ()).unwrap();
    let next = || messages.recv_timeout(PATIENCE).unwrap();
    let settings = SoundSettings {
        volume: 0.0,
        midi_out: Some("instrument".into()),
        ..SoundSettings::default()
    };
    let sound = Sound::start(clock, settings);
    let soon = clock.now() + Micros::from_millis(1_500);
    sound.key(press(40));
    sound.schedule(&[
        Cue::click(soon, true),
        Cue::key(soon, press(60)),
        Cue::key(soon + Micros::from_millis(60_000), press(61)),
    ]);
    assert_eq!(next(), Some(press(60)));
    assert!(clock.now() >= soon);
    sound.hush();
    assert_eq!(next(), Some(KeyEvent::Release { key: 60 }));

    sound.schedule(&[sustain(true), press(62)].map(|event| Cue::key(clock.now(), event)));
    assert_eq!([next(), next()], [Some(sustain(true)), Some(press(62))]);
    let crash = AssertUnwindSafe(move || {
        let _owned = sound;
        resume_unwind(Box::new(()))
    });
    assert!(catch_unwind(crash).is_err());
    let released = [KeyEvent::Release { key: 62 }, sustain(false)];
    assert_eq!([next(), next()], released.map(Some));
}
