//! Pieces that Etude makes on request: easier versions, sight-reading and saved free play.

use std::path::Path;

use super::add::Incoming;
use super::analysis::analyse_one;
use super::{Library, LibraryError, levels_of, model};
use crate::records::{Origin, Piece};
use crate::score::{BarRange, Score};
use crate::store::{Recipe, Source, StoredPiece};
use crate::text::one_line;
use crate::{compose, formats};

/// A version this little above the learner still fits.
const REACH: f32 = 0.5;
/// A version must be at least this much easier to be worth offering.
const LEAST_GAIN: f32 = 0.2;

#[derive(Clone, Debug, serde::Serialize)]
pub struct Version {
    pub name: &'static str,
    pub description: &'static str,
    pub level: f32,
}

#[derive(Clone, Debug)]
pub struct EasierVersions {
    /// Fullest first.
    pub versions: Vec<Version>,
    pub easiest_passage: Option<BarRange>,
}

impl EasierVersions {
    /// Index of the fullest version that a learner of `level` can play, or else of the easiest.
    pub fn best_for(&self, level: f32) -> Option<usize> {
        let easiest = || {
            (0..self.versions.len())
                .min_by(|&a, &b| self.versions[a].level.total_cmp(&self.versions[b].level))
        };
        self.versions
            .iter()
            .position(|version| version.level <= level + REACH)
            .or_else(easiest)
    }
}

/// `bars` asks for a short excerpt.
pub fn sight_reading_score(
    level: f32,
    seed: u64,
    bars: Option<u32>,
) -> Result<Score, LibraryError> {
    let failure = std::cell::Cell::new(None);
    let levels = |scores: &[Score]| {
        levels_of(scores).unwrap_or_else(|error| {
            failure.set(Some(error));
            vec![0.0; scores.len()]
        })
    };
    let score = compose::sight_reading(level, seed, bars, levels);
    failure.take().map_or(Ok(score), Err)
}

impl Library {
    pub fn easier_versions(&self, piece: &Piece) -> Result<EasierVersions, LibraryError> {
        let score = self.score(piece)?;
        let grade = model()?.grade(&score)?;
        let reductions = if piece.origin == Origin::Reduction {
            Vec::new()
        } else {
            compose::reductions(&score)
        };
        let (names, scores): (Vec<_>, Vec<_>) = reductions
            .into_iter()
            .map(|reduction| ((reduction.name, reduction.description), reduction.score))
            .unzip();
        let versions =
            names
                .into_iter()
                .zip(levels_of(&scores)?)
                .map(|((name, description), level)| Version {
                    name,
                    description,
                    level,
                });
        Ok(EasierVersions {
            versions: versions
                .filter(|version| version.level <= grade.level - LEAST_GAIN)
                .collect(),
            easiest_passage: compose::easiest_passage(&score, &grade.curve),
        })
    }

    /// Puts an easier version in the library, and returns its id.
    pub fn keep_version(&self, original: &Piece, name: &str) -> Result<String, LibraryError> {
        let built_in = || Source {
            sha256: None,
            recipe: Recipe {
                built_in: Some(original.id.clone()),
                ..Recipe::default()
            },
        };
        let mut source = self.store.source(&original.id)?.unwrap_or_else(built_in);
        source.recipe.reduction = Some(name.into());
        let id = format!("{}-{name}", original.id);
        let title = format!("{} (easier: {})", original.title, name.replace('-', " "));
        let piece = Piece {
            id: id.clone(),
            title,
            origin: Origin::Reduction,
            file: None,
            removed: false,
            marks: Default::default(),
            ..original.clone()
        };
        let analysis = analyse_one(&self.score_from(&source, &id)?)?;
        self.store.save_pieces(&[StoredPiece {
            piece,
            source,
            file: None,
            analysis,
        }])?;
        Ok(id)
    }

    /// Writes and keeps a new piece to read at sight, and returns its id.
    pub fn keep_sight_reading(
        &self,
        level: f32,
        seed: u64,
        bars: Option<u32>,
    ) -> Result<String, LibraryError> {
        let score = sight_reading_score(level, seed, bars)?;
        let id = self.keep_made(
            formats::write_musicxml(&score).as_bytes(),
            &score.title,
            Origin::SightReading,
        )?;
        if bars.is_some() {
            // An excerpt is too short for the model to judge, so it counts as what was asked for.
            self.store
                .change_marks(&id, |marks| marks.level = Some(level))?;
        }
        Ok(id)
    }

    /// Makes a piece of a take, and returns its id.
    pub fn keep_take(&self, take: i64, title: &str) -> Result<String, LibraryError> {
        self.keep_made(
            &formats::write_performance(&self.store.performance(take)?),
            &one_line(title),
            Origin::File,
        )
    }

    fn keep_made(&self, bytes: &[u8], title: &str, origin: Origin) -> Result<String, LibraryError> {
        let mut known = self.known_files()?;
        let mut incoming = Incoming::read(bytes, Path::new(title), &known)
            .map_err(|cause| cause.in_file(Path::new(title)))?;
        if let Some((stored, _)) = &mut incoming.new {
            (stored.piece.title, stored.piece.origin) = (title.into(), origin);
        }
        Incoming::analyse([&mut incoming].into_iter())?;
        self.keep([&mut incoming].into_iter(), &mut known)?;
        Ok(incoming.added.id)
    }
}
