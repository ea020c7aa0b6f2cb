//! Altered copies of a piece, each of which is known to be as hard, harder or easier.

use rand::RngExt;
use rand_pcg::Pcg64;

use super::corpus::Entry;
use super::labels::Bounds;
use crate::difficulty::{Features, ModelError};
use crate::formats;
use crate::score::{Hand, Micros, Note, PlayedNote, Score};

/// The rest between the movements of a work.
const PAUSE: Micros = Micros::from_millis(3000);

/// The notes of a whole work, in order of onset, each with its written hand.
#[derive(Default)]
pub struct Music {
    pub notes: Vec<(PlayedNote, Hand)>,
}

/// A copy, and the least and the most by which its difficulty may exceed the original's.
pub struct View {
    pub features: Features,
    pub change: Bounds,
}

impl Music {
    pub fn read(entry: &Entry) -> Result<Self, ModelError> {
        let mut music = Self::default();
        for file in &entry.files {
            music.append(&formats::read_score_file(file)?);
        }
        Ok(music)
    }

    pub fn append(&mut self, movement: &Score) {
        let last = self.notes.last();
        let start = last.map_or(Micros::ZERO, |(note, _)| note.release + PAUSE);
        let placed = |note: &Note| (later(&movement.sounded(note), start), note.hand);
        self.notes.extend(movement.notes.iter().map(placed));
        self.notes.sort_by_key(|(note, _)| note.onset);
    }

    pub fn played(&self) -> Vec<PlayedNote> {
        self.notes.iter().map(|(note, _)| *note).collect()
    }

    /// Copies that are too short to grade are left out.
    pub fn views(&self, random: &mut Pcg64) -> Vec<View> {
        let notes = self.played();
        let hand = |hand| {
            self.notes
                .iter()
                .filter(move |n| n.1 == hand)
                .map(|n| n.0)
                .collect()
        };
        let (faster, slower) = (
            random.random_range(1.15..1.6),
            random.random_range(0.45..0.87),
        );
        // Twice the speed is taken to be between so many levels harder. The upper bound keeps a
        // file's doubtful tempo from deciding its level.
        let gain = |speed: f64| {
            let [some, more] = [0.25, 1.2].map(|levels| levels * speed.log2() as f32);
            Bounds::new(some.min(more), some.max(more), 8.0)
        };
        let way = if random.random() { 1 } else { -1 };

        let (moved, played) = (Bounds::new(-0.2, 0.2, 2.0), Bounds::new(0.0, 0.0, 0.3));
        let easier = Bounds::new(f32::NEG_INFINITY, -0.2, 8.0);
        [
            (transposed(&notes, 1), moved),
            (transposed(&notes, -1), moved),
            (transposed(&notes, 2 * way), moved),
            (humanised(&notes, random), played),
            (humanised(&with_repeat(&notes, random), random), played),
            (at_speed(&notes, faster), gain(faster)),
            (at_speed(&notes, slower), gain(slower)),
            (hand(Hand::Right), easier),
            (hand(Hand::Left), easier),
        ]
        .into_iter()
        .filter_map(|(notes, change)| {
            let features = Features::of_notes(&notes).ok()?;
            Some(View { features, change })
        })
        .collect()
    }
}

fn later(note: &PlayedNote, delay: Micros) -> PlayedNote {
    PlayedNote {
        onset: note.onset + delay,
        release: note.release + delay,
        ..*note
    }
}

fn transposed(notes: &[PlayedNote], semitones: i8) -> Vec<PlayedNote> {
    let moved = |note: &PlayedNote| PlayedNote {
        key: note.key.saturating_add_signed(semitones),
        ..*note
    };
    notes.iter().map(moved).collect()
}

fn at_speed(notes: &[PlayedNote], speed: f64) -> Vec<PlayedNote> {
    let scaled = |time: Micros| Micros::from_seconds(time.as_seconds() / speed);
    let moved = |note: &PlayedNote| PlayedNote {
        onset: scaled(note.onset),
        release: scaled(note.release),
        ..*note
    };
    notes.iter().map(moved).collect()
}

/// Goes back to the start once, from halfway or later.
fn with_repeat(notes: &[PlayedNote], random: &mut Pcg64) -> Vec<PlayedNote> {
    let turn = notes[random.random_range(notes.len() / 2..notes.len())];
    let before = notes.iter().take_while(|note| note.onset <= turn.onset);
    let again = notes.iter().map(|note| later(note, turn.release));
    before.copied().chain(again).collect()
}

/// As somebody might play it: with rubato, hesitations, ragged chords, uneven touch and slips.
fn humanised(notes: &[PlayedNote], random: &mut Pcg64) -> Vec<PlayedNote> {
    let (raggedness, slips) = (
        random.random_range(0.008..0.03),
        random.random_range(0.0..0.03),
    );
    let touch = random.random_range(0.45..1.2);
    let mut played = Vec::with_capacity(notes.len());
    let (mut now, mut written, mut drift) = (1.0, Micros::ZERO, 0.0_f64);
    for note in notes {
        if note.onset > written {
            drift = 0.95 * drift + random.random_range(-0.05..0.05);
            let hesitation = if random.random_bool(slips) { 2.0 } else { 1.0 };
            let stretch = drift.exp() * random.random_range(0.9..1.1) * hesitation;
            now += (note.onset - written).as_seconds() * stretch;
            written = note.onset;
        }
        let onset = now + raggedness * (random.random::<f64>() - random.random::<f64>()) * 1.5;
        let length = (note.release - note.onset).as_seconds() * drift.exp();
        let length = length * touch * random.random_range(0.7..1.25) + 0.02;
        let mut strike = |key, length| {
            played.push(PlayedNote {
                onset: Micros::from_seconds(onset),
                release: Micros::from_seconds(onset + length),
                key,
                ..*note
            })
        };
        if !random.random_bool(slips) {
            strike(note.key, length);
        }
        if random.random_bool(slips) {
            strike(
                note.key.saturating_add_signed(random.random_range(-2..=2)),
                0.06,
            );
        }
    }
    played.sort_by_key(|note| note.onset);
    played
}
