//! Takes and their raw notes.

use rusqlite::params;

use super::columns::{Json, json, moment, rows};
use super::{Store, StoreError};
use crate::records::Take;
use crate::score::{KeyEvent, Micros, Performance};

const EVENT_BYTES: usize = 11;

impl Store {
    /// Oldest first.
    pub fn takes(&self) -> Result<Vec<Take>, StoreError> {
        self.takes_where("true", 0)
    }

    /// Takes that were cut off before they could be assessed, or are still being played.
    pub fn unfinished_takes(&self) -> Result<Vec<Take>, StoreError> {
        self.takes_where("NOT finished", 0)
    }

    /// Those that the model has graded, for want of a score.
    pub fn graded_takes(&self) -> Result<Vec<Take>, StoreError> {
        self.takes_where("estimate NOT NULL", 0)
    }

    pub fn take(&self, id: i64) -> Result<Take, StoreError> {
        self.takes_where("id = ?1", id)?
            .pop()
            .ok_or(StoreError::Missing("take", id))
    }

    fn takes_where(&self, condition: &'static str, id: i64) -> Result<Vec<Take>, StoreError> {
        let query = format!(
            "SELECT id, at, piece, mode, passage, seconds, notes, estimate, measured FROM takes WHERE id >= ?1 AND {condition} ORDER BY at, id"
        );
        self.read(|db| {
            rows(db, &query, [id], |row| {
                Ok(Take {
                    id: row.get(0)?,
                    at: moment(row, 1)?,
                    piece: row.get(2)?,
                    mode: json(row, 3)?,
                    passage: json(row, 4)?,
                    seconds: row.get(5)?,
                    notes: row.get(6)?,
                    estimate: row.get(7)?,
                    measured: json(row, 8)?,
                })
            })
        })
    }

    /// Adds a take whose id is 0, or updates the one with its id, and appends `events` to its raw
    /// notes. Returns the id.
    pub fn save_take(
        &self,
        take: &Take,
        events: &[(Micros, KeyEvent)],
        finished: bool,
    ) -> Result<i64, StoreError> {
        let Take {
            id,
            at,
            piece,
            mode,
            passage,
            seconds,
            notes,
            estimate,
            measured,
        } = take;
        let query = "INSERT INTO takes VALUES (nullif(?1, 0), ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10) ON CONFLICT DO UPDATE
                     SET (piece, mode, passage, seconds, notes, estimate, measured, finished) = (?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10) RETURNING id";
        let bytes: Vec<u8> = events
            .iter()
            .flat_map(|(at, event)| at.0.to_le_bytes().into_iter().chain(event.to_midi()))
            .collect();
        self.write(|db| {
            let values = params![
                id,
                at.as_millisecond(),
                piece,
                Json(mode),
                Json(passage),
                seconds,
                notes,
                estimate,
                Json(measured),
                finished
            ];
            let id: i64 = db.query_row(query, values, |row| row.get(0))?;
            if !events.is_empty() {
                db.execute(
                    "INSERT INTO take_events (take, events) VALUES (?, ?)",
                    params![id, bytes],
                )?;
            }
            // Its rating follows a take that turns out to be another piece.
            db.execute(
                "UPDATE log SET piece = ?2 WHERE ?3 AND take = ?1",
                params![id, piece, finished],
            )?;
            Ok(id)
        })
    }

    pub fn performance(&self, take: i64) -> Result<Performance, StoreError> {
        let chunks: Vec<Vec<u8>> = self.read(|db| {
            rows(
                db,
                "SELECT events FROM take_events WHERE take = ? ORDER BY id",
                [take],
                |row| row.get(0),
            )
        })?;
        let bytes = chunks.concat();
        let event = |[at @ .., status, a, b]: &[u8; EVENT_BYTES]| {
            Some((
                Micros(i64::from_le_bytes(*at)),
                KeyEvent::from_midi(&[*status, *a, *b])?,
            ))
        };
        Ok(Performance::from_events(
            bytes.as_chunks().0.iter().filter_map(event),
        ))
    }

    pub fn remove_take(&self, id: i64) -> Result<(), StoreError> {
        match self.write(|db| db.execute("DELETE FROM takes WHERE id = ?", [id]))? {
            0 => Err(StoreError::Missing("take", id)),
            _ => Ok(()),
        }
    }
}
