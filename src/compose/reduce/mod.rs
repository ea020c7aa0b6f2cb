//! Easier versions of any score, which keep its tune, its bass, its bars and its tempo.

mod bass;
mod voices;

use crate::score::{Hand, Note, Score};
use bass::{Pace, bass_line};
use voices::{chords, lowest_line, on_the_pulse, thinned, top_line, top_voice};

#[derive(Clone, Debug, PartialEq)]
pub struct Reduction {
    /// Stable and lower-case, for ids.
    pub name: &'static str,
    pub description: &'static str,
    pub score: Score,
}

/// Fullest first. A version that would change nothing is left out, so an easy piece has few or none.
pub fn reductions(score: &Score) -> Vec<Reduction> {
    let [right, left] = Hand::BOTH.map(|hand| chords(score, hand));
    let (upper, lower) = (top_line(&right), lowest_line(&left));
    let tune = top_voice(&right);
    let outline = on_the_pulse(&tune, score);
    let over_bass = |tune: &[Note], pace| [tune, &bass_line(score, &lower, tune, pace)].concat();
    let versions = [
        (
            "lighter",
            "Thinner chords, without doublings or ornaments",
            [thinned(&right, Hand::Right), thinned(&left, Hand::Left)].concat(),
        ),
        (
            "two-voices",
            "One note at a time in each hand",
            [&upper[..], &lower].concat(),
        ),
        (
            "steady-bass",
            "The tune over a bass that moves on the beat",
            over_bass(&tune, Pace::Beat),
        ),
        (
            "held-bass",
            "The tune over a held bass",
            over_bass(&tune, Pace::Harmony),
        ),
        (
            "tune-and-bass",
            "The tune over one bass note a bar",
            over_bass(&tune, Pace::Bar),
        ),
        (
            "outline",
            "The tune's main notes over one bass note a bar",
            over_bass(&outline, Pace::Bar),
        ),
    ];
    let mut kept: Vec<Reduction> = Vec::new();
    for (name, description, notes) in versions {
        let reduced = score.with_notes(notes);
        let fuller = kept.last().map_or(score, |fuller| &fuller.score);
        if !reduced.notes.is_empty() && !asks_the_same(&reduced, fuller) {
            kept.push(Reduction {
                name,
                description,
                score: reduced,
            });
        }
    }
    kept
}

fn asks_the_same(a: &Score, b: &Score) -> bool {
    let asked = |note: &Note| (note.onset, note.key(), note.ornament);
    a.notes.iter().map(asked).eq(b.notes.iter().map(asked))
}
