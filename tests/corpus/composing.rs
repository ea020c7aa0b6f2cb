//! Easier versions of real pieces, as the model grades them.

use std::collections::HashSet;

use etude::compose::reductions;
use etude::difficulty::{Features, Model};
use etude::formats::read_score_file;
use etude::score::{Hands, Note, Quarters, Score};
use rayon::prelude::*;

use crate::repertoire_scores;

const LEAST_GAIN: f32 = 1.5;
const LEAST_MELODY: f64 = 0.9;

/// The upper staff's top voice: each note that is the highest sounding when it is struck. A note
/// that is let go during the first half of the next no longer counts as sounding.
fn melody(score: &Score) -> HashSet<(Quarters, u8)> {
    let mut notes = score.for_hands(Hands::Right).notes;
    notes.retain(|note| !note.is_grace());
    let (mut held, mut melody) = (Vec::<Note>::new(), HashSet::new());
    for chord in notes.chunk_by(|a, b| a.onset == b.onset) {
        let top = chord[chord.len() - 1];
        held.retain(|note| note.end() > top.onset);
        let covers =
            |note: &Note| note.key() > top.key() && note.end() > top.onset + top.duration / 2;
        if !held.iter().any(covers) {
            melody.insert((top.onset, top.key()));
        }
        held.extend(chord);
    }
    melody
}

/// How many levels the best version that keeps the melody saves, for a piece at levels 4 to 8.
fn gain(model: &Model, score: &Score) -> Option<f32> {
    let level_of = |score| Some(model.levels(&[Features::of_score(score).ok()?]).unwrap()[0]);
    let level = level_of(score).filter(|level| (4.0..=8.0).contains(level))?;
    let (tune, versions) = (melody(score), reductions(score));
    let keeps_the_tune = |version: &&Score| {
        assert_eq!(version.tempo, score.tempo);
        let kept = melody(version).intersection(&tune).count();
        kept as f64 >= LEAST_MELODY * tune.len() as f64
    };
    let faithful = versions
        .iter()
        .map(|version| &version.score)
        .filter(keeps_the_tune);
    Some(level - faithful.filter_map(level_of).fold(level, f32::min))
}

#[test]
#[ignore = "needs the corpus"]
fn most_middle_grade_pieces_have_a_much_easier_version() {
    let model = Model::built_in().unwrap();
    let mut gains: Vec<_> = repertoire_scores()
        .par_iter()
        .filter_map(|(_, file)| gain(&model, &read_score_file(file).unwrap()))
        .collect();
    gains.sort_by(f32::total_cmp);
    let share =
        gains.iter().filter(|gain| **gain >= LEAST_GAIN).count() as f64 / gains.len() as f64;
    println!(
        "{:.1}% of {} pieces at levels 4-8 get {LEAST_GAIN} levels easier; median {:.2}",
        100.0 * share,
        gains.len(),
        gains[gains.len() / 2]
    );
    assert!(share >= 0.8);
}
