//! What sound, idle devices and the practice room cost. `docs/keyboard.md` has the figures.

use std::error::Error;
use std::hint::black_box;
use std::sync::Arc;
use std::time::{Duration, Instant};

use etude::device::{Clock, MidiIn, Mixer, MixerCommand, Sound, SoundSettings, load_soundfont};
use etude::practice::{Mode, Room, Setup};
use etude::score::{
    Hand, Hands, Key, KeyEvent, Measure, Metre, Micros, Note, Pitch, Quarters, Score, TempoMap,
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

const RATE: u32 = 48_000;
const FRAMES: usize = 256;
const BUFFER_SECONDS: f64 = FRAMES as f64 / RATE as f64;

fn main() -> Result<(), Box<dyn Error>> {
    let installed = load_soundfont(None)?.map(|(_, font)| ("SoundFont", Some(font)));
    for (name, font) in [("built-in", None)].into_iter().chain(installed) {
        for notes in [0, 10, 48] {
            let (mut commands, mixer) = Mixer::new(RATE, font.as_ref(), 0.8);
            for key in (30..).take(notes) {
                commands.push(MixerCommand::Key(KeyEvent::Press { key, velocity: 90 }))?;
            }
            let (median, high) = spread(callbacks(mixer));
            let share = median / BUFFER_SECONDS / 1e4;
            println!(
                "{name}, {notes} notes: {median:.1} µs a buffer ({share:.2}% of a core), p99 {high:.1}"
            );
        }
    }
    for notes in [200, 20_000] {
        let score = Arc::new(wandering(notes));
        for mode in [Mode::Follow, Mode::Wait, Mode::InTime] {
            let (median, high) = spread(key_presses(&score, mode));
            println!(
                "{}, {notes} notes: {median:.2} µs a key, p99 {high:.2}",
                mode.words()
            );
        }
    }
    idle();
    Ok(())
}

/// The median and the 99th percentile, in microseconds.
fn spread(mut times: Vec<Duration>) -> (f64, f64) {
    times.sort();
    let at = |percent: usize| times[times.len() * percent / 100].as_secs_f64() * 1e6;
    (at(50), at(99))
}

fn timed<Output>(work: impl FnOnce() -> Output) -> Duration {
    let began = Instant::now();
    black_box(work());
    began.elapsed()
}

fn callbacks(mut mixer: Mixer) -> Vec<Duration> {
    let mut samples = [0.0_f32; 2 * FRAMES];
    let render = |buffer| {
        let heard_at = Micros::from_seconds(f64::from(buffer) * BUFFER_SECONDS);
        timed(|| mixer.render(black_box(&mut samples), 2, heard_at))
    };
    (0..400).map(render).collect()
}

/// Two hands of random eighth notes.
fn wandering(count: i64) -> Score {
    let (mut random, eighth) = (Pcg32::seed_from_u64(1), Quarters::ratio(1, 2));
    let note = |index: i64| {
        let (hand, keys) =
            [(Hand::Left, 40..60), (Hand::Right, 60..84)][index as usize % 2].clone();
        let pitch = Pitch::spelled(random.random_range(keys), 0);
        Note::new(eighth * (index / 2), eighth, pitch, hand)
    };
    let bars = Measure::covering(eighth * (count / 2), Metre::COMMON, Key::default());
    Score::new(
        (0..count).map(note).collect(),
        bars,
        TempoMap::steady(100.0),
    )
}

/// The right hand played through, with the left played for it.
fn key_presses(score: &Arc<Score>, mode: Mode) -> Vec<Duration> {
    let hands = Hands::Right;
    let mut room = Room::new(
        Arc::clone(score),
        Setup {
            mode,
            hands,
            ..Setup::default()
        },
    );
    let notes = score.for_hands(hands).performed().notes;
    let times = notes.iter().map(|note| {
        let (key, velocity) = (note.key, note.velocity);
        room.tick(note.onset);
        timed(|| room.key(note.onset, KeyEvent::Press { key, velocity }))
    });
    times.collect()
}

/// Seconds that this process's threads have run, where the system tells.
fn processor_seconds() -> Option<f64> {
    let nanoseconds = std::fs::read_dir("/proc/self/task").ok()?.map(|task| {
        let counters = std::fs::read_to_string(task.ok()?.path().join("schedstat")).ok()?;
        counters.split(' ').next()?.parse::<f64>().ok()
    });
    Some(nanoseconds.sum::<Option<f64>>()? / 1e9)
}

fn idle() {
    let (clock, span) = (Clock::start(), Duration::from_secs(5));
    let _input = MidiIn::start(clock, None, |_| {});
    let sound = Sound::start(clock, SoundSettings::default());
    std::thread::sleep(Duration::from_secs(1));
    let before = processor_seconds();
    std::thread::sleep(span);
    if let Some((before, after)) = before.zip(processor_seconds()) {
        let share = 100.0 * (after - before) / span.as_secs_f64();
        let output = sound.problem().unwrap_or("Sound output is open.".into());
        println!("idle devices: {share:.3}% of a core. {output}");
    }
}
