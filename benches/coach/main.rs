//! Measures the coach against human labels, on works that the model has not seen.
//!
//! `cargo bench --bench coach -- FILE`, with a file from `etude model evaluate --estimates FILE`.
#![allow(clippy::unwrap_used)]

mod easier;
mod simulation;

use std::collections::{BTreeMap, HashMap};

use etude::coach::Coach;
use etude::records::{Calendar, Estimate, History, Origin, Piece, Shelf};
use jiff::Timestamp;

#[derive(serde::Deserialize)]
struct Row {
    fold: u32,
    held_out: bool,
    id: String,
    work: String,
    composer: String,
    collection: String,
    human_level: Option<f32>,
    level: f32,
    embedding: Vec<f32>,
    demands: [f32; 6],
}

/// The pieces that one model was not trained on.
struct Fold {
    shelf: Shelf,
    human: HashMap<String, f32>,
}

impl Fold {
    fn ask<T>(&self, history: &History, now: Timestamp, question: impl FnOnce(&Coach) -> T) -> T {
        question(&Coach::new(
            &self.shelf,
            history,
            &Calendar::new(jiff::tz::TimeZone::UTC, 4),
            now,
        ))
    }
}

fn main() {
    let Some(file) = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with('-'))
    else {
        return println!("coach: give it a file from `etude model evaluate --estimates FILE`");
    };
    let mut folds = BTreeMap::<u32, (Vec<Piece>, HashMap<String, f32>)>::new();
    for row in std::fs::read_to_string(file)
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str::<Row>(line).unwrap())
    {
        let Row {
            fold,
            held_out: true,
            id,
            work,
            composer,
            collection,
            human_level: Some(human),
            level,
            embedding,
            demands,
        } = row
        else {
            continue;
        };
        let (pieces, labels) = folds.entry(fold).or_default();
        labels.insert(id.clone(), human);
        pieces.push(Piece {
            id,
            work,
            composer,
            collection,
            origin: Origin::File,
            estimate: Some(Estimate {
                level,
                embedding,
                demands,
            }),
            ..Piece::default()
        });
    }
    let folds: Vec<_> = folds
        .into_values()
        .map(|(pieces, human)| Fold {
            shelf: Shelf::new(pieces),
            human,
        })
        .collect();
    for (name, folds) in [
        (
            "first two folds, which the constants are chosen on",
            &folds[..2],
        ),
        ("the other folds", &folds[2..]),
    ] {
        println!("{name}");
        easier::report(folds);
        simulation::report(folds);
    }
}
