//! Sound, judged by rendering it to a buffer.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::f64::consts::TAU;

use rtrb::Producer;

use super::*;
use crate::score::{Micros, Pedal};

const RATE: u32 = 44_100;
/// Divides neither a second nor a beat.
const BUFFER: usize = 331;

thread_local! {
    static HEAP_CALLS: Cell<usize> = const { Cell::new(0) };
}

struct CountingAllocator;

// SAFETY: every call goes unchanged to the system allocator.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HEAP_CALLS.set(HEAP_CALLS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HEAP_CALLS.set(HEAP_CALLS.get() + 1);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

struct Studio {
    commands: Producer<MixerCommand>,
    mixer: Mixer,
    frames: usize,
}

impl Studio {
    /// The built-in piano, then the installed SoundFont if there is one.
    fn each_piano() -> Vec<Self> {
        let installed = load_soundfont(None).unwrap().map(|(_, font)| Some(font));
        let fonts = [None].into_iter().chain(installed);
        fonts
            .map(|font| Mixer::new(RATE, font.as_ref(), 1.0))
            .map(|(commands, mixer)| Self {
                commands,
                mixer,
                frames: 0,
            })
            .collect()
    }

    fn send(&mut self, command: MixerCommand) {
        self.commands.push(command).unwrap();
    }

    /// Fails if the callback touches the heap.
    fn record(&mut self, seconds: f64) -> Vec<f32> {
        let mut samples = vec![0.0; (seconds * f64::from(RATE)) as usize];
        let before = HEAP_CALLS.get();
        for buffer in samples.chunks_mut(BUFFER) {
            let heard_at = Micros::from_seconds(self.frames as f64 / f64::from(RATE));
            self.mixer.render(buffer, 1, heard_at);
            self.frames += buffer.len();
        }
        assert_eq!(HEAP_CALLS.get(), before);
        samples
    }

    /// The peak level once anything damped has had time to die.
    fn lingering(&mut self) -> f32 {
        self.record(1.5);
        peak(&self.record(0.1))
    }
}

fn press(key: u8) -> KeyEvent {
    KeyEvent::Press { key, velocity: 100 }
}

fn cue(millis: i64, event: KeyEvent) -> MixerCommand {
    MixerCommand::Cue(Cue::key(Micros::from_millis(millis), event))
}

fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, x| peak.max(x.abs()))
}

/// The strength of one frequency, under a Hann window.
fn strength(samples: &[f32], hertz: f64) -> f64 {
    let (mut real, mut imaginary) = (0.0, 0.0);
    for (index, sample) in samples.iter().enumerate().step_by(3) {
        let window = 1.0 - (TAU * index as f64 / samples.len() as f64).cos();
        let (sin, cos) = (TAU * hertz * index as f64 / f64::from(RATE)).sin_cos();
        real += f64::from(*sample) * window * cos;
        imaginary += f64::from(*sample) * window * sin;
    }
    real.hypot(imaginary)
}

#[test]
fn notes_are_in_tune() {
    for key in [45, 60, 69, 84] {
        // Sampled pianos are stretch-tuned.
        for (mut studio, tolerance) in Studio::each_piano().into_iter().zip([2, 12]) {
            studio.send(MixerCommand::Key(press(key)));
            let samples = studio.record(0.4);
            let hertz =
                |cents| 440.0 * (f64::from((i32::from(key) - 69) * 100 + cents) / 1200.0).exp2();
            let strongest = (-110..=110_i32)
                .step_by(2)
                .max_by_key(|cents| (strength(&samples, hertz(*cents)) * 1e6) as i64);
            assert!(
                strongest.unwrap().abs() <= tolerance,
                "{key}: {strongest:?}"
            );
            assert!((0.05..0.7).contains(&peak(&samples)), "{}", peak(&samples));
        }
    }
}

#[test]
fn a_scheduled_note_starts_on_time() {
    for mut studio in Studio::each_piano() {
        studio.send(cue(250, press(60)));
        let first = studio.record(0.3).iter().position(|x| x.abs() > 1e-3);
        let millis = first.unwrap() as f64 * 1e3 / f64::from(RATE);
        assert!((250.0..255.0).contains(&millis), "{millis}");
    }
}

#[test]
fn clicks_land_on_their_samples_for_ten_minutes() {
    let mut studio = Studio::each_piano().remove(0);
    studio.send(MixerCommand::Metronome(Some(Metronome {
        start: Micros::from_millis(100),
        bpm: 97.0,
        beats: 3,
    })));
    let (mut clicks, mut last_sound) = (Vec::new(), 0);
    for _ in 0..600 {
        let first = studio.frames;
        for (frame, sample) in (first..).zip(studio.record(1.0)) {
            if sample != 0.0 && frame - std::mem::replace(&mut last_sound, frame) > 1_000 {
                clicks.push((frame, sample));
            }
        }
    }
    assert_eq!(clicks.len(), 970);
    for (number, (frame, level)) in clicks.into_iter().enumerate() {
        let exact = (0.1 + number as f64 * 60.0 / 97.0) * f64::from(RATE);
        assert!((frame as f64 - exact).abs() < 0.55, "{number}: {frame}");
        assert_eq!(level > 0.5, number % 3 == 0);
    }
}

#[test]
fn a_hush_stops_the_music_but_not_the_player() {
    for mut studio in Studio::each_piano() {
        studio.send(cue(0, press(48)));
        studio.send(cue(1_500, press(50)));
        studio.record(0.1);
        studio.send(MixerCommand::Hush);
        assert!(studio.lingering() < 1e-3);
        studio.send(MixerCommand::Key(press(48)));
        studio.send(MixerCommand::Hush);
        assert!(studio.lingering() > 3e-3);
    }
}

#[test]
fn the_pedal_holds_a_released_note() {
    let pedal = Pedal::Sustain;
    for mut studio in Studio::each_piano() {
        studio.send(cue(0, KeyEvent::Pedal { pedal, down: true }));
        studio.send(cue(0, press(48)));
        studio.send(cue(50, KeyEvent::Release { key: 48 }));
        assert!(studio.lingering() > 3e-3);
        studio.send(cue(0, KeyEvent::Pedal { pedal, down: false }));
        assert!(studio.lingering() < 1e-3);
    }
}

#[test]
fn a_flood_of_notes_neither_clips_nor_allocates() {
    for mut studio in Studio::each_piano() {
        for round in 0..3 {
            for index in 0..2_000 {
                studio.send(cue(round * 20 + index % 90, press(index as u8)));
            }
            let samples = studio.record(0.02);
            assert!(samples.iter().all(|sample| sample.abs() <= 1.0));
            assert!(peak(&samples) > 0.1);
        }
    }
}

#[test]
fn the_heap_counter_counts() {
    let before = HEAP_CALLS.get();
    drop(std::hint::black_box(Box::new(1)));
    assert_eq!(HEAP_CALLS.get(), before + 2);
}

#[test]
fn a_missing_output_is_explained_and_harms_nothing() {
    let settings = SoundSettings {
        volume: 0.0,
        midi_out: Some("No Such Piano".into()),
        ..SoundSettings::default()
    };
    let clock = Clock::start();
    let sound = Sound::start(clock, settings);
    sound.key(press(60));
    sound.schedule(&vec![Cue::key(Micros::ZERO, press(60)); 10_000]);
    sound.hush();
    while sound.problem().is_none() {
        assert!(clock.now() < Micros::from_seconds(30.0));
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    assert!(sound.problem().unwrap().contains("found"));
}
