//! The self-assessment log.

use rusqlite::params;

use super::columns::{Json, json, moment, rows};
use super::{Store, StoreError};
use crate::records::LogEntry;

impl Store {
    /// Oldest first.
    pub fn log(&self) -> Result<Vec<LogEntry>, StoreError> {
        let query = "SELECT id, at, piece, minutes, rating, mood, note, bars, bpm, take FROM log ORDER BY at, id";
        self.read(|db| {
            rows(db, query, [], |row| {
                Ok(LogEntry {
                    id: row.get(0)?,
                    at: moment(row, 1)?,
                    piece: row.get(2)?,
                    minutes: row.get(3)?,
                    rating: row.get(4)?,
                    mood: json(row, 5)?,
                    note: row.get(6)?,
                    bars: json(row, 7)?,
                    bpm: row.get(8)?,
                    take: row.get(9)?,
                })
            })
        })
    }

    /// Adds an entry whose id is 0, and otherwise replaces the one with its id. Returns the id.
    pub fn save_entry(&self, entry: &LogEntry) -> Result<i64, StoreError> {
        let LogEntry {
            id,
            at,
            piece,
            minutes,
            rating,
            mood,
            note,
            bars,
            bpm,
            take,
        } = entry;
        let query = "REPLACE INTO log (id, at, piece, minutes, rating, mood, note, bars, bpm, take)
                     VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, (SELECT id FROM takes WHERE id = ?)) RETURNING id";
        self.write(|db| {
            db.query_row(
                query,
                params![
                    id,
                    at.as_millisecond(),
                    piece,
                    minutes,
                    rating,
                    Json(mood),
                    note,
                    Json(bars),
                    bpm,
                    take
                ],
                |row| row.get(0),
            )
        })
    }

    /// The id of the entry that rates a take.
    pub fn entry_for_take(&self, take: i64) -> Result<Option<i64>, StoreError> {
        self.read(|db| {
            db.query_row("SELECT max(id) FROM log WHERE take = ?", [take], |row| {
                row.get(0)
            })
        })
    }

    pub fn remove_entry(&self, id: i64) -> Result<(), StoreError> {
        match self.write(|db| db.execute("DELETE FROM log WHERE id = ?", [id]))? {
            0 => Err(StoreError::Missing("log entry", id)),
            _ => Ok(()),
        }
    }
}
