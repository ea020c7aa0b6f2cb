//! Checks against public corpora, which are not part of the project. Every test is `#[ignore]`d;
//! `scripts/test-corpus` runs them.
#![allow(clippy::unwrap_used, clippy::panic)]

mod composing;
mod formats;
mod grading;
mod library;
mod listening;
mod notation;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

fn folder_named_by(variable: &str) -> PathBuf {
    std::env::var_os(variable)
        .unwrap_or_else(|| panic!("{variable} is not set"))
        .into()
}

/// A path in the corpus folder, which holds `formats`, `graded`, `performances` and `repertoire`.
fn corpus(path: impl AsRef<Path>) -> PathBuf {
    folder_named_by("ETUDE_CORPUS").join(path)
}

/// A path in the unpacked `repertoire/scores.tar.xz`.
fn repertoire(path: impl AsRef<Path>) -> PathBuf {
    folder_named_by("ETUDE_REPERTOIRE").join(path)
}

type Row = HashMap<String, String>;

/// The rows of a CSV file in the corpus folder.
fn table(path: &str) -> Vec<Row> {
    csv::Reader::from_path(corpus(path))
        .unwrap()
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

/// The row and file of each of the 1,924 repertoire scores.
fn repertoire_scores() -> Vec<(Row, PathBuf)> {
    let rows = table("repertoire/catalogue.csv")
        .into_iter()
        .chain(table("repertoire/mutopia.csv"));
    let file = |row: &Row| {
        row.get("file")
            .cloned()
            .unwrap_or_else(|| format!("files/{}/{}", row["repo"], row["path"]))
    };
    rows.map(|row| (row.clone(), repertoire(file(&row))))
        .collect()
}
