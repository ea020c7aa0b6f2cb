//! The readers and writers, on small files that each have one quirk.
#![allow(clippy::unwrap_used)]

mod limits;
mod midi;
mod notation;
mod round_trip;

use std::path::{Path, PathBuf};

use etude::formats::read;
use etude::score::{Hand, Note, Repeats, Score};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures/scores")
        .join(name)
}

fn piano(bytes: &[u8]) -> Score {
    read(bytes).unwrap().piano_score(&[]).unwrap()
}

fn refusal(bytes: &[u8]) -> String {
    let score = read(bytes).and_then(|document| document.piano_score(&[]));
    score.unwrap_err().to_string()
}

/// Each note as `pitch@onset+length` in quarters, in playing order. `L:` marks the left hand.
fn played(score: &Score) -> String {
    let word = |note: &Note| {
        let [onset, length] =
            [note.onset, note.duration].map(|time| (time.as_f64() * 100.0).round() / 100.0);
        let hand = if note.hand == Hand::Left { "L:" } else { "" };
        format!("{hand}{}@{onset}+{length}", note.pitch)
    };
    let words: Vec<_> = score
        .unfolded(Repeats::Taken)
        .notes
        .iter()
        .map(word)
        .collect();
    words.join(" ")
}
