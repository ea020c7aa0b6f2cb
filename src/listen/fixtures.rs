//! A small piece, and ways of playing it, for tests.

use std::ops::RangeInclusive;

use super::{Assessment, Follower, Heard, Scope, assess};
use crate::score::{
    Hand, Key, Measure, Metre, Micros, Note, Performance, Pitch, PlayedNote, Quarters, Score,
    TempoMap,
};

/// Each bar's four quarter notes, over a dyad and then a single bass note.
const BARS: [([u8; 4], [u8; 3]); 8] = [
    ([72, 76, 79, 77], [48, 55, 52]),
    ([74, 71, 67, 69], [43, 50, 47]),
    ([81, 72, 77, 76], [41, 53, 45]),
    ([79, 74, 83, 71], [47, 55, 43]),
    ([84, 79, 76, 72], [52, 60, 48]),
    ([69, 77, 74, 81], [50, 57, 53]),
    ([67, 72, 71, 74], [43, 52, 55]),
    ([76, 67, 64, 72], [36, 48, 43]),
];
/// The right hand's notes and the left's.
pub const BAR_NOTES: u32 = 7;

/// Eight bars at 120 a minute.
pub fn piece() -> Score {
    let mut notes = Vec::new();
    for (bar, (tune, bass)) in (0..).zip(BARS) {
        let mut write = |beat: i64, beats, key, hand| {
            let onset = Quarters::whole(4 * bar + beat);
            notes.push(Note::new(
                onset,
                Quarters::whole(beats),
                Pitch::spelled(key, 0),
                hand,
            ));
        };
        (0..)
            .zip(tune)
            .for_each(|(beat, key)| write(beat, 1, key, Hand::Right));
        [0, 0, 2]
            .into_iter()
            .zip(bass)
            .for_each(|(beat, key)| write(beat, 2, key, Hand::Left));
    }
    let bars = Measure::covering(Quarters::whole(32), Metre::COMMON, Key::default());
    Score::new(notes, bars, TempoMap::steady(120.0))
}

#[derive(Clone, Default)]
pub struct Player {
    pub notes: Vec<PlayedNote>,
}

impl Player {
    pub fn of(score: &Score) -> Self {
        Self {
            notes: score.performed().notes,
        }
    }

    /// After a pause, plays the bars with these printed numbers.
    pub fn bars(self, score: &Score, bars: RangeInclusive<usize>) -> Self {
        let order: Vec<_> = bars.map(|number| number - 1).collect();
        self.then(&Self::of(&score.with_bars(&order)))
    }

    /// After a pause, plays the same as `other`.
    pub fn then(mut self, other: &Self) -> Self {
        let start = self
            .notes
            .last()
            .map_or(Micros::ZERO, |last| last.onset + Micros::from_millis(2000));
        let later = |note: &PlayedNote| PlayedNote {
            onset: note.onset + start,
            release: note.release + start,
            ..*note
        };
        self.notes.extend(other.notes.iter().map(later));
        self
    }

    /// Plays the note with this index a semitone too high.
    pub fn slipping(mut self, index: usize) -> Self {
        self.notes[index].key += 1;
        self
    }

    pub fn adding(mut self, millis: i64, key: u8) -> Self {
        let onset = Micros::from_millis(millis);
        self.notes.push(PlayedNote {
            onset,
            release: onset + Micros::from_millis(50),
            key,
            velocity: 64,
        });
        self.notes.sort_by_key(|note| (note.onset, note.key));
        self
    }

    pub fn performance(&self) -> Performance {
        Performance {
            notes: self.notes.clone(),
            pedals: Vec::new(),
        }
    }

    pub fn assessed(&self, score: &Score) -> Assessment {
        assess(score, &self.performance(), Scope::default())
    }

    pub fn followed(&self, score: &Score) -> Vec<Heard> {
        let mut follower = Follower::new(score, Scope::default());
        self.notes
            .iter()
            .map(|note| follower.hear(note.onset, note.key))
            .collect()
    }
}
