//! Puts made-up notes on the page: bars, clefs and a tempo.

use crate::score::{
    Clef, ClefChange, Hand, Key, KeyRange, Measure, Metre, Note, Quarters, Score, TempoMap,
};

/// G4, above which the bass staff needs more than three ledger lines.
const BASS_CLEF_TOP: u8 = 67;
/// F3, below which the treble staff does.
const TREBLE_CLEF_BOTTOM: u8 = 53;

/// What stands at the head of the first staff.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Signature {
    pub key: Key,
    pub metre: Metre,
    /// Quarter notes a minute.
    pub bpm: f64,
    /// Zero if the music starts on a barline.
    pub pickup: Quarters,
}

impl Signature {
    /// How far `time` is into its bar. A pickup counts as the end of a full bar.
    pub fn offset_in_bar(self, time: Quarters) -> Quarters {
        Quarters((time - self.pickup).0.rem_euclid(self.metre.bar_length().0))
    }

    pub fn is_compound(self) -> bool {
        self.metre.beat_length() == Quarters::ratio(3, 2)
    }

    pub fn is_on_beat(self, time: Quarters) -> bool {
        self.offset_in_bar(time).0 % self.metre.beat_length().0 == 0
    }

    /// The first beat, or the middle one of a bar that has two halves.
    pub fn is_stressed(self, time: Quarters) -> bool {
        let offset = self.offset_in_bar(time);
        let halves = matches!(self.metre.beats, 4 | 6);
        offset == Quarters::ZERO || (halves && offset * 2 == self.metre.bar_length())
    }

    pub fn score(self, notes: Vec<Note>) -> Score {
        let end = notes.iter().map(Note::end).max().unwrap_or_default();
        let mut measures = Measure::covering(end - self.pickup, self.metre, self.key);
        if self.pickup > Quarters::ZERO {
            for measure in &mut measures {
                measure.start += self.pickup;
            }
            let full = Measure::new(0, Quarters::ZERO, self.metre, self.key);
            measures.insert(
                0,
                Measure {
                    length: self.pickup,
                    ..full
                },
            );
        }
        let mut score = Score::new(notes, measures, TempoMap::steady(self.bpm));
        mark_clefs(&mut score);
        score
    }
}

/// Gives the left hand a treble clef for the bars in which it climbs off its staff.
fn mark_clefs(score: &mut Score) {
    let change = |hand, clef| ClefChange {
        offset: Quarters::ZERO,
        hand,
        clef,
    };
    let mut current = None;
    for index in 0..score.measures.len() {
        let bar = &score.measures[index];
        let notes = score.notes[score.notes_between(bar.start, bar.end())].iter();
        let range = KeyRange::spanning(notes.filter(|note| note.hand == Hand::Left).map(Note::key));
        let high = range.is_some_and(|range| {
            range.highest > BASS_CLEF_TOP && range.lowest >= TREBLE_CLEF_BOTTOM
        });
        let clef = if high { Clef::Treble } else { Clef::Bass };
        let clefs = &mut score.measures[index].clefs;
        if index == 0 {
            clefs.push(change(Hand::Right, Clef::Treble));
        }
        if current.replace(clef) != Some(clef) {
            clefs.push(change(Hand::Left, clef));
        }
    }
}
