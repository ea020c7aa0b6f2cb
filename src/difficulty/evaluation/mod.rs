//! Trains without some works, and measures the model on them.

mod baseline;
pub(super) mod metrics;
mod neighbours;
pub(super) mod splits;

use std::path::Path;

use serde::Serialize;

use self::baseline::NoteCounter;
pub use self::metrics::Spread;
use self::metrics::{Confusion, mean};
pub use self::neighbours::Estimate;
use self::neighbours::{by_embedding, by_level, genre_share, level_gap};
pub use self::splits::Part;
use self::splits::Round;
use super::training::{Progress, Recipe, Sample, fit};
use super::{GradeError, Model, ModelError};
use crate::score::Grade;

/// One measure over the splits of its benchmark.
#[derive(Clone, Debug, Serialize)]
pub struct Figure {
    pub measure: &'static str,
    pub model: Spread,
    /// The same for a grader that only counts notes, where that makes sense.
    pub note_count: Option<Spread>,
}

pub struct Evaluation {
    pub figures: Vec<Figure>,
    pub estimates: Vec<Estimate>,
}

/// What a grader says on each scale. `henle` and `class` count from 0.
#[derive(Clone, Copy)]
struct Verdict {
    level: f32,
    henle: usize,
    class: usize,
}

/// A measure in one round: its name, then the model's value and the note counter's.
type Reading = (&'static str, f32, Option<f32>);

pub fn evaluate(
    corpus: &Path,
    samples: &[Sample],
    part: Part,
    recipe: Recipe,
    progress: Progress,
) -> Result<Evaluation, ModelError> {
    let rounds = splits::rounds(corpus, samples, part)?;
    let (mut readings, mut estimates) = (Vec::new(), Vec::new());
    for (index, round) in rounds.iter().enumerate() {
        let report = |done, total| progress(index * total + done, rounds.len() * total);
        let model = fit(&round.training, recipe, &report)?;
        readings.extend(agreement(&model, round)?);
        if !round.syllabus.is_empty() {
            let seen = syllabus_estimates(&model, round, samples)?;
            readings.extend(neighbourhood(&seen));
            estimates.extend(seen);
        }
    }
    readings.retain(|(_, value, _)| value.is_finite());
    readings.sort_by_key(|(measure, ..)| *measure);
    let figure = |same: &[Reading]| Figure {
        measure: same[0].0,
        model: Spread::of(same.iter().map(|reading| reading.1)),
        note_count: same[0]
            .2
            .map(|_| Spread::of(same.iter().filter_map(|reading| reading.2))),
    };
    let figures = readings.chunk_by(|a, b| a.0 == b.0).map(figure).collect();
    Ok(Evaluation { figures, estimates })
}

fn grades(model: &Model, samples: &[&Sample]) -> Result<Vec<Grade>, GradeError> {
    model.grade_all(
        &samples
            .iter()
            .map(|s| s.features.clone())
            .collect::<Vec<_>>(),
    )
}

type Judged<'a> = [(&'a Sample, Verdict)];

fn henle<'a>(judged: impl IntoIterator<Item = &'a (&'a Sample, Verdict)>) -> Confusion {
    let pair = |(s, v): &(&Sample, Verdict)| Some((s.entry.labels.henle_index()?, v.henle));
    Confusion::new(9, judged.into_iter().filter_map(pair))
}

fn class_accuracy(judged: &Judged) -> f32 {
    let pairs = judged
        .iter()
        .filter_map(|(s, v)| Some((s.entry.labels.class()?, v.class)));
    Confusion::new(3, pairs).recall()
}

fn level_error(judged: &Judged, highest: f32) -> f32 {
    let pairs = judged
        .iter()
        .filter_map(|(s, v)| Some((s.entry.labels.syllabus?, v.level)));
    mean(
        pairs
            .filter(|(human, _)| *human <= highest)
            .map(|(human, ours)| (human - ours).abs()),
    )
}

fn agreement(model: &Model, round: &Round) -> Result<Vec<Reading>, GradeError> {
    type Measure = (&'static str, fn(&Judged) -> f32);
    let cipi: &[Measure] = &[
        ("CIPI: balanced accuracy", |all| henle(all).recall()),
        ("CIPI: macro MSE", |all| henle(all).macro_squared_error()),
        ("CIPI: macro MSE without the wrong scores", |all| {
            henle(all.iter().filter(|(s, _)| s.entry.is_sound)).macro_squared_error()
        }),
    ];
    let mikrokosmos: &[Measure] = &[("Mikrokosmos: balanced accuracy", class_accuracy)];
    let syllabus: &[Measure] = &[
        ("Syllabus: mean error", |all| level_error(all, 10.0)),
        ("Syllabus: mean error at levels 0-4", |all| {
            level_error(all, 4.0)
        }),
    ];
    let counter = NoteCounter::fitted_to(&round.training);
    let mut readings = Vec::new();
    for (samples, measures) in [
        (&round.cipi, cipi),
        (&round.mikrokosmos, mikrokosmos),
        (&round.syllabus, syllabus),
    ] {
        let grades = grades(model, samples)?;
        let verdicts = grades.iter().map(|grade| Verdict {
            level: grade.level,
            henle: usize::from(grade.henle) - 1,
            class: grade.class as usize,
        });
        let ours: Vec<_> = samples.iter().copied().zip(verdicts).collect();
        let counted: Vec<_> = samples.iter().map(|s| (*s, counter.judge(s))).collect();
        readings.extend(
            measures
                .iter()
                .map(|(name, of)| (*name, of(&ours), Some(of(&counted)))),
        );
        let holds = samples.iter().zip(&grades).filter_map(|(sample, grade)| {
            let human = sample.entry.labels.syllabus?;
            Some(f32::from(
                (grade.level_low..=grade.level_high).contains(&human),
            ))
        });
        readings.push(("Syllabus: ranges that hold the label", mean(holds), None));
    }
    Ok(readings)
}

fn syllabus_estimates(
    model: &Model,
    round: &Round,
    samples: &[Sample],
) -> Result<Vec<Estimate>, GradeError> {
    let labelled: Vec<_> = samples
        .iter()
        .filter(|s| s.entry.labels.syllabus.is_some())
        .collect();
    let estimate = |(sample, grade): (&&Sample, Grade)| {
        let entry = sample.entry.clone();
        Some(Estimate {
            fold: round.fold,
            held_out: round
                .syllabus
                .iter()
                .any(|other| other.entry.id == entry.id),
            id: entry.id,
            title: entry.title,
            work: entry.work,
            composer: entry.composer,
            collection: entry.collection,
            human_level: entry.labels.syllabus?,
            level: grade.level,
            embedding: grade.embedding,
            demands: grade.demands,
        })
    };
    Ok(labelled
        .iter()
        .zip(grades(model, &labelled)?)
        .filter_map(estimate)
        .collect())
}

fn neighbourhood(pieces: &[Estimate]) -> [Reading; 4] {
    [
        (
            "Neighbours: level gap among all pieces",
            level_gap(pieces, |_| true),
        ),
        (
            "Neighbours: level gap among unseen pieces",
            level_gap(pieces, |piece| piece.held_out),
        ),
        (
            "Neighbours: same genre, by embedding",
            genre_share(pieces, by_embedding),
        ),
        (
            "Neighbours: same genre, by level alone",
            genre_share(pieces, by_level),
        ),
    ]
    .map(|(measure, value)| (measure, value, None))
}
