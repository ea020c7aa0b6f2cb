//! What is written is read back.

use super::write_musicxml;
use crate::formats::read;
use crate::notation::fixtures::{random_played, random_written, score};
use crate::score::{Note, Ornament, Quarters, Route, Score, TempoMap, TempoSource};

fn read_back(score: &Score) -> Score {
    read(write_musicxml(score).as_bytes())
        .unwrap()
        .piano_score(&[])
        .unwrap()
}

fn sorted<T: Ord>(score: &Score, fact: impl Fn(&Note) -> T) -> Vec<T> {
    let mut facts: Vec<_> = score.notes.iter().map(fact).collect();
    facts.sort();
    facts
}

#[test]
fn written_music_comes_back_exactly() {
    for seed in 0..40 {
        let score = random_written(seed);
        let back = read_back(&score);
        let facts = |note: &Note| {
            (
                note.onset,
                note.duration,
                note.pitch.to_string(),
                note.hand,
                note.finger,
                note.grace,
            )
        };
        assert_eq!(sorted(&back, facts), sorted(&score, facts), "seed {seed}");
        let bars = |score: &Score| -> Vec<_> {
            score
                .measures
                .iter()
                .map(|bar| (bar.number, bar.length, bar.metre, bar.key))
                .collect()
        };
        assert_eq!(bars(&back), bars(&score));
        assert_eq!(back.tempo, score.tempo);
    }
}

#[test]
fn played_music_keeps_every_key_near_its_time() {
    for score in (0..40)
        .map(random_played)
        .filter(|score| !score.notes.is_empty())
    {
        let [played, written] = [&score, &read_back(&score)]
            .map(|score| sorted(score, |note| (note.key(), note.onset)));
        assert_eq!(played.len(), written.len());
        for ((key, onset), (written_key, written_onset)) in played.into_iter().zip(written) {
            assert_eq!(key, written_key);
            assert!((onset - written_onset).as_f64().abs() <= 0.3);
        }
    }
}

#[test]
fn title_tempo_changes_and_ornaments_survive() {
    let mut tune = score((2, 4), 0, &["C5:1 D5 E5 F5"], &[]);
    (tune.title, tune.composer) = ("Tom & <Jerry>\0".into(), "Dvořák".into());
    tune.tempo = TempoMap::new(
        [(Quarters::ZERO, 72.5), (Quarters::whole(3), 40.0)],
        TempoSource::Marked,
    );
    tune.notes[1].ornament = Some(Ornament::Trill);
    let back = read_back(&tune);
    assert_eq!(
        (back.title.as_str(), back.composer.as_str()),
        ("Tom & <Jerry>", "Dvořák")
    );
    assert_eq!((back.tempo, back.notes), (tune.tempo, tune.notes));
}

#[test]
fn repeats_are_written_out() {
    let mut tune = score((1, 4), 0, &["C5 D5"], &[]);
    tune.route = Some(Route {
        with_repeats: vec![0, 0, 1],
        without_repeats: vec![0, 1],
    });
    let back = read_back(&tune);
    assert_eq!(back.route, None);
    assert_eq!(
        back.notes.iter().map(Note::key).collect::<Vec<_>>(),
        [72, 72, 74]
    );
}
