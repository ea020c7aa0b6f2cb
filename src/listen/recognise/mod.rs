//! Names the piece that is being played, from anywhere in it.
//!
//! The [`index`] finds the places where a short run of the notes is written, and [`phrase`] weighs
//! each against all the notes. A long take is sampled in several phrases, which vote.

mod fingerprint;
mod index;
mod phrase;

use rustc_hash::{FxHashMap, FxHashSet};

pub use fingerprint::{FINGERPRINT_VERSION, Fingerprint};
use index::Index;

use crate::score::{PlayedNote, Quarters};

/// Notes in a phrase, and phrases sampled from a long take.
const PHRASE_NOTES: usize = 24;
const MOST_PHRASES: usize = 12;
/// Searches from different notes of one phrase, to get past its wrong notes.
const MOST_SEARCHES: usize = 6;
/// No further search is made once a place has this share of the best possible fit.
const CONVINCING: f32 = 0.7;
/// A piece is claimed when its fit passes these nats plus this share of the best possible.
const CLAIM_NATS: f32 = 4.0;
const CLAIM_SHARE: f32 = 0.35;
/// Fewer notes than this are in too many pieces to name one.
const FEWEST_NOTES: usize = 6;
/// Nats of fit that change the odds of being right by a factor of e.
const CONFIDENCE_NATS: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recognition {
    /// Index into the fingerprints that the recogniser was given.
    pub piece: usize,
    /// Where the first note was, or the first that belongs to the piece.
    pub position: Quarters,
    /// The printed number of the bar there.
    pub bar: u32,
    /// From 0 to 1. A piece is claimed from one half up.
    pub confidence: f32,
}

pub struct Recogniser {
    index: Index,
}

/// How well one piece explains some notes.
#[derive(Clone, Copy)]
struct Evidence {
    fit: f32,
    /// By how many nats the phrases that pass for this piece do so; if none does, the least
    /// shortfall.
    margin: f32,
    /// Among the piece's own chords.
    chord: usize,
}

impl Recogniser {
    pub fn new(fingerprints: Vec<Fingerprint>) -> Self {
        Self {
            index: Index::new(fingerprints),
        }
    }

    /// `None` if the notes are too few, or from no known piece. Of equal editions, the first wins.
    pub fn identify(&self, notes: &[PlayedNote]) -> Option<Recognition> {
        let best = self.ranked(notes, 1, CONVINCING).pop();
        best.filter(|best| notes.len() >= FEWEST_NOTES && best.confidence >= 0.5)
    }

    /// The likeliest pieces, best first, however unlikely.
    pub fn candidates(&self, notes: &[PlayedNote], count: usize) -> Vec<Recognition> {
        self.ranked(notes, count, f32::INFINITY)
    }

    fn ranked(&self, notes: &[PlayedNote], count: usize, convincing: f32) -> Vec<Recognition> {
        let phrases = notes.len().div_ceil(PHRASE_NOTES).min(MOST_PHRASES);
        let mut pieces = FxHashMap::<usize, Evidence>::default();
        for phrase in 0..phrases {
            let first = notes.len().saturating_sub(PHRASE_NOTES) * phrase / (phrases - 1).max(1);
            let notes = &notes[first..notes.len().min(first + PHRASE_NOTES)];
            for (piece, found) in self.weigh(notes, convincing) {
                pieces
                    .entry(piece)
                    .and_modify(|sum| sum.add(found))
                    .or_insert(found);
            }
        }
        let mut pieces: Vec<_> = pieces.into_iter().collect();
        pieces.sort_by(|a, b| b.1.fit.total_cmp(&a.1.fit).then(a.0.cmp(&b.0)));
        // Each further phrase is another chance of a coincidence.
        let doubt = CONFIDENCE_NATS * phrases.saturating_sub(1) as f32;
        let worded = pieces.into_iter().filter_map(|(piece, evidence)| {
            let (position, bar) = self.index.places[piece].of(evidence.chord)?;
            let confidence = 1.0 / (1.0 + ((doubt - evidence.margin) / CONFIDENCE_NATS).exp());
            Some(Recognition {
                piece,
                position,
                bar,
                confidence,
            })
        });
        worded.take(count).collect()
    }

    /// The best place for one phrase in each piece that has any.
    fn weigh(&self, notes: &[PlayedNote], convincing: f32) -> FxHashMap<usize, Evidence> {
        let cues = phrase::cues(notes);
        let possible = phrase::best_possible(&cues);
        let (mut pieces, mut tried) = (
            FxHashMap::<usize, Evidence>::default(),
            FxHashSet::default(),
        );
        let stride = cues.len().div_ceil(MOST_SEARCHES + 1).max(1);
        for first in (0..cues.len().saturating_sub(2))
            .step_by(stride)
            .take(MOST_SEARCHES)
        {
            let first = (first..first + stride)
                .find(|&cue| cues.get(cue).is_some_and(|cue| !cue.trill))
                .unwrap_or(first);
            let found = self.index.search(&cues, first);
            for chord in found.chords {
                let (cue, chord) = phrase::beginning(&self.index, &cues, found.cue, chord);
                if tried.insert((cue, chord))
                    && let Some(fit) =
                        phrase::fit(&self.index, &cues, cue, chord).filter(|fit| *fit > 0.0)
                {
                    let (piece, chord) = self.index.locate(chord);
                    let here = Evidence {
                        fit,
                        margin: fit - CLAIM_NATS - CLAIM_SHARE * possible,
                        chord,
                    };
                    let best = pieces.entry(piece).or_insert(here);
                    if fit > best.fit || (fit == best.fit && chord < best.chord) {
                        *best = here;
                    }
                }
            }
            if pieces
                .values()
                .any(|best| best.fit >= convincing * possible)
            {
                break;
            }
        }
        pieces
    }
}

impl Evidence {
    /// Takes in a later phrase.
    fn add(&mut self, later: Self) {
        self.fit += later.fit;
        if self.margin <= 0.0 && later.margin > 0.0 {
            self.chord = later.chord;
        }
        self.margin = self
            .margin
            .max(later.margin)
            .max(self.margin + later.margin);
    }
}
