//! The readers and the hand splitter.

use etude::formats::{read_file, read_score_file};
use etude::score::Repeats;
use rayon::prelude::*;

use crate::{corpus, repertoire_scores, table};

#[test]
#[ignore = "needs the corpus"]
fn every_expected_value_is_found() {
    let mut wrong = Vec::new();
    for row in table("formats/expected.csv") {
        let score = read_file(&corpus("formats").join(&row["file"]))
            .unwrap()
            .full_score()
            .unfolded(Repeats::Taken);
        let range = score.key_range();
        let duration = if row["duration_unit"] == "seconds" {
            score.seconds()
        } else {
            score.length().as_f64()
        };
        let found = [
            ("notes", Some(score.notes.len() as f64)),
            ("lowest", range.map(|range| range.lowest.into())),
            ("highest", range.map(|range| range.highest.into())),
            ("duration", Some(duration)),
        ];
        for (column, found) in found {
            if row[column].parse().is_ok_and(|expected: f64| {
                found.is_none_or(|found| (found - expected).abs() > 0.01)
            }) {
                wrong.push(format!(
                    "{} {column}: {found:?}, not {}",
                    row["file"], row[column]
                ));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
#[ignore = "needs the corpus"]
fn the_whole_repertoire_loads_with_its_notes() {
    let scores = repertoire_scores();
    assert_eq!(scores.len(), 1924);
    let problem = |(row, file): &(crate::Row, std::path::PathBuf)| {
        let (listed, id) = (row["notes"].parse::<f64>().unwrap(), &row["id"]);
        match read_score_file(file) {
            Err(error) => Some(error.to_string()),
            Ok(score) if (score.notes.len() as f64) < 0.9 * listed => {
                Some(format!("{id}: {} of {listed} notes", score.notes.len()))
            }
            Ok(_) => None,
        }
    };
    let problems: Vec<_> = scores.par_iter().filter_map(problem).collect();
    assert!(problems.is_empty(), "{problems:#?}");
}

#[test]
#[ignore = "needs the corpus"]
fn merged_hands_are_told_apart() {
    let pieces: Vec<_> = table("graded/pieces.csv")
        .into_iter()
        .filter(|row| row["timing"] == "beats")
        .collect();
    // The splitter's weights were fitted on every fourth piece.
    for (name, fitted) in [("fitted", true), ("other", false)] {
        let files = pieces
            .iter()
            .enumerate()
            .filter(|(index, _)| (index % 4 == 0) == fitted)
            .flat_map(|(_, row)| row["files"].split(';'));
        let (mut right, mut all) = (0, 0);
        for file in files {
            let written = read_score_file(&corpus("graded").join(file)).unwrap();
            let mut guessed = written.clone();
            guessed.guess_hands();
            right += written
                .notes
                .iter()
                .zip(&guessed.notes)
                .filter(|(a, b)| a.hand == b.hand)
                .count();
            all += written.notes.len();
        }
        let share = right as f64 / all as f64;
        println!(
            "hands right in the {name} pieces: {:.2}% of {all} notes",
            100.0 * share
        );
        assert!(share >= 0.93);
    }
}
