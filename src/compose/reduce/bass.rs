//! Boils an accompaniment down to its bass, and brings that under one hand.

use crate::compose::path::{cheapest_path, penalty};
use crate::compose::spelling::octaves_up;
use crate::score::{Measure, Note, Quarters, Score};

/// D3, the middle line of the bass staff.
const HOME_KEY: u8 = 50;

/// How often the bass may move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    Beat,
    /// On a beat, and only where the harmony seems to change.
    Harmony,
    /// Once a bar, and silent once the harmony has changed.
    Bar,
}

/// `lower` and `tune` are the left and the right hand, each as a single line.
pub fn bass_line(score: &Score, lower: &[Note], tune: &[Note], pace: Pace) -> Vec<Note> {
    let bar_of = |note: &Note| score.measure_index_at(note.onset);
    let mut line = Vec::new();
    for notes in lower.chunk_by(|a, b| bar_of(a) == bar_of(b)) {
        let bar = &score.measures[bar_of(&notes[0])];
        // Where the right hand is silent for a bar, the left has the tune.
        if sounding(tune, bar.start, bar.end()).is_empty() && pace != Pace::Bar {
            line.extend(notes);
            continue;
        }
        let beats = beat_basses(notes, bar);
        match pace {
            Pace::Beat => line.extend(beats),
            Pace::Harmony => line.extend(held(beats)),
            Pace::Bar => line.extend(held(beats).first()),
        }
    }
    under_one_hand(line, tune)
}

/// The notes of a single line that sound between two times.
fn sounding(line: &[Note], from: Quarters, to: Quarters) -> &[Note] {
    let rest = &line[line.partition_point(|note| note.end() <= from)..];
    &rest[..rest.partition_point(|note| note.onset < to)]
}

/// For each beat of a bar, its bass note, lasting as long as the notes that it stands for.
fn beat_basses(notes: &[Note], bar: &Measure) -> Vec<Note> {
    let beat = bar.metre.beat_length();
    // A pickup's beats are counted back from its barline.
    let beats_left = |note: &Note| ((bar.end() - note.onset).0 + beat.0 - 1) / beat.0;
    let bass = |group: &[Note]| {
        // A lower note a step or two away is a passing note; one further down is the real bass.
        let first = group[0];
        let lowest = group
            .iter()
            .min_by_key(|note| note.key())
            .filter(|note| note.key() + 4 < first.key());
        let end = group[group.len() - 1].end();
        let pitch = lowest.map_or(first.pitch, |note| note.pitch);
        Note {
            duration: end - first.onset,
            pitch,
            tied_in: first.tied_in && lowest.is_none(),
            ..first
        }
    };
    notes
        .chunk_by(|a, b| beats_left(a) == beats_left(b))
        .map(bass)
        .collect()
}

/// Holds each bass note through the later ones that only spell out a chord above it.
fn held(beats: Vec<Note>) -> Vec<Note> {
    let mut line: Vec<Note> = Vec::new();
    for note in beats {
        let belongs = |bass: &&mut Note| {
            let rise = i32::from(note.key()) - i32::from(bass.key());
            rise % 12 == 0 || (rise > 0 && matches!(rise % 12, 3 | 4 | 7)) || rise > 7
        };
        match line.last_mut().filter(belongs) {
            Some(bass) => bass.duration = note.end() - bass.onset,
            None => line.push(note),
        }
    }
    line
}

/// Moves notes by octaves, so that the line leaps little and stays on the bass staff, below the tune.
fn under_one_hand(line: Vec<Note>, tune: &[Note]) -> Vec<Note> {
    let octaves = |note: &Note| {
        let above = sounding(tune, note.onset, note.end())
            .iter()
            .map(Note::key)
            .min();
        let moved = (-3..=3).map(|octaves| Note {
            pitch: octaves_up(note.pitch, octaves),
            tied_in: note.tied_in && octaves == 0,
            ..*note
        });
        let fits = |moved: &Note| {
            (36..=64).contains(&moved.key()) && above.is_none_or(|above| moved.key() < above)
        };
        let options: Vec<_> = moved.filter(fits).collect();
        if options.is_empty() {
            vec![*note]
        } else {
            options
        }
    };
    let options: Vec<_> = line.iter().map(octaves).collect();
    cheapest_path(&options, |index, previous, note| {
        let leap = |previous: &Note| {
            let written = i32::from(line[index].key()) - i32::from(line[index - 1].key());
            let leap = i32::from(note.key()) - i32::from(previous.key());
            // A step stays a step.
            leap.abs() as f32 + penalty(written.abs() <= 2 && leap != written, 6.0)
        };
        0.4 * f32::from(note.key().abs_diff(HOME_KEY)) + previous.map_or(0.0, leap)
    })
}
