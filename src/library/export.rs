//! Writes files for the learner.

use std::io::Write;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::{Library, LibraryError};
use crate::score::Score;
use crate::{formats, report};

/// Writes all of `bytes`, or leaves whatever was there.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), LibraryError> {
    let write = || {
        // A device or a pipe must be written to, not replaced.
        if path.symlink_metadata().is_ok_and(|about| !about.is_file()) {
            return std::fs::write(path, bytes);
        }
        let folder = std::path::absolute(path)?.with_file_name("");
        let mut partial = tempfile::Builder::new()
            .make_in(folder, |partial| std::fs::File::create_new(partial))?;
        partial.write_all(bytes)?;
        partial.persist(path).map(drop).map_err(|error| error.error)
    };
    write().map_err(|error| LibraryError::Write(path.into(), std::io::Error::from(error.kind())))
}

/// Writes MIDI or MusicXML, as the name's ending says.
pub fn write_score(path: &Path, score: &Score) -> Result<(), LibraryError> {
    match path
        .extension()
        .unwrap_or_default()
        .to_ascii_lowercase()
        .to_str()
    {
        Some("mid" | "midi") => write_file(path, &formats::write_midi(score)),
        Some("musicxml" | "xml") => write_file(path, formats::write_musicxml(score).as_bytes()),
        _ => Err(LibraryError::UnknownEnding(path.into())),
    }
}

impl Library {
    /// Where a file goes when the learner names no place.
    pub fn export_path(&self, name: &str) -> Result<PathBuf, LibraryError> {
        let folder = self.paths.data().join("exports");
        std::fs::create_dir_all(&folder)
            .map_err(|error| LibraryError::Write(folder.clone(), error))?;
        Ok(folder.join(name))
    }

    /// A file name for the teacher's report, and its HTML.
    pub fn report(
        &self,
        days: u16,
        with_notes: bool,
        now: Timestamp,
    ) -> Result<(String, String), LibraryError> {
        let (calendar, name) = (self.calendar(), self.paths.profile.as_deref());
        let page = report::page(
            &self.shelf()?,
            &self.history()?,
            &calendar,
            now,
            &report::Options {
                name,
                days,
                with_notes,
            },
        );
        Ok((
            format!(
                "etude-report-{}{}.html",
                name.map_or(String::new(), |name| format!("{name}-")),
                calendar.day_of(now)
            ),
            page,
        ))
    }

    pub fn export_take(&self, take: i64, path: &Path) -> Result<(), LibraryError> {
        self.store.take(take)?;
        write_file(
            path,
            &formats::write_performance(&self.store.performance(take)?),
        )
    }
}
