//! The learner's preferences, and their marks on pieces.

use rusqlite::{Connection, OptionalExtension, params};
use rustc_hash::FxHashMap;

use super::columns::{Json, json, rows};
use super::{Store, StoreError};
use crate::records::{Marks, Preferences};

impl Store {
    pub fn preferences(&self) -> Result<Preferences, StoreError> {
        self.read(preferences)
    }

    pub fn change_preferences(
        &self,
        change: impl FnOnce(&mut Preferences),
    ) -> Result<(), StoreError> {
        self.write(|db| {
            let mut preferences = preferences(db)?;
            change(&mut preferences);
            db.execute(
                "REPLACE INTO preferences VALUES (1, ?)",
                [Json(preferences)],
            )
            .map(drop)
        })
    }

    /// By piece id.
    pub fn marks(&self) -> Result<FxHashMap<String, Marks>, StoreError> {
        self.read(|db| {
            rows(db, "SELECT piece, marks FROM marks", [], |row| {
                Ok((row.get(0)?, json(row, 1)?))
            })
        })
        .map(FxHashMap::from_iter)
    }

    pub fn change_marks(
        &self,
        piece: &str,
        change: impl FnOnce(&mut Marks),
    ) -> Result<(), StoreError> {
        self.write(|db| change_marks(db, piece, change))
    }
}

fn preferences(db: &Connection) -> rusqlite::Result<Preferences> {
    Ok(db
        .query_row("SELECT preferences FROM preferences", [], |row| {
            json(row, 0)
        })
        .optional()?
        .unwrap_or_default())
}

pub(super) fn change_marks(
    db: &Connection,
    piece: &str,
    change: impl FnOnce(&mut Marks),
) -> rusqlite::Result<()> {
    let mut marks = db
        .query_row("SELECT marks FROM marks WHERE piece = ?", [piece], |row| {
            json(row, 0)
        })
        .optional()?
        .unwrap_or_default();
    change(&mut marks);
    db.execute(
        "REPLACE INTO marks VALUES (?, ?)",
        params![piece, Json(marks)],
    )
    .map(drop)
}
