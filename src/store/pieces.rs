//! The learner's own pieces, their files, and what was worked out from them.

use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::columns::{Json, json, rows};
use super::preferences::change_marks;
use super::{Store, StoreError};
use crate::records::{Estimate, Piece};
use crate::score::{KeyRange, Signature};

/// A file, compressed and ready to keep.
pub struct StoredFile {
    pub sha256: String,
    compressed: Vec<u8>,
}

impl StoredFile {
    pub fn checksum(bytes: &[u8]) -> String {
        hex::encode(Sha256::digest(bytes))
    }

    /// `sha256` is the [`checksum`](Self::checksum) of `bytes`.
    pub fn new(bytes: &[u8], sha256: String) -> std::io::Result<Self> {
        Ok(Self {
            sha256,
            compressed: zstd::bulk::compress(bytes, 3)?,
        })
    }
}

/// How a file becomes a piece's score.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Recipe {
    /// Indices of the parts to play. Empty for the piano parts.
    pub parts: Vec<usize>,
    /// Shares the notes between the hands afresh, whatever the file says.
    pub guess_hands: bool,
    /// The built-in piece to start from, if there is no file.
    pub built_in: Option<String>,
    /// The name of the reduction to make.
    pub reduction: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Source {
    pub sha256: Option<String>,
    pub recipe: Recipe,
}

pub struct Analysis {
    /// Names the model and fingerprint that made it.
    pub version: String,
    pub estimate: Estimate,
    pub range: KeyRange,
    pub signature: Signature,
    pub fingerprint: Vec<u8>,
}

pub struct StoredPiece {
    pub piece: Piece,
    pub source: Source,
    /// `None` if the source's file is kept already, or there is none.
    pub file: Option<StoredFile>,
    pub analysis: Option<Analysis>,
}

impl Store {
    /// In the order of adding, without their marks.
    pub fn pieces(&self) -> Result<Vec<Piece>, StoreError> {
        let query = "SELECT id, title, composer, opus, collection, work, origin, path, removed, estimate, lowest, highest, signature
                     FROM pieces LEFT JOIN analyses ON piece = id ORDER BY pieces.rowid";
        self.read(|db| rows(db, query, [], piece))
    }

    /// Adds pieces, or replaces those with their ids. A level in a piece's marks is saved with it.
    pub fn save_pieces(&self, pieces: &[StoredPiece]) -> Result<(), StoreError> {
        self.write(|db| pieces.iter().try_for_each(|piece| save_piece(db, piece)))
    }

    pub fn save_analyses(&self, analyses: &[(String, Analysis)]) -> Result<(), StoreError> {
        self.write(|db| {
            analyses
                .iter()
                .try_for_each(|(id, analysis)| save_analysis(db, id, analysis))
        })
    }

    /// Ids of the pieces whose analysis is of another version.
    pub fn stale_pieces(&self, version: &str) -> Result<Vec<String>, StoreError> {
        self.read(|db| {
            rows(
                db,
                "SELECT piece FROM analyses WHERE version != ?",
                [version],
                |row| row.get(0),
            )
        })
    }

    /// Each piece's id and source.
    pub fn sources(&self) -> Result<Vec<(String, Source)>, StoreError> {
        self.read(|db| {
            rows(db, "SELECT sha256, recipe, id FROM pieces", [], |row| {
                Ok((row.get(2)?, source(row)?))
            })
        })
    }

    pub fn source(&self, id: &str) -> Result<Option<Source>, StoreError> {
        self.read(|db| {
            db.query_row(
                "SELECT sha256, recipe FROM pieces WHERE id = ?",
                [id],
                source,
            )
            .optional()
        })
    }

    /// The bytes of a kept file, as they were added.
    pub fn file(&self, sha256: &str) -> Result<Vec<u8>, StoreError> {
        let compressed: Vec<u8> = self.read(|db| {
            db.query_row(
                "SELECT bytes FROM files WHERE sha256 = ?",
                [sha256],
                |row| row.get(0),
            )
        })?;
        zstd::decode_all(&compressed[..]).map_err(|_| StoreError::Damaged(self.path.clone()))
    }

    /// The id and fingerprint of each piece that is still in the library.
    pub fn fingerprints(&self) -> Result<Vec<(String, Vec<u8>)>, StoreError> {
        let query = "SELECT piece, bytes FROM fingerprints JOIN pieces ON piece = id WHERE NOT removed AND origin != '\"sight_reading\"'";
        self.read(|db| rows(db, query, [], |row| row.try_into()))
    }

    /// A removed piece keeps its row and file, because its takes need them. Returns whether
    /// anything changed.
    pub fn set_removed(&self, id: &str, removed: bool) -> Result<bool, StoreError> {
        self.write(|db| {
            db.execute(
                "UPDATE pieces SET removed = ?1 WHERE id = ?2 AND removed != ?1",
                params![removed, id],
            )
        })
        .map(|rows| rows > 0)
    }
}

fn source(row: &Row) -> rusqlite::Result<Source> {
    Ok(Source {
        sha256: row.get(0)?,
        recipe: json(row, 1)?,
    })
}

fn piece(row: &Row) -> rusqlite::Result<Piece> {
    let keys: (Option<u8>, Option<u8>) = (row.get(10)?, row.get(11)?);
    Ok(Piece {
        id: row.get(0)?,
        title: row.get(1)?,
        composer: row.get(2)?,
        opus: row.get(3)?,
        collection: row.get(4)?,
        work: row.get(5)?,
        origin: json(row, 6)?,
        file: row.get(7)?,
        removed: row.get(8)?,
        estimate: row.get(9)?,
        range: keys
            .0
            .zip(keys.1)
            .map(|(lowest, highest)| KeyRange { lowest, highest }),
        signature: row.get_ref(12)?.as_str().ok().and_then(Signature::from_hex),
        ..Piece::default()
    })
}

fn save_piece(
    db: &Connection,
    StoredPiece {
        piece,
        source,
        file,
        analysis,
    }: &StoredPiece,
) -> rusqlite::Result<()> {
    if let Some(file) = file {
        db.execute(
            "INSERT OR IGNORE INTO files VALUES (?, ?)",
            params![file.sha256, file.compressed],
        )?;
    }
    let Piece {
        id,
        title,
        composer,
        opus,
        collection,
        work,
        origin,
        file,
        removed,
        ..
    } = piece;
    let query = "INSERT INTO pieces VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11) ON CONFLICT DO UPDATE
                 SET (title, composer, opus, collection, work, origin, path, removed, sha256, recipe) = (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)";
    db.execute(
        query,
        params![
            id,
            title,
            composer,
            opus,
            collection,
            work,
            Json(origin),
            file,
            removed,
            source.sha256,
            Json(&source.recipe)
        ],
    )?;
    if piece.marks.level.is_some() {
        change_marks(db, id, |marks| marks.level = piece.marks.level)?;
    }
    analysis
        .iter()
        .try_for_each(|analysis| save_analysis(db, id, analysis))
}

fn save_analysis(db: &Connection, id: &str, analysis: &Analysis) -> rusqlite::Result<()> {
    let Analysis {
        version,
        estimate,
        range,
        signature,
        fingerprint,
    } = analysis;

    db.execute(
        "REPLACE INTO analyses VALUES (?, ?, ?, ?, ?, ?)",
        params![
            id,
            version,
            estimate,
            range.lowest,
            range.highest,
            signature.to_hex()
        ],
    )?;
    db.execute(
        "REPLACE INTO fingerprints VALUES (?, ?)",
        params![id, fingerprint],
    )
    .map(drop)
}
