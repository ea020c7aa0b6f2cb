//! Draws single lines and thinner chords out of what one hand plays.

use crate::score::{Hand, Note, Quarters, Score, Timing};

/// In a recording, notes this close together are one chord: 40 ms at the default tempo.
const RECORDED_SPREAD: Quarters = Quarters::ratio(1, 12);
/// A sixth, which any hand holds without stretching.
const EASY_SPAN: u8 = 9;
/// The quickest pulse that an outline keeps: a little over three notes a second.
const QUICKEST_PULSE_SECONDS: f64 = 0.3;

/// Notes struck together, from low to high. Never empty.
type Chord = Vec<Note>;

/// One hand's chords, without grace notes, ornaments, or fingering meant for the full texture.
pub fn chords(score: &Score, hand: Hand) -> Vec<Chord> {
    let spread = if score.timing == Timing::Recorded {
        RECORDED_SPREAD
    } else {
        Quarters::ZERO
    };
    let mut chords: Vec<Chord> = Vec::new();
    for note in score
        .notes
        .iter()
        .filter(|note| note.hand == hand && !note.is_grace())
    {
        let plain = Note {
            ornament: None,
            finger: None,
            voice: 0,
            ..*note
        };
        match chords
            .last_mut()
            .filter(|chord| note.onset - chord[0].onset <= spread)
        {
            Some(chord) => chord.push(plain),
            None => chords.push(vec![plain]),
        }
    }
    for chord in &mut chords {
        // Of two voices in unison, the longer stays.
        chord.sort_by_key(|note| (note.key(), std::cmp::Reverse(note.duration)));
        chord.dedup_by_key(|note| note.key());
    }
    chords
}

/// The highest note of each chord.
pub fn top_line(chords: &[Chord]) -> Vec<Note> {
    one_at_a_time(
        chords
            .iter()
            .filter_map(|chord| chord.last().copied())
            .collect(),
    )
}

pub fn lowest_line(chords: &[Chord]) -> Vec<Note> {
    one_at_a_time(
        chords
            .iter()
            .filter_map(|chord| chord.first().copied())
            .collect(),
    )
}

/// The top line without the inner notes that move beneath a held one.
pub fn top_voice(chords: &[Chord]) -> Vec<Note> {
    let mut voice: Vec<Note> = Vec::new();
    for note in chords.iter().filter_map(|chord| chord.last()) {
        // A slight overlap is only legato.
        let covers =
            |held: &Note| held.key() > note.key() && held.end() > note.onset + note.duration / 2;
        if !voice.last().is_some_and(covers) {
            voice.push(*note);
        }
    }
    one_at_a_time(voice)
}

fn one_at_a_time(mut line: Vec<Note>) -> Vec<Note> {
    for index in 1..line.len() {
        let gap = line[index].onset - line[index - 1].onset;
        line[index - 1].duration = line[index - 1].duration.min(gap);
    }
    line
}

/// Each chord's outer note, and the one within easy reach that adds most to the harmony.
pub fn thinned(chords: &[Chord], hand: Hand) -> Vec<Note> {
    let mut notes = Vec::new();
    for chord in chords {
        let outer = chord[if hand == Hand::Right {
            chord.len() - 1
        } else {
            0
        }];
        let interval = |note: &Note| note.key().abs_diff(outer.key());
        let reachable = chord
            .iter()
            .filter(|note| (1..=EASY_SPAN).contains(&interval(note)));
        let inner =
            reachable.min_by_key(|note| (!matches!(interval(note), 3 | 4 | 8 | 9), interval(note)));
        notes.push(outer);
        notes.extend(inner.map(|note| Note {
            duration: note.duration.min(outer.duration),
            ..*note
        }));
    }
    notes
}

/// The notes of `line` that are long or fall on an easy pulse. Each lasts through those dropped after it.
pub fn on_the_pulse(line: &[Note], score: &Score) -> Vec<Note> {
    let mut kept: Vec<Note> = Vec::new();
    for note in line {
        let bar = &score.measures[score.measure_index_at(note.onset)];
        let (beat, unit) = (
            bar.metre.beat_length(),
            Quarters::ratio(4, bar.metre.unit.into()),
        );
        let quickest =
            Quarters::from_f64(QUICKEST_PULSE_SECONDS * score.tempo.bpm_at(note.onset) / 60.0);
        let division = if beat > unit { unit } else { beat / 2 };
        let pulse = if division >= quickest { division } else { beat };
        let on_pulse = (bar.end() - note.onset).0 % pulse.0 == 0;
        match kept.last_mut() {
            Some(last) if !on_pulse && note.duration < pulse && note.onset - last.onset < pulse => {
                last.duration = last.duration.max(note.end().min(bar.end()) - last.onset);
            }
            _ => kept.push(*note),
        }
    }
    kept
}
