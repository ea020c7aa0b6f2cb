//! The learner's SQLite database. Nothing else in Etude speaks SQL.
//!
//! Several processes and threads may have it open at once, each with a [`Store`] of its own.

mod backup;
mod columns;
mod error;
mod log;
mod open;
mod pieces;
mod preferences;
mod takes;

pub use backup::{automatic_backups, restore};
pub use error::StoreError;
pub use open::Store;
pub use pieces::{Analysis, Recipe, Source, StoredFile, StoredPiece};
