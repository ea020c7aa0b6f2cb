//! What commands need from the user's folders. Each part is opened only if it is asked for.

use std::cell::OnceCell;
use std::path::Path;

use anyhow::Result;
use jiff::Timestamp;

use super::output::progress_bar;
use crate::config::{Paths, Settings};
use crate::formats;
use crate::library::{Library, find};
use crate::records::{Piece, Shelf};
use crate::score::Score;

pub struct Context {
    profile: Option<String>,
    library: OnceCell<Library>,
    shelf: OnceCell<Shelf>,
}

/// A `PIECE` with its notes, as written.
pub struct Named {
    /// `None` for a file outside the library.
    pub piece: Option<Piece>,
    pub score: Score,
    pub warnings: Vec<String>,
}

impl Context {
    pub fn new(profile: Option<String>) -> Self {
        Self {
            profile,
            library: OnceCell::new(),
            shelf: OnceCell::new(),
        }
    }

    pub fn paths(&self) -> Result<Paths> {
        Ok(Paths::find(self.profile.as_deref())?)
    }

    /// Opens the library, grading it again first if the model has changed.
    pub fn library(&self) -> Result<&Library> {
        once(&self.library, || {
            let paths = self.paths()?;
            let library = Library::open(&paths, &Settings::load(&paths)?)?;
            library.regrade(&progress_bar("Grading with the new model"))?;
            Ok(library)
        })
    }

    /// The shelf as it was when first asked for.
    pub fn shelf(&self) -> Result<&Shelf> {
        once(&self.shelf, || Ok(self.library()?.shelf()?))
    }

    /// The library piece that `name` means. A file is added to the library.
    pub fn piece(&self, name: &Path) -> Result<Piece> {
        if !name.is_file() {
            return Ok(find(self.shelf()?, &name.to_string_lossy())?.clone());
        }
        let id = self.library()?.add_file(name)?.id;
        Ok(self.library()?.piece(&id)?)
    }

    /// The score that `name` means. A file is only read.
    pub fn score(&self, name: &Path) -> Result<Named> {
        if name.is_file() {
            return Named::file(name);
        }
        let piece = self.piece(name)?;
        Ok(Named {
            score: self.library()?.score(&piece)?,
            piece: Some(piece),
            warnings: Vec::new(),
        })
    }

    /// Ends a command that changed the learner's data.
    pub fn back_up(&self) -> Result<()> {
        if let Err(error) = self.library()?.store.back_up_daily(Timestamp::now()) {
            super::output::warn(format_args!(
                "saved, but today's automatic backup failed: {error}"
            ));
        }
        Ok(())
    }
}

impl Named {
    pub fn file(path: &Path) -> Result<Self> {
        let document = formats::read_file(path)?;
        let score = document
            .piano_score(&[])
            .map_err(|cause| cause.in_file(path))?;
        Ok(Self {
            piece: None,
            score,
            warnings: document.warnings,
        })
    }
}

fn once<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    if let Some(value) = cell.get() {
        return Ok(value);
    }
    let value = make()?;
    Ok(cell.get_or_init(|| value))
}
