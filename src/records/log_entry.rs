//! What the learner says about some practice.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Shelf;
use crate::score::BarRange;
use crate::text::{has_words, listed};

/// What the ratings 1 to 5 mean.
pub const RATINGS: [&str; 5] = [
    "too hard",
    "a struggle",
    "about right",
    "comfortable",
    "easy",
];

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Mood {
    Frustrated,
    Tired,
    Bored,
    Ok,
    Good,
    Pain,
}

impl Mood {
    pub const PAIN_ADVICE: &str = "Stop playing for today. Pain is never part of practice: rest, and tell your teacher or a doctor.";
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct LogEntry {
    /// 0 until it is saved.
    pub id: i64,
    /// When the practice ended.
    pub at: Timestamp,
    /// `None` for free play.
    pub piece: Option<String>,
    pub minutes: f64,
    /// 1 (far too hard) to 5 (easy).
    pub rating: Option<u8>,
    pub mood: Option<Mood>,
    /// Private unless the learner asks otherwise.
    pub note: String,
    pub bars: Option<BarRange>,
    pub bpm: Option<u16>,
    /// The take that this entry rates.
    pub take: Option<i64>,
}

impl LogEntry {
    /// Such as "a struggle, frustrated, bars 9-16, 60 BPM".
    pub fn verdict(&self) -> String {
        let parts = [
            self.rating
                .map(|rating| RATINGS[usize::from(rating) - 1].to_owned()),
            self.mood.map(|mood| mood.to_string()),
            self.bars.map(|bars| bars.to_string()),
            self.bpm.map(|bpm| format!("{bpm} BPM")),
        ];
        listed(parts.into_iter().flatten())
    }

    /// Whether its piece, verdict or note has all of `words`.
    pub fn mentions(&self, words: &str, shelf: &Shelf) -> bool {
        words.is_empty()
            || has_words(
                &format!(
                    "{} {} {}",
                    shelf.name_of(self.piece.as_deref()),
                    self.verdict(),
                    self.note
                ),
                words,
            )
    }
}
