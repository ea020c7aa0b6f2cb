//! Files to scores and back: Standard MIDI, MusicXML and Humdrum `**kern`.
//!
//! Every reader yields a [`Document`] of parts, plus warnings. [`Document::piano_score`] then picks
//! what a pianist plays and shares it between the hands.

mod document;
mod error;
mod kern;
pub mod limits;
mod midi;
mod musicxml;
mod repeats;
mod spelling;
mod tempo_words;
mod ties;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use document::{Document, Instrument, Part};
pub use error::{FileError, ReadError};
pub use midi::{read_performance, write_performance, write_score as write_midi};
pub use musicxml::write_musicxml;

use crate::score::{Performance, Score};
use crate::text::{decode_text, one_line};

/// The endings by which a folder scan knows a score.
const EXTENSIONS: [&str; 10] = [
    "mid", "midi", "smf", "kar", "rmi", "xml", "musicxml", "mxl", "krn", "kern",
];

pub fn has_score_extension(path: &Path) -> bool {
    path.extension().is_some_and(|ending| {
        EXTENSIONS
            .iter()
            .any(|known| ending.eq_ignore_ascii_case(known))
    })
}

/// Reads a score in any format, which is told by content and not by name.
pub fn read(bytes: &[u8]) -> Result<Document, ReadError> {
    let document = match bytes {
        [] => return Err(ReadError::Empty),
        [b'M', b'T', b'h', b'd', ..] | [b'R', b'I', b'F', b'F', ..] => midi::read_document(bytes)?,
        [b'P', b'K', 3, 4, ..] => musicxml::read(&decode_text(&musicxml::unzip(bytes)?))?,
        _ => match decode_text(bytes).trim_start() {
            text if text.starts_with('<') => musicxml::read(text)?,
            text if text.starts_with(['!', '*']) => kern::read(text)?,
            _ => return Err(ReadError::UnknownFormat),
        },
    };
    document.checked()
}

/// The bytes of a file that is within the size limit.
pub fn file_bytes(path: &Path) -> Result<Vec<u8>, ReadError> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    limits::FILE_MEGABYTES.check((size >> 20) as usize)?;
    bounded_bytes(file, size, limits::FILE_MEGABYTES)
}

fn bounded_bytes(
    source: impl Read,
    expected: u64,
    limit: limits::Limit,
) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::with_capacity(expected as usize + 1);
    source
        .take((limit.most as u64 + 1) << 20)
        .read_to_end(&mut bytes)?;
    limit.check(bytes.len() >> 20)?;
    Ok(bytes)
}

/// Reads the bytes of the file at `path`, whose name stands in for a missing title.
pub fn read_named(bytes: &[u8], path: &Path) -> Result<Document, ReadError> {
    let mut document = read(bytes)?;
    if document.title.is_empty() {
        let stem = path.file_stem().unwrap_or_default();
        // Collections often keep each piece in a folder of its name.
        let is_generic = ["score", "piano", "untitled", "xml_score", "midi_score"]
            .iter()
            .any(|name| stem.eq_ignore_ascii_case(name));
        let folder = path
            .parent()
            .and_then(Path::file_name)
            .filter(|_| is_generic);
        document.title = one_line(&folder.unwrap_or(stem).to_string_lossy().replace('_', " "));
    }
    Ok(document)
}

pub fn read_file(path: &Path) -> Result<Document, FileError> {
    file_bytes(path)
        .and_then(|bytes| read_named(&bytes, path))
        .map_err(|cause| cause.in_file(path))
}

/// The piano part of the file at `path`, as written.
pub fn read_score_file(path: &Path) -> Result<Score, FileError> {
    read_file(path)?
        .piano_score(&[])
        .map_err(|cause| cause.in_file(path))
}

/// What is played in a MIDI file, with any warnings.
pub fn read_performance_file(path: &Path) -> Result<(Performance, Vec<String>), FileError> {
    file_bytes(path)
        .and_then(|bytes| read_performance(&bytes))
        .map_err(|cause| cause.in_file(path))
}
