//! What Etude heard between two silences.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Estimate;
use crate::practice::Mode;
use crate::score::{BarRange, Hands};
use crate::text::listed;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Take {
    pub id: i64,
    /// The first note.
    pub at: Timestamp,
    /// `None` for free play.
    pub piece: Option<String>,
    pub mode: Mode,
    /// The loop that was set.
    pub passage: Option<BarRange>,
    /// Time spent playing, without the pauses.
    pub seconds: f64,
    pub notes: u32,
    /// How the model graded free play.
    #[serde(skip)]
    pub estimate: Option<Estimate>,
    #[serde(flatten)]
    pub measured: Option<Measured>,
}

/// The headline of an assessment. Shares run from 0 to 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Measured {
    pub accuracy: f32,
    pub hands: Hands,
    /// Whether the piece has notes for a hand that did not play.
    #[serde(default)]
    pub hands_apart: bool,
    pub covered: Option<BarRange>,
    /// The share of the piece's bars that were played.
    pub coverage: f32,
    pub bpm: Option<f32>,
    /// Against the score's tempo.
    pub speed: Option<f32>,
    pub worst_passage: Option<BarRange>,
}

impl Take {
    /// The result, unless the music waited for the player, which says nothing about mastery.
    pub fn earned(&self) -> Option<&Measured> {
        self.measured.as_ref().filter(|_| self.mode.shows_mastery())
    }

    /// Such as "94% right, bars 1-16, left hand, 80 BPM".
    pub fn verdict(&self) -> String {
        let Some(result) = &self.measured else {
            let level = self
                .estimate
                .as_ref()
                .map(|estimate| format!("about level {:.1}", estimate.level));
            return listed([format!("{} notes", self.notes)].into_iter().chain(level));
        };
        let parts = [
            Some(format!("{:.0}% right", 100.0 * result.accuracy)),
            (self.mode == Mode::Wait).then(|| "wait mode".into()),
            result.covered.map(|bars| bars.to_string()),
            (result.hands != Hands::Both).then(|| result.hands.words().into()),
            result
                .bpm
                .filter(|_| self.mode != Mode::Wait)
                .map(|bpm| format!("{bpm:.0} BPM")),
        ];
        listed(parts.into_iter().flatten())
    }

    /// Whether two takes can fairly be compared: the same piece, mode and hands, about the same
    /// bars, and tempos within a quarter of each other.
    pub fn is_like(&self, other: &Self) -> bool {
        let Some((a, b)) = self.measured.as_ref().zip(other.measured.as_ref()) else {
            return false;
        };
        let same_bars = a.covered.zip(b.covered).is_some_and(|(a, b)| {
            let slack = (a.last - a.first + 1) / 8;
            a.first.abs_diff(b.first) <= slack && a.last.abs_diff(b.last) <= slack
        });
        let same_tempo = a
            .bpm
            .zip(b.bpm)
            .is_none_or(|(a, b)| a.max(b) <= 1.25 * a.min(b));
        self.piece == other.piece
            && self.mode == other.mode
            && a.hands == b.hands
            && same_bars
            && same_tempo
    }
}
