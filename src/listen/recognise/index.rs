//! The whole library as one long row of chords, with a bitmap for each key of where it is written.
//!
//! A run of played notes is looked for in 64 chords at once, by the shift-and method. Unlike hashed
//! n-grams, this does not care in which order the notes of a chord came, or whether all did.

use super::fingerprint::{Fingerprint, Places, Shape, gap_seconds};
use super::phrase::Cue;
use crate::score::{Hand, KeyRange};

/// A search stops once it is down to this many words of the bitmap.
const FEW_WORDS: usize = 40;
/// No more places than this are handed on from one search.
const MOST_PLACES: usize = 256;
/// Notes closer than this many seconds are one chord, and those further than that are not.
const SURELY_TOGETHER: f32 = 0.025;
const SURELY_APART: f32 = 0.09;

pub struct Index {
    /// By key, from the piano's lowest: a bit for each chord.
    keys: Vec<Vec<u64>>,
    /// A bit for each chord in which the right hand, and the left, has a note.
    hands: Vec<[u64; 2]>,
    /// A bit for each chord that is spread.
    spread: Vec<u64>,
    /// An empty one stands before and after each piece.
    pub shapes: Vec<Shape>,
    pub gap_seconds: [f32; 256],
    /// Each piece's first chord.
    starts: Vec<usize>,
    pub places: Vec<Places>,
}

/// The places where a run of cues is written.
pub struct Found {
    /// The cue at which the search stopped.
    pub cue: usize,
    /// The chords that this cue may be.
    pub chords: Vec<usize>,
}

impl Index {
    pub fn new(prints: Vec<Fingerprint>) -> Self {
        let chords = 1 + prints
            .iter()
            .map(|print| print.shapes.len() + 1)
            .sum::<usize>();
        let words = chords / 64 + 2;
        let mut index = Self {
            keys: (KeyRange::PIANO.lowest..=KeyRange::PIANO.highest)
                .map(|_| vec![0; words])
                .collect(),
            hands: vec![[0; 2]; words],
            spread: vec![0; words],
            shapes: Vec::with_capacity(chords),
            gap_seconds: gap_seconds(),
            starts: Vec::with_capacity(prints.len()),
            places: Vec::with_capacity(prints.len()),
        };
        index.shapes.push(Shape::default());
        for print in prints {
            let mut keys = print.keys.iter();
            for (chord, shape) in (index.shapes.len()..).zip(&print.shapes) {
                for key in keys.by_ref().take(shape.total()) {
                    index.keys[usize::from(key - KeyRange::PIANO.lowest)][chord / 64] |=
                        1 << (chord % 64);
                }
                index.spread[chord / 64] |= u64::from(shape.is_spread()) << (chord % 64);
                for hand in Hand::BOTH {
                    index.hands[chord / 64][hand as usize] |=
                        u64::from(shape.size(hand) > 0) << (chord % 64);
                }
            }
            index.starts.push(index.shapes.len());
            index.shapes.extend(print.shapes);
            index.shapes.push(Shape::default());
            index.places.push(print.places);
        }
        index
    }

    /// `key` is within the piano's range.
    fn row(&self, key: u8) -> &[u64] {
        &self.keys[usize::from(key - KeyRange::PIANO.lowest)]
    }

    pub fn has(&self, chord: usize, key: u8) -> bool {
        self.row(key)[chord / 64] >> (chord % 64) & 1 == 1
    }

    /// The piece that holds `chord`, and which of its own chords that is.
    pub fn locate(&self, chord: usize) -> (usize, usize) {
        let piece = self.starts.partition_point(|&start| start <= chord) - 1;
        (piece, chord - self.starts[piece])
    }

    /// Follows the `cues` that `thread` names, everywhere at once, until few places are left.
    pub fn search(&self, cues: &[Cue], thread: &[usize]) -> Found {
        let mut live = Vec::with_capacity(self.hands.len());
        let row = self.row(cues[thread[0]].key);
        live.resize(row.len(), (0, 0));
        let mut count = 0;
        for (word, &bits) in row.iter().enumerate() {
            live[count] = (word, bits);
            count += usize::from(bits != 0);
        }
        live.truncate(count);
        let (mut cue, mut next) = (thread[0], Vec::new());
        for &following in &thread[1..] {
            // A trill's note may be unwritten, so the search cannot end on one.
            if live.len() <= FEW_WORDS && cue >= thread[2] && !cues[cue].trill {
                break;
            }
            self.step(&live, &cues[cue], &cues[following], &mut next);
            if next.is_empty() {
                break;
            }
            std::mem::swap(&mut live, &mut next);
            cue = following;
        }
        // Every word gives one place before any gives a second, so one repetitive piece cannot
        // crowd the others out.
        let mut chords = Vec::new();
        while !live.is_empty() && chords.len() < MOST_PLACES {
            let stride = live.len().div_ceil(MOST_PLACES);
            chords.extend(
                live.iter()
                    .step_by(stride)
                    .map(|(word, bits)| word * 64 + bits.trailing_zeros() as usize),
            );
            live.retain_mut(|(_, bits)| {
                *bits &= *bits - 1;
                *bits != 0
            });
        }
        Found { cue, chords }
    }

    /// Moves each live bit to where `cue` could be: the same chord, the next, or one hand's next.
    fn step(&self, live: &[(usize, u64)], last: &Cue, cue: &Cue, next: &mut Vec<(usize, u64)>) {
        let row = self.row(cue.key);
        let mask = |condition: bool| u64::from(condition).wrapping_neg();
        let gap = cue.time - last.time;
        let (stays, moves) = (
            mask(gap < SURELY_APART),
            mask(gap > SURELY_TOGETHER || last.trill),
        );
        let optional = mask(cue.trill);
        next.clear();
        next.resize(2 * live.len() + 1, (0, 0));
        let (mut count, mut spilled) = (0, (0, 0));
        for &(word, bits) in live {
            let (mut onward, mut beyond) = (bits << 1, bits >> 63);
            for hand in 0..2 {
                // The carry of an addition runs across the chords in which this hand rests.
                let playing = self.hands[word][hand];
                let (sum, carried) = (!playing | bits).overflowing_add(bits & playing);
                onward |= sum & playing;
                let following = self.hands[word + 1][hand];
                beyond |= following.isolate_lowest_one() & mask(carried);
            }
            let joins = spilled.0 == word;
            next[count] = spilled;
            count += usize::from(!joins && spilled.1 != 0);
            let here = (bits & (stays | self.spread[word]) | onward & moves) & row[word]
                | bits & optional
                | if joins { spilled.1 } else { 0 };
            next[count] = (word, here);
            count += usize::from(here != 0);
            spilled = (word + 1, beyond & moves & row[word + 1]);
        }
        next[count] = spilled;
        next.truncate(count + usize::from(spilled.1 != 0));
    }
}
