//! Why a file could not be read.

use std::path::{Path, PathBuf};

use super::limits::Limit;

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("{0}")]
    Io(#[from] std::io::Error),
    #[error("the file is empty")]
    Empty,
    #[error(
        "this is not a MIDI, MusicXML or **kern file; export one of those from your notation program"
    )]
    UnknownFormat,
    #[error("not a readable MIDI file: {0}")]
    Midi(String),
    #[error("not a readable .mxl archive: {0}")]
    Archive(#[from] zip::result::ZipError),
    #[error("broken XML: {0}")]
    Xml(#[from] roxmltree::Error),
    #[error("this XML holds <{0}>, not a MusicXML score")]
    NotMusicXml(String),
    #[error("this XML declares entities of its own, which Etude does not expand")]
    XmlEntities,
    #[error("bar {bar}: {problem}")]
    InBar { bar: u32, problem: String },
    #[error("line {line}: {problem}")]
    InLine { line: usize, problem: String },
    #[error("too large: Etude reads up to {} {}", .0.most, .0.unit)]
    TooLarge(Limit),
    #[error("there are no notes for a piano in it")]
    NoNotes,
    #[error("there is no part {0}; `etude inspect` lists the parts")]
    NoSuchPart(usize),
}

impl ReadError {
    pub fn in_file(self, path: &Path) -> FileError {
        FileError {
            path: path.to_owned(),
            cause: self,
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct FileError {
    pub path: PathBuf,
    pub cause: ReadError,
}
