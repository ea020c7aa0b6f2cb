//! Log entries and takes as one flat table.

use jiff::Timestamp;
use serde::Serialize;

use crate::practice::Mode;
use crate::records::{History, LogEntry, Mood, Piece, Shelf, Take};
use crate::score::Hands;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Row {
    /// `log` for what was self-reported and `take` for what was measured. Each has its own ids.
    pub kind: &'static str,
    pub id: i64,
    pub at: Timestamp,
    pub piece: Option<String>,
    pub title: String,
    pub composer: Option<String>,
    pub level: Option<f32>,
    pub minutes: f64,
    pub first_bar: Option<u32>,
    pub last_bar: Option<u32>,
    pub bpm: Option<f32>,
    pub rating: Option<u8>,
    pub mood: Option<Mood>,
    pub note: Option<String>,
    /// The take that a log entry rates.
    pub take: Option<i64>,
    pub mode: Option<Mode>,
    pub hands: Option<Hands>,
    pub notes: Option<u32>,
    pub accuracy: Option<f32>,
    pub coverage: Option<f32>,
}

impl Row {
    fn about(shelf: &Shelf, id: &Option<String>) -> Self {
        let piece = id.as_deref().and_then(|id| shelf.get(id));
        Self {
            piece: id.clone(),
            title: shelf.name_of(id.as_deref()),
            composer: piece.map(|piece| piece.composer.clone()),
            level: piece.map(Piece::level),
            ..Self::default()
        }
    }

    pub fn of_entry(entry: &LogEntry, shelf: &Shelf) -> Self {
        Self {
            kind: "log",
            id: entry.id,
            at: entry.at,
            minutes: entry.minutes,
            first_bar: entry.bars.map(|bars| bars.first),
            last_bar: entry.bars.map(|bars| bars.last),
            bpm: entry.bpm.map(f32::from),
            rating: entry.rating,
            mood: entry.mood,
            note: Some(entry.note.clone()).filter(|note| !note.is_empty()),
            take: entry.take,
            ..Self::about(shelf, &entry.piece)
        }
    }

    pub fn of_take(take: &Take, shelf: &Shelf) -> Self {
        let (about, result) = (Self::about(shelf, &take.piece), take.measured.as_ref());
        let bars = result.and_then(|result| result.covered);
        Self {
            kind: "take",
            id: take.id,
            at: take.at,
            level: about
                .level
                .or(take.estimate.as_ref().map(|estimate| estimate.level)),
            minutes: (take.seconds / 0.6).round() / 100.0,
            first_bar: bars.map(|bars| bars.first),
            last_bar: bars.map(|bars| bars.last),
            bpm: result.and_then(|result| result.bpm),
            mode: Some(take.mode),
            hands: result.map(|result| result.hands),
            notes: Some(take.notes),
            accuracy: result.map(|result| result.accuracy),
            coverage: result.map(|result| result.coverage),
            ..about
        }
    }
}

/// The whole history, oldest first.
pub fn rows(history: &History, shelf: &Shelf) -> Vec<Row> {
    let takes = history.takes.iter().map(|take| Row::of_take(take, shelf));
    let mut rows: Vec<_> = takes
        .chain(history.log.iter().map(|entry| Row::of_entry(entry, shelf)))
        .collect();
    rows.sort_by_key(|row| row.at);
    rows
}

/// Text that a spreadsheet would run as a formula gets an apostrophe before it.
pub fn csv(rows: Vec<Row>) -> Result<Vec<u8>, csv::Error> {
    let is_empty = rows.is_empty();
    let mut bytes = Vec::new();
    let mut table = csv::Writer::from_writer(&mut bytes);
    // The header is written with the first row, so an empty history borrows a blank one.
    for mut row in rows.into_iter().chain(is_empty.then(Row::default)) {
        for text in [
            Some(&mut row.title),
            row.composer.as_mut(),
            row.note.as_mut(),
        ]
        .into_iter()
        .flatten()
        {
            if text.trim_start().starts_with(['=', '+', '-', '@']) {
                text.insert(0, '\'');
            }
        }
        table.serialize(row)?;
    }
    drop(table);
    if is_empty {
        bytes.truncate(
            bytes
                .iter()
                .position(|byte| *byte == b'\n')
                .map_or(0, |end| end + 1),
        );
    }
    Ok(bytes)
}
