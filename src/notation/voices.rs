//! Sorts one hand's notes into lines in which nothing overlaps.

use std::cmp::Reverse;

use super::quantise::Timed;
use crate::score::{Quarters, Score};

/// Notes that share a stem.
#[derive(Debug)]
pub struct Chord {
    pub onset: Quarters,
    pub end: Quarters,
    pub grace: u8,
    /// Indices into the score's notes. Never empty.
    pub notes: Vec<usize>,
}

/// One voice through the whole score, in order.
#[derive(Debug, Default)]
pub struct Line {
    pub chords: Vec<Chord>,
    pub graces: Vec<Chord>,
}

/// From one to `most` lines. Where more would be needed, held notes are written shorter.
pub fn lines(score: &Score, mut timed: Vec<Timed>, most: usize) -> Vec<Line> {
    let voice = |note: usize| score.notes[note].voice;
    let stem = |timed: &Timed| (timed.onset, timed.grace, voice(timed.note), timed.end);
    timed.sort_by_key(stem);
    let mut lines = vec![Line::default()];
    for moment in timed.chunk_by(|a, b| a.onset == b.onset) {
        let chord = |notes: &[Timed]| Chord {
            onset: notes[0].onset,
            end: notes[0].end,
            grace: notes[0].grace,
            notes: notes.iter().map(|timed| timed.note).collect(),
        };
        let mut chords: Vec<_> = moment
            .chunk_by(|a, b| stem(a) == stem(b))
            .map(chord)
            .collect();
        chords.sort_by_key(|chord| {
            (
                chord.grace > 0,
                Reverse(chord.grace),
                Reverse(top(score, chord)),
            )
        });
        for chord in chords {
            if chord.grace > 0 {
                add_grace(score, &mut lines, chord);
            } else {
                add(score, &mut lines, chord, most);
            }
        }
    }
    lines
}

fn top(score: &Score, chord: &Chord) -> u8 {
    chord
        .notes
        .last()
        .map_or(0, |&note| score.notes[note].key())
}

fn same_voice(score: &Score, a: &Chord, b: &Chord) -> bool {
    score.notes[a.notes[0]].voice == score.notes[b.notes[0]].voice
}

fn add(score: &Score, lines: &mut Vec<Line>, mut chord: Chord, most: usize) {
    let is_free = |line: &Line| {
        line.chords
            .last()
            .is_none_or(|last| last.end <= chord.onset)
    };
    let bar_start = score.measures[score.measure_index_at(chord.onset)].start;
    // A line that has begun in this bar keeps its voice, so that beams and tuplets stay whole.
    let continues = |line: &Line| {
        line.chords
            .last()
            .is_some_and(|last| last.end > bar_start && same_voice(score, last, &chord))
    };
    let free = (0..lines.len()).filter(|&index| is_free(&lines[index]));
    if let Some(index) = free.min_by_key(|&index| !continues(&lines[index])) {
        return lines[index].chords.push(chord);
    }
    if lines.len() < most {
        return lines.push(Line {
            chords: vec![chord],
            graces: Vec::new(),
        });
    }
    let distance = |line: &&mut Line| {
        line.chords.last().map(|last| {
            (
                last.onset != chord.onset,
                top(score, last).abs_diff(top(score, &chord)),
            )
        })
    };
    let Some(nearest) = lines.iter_mut().min_by_key(distance) else {
        return;
    };
    match nearest.chords.last_mut() {
        Some(last) if last.onset == chord.onset => {
            last.end = last.end.min(chord.end);
            last.notes.append(&mut chord.notes);
        }
        last => {
            last.into_iter().for_each(|last| last.end = chord.onset);
            nearest.chords.push(chord);
        }
    }
}

/// Puts a grace note before its main note, or failing that where it interrupts nothing.
fn add_grace(score: &Score, lines: &mut [Line], mut grace: Chord) {
    let misfit = |line: &&mut Line| match line.chords.last() {
        Some(last) if last.onset == grace.onset => u8::from(!same_voice(score, last, &grace)),
        Some(last) if last.end > grace.onset => 3,
        _ => 2,
    };
    let Some(line) = lines.iter_mut().min_by_key(misfit) else {
        return;
    };
    match line.graces.last_mut() {
        Some(last) if (last.onset, last.grace) == (grace.onset, grace.grace) => {
            last.notes.append(&mut grace.notes)
        }
        _ => line.graces.push(grace),
    }
}
