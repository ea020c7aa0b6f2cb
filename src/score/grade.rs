//! How hard some music is, and why.

use serde::{Deserialize, Serialize};
use strum::{EnumCount, VariantArray};

use super::{BarRange, Hand};

/// The three classes of Gan and He (2023).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Class {
    Beginner,
    Moderate,
    Professional,
}

/// A kind of difficulty that a learner can be strong or weak in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, EnumCount, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum Demand {
    Speed,
    Leaps,
    Chords,
    Rhythm,
    Independence,
    /// Accidentals, and how much different material there is to learn.
    Reading,
}

impl Demand {
    pub const fn words(self) -> &'static str {
        match self {
            Self::Speed => "running notes",
            Self::Leaps => "leaps",
            Self::Chords => "chords",
            Self::Rhythm => "rhythm",
            Self::Independence => "hand independence",
            Self::Reading => "reading",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reason {
    pub demand: Demand,
    pub hand: Option<Hand>,
    pub bars: Option<BarRange>,
    /// As a teacher would say it: "left-hand leaps, bars 17-24".
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grade {
    /// 0 is before Grade 1, 1 to 8 are about the exam grades, and 9 to 10 are diploma.
    pub level: f32,
    pub level_low: f32,
    pub level_high: f32,
    /// Henle's scale, 1 to 9.
    pub henle: u8,
    pub class: Class,
    /// Pieces that are near by squared L2 distance ask similar things of a player.
    pub embedding: Vec<f32>,
    /// How much each [`Demand`] stands out among pieces of this level, in standard deviations.
    pub demands: [f32; Demand::COUNT],
    /// Each printed bar number with the level of the music around it, in order. Empty for a recording.
    pub curve: Vec<(u32, f32)>,
    /// Hardest first.
    pub hardest_bars: Vec<BarRange>,
    /// Weightiest first.
    pub reasons: Vec<Reason>,
}

impl Grade {
    /// Such as "3.2 (likely 2.4 to 4.0), Henle 2, beginner".
    pub fn in_words(&self) -> String {
        format!(
            "{:.1} (likely {:.1} to {:.1}), Henle {}, {}",
            self.level, self.level_low, self.level_high, self.henle, self.class
        )
    }
}
