//! What can go wrong in the library.

use std::path::PathBuf;

use crate::difficulty::GradeError;
use crate::formats::FileError;
use crate::records::Piece;
use crate::store::StoreError;

#[derive(Debug, thiserror::Error)]
pub enum LibraryError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Grade(#[from] GradeError),
    #[error("the built-in model cannot be loaded: {0}")]
    Model(String),
    #[error(
        "no piece is called {0:?}; `etude library list WORDS` searches, and `etude library add --paper` adds one from a book"
    )]
    NoSuchPiece(String),
    #[error("{0}: there is no such file")]
    NoSuchFile(String),
    #[error("{}: there are no MIDI, MusicXML or kern files in this folder", .0.display())]
    NoScores(PathBuf),
    #[error("{name:?} could be any of {count} pieces; use an id, such as {examples}")]
    Ambiguous {
        name: String,
        count: usize,
        examples: String,
    },
    #[error("{0} is not downloaded yet; `etude library get {0}` fetches it")]
    NotDownloaded(String),
    #[error("{0} is on paper, so Etude does not have its notes")]
    OnPaper(String),
    #[error("{0} comes with Etude, and is not one of the pieces that you added")]
    NotOwn(String),
    #[error("{0} is not in the download catalogue")]
    NotInCatalogue(String),
    #[error("could not fetch {title}: {problem}")]
    Download { title: String, problem: String },
    #[error("stopped after three failures in a row, with {0} pieces not tried")]
    GaveUp(usize),
    #[error("{}: the name must end in .mid or .musicxml", .0.display())]
    UnknownEnding(PathBuf),
    #[error("cannot write {}: {}", .0.display(), .1)]
    Write(PathBuf, std::io::Error),
    #[error(transparent)]
    Table(#[from] csv::Error),
}

impl LibraryError {
    pub(super) fn ambiguous(name: &str, pieces: &[&Piece]) -> Self {
        let examples: Vec<_> = pieces
            .iter()
            .take(5)
            .map(|piece| format!("{} ({})", piece.id, piece.title))
            .collect();
        Self::Ambiguous {
            name: name.into(),
            count: pieces.len(),
            examples: examples.join(", "),
        }
    }
}
