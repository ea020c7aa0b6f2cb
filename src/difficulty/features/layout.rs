//! Where the passages that the network sees lie on the page.

use std::collections::BTreeMap;
use std::ops::Range;

use super::PASSAGES;
use super::moments::Moments;
use crate::score::{Hand, Note, Score, Timing};

/// Moments in a passage at least: fewer say little about anything.
const SHORTEST_PASSAGE: usize = 12;
/// A passage is this fraction of a longer piece, so that neighbours overlap.
const PASSAGES_END_TO_END: usize = 20;

/// Cuts a piece's new moments into [`PASSAGES`] evenly spaced, overlapping passages.
#[derive(Clone, Copy)]
pub struct Passages {
    length: usize,
    last_start: usize,
}

impl Passages {
    pub fn covering(moments: usize) -> Self {
        let length = (moments / PASSAGES_END_TO_END)
            .max(SHORTEST_PASSAGE)
            .min(moments);
        Self {
            length,
            last_start: moments - length,
        }
    }

    pub fn range(self, index: usize) -> Range<usize> {
        let start = self.last_start * index / (PASSAGES - 1);
        start..start + self.length
    }

    /// The fractional index of the passage that is centred on this moment.
    fn around(self, place: usize) -> f32 {
        let start = place.saturating_sub(self.length / 2).min(self.last_start);
        (start * (PASSAGES - 1)) as f32 / self.last_start.max(1) as f32
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bar {
    /// As printed.
    pub number: u32,
    /// The fractional index of the passage around this bar, or around the music that it repeats.
    pub passage: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// By rising number. Empty for a recording.
    pub bars: Vec<Bar>,
    /// The hand that the source gives most of the notes of our right hand, and of our left.
    pub hands: [Hand; 2],
}

impl Layout {
    pub const UNWRITTEN: Self = Self {
        bars: Vec::new(),
        hands: Hand::BOTH,
    };

    /// `notes` are the score's, in the order that `moments` was made from.
    pub fn new(score: &Score, notes: &[&Note], moments: &Moments, passages: Passages) -> Self {
        if score.timing == Timing::Recorded {
            return Self::UNWRITTEN;
        }
        let mut votes = [[0usize; 2]; 2];
        for (note, ours) in notes.iter().zip(&moments.hands) {
            votes[*ours as usize][note.hand as usize] += 1;
        }
        let mut places = vec![Vec::new(); score.measures.len().max(1)];
        for (note, place) in notes.iter().zip(&moments.places) {
            places[score.measure_index_at(note.onset)].push(*place);
        }
        let mut bars = BTreeMap::new();
        let mut passage = 0.0;
        for (measure, places) in score.measures.iter().zip(places) {
            if let Some(&middle) = places.get(places.len() / 2) {
                passage = passages.around(middle);
            }
            let number = measure.number;
            bars.entry(number).or_insert(Bar { number, passage });
        }
        Self {
            bars: bars.into_values().collect(),
            hands: votes.map(|[right, left]| Hand::BOTH[usize::from(left > right)]),
        }
    }
}
