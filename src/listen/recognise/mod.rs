//! Names the piece that is being played, from anywhere in it.
//!
//! The [`index`] finds the places where a short run of the notes is written, and [`fit`] weighs
//! each against all the notes. A long take is sampled in several phrases, which vote.

mod fingerprint;
mod fit;
mod index;
mod phrase;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;

pub use fingerprint::{FINGERPRINT_VERSION, Fingerprint};
use index::Index;

use crate::score::{PlayedNote, Quarters};

/// Notes in a phrase, and phrases sampled from a long take.
const PHRASE_NOTES: usize = 24;
const MOST_PHRASES: usize = 12;

/// No further search is made once a place has this share of the best possible fit.
const CONVINCING: f32 = 0.7;
/// A piece is claimed when its fit passes these nats plus this share of the best possible.
const CLAIM_NATS: f32 = 4.5;
const CLAIM_SHARE: f32 = 0.31;
/// Or else when it stands out: by these nats, this share of the best possible, and this share of
/// what other pieces get by chance.
const OUTSTANDING_NATS: f32 = 8.6;
const OUTSTANDING_SHARE: f32 = 0.15;
const CHANCE_SHARE: f32 = 0.8;
/// The piece of this rank fits by chance. Those before it may be editions of the first.
const CHANCE_RANK: usize = 3;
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
        let mut pieces = FxHashMap::<usize, Evidence>::default();
        for thread in phrase::threads(&cues) {
            let found = self.index.search(&cues, &thread);
            let fits = found
                .chords
                .iter()
                .filter_map(|&chord| fit::fit(&self.index, &cues, found.cue, chord));
            for (fit, chord) in fits.filter(|(fit, _)| *fit > 0.0) {
                let (piece, chord) = self.index.locate(chord);
                let here = Evidence {
                    fit,
                    margin: 0.0,
                    chord,
                };
                let best = pieces.entry(piece).or_insert(here);
                if fit > best.fit || (fit == best.fit && chord < best.chord) {
                    *best = here;
                }
            }
            if pieces
                .values()
                .any(|best| best.fit >= convincing * possible)
            {
                break;
            }
        }
        let mut fits: Vec<_> = pieces.values().map(|best| best.fit).collect();
        fits.sort_by(|a, b| b.total_cmp(a));
        let chance = fits.get(CHANCE_RANK).unwrap_or(&0.0);
        let outstanding = OUTSTANDING_NATS + OUTSTANDING_SHARE * possible + CHANCE_SHARE * chance;
        let needed = outstanding.min(CLAIM_NATS + CLAIM_SHARE * possible);
        for best in pieces.values_mut() {
            best.margin = best.fit - needed;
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
