//! The difficulty model against human labels, altered files and real playing.

use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use etude::difficulty::evaluation::{Part, evaluate};
use etude::difficulty::training::{self, Recipe};
use etude::difficulty::{Features, Model};
use etude::formats::{read, read_score_file, write_midi};
use etude::score::{Grade, Hand, Hands, Note, Repeats, Score};
use rayon::prelude::*;

use crate::{corpus, repertoire, repertoire_scores, table};

static MODEL: LazyLock<Model> = LazyLock::new(|| Model::built_in().unwrap());

/// Half of the repertoire that has no label, and so was not trained on.
static UNSEEN: LazyLock<Vec<Score>> = LazyLock::new(|| {
    let labels = table("repertoire/labels.csv");
    let labelled: HashSet<_> = labels.iter().map(|row| &row["id"]).collect();
    let mut scores = repertoire_scores();
    scores.retain(|(row, _)| !labelled.contains(&row["id"]));
    let chosen = scores.iter().skip(1).step_by(2);
    chosen
        .map(|(_, file)| read_score_file(file).unwrap())
        .collect()
});

fn level(score: &Score) -> Option<f32> {
    Some(MODEL.levels(&[Features::of_score(score).ok()?]).unwrap()[0])
}

fn reported_share(what: &str, outcomes: &[bool]) -> f64 {
    let share = outcomes.iter().filter(|ok| **ok).count() as f64 / outcomes.len() as f64;
    println!("{what}: {:.1}% of {}", 100.0 * share, outcomes.len());
    share
}

fn through_midi(score: &Score) -> Score {
    read(&write_midi(score)).unwrap().piano_score(&[]).unwrap()
}

fn with_each_note(score: &Score, change: fn(&Note) -> Note) -> Score {
    score.with_notes(score.notes.iter().map(change).collect())
}

#[test]
#[ignore = "needs the corpus"]
fn it_grades_the_music_and_not_the_file() {
    type Change = (&'static str, fn(&Score) -> Score, f32, f32);
    let changes: [Change; 13] = [
        (
            "played twice",
            |s| s.with_bars(&Vec::from_iter(0..s.measures.len()).repeat(2)),
            -0.2,
            0.2,
        ),
        (
            "other velocities",
            |s| {
                with_each_note(s, |n| Note {
                    velocity: n.key(),
                    ..*n
                })
            },
            -0.1,
            0.1,
        ),
        ("leading silence", after_silence, -0.1, 0.1),
        (
            "one MIDI track",
            |s| {
                through_midi(&with_each_note(s, |n| Note {
                    hand: Hand::Right,
                    ..*n
                }))
            },
            -0.5,
            0.5,
        ),
        (
            "as MIDI, repeats unfolded",
            |s| through_midi(&s.unfolded(Repeats::Taken)),
            -0.5,
            0.5,
        ),
        ("a tone down", |s| s.transposed(-2), -0.5, 0.5),
        ("a semitone down", |s| s.transposed(-1), -0.5, 0.5),
        ("a semitone up", |s| s.transposed(1), -0.5, 0.5),
        ("a tone up", |s| s.transposed(2), -0.5, 0.5),
        ("a quarter faster", |s| s.at_speed(1.25), 0.0, 10.0),
        ("at half speed", |s| s.at_speed(0.5), -10.0, 0.0),
        (
            "right hand alone",
            |s| s.for_hands(Hands::Right),
            -10.0,
            0.0,
        ),
        ("left hand alone", |s| s.for_hands(Hands::Left), -10.0, 0.0),
    ];
    let levels: Vec<_> = UNSEEN.par_iter().map(level).collect();
    let shares = changes.map(|(what, change, least, most)| {
        let keeps = |(score, before): (&Score, &Option<f32>)| {
            Some((least..=most).contains(&(level(&change(score))? - (*before)?)))
        };
        let outcomes: Vec<_> = UNSEEN.par_iter().zip(&levels).filter_map(keeps).collect();
        reported_share(what, &outcomes)
    });
    assert!(shares.iter().all(|share| *share >= 0.95));
}

/// Four times the first bar, empty, and then the piece.
fn after_silence(score: &Score) -> Score {
    let bars: Vec<_> = [0; 4].into_iter().chain(0..score.measures.len()).collect();
    let mut later = score.with_bars(&bars);
    let start = later.measures[4].start;
    later.notes.retain(|note| note.onset >= start);
    later
}

#[test]
#[ignore = "needs the corpus"]
fn a_take_is_within_a_level_of_its_score() {
    let mut sets = BTreeMap::<_, Vec<_>>::new();
    for row in table("performances/takes.csv") {
        let (set, _) = row["take"].split_once('/').unwrap();
        if set != "practice" {
            let file = corpus(format!("performances/{}.mid", row["take"]));
            sets.entry(set.to_owned()).or_default().push(file);
        }
    }
    for written in ["score.mid", "score.mxl"] {
        let mut all = Vec::new();
        for (set, takes) in &sets {
            let level_of = |file: &std::path::Path| level(&read_score_file(file).unwrap()).unwrap();
            let gaps = takes
                .par_iter()
                .map(|take| level_of(take) - level_of(&take.with_file_name(written)));
            let near: Vec<_> = gaps.map(|gap| gap.abs() <= 1.0).collect();
            println!(
                "  {set}: {} of {}",
                near.iter().filter(|near| **near).count(),
                near.len()
            );
            all.extend(near);
        }
        assert!(reported_share(&format!("takes near {written}"), &all) >= 0.9);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn an_excerpt_gets_a_wider_range() {
    let width = |grade: &Grade| grade.level_high - grade.level_low;
    let compare = |score: &Score| {
        let opening = score.with_notes(score.notes.get(..400)?[..80].to_vec());
        let (whole, part) = (MODEL.grade(score).ok()?, MODEL.grade(&opening).ok()?);
        Some(width(&part) > width(&whole))
    };
    let wider: Vec<_> = UNSEEN.par_iter().filter_map(compare).collect();
    assert!(reported_share("first 80 notes with a wider range", &wider) >= 0.9);
}

#[test]
#[ignore = "needs the corpus"]
fn chopin_s_studies_are_above_level_8() {
    let is_study = |id: &str| id.starts_with("chopin-op10-") || id.starts_with("chopin-op25-");
    let studies = repertoire_scores()
        .into_iter()
        .filter(|(row, _)| is_study(&row["id"]));
    let levels = studies.map(|(_, file)| level(&read_score_file(&file).unwrap()).unwrap());
    let high: Vec<_> = levels.map(|level| level > 8.0).collect();
    assert!(reported_share("studies above 8", &high) >= 0.95);
}

#[test]
#[ignore = "needs the corpus"]
fn the_recipe_keeps_its_accuracy_on_unseen_works() {
    let samples = training::load(&corpus(""), &repertoire(""), &|_, _| ()).unwrap();
    let results = evaluate(
        &corpus(""),
        &samples,
        Part::Test,
        Recipe::default(),
        &|_, _| (),
    )
    .unwrap();
    // A little short of docs/grading.md, since arithmetic differs between machines.
    for (measure, allowed) in [
        ("CIPI: balanced accuracy", 0.43..1.0),
        ("CIPI: macro MSE", 0.0..1.0),
        ("Mikrokosmos: balanced accuracy", 0.8..1.0),
        ("Neighbours: level gap among all pieces", 0.0..1.0),
        ("Neighbours: same genre, by embedding", 0.27..1.0),
        ("Syllabus: mean error", 0.0..0.76),
        ("Syllabus: mean error at levels 0-4", 0.0..0.8),
        ("Syllabus: ranges that hold the label", 0.76..0.86),
    ] {
        let figure = results
            .figures
            .iter()
            .find(|figure| figure.measure == measure)
            .unwrap();
        println!("{measure}: {}", figure.model);
        assert!(allowed.contains(&figure.model.mean), "{measure}");
    }
}
