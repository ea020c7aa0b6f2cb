//! Live positions and the final alignment, on takes that run straight through.

use etude::formats::read_score_file;
use etude::listen::{Follower, Label, Scope, align, assess};
use etude::score::{Performance, Quarters, Repeats, Score};

use super::takes::{Take, labelled};
use super::{mean, percent};
use crate::repertoire_scores;

pub fn positions(score: &Score, performance: &Performance, start: Quarters) -> Vec<Quarters> {
    let mut follower = Follower::new(score, Scope::default());
    follower.start_at(start);
    performance
        .notes
        .iter()
        .map(|note| follower.hear(note.onset, note.key).position)
        .collect()
}

pub fn pos_exact(take: &Take) -> f64 {
    let pairs = take.true_positions().into_iter().zip(positions(
        &take.score,
        &take.performance,
        Quarters::ZERO,
    ));
    percent(pairs.filter_map(|(truth, heard)| Some((truth? - heard).as_f64().abs() < 0.001)))
}

pub struct Matching {
    pub match_f: f64,
    /// Notes in no true pair, plus notes in no predicted pair.
    pub errors: usize,
    /// Notes in neither.
    pub errors_found: usize,
}

pub fn matching(take: &Take) -> Matching {
    let rows = align(&take.score, &take.performance, Scope::default())
        .rows(&take.score, &take.performance);
    let (played, deleted) = rows.split_at(take.truth.len());
    assert!(deleted.iter().all(|row| row.label == Label::Deletion));
    let predicted = played
        .iter()
        .filter(|row| row.label == Label::Match)
        .count();
    let pairs = || {
        played
            .iter()
            .map(|row| row.written.map(|(onset, _)| onset))
            .zip(take.truth.iter().copied())
    };
    let agreed = pairs()
        .filter(|(ours, truth)| ours.is_some() && ours == truth)
        .count();
    let true_pairs = take.truth.iter().zip(&take.performance.notes);
    let true_pairs: std::collections::HashSet<_> = true_pairs
        .filter_map(|(onset, note)| Some(((*onset)?, note.key)))
        .collect();
    let paired = predicted + true_pairs.len();
    Matching {
        match_f: 200.0 * agreed as f64 / paired as f64,
        errors: 2 * (played.len() + predicted + deleted.len() - paired),
        errors_found: pairs().filter(|pair| *pair == (None, None)).count()
            + deleted
                .iter()
                .filter(|row| !true_pairs.contains(&row.written.unwrap()))
                .count(),
    }
}

pub fn error_f<'a>(takes: impl Iterator<Item = &'a Matching>) -> f64 {
    let (found, errors) = takes.fold((0, 0), |sum, take| {
        (sum.0 + take.errors_found, sum.1 + take.errors)
    });
    200.0 * found as f64 / errors as f64
}

#[test]
#[ignore = "needs the corpus"]
fn follows_and_aligns_labelled_takes() {
    let results: Vec<_> = labelled()
        .map(|take| (take, pos_exact(take), matching(take)))
        .collect();
    type Group = (&'static str, fn(&Take) -> bool, [f64; 3]);
    let groups: [Group; 5] = [
        (
            "learners",
            |take| take.is_in("learners"),
            [99.0, 99.3, 90.0],
        ),
        (
            "vienna, 12",
            |take| take.is_in("vienna") && take.has_peers,
            [99.0, 99.8, 80.0],
        ),
        (
            "vienna, all",
            |take| take.is_in("vienna"),
            [99.0, 99.8, 80.0],
        ),
        (
            "concert, 10",
            |take| take.is_concert() && take.has_peers,
            [99.2, 99.6, 80.0],
        ),
        ("concert, all", Take::is_concert, [99.2, 99.5, 80.0]),
    ];
    let mut short = Vec::new();
    for (name, belongs, bars) in groups {
        for (part, held_out) in [
            ("all", None),
            ("tuning", Some(false)),
            ("held out", Some(true)),
        ] {
            let chosen = || {
                results.iter().filter(|(take, ..)| {
                    belongs(take) && held_out.is_none_or(|held| held == take.held_out)
                })
            };
            let figures = [
                mean(chosen().map(|result| result.1)),
                mean(chosen().map(|result| result.2.match_f)),
                error_f(chosen().map(|result| &result.2)),
            ];
            let ([live, matched, errors], takes) = (figures, chosen().count());
            println!(
                "{name:13}{part:9}{takes:3} takes: pos_exact {live:.2}  match_f {matched:.2}  error F {errors:.1}"
            );
            if held_out.is_none() && figures.iter().zip(bars).any(|(figure, bar)| *figure < bar) {
                short.push(name);
            }
        }
    }
    assert!(short.is_empty(), "below the bar: {short:?}");
}

#[test]
#[ignore = "needs the corpus"]
fn finds_no_fault_in_scores_that_are_played_exactly() {
    let (mut flawless, mut accuracies) = (Vec::new(), Vec::new());
    for (_, file) in repertoire_scores().iter().step_by(6) {
        let written = read_score_file(file).unwrap();
        let score = written.unfolded(Repeats::Taken);
        for (repeats, speed) in [(Repeats::Taken, 1.0), (Repeats::Skipped, 0.6)] {
            let order = written.unfolded(repeats);
            // Bars that the unfolded score never reaches cannot be followed in it.
            if order.bar_range() != score.bar_range() {
                continue;
            }
            let played = order.at_speed(speed).performed();
            let result = assess(&score, &played, Scope::default());
            let faults = [result.wrong, result.missed, result.extra, result.restarts];
            if faults != [0; 4] {
                println!(
                    "{}, {repeats:?}: wrong, missed, extra, restarts {faults:?}",
                    file.display()
                );
            }
            flawless.push(faults == [0; 4]);
            accuracies.push(100.0 * f64::from(result.accuracy));
        }
    }
    let (flawless, accuracy) = (percent(flawless), mean(accuracies));
    println!("{flawless:.1}% flawless, mean accuracy {accuracy:.3}%");
    assert!(flawless >= 97.0 && accuracy >= 99.9);
}
