//! Joins the readers, the model and the database. The command line and the TUI both work through it.

mod add;
mod analysis;
mod catalogue;
mod catalogue_build;
mod derived;
mod download;
mod error;
mod export;
mod takes;

use std::path::Path;

use jiff::Timestamp;
use jiff::tz::TimeZone;

pub use add::{Added, Progress};
pub use analysis::{analysis_version, grades_of, levels_of, model, unshelved_piece};
pub use catalogue::{Listing, catalogue_version, listing};
pub use catalogue_build::build_catalogue;
pub use derived::{EasierVersions, Version, sight_reading_score};
pub use error::LibraryError;
pub use export::{write_file, write_score};
pub use takes::{Identifier, Review};

use crate::config::{Paths, Settings};
use crate::records::{Calendar, EasierSwitch, History, Origin, Piece, Shelf};
use crate::score::Score;
use crate::store::{Source, Store};
use crate::{compose, formats};

pub struct Library {
    pub paths: Paths,
    pub settings: Settings,
    pub store: Store,
    pub zone: TimeZone,
}

impl Library {
    pub fn open(paths: &Paths, settings: &Settings) -> Result<Self, LibraryError> {
        Ok(Self {
            store: Store::open(&paths.database())?,
            paths: paths.clone(),
            settings: settings.clone(),
            zone: TimeZone::system(),
        })
    }

    pub fn calendar(&self) -> Calendar {
        Calendar::new(self.zone.clone(), self.settings.day_starts_at)
    }

    /// The built-in pieces, the catalogue and the learner's own, with their marks.
    pub fn shelf(&self) -> Result<Shelf, LibraryError> {
        let mut marks = self.store.marks()?;
        let mut pieces = catalogue::shipped_pieces();
        for own in self.store.pieces()? {
            match catalogue::place_of(&own.id) {
                Some(_) if own.removed => {}
                Some(place) => {
                    pieces[place] = Piece {
                        teaching: pieces[place].teaching,
                        ..own
                    }
                }
                None => pieces.push(own),
            }
        }
        for piece in &mut pieces {
            piece.marks = marks.remove(&piece.id).unwrap_or_default();
        }
        Ok(Shelf::new(pieces))
    }

    pub fn piece(&self, id: &str) -> Result<Piece, LibraryError> {
        self.shelf()?
            .get(id)
            .cloned()
            .ok_or_else(|| LibraryError::NoSuchPiece(id.into()))
    }

    pub fn history(&self) -> Result<History, LibraryError> {
        Ok(History {
            log: self.store.log()?,
            takes: self.store.takes()?,
            preferences: self.store.preferences()?,
        })
    }

    /// The piece's score as written.
    pub fn score(&self, piece: &Piece) -> Result<Score, LibraryError> {
        let score = match (self.store.source(&piece.id)?, piece.origin) {
            (_, Origin::Paper) => return Err(LibraryError::OnPaper(piece.title.clone())),
            (Some(source), _) => self.score_from(&source, &piece.id)?,
            (None, Origin::Catalogue) => return Err(LibraryError::NotDownloaded(piece.id.clone())),
            (None, _) => built_in(&piece.id)?,
        };
        Ok(Score {
            title: piece.name(),
            composer: piece.composer.clone(),
            ..score
        })
    }

    fn score_from(&self, source: &Source, id: &str) -> Result<Score, LibraryError> {
        let bytes = source
            .sha256
            .as_deref()
            .map(|sha256| self.store.file(sha256))
            .transpose()?;
        cook(bytes.as_deref(), source, id)
    }

    /// Takes a piece out of the library. Its history stays, and adding it again brings it back.
    pub fn remove(&self, piece: &Piece) -> Result<(), LibraryError> {
        if !piece.is_own() {
            return Err(LibraryError::NotOwn(piece.title.clone()));
        }
        self.store.set_removed(&piece.id, true)?;
        Ok(())
    }

    /// `piece` is the one that was too hard, if the learner named one.
    pub fn switch_easier(
        &self,
        on: bool,
        piece: Option<String>,
        at: Timestamp,
    ) -> Result<(), LibraryError> {
        Ok(self.store.change_preferences(|preferences| {
            preferences.easier = Some(EasierSwitch { on, at, piece })
        })?)
    }
}

/// The piece that an id or an unambiguous part of a title means.
pub fn find<'a>(shelf: &'a Shelf, name: &str) -> Result<&'a Piece, LibraryError> {
    if let Some(piece) = shelf
        .get(name.trim())
        .or_else(|| shelf.get(&name.trim().to_lowercase()))
    {
        return Ok(piece);
    }
    match shelf.named(name)[..] {
        [piece] => Ok(piece),
        [] if formats::has_score_extension(Path::new(name)) => {
            Err(LibraryError::NoSuchFile(name.into()))
        }
        [] => Err(LibraryError::NoSuchPiece(name.into())),
        ref several => Err(LibraryError::ambiguous(name, several)),
    }
}

fn built_in(id: &str) -> Result<Score, LibraryError> {
    compose::built_in_score(id).ok_or_else(|| LibraryError::NoSuchPiece(id.into()))
}

/// Makes a score by a source's recipe from the bytes of its file.
fn cook(
    bytes: Option<&[u8]>,
    Source { recipe, .. }: &Source,
    id: &str,
) -> Result<Score, LibraryError> {
    let mut score = match bytes {
        Some(bytes) => formats::read(bytes)
            .and_then(|document| document.piano_score(&recipe.parts))
            .map_err(|cause| cause.in_file(Path::new(id)))?,
        None => built_in(recipe.built_in.as_deref().unwrap_or(id))?,
    };
    if recipe.guess_hands {
        score.guess_hands();
    }
    let reduced = recipe.reduction.as_ref().and_then(|name| {
        compose::reductions(&score)
            .into_iter()
            .find(|reduction| reduction.name == name)
    });
    Ok(reduced.map_or(score, |reduction| reduction.score))
}
