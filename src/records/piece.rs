//! A piece in the library or the catalogue.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::EnumCount;

use crate::score::{BarRange, Demand, Grade, KeyRange, Signature};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// Known from the catalogue, and not downloaded yet.
    #[default]
    Catalogue,
    /// Added or downloaded by the learner.
    File,
    /// In a book: there is only a title and a level.
    Paper,
    Arrangement,
    Drill,
    /// An easier version of another piece.
    Reduction,
    SightReading,
}

/// The part of a [`Grade`] that is kept for every piece.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Estimate {
    pub level: f32,
    pub embedding: Vec<f32>,
    pub demands: [f32; Demand::COUNT],
}

impl From<&Grade> for Estimate {
    fn from(grade: &Grade) -> Self {
        Self {
            level: grade.level,
            embedding: grade.embedding.clone(),
            demands: grade.demands,
        }
    }
}

impl Estimate {
    /// Squared L2 distance between embeddings.
    pub fn distance(&self, other: &Self) -> f32 {
        self.embedding
            .iter()
            .zip(&other.embedding)
            .map(|(a, b)| (a - b) * (a - b))
            .sum()
    }

    /// The demand that stands out most, if one does.
    pub fn main_demand(&self) -> Option<Demand> {
        let ranked = <Demand as strum::VariantArray>::VARIANTS
            .iter()
            .zip(self.demands);
        ranked
            .filter(|(_, amount)| *amount > 0.3)
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(demand, _)| *demand)
    }
}

/// What the learner or teacher has said about a piece.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Marks {
    /// Overrides the model's level.
    pub level: Option<f32>,
    pub favourite: bool,
    /// When the learner said "not this one".
    pub dismissed: Option<Timestamp>,
    /// Set by the teacher.
    pub assigned: bool,
    pub passages: Vec<BarRange>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Piece {
    pub id: String,
    pub title: String,
    pub composer: String,
    /// Such as "Op. 28 No. 7".
    pub opus: String,
    pub collection: String,
    /// Shared by the arrangements and reductions of one piece.
    pub work: String,
    pub origin: Origin,
    /// Where the file was added from.
    pub file: Option<String>,
    /// `None` for a piece on paper.
    pub estimate: Option<Estimate>,
    pub range: Option<KeyRange>,
    pub signature: Option<Signature>,
    /// Well-known teaching repertoire.
    pub teaching: bool,
    pub for_children: bool,
    /// The sharps or flats in the key signature of a piece that ships with Etude.
    pub accidentals: u8,
    /// Out of the library, and kept only because the history mentions it.
    pub removed: bool,
    pub marks: Marks,
}

impl Piece {
    pub fn level(&self) -> f32 {
        self.marks
            .level
            .or(self.estimate.as_ref().map(|estimate| estimate.level))
            .unwrap_or(0.0)
    }

    /// Whether it can be played now, with no download.
    pub fn playable(&self) -> bool {
        self.origin != Origin::Catalogue && !self.removed
    }

    pub fn has_score(&self) -> bool {
        !matches!(self.origin, Origin::Catalogue | Origin::Paper)
    }

    /// Whether the learner put it in the library.
    pub fn is_own(&self) -> bool {
        matches!(
            self.origin,
            Origin::File | Origin::Paper | Origin::Reduction
        )
    }

    pub fn fits(&self, instrument: Option<KeyRange>) -> bool {
        instrument
            .zip(self.range)
            .is_none_or(|(instrument, piece)| {
                instrument == KeyRange::PIANO || instrument.covers(piece)
            })
    }

    /// Whether `other` is this piece again: a copy, another edition or an arrangement.
    pub fn is_same_work(&self, other: &Self) -> bool {
        let same_notes = self
            .signature
            .as_ref()
            .zip(other.signature.as_ref())
            .is_some_and(|(a, b)| a.is_same_piece(b));
        self.work == other.work || same_notes
    }

    /// The title with its opus number.
    pub fn name(&self) -> String {
        if self.title.contains(&self.opus) {
            self.title.clone()
        } else {
            format!("{}, {}", self.title, self.opus)
        }
    }

    pub fn surname(&self) -> &str {
        match self.composer.split_once(',') {
            Some((surname, _)) => surname,
            None => self
                .composer
                .split('(')
                .next()
                .and_then(|name| name.split_whitespace().last())
                .unwrap_or_default(),
        }
    }
}
