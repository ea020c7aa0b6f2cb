//! The levels of the music that Etude makes, by the built-in model and by a teacher's rules.
#![allow(clippy::unwrap_used)]

use std::collections::HashSet;

use etude::compose::{BuiltIn, Kind, built_in_pieces, built_in_score, sight_reading};
use etude::difficulty::{Features, Model};
use etude::score::{Hands, KeyRange, Note, Quarters, Score};

fn levels(model: &Model, scores: &[Score]) -> Vec<f32> {
    let features = scores
        .iter()
        .map(|score| Features::of_score(score).unwrap());
    model.levels(&features.collect::<Vec<_>>()).unwrap()
}

fn arrangements() -> Vec<BuiltIn> {
    let mut pieces = built_in_pieces();
    pieces.retain(|piece| piece.kind == Kind::Arrangement);
    pieces
}

/// What one hand is asked to do. Spans are in semitones.
struct Asked {
    chords: bool,
    shortest: Quarters,
    span: u8,
    span_in_a_bar: u8,
}

impl Asked {
    fn of(score: &Score, hand: Hands) -> Option<Self> {
        let notes = score.for_hands(hand).notes;
        let span = |notes: &[Note]| {
            KeyRange::spanning(notes.iter().map(Note::key)).map(|keys| keys.highest - keys.lowest)
        };
        let bars = notes.chunk_by(|a, b| score.bar_at(a.onset) == score.bar_at(b.onset));
        Some(Self {
            chords: notes.array_windows().any(|[a, b]| a.onset == b.onset),
            shortest: notes.iter().map(|note| note.duration).min()?,
            span: span(&notes)?,
            span_in_a_bar: bars.filter_map(span).max()?,
        })
    }
}

/// From 0 to 4, by the table in `docs/built-in-music.md`.
fn level_by_rule(score: &Score) -> usize {
    let (eighth, signs) = (Quarters::ONE / 2, score.measures[0].key.fifths.abs());
    let hands = [Hands::Right, Hands::Left].map(|hand| Asked::of(score, hand));
    let plain = |hand: &Asked, span| !hand.chords && hand.shortest >= eighth && hand.span <= span;
    let allowed = match &hands {
        [Some(right), Some(left)] => {
            let quiet = left.shortest >= Quarters::ONE;
            let in_position = left.span_in_a_bar <= 12;
            [
                plain(right, 7) && quiet && !left.chords,
                !right.chords && quiet && !left.chords || plain(right, 9) && quiet,
                !right.chords && in_position || quiet && !left.chords,
                !right.chords && left.shortest >= eighth,
            ]
        }
        [Some(only), _] | [_, Some(only)] => [plain(only, 12), !only.chords, true, true],
        [None, None] => [true; 4],
    };
    let most_signs = [1, 1, 2, 3];
    (0..4)
        .find(|&level| allowed[level] && signs <= most_signs[level])
        .unwrap_or(4)
}

#[test]
fn there_are_enough_tunes_and_pieces() {
    let pieces = arrangements();
    let tunes: HashSet<_> = pieces.iter().map(|piece| &piece.work).collect();
    println!("{} tunes, {} arrangements", tunes.len(), pieces.len());
    assert!(tunes.len() >= 40 && pieces.len() >= 150);
    assert!(pieces.iter().all(|piece| piece.title.contains("(arr. ")));
}

#[test]
fn each_of_the_first_four_levels_has_fifteen_pieces() {
    let scores: Vec<_> = arrangements()
        .iter()
        .map(|piece| built_in_score(&piece.id).unwrap())
        .collect();
    // Pieces by the rules' level, then by the model's nearest.
    let mut table = [[0; 5]; 5];
    for (score, level) in scores
        .iter()
        .zip(levels(&Model::built_in().unwrap(), &scores))
    {
        table[level_by_rule(score)][(level.round() as usize).min(4)] += 1;
    }
    let mut near = 0;
    for level in 0..5 {
        let by_rule: usize = table[level].iter().sum();
        let by_model: usize = table.iter().map(|row| row[level]).sum();
        println!(
            "level {level}: {by_model} by the model, {by_rule} by rule, which the model puts at {:?}",
            table[level]
        );
        assert!(level == 4 || by_rule.min(by_model) >= 15, "{table:?}");
        near += table[level][level.saturating_sub(1)..(level + 2).min(5)]
            .iter()
            .sum::<usize>();
    }
    println!("{near} of {} agree within one level", scores.len());
    assert!(near * 10 >= scores.len() * 9);
}

#[test]
fn sight_reading_is_within_half_a_level_of_the_request() {
    let model = Model::built_in().unwrap();
    let mut worst = 0.0f32;
    for (asked, seed) in (0..=12).flat_map(|half| (0..4).map(move |seed| (half as f32 / 2.0, seed)))
    {
        let score = sight_reading(asked, seed, None, |scores| levels(&model, scores));
        let found = model.grade(&score).unwrap().level;
        assert!(
            (found - asked).abs() <= 0.5,
            "{found} for {asked}, seed {seed}"
        );
        worst = worst.max((found - asked).abs());
    }
    println!("furthest from the request: {worst:.2}");
}
