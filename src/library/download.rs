//! Fetches catalogue pieces. Nothing else in Etude touches the network.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::add::{Added, Incoming};
use super::catalogue::{Listing, Site, listing};
use super::{Library, LibraryError, Progress, write_file};
use crate::formats::limits;
use crate::records::{Origin, Piece};
use crate::score::{Score, Signature};
use crate::store::StoredFile;

impl Library {
    /// Fetches, checks and adds a catalogue piece, unless it is in the library already.
    pub fn download(&self, id: &str) -> Result<Added, LibraryError> {
        let listing = listing(id).ok_or_else(|| LibraryError::NotInCatalogue(id.into()))?;
        if self.store.source(id)?.is_some() {
            return Ok(Added {
                id: id.into(),
                path: id.into(),
                is_new: self.store.set_removed(id, false)?,
                warnings: Vec::new(),
            });
        }
        let bytes = self.fetch(listing, &listing.path)?;
        if listing.site == Site::Github && StoredFile::checksum(&bytes) != listing.sha256 {
            return Err(failure(
                listing,
                "what arrived is not the file that the catalogue lists",
            ));
        }
        let mut incoming = Incoming::read(&bytes, Path::new(id), &Default::default())
            .map_err(|cause| failure(listing, &format!("what arrived is no score ({cause})")))?;
        if let Some((stored, score)) = &mut incoming.new {
            let damaged = incoming
                .added
                .warnings
                .iter()
                .any(|warning| warning.contains("cut short") || warning.contains("damaged"));
            if listing.site == Site::Mutopia && (damaged || !has_listed_notes(listing, score)) {
                return Err(failure(
                    listing,
                    "what arrived does not have the notes that the catalogue lists",
                ));
            }
            stored.piece = Piece {
                origin: Origin::File,
                ..listing.piece()
            };
            incoming.added.id = id.into();
        }
        Incoming::analyse([&mut incoming].into_iter())?;
        self.keep([&mut incoming].into_iter(), &mut Default::default())?;
        Ok(incoming.added)
    }

    /// Fetches pieces in turn. A long list is given up after three failures in a row.
    pub fn download_all(
        &self,
        ids: &[String],
        progress: Progress,
    ) -> Vec<Result<Added, LibraryError>> {
        let mut results = Vec::<Result<_, _>>::new();
        for id in ids {
            let unreachable =
                |result: &Result<_, _>| matches!(result, Err(LibraryError::Download { .. }));
            if results
                .last_chunk::<3>()
                .is_some_and(|last| last.iter().all(unreachable))
                && ids.len() > 10
            {
                results.push(Err(LibraryError::GaveUp(ids.len() - results.len())));
                break;
            } else if !progress(results.len(), ids.len()) {
                break;
            }
            results.push(self.download(id));
        }
        results
    }

    /// Saves a piece's printable edition in the data folder, and returns where.
    pub fn download_pdf(&self, id: &str) -> Result<PathBuf, LibraryError> {
        let listing = listing(id).ok_or_else(|| LibraryError::NotInCatalogue(id.into()))?;
        if !listing.has_pdf() {
            return Err(failure(
                listing,
                "it has no PDF, but can be exported as MusicXML to print",
            ));
        }
        let bytes = self.fetch(listing, &listing.pdf)?;
        if !bytes.starts_with(b"%PDF-")
            || !bytes.windows(5).rev().take(1024).any(|end| end == b"%%EOF")
        {
            return Err(failure(listing, "what arrived is not a whole PDF"));
        }
        let path = self.export_path(&format!("{}.pdf", listing.id))?;
        write_file(&path, &bytes).map(|()| path)
    }

    fn fetch(&self, listing: &Listing, path: &str) -> Result<Vec<u8>, LibraryError> {
        let mirrors = &self.settings.mirrors;
        let base = if listing.site == Site::Mutopia {
            &mirrors.mutopia
        } else {
            &mirrors.github
        };
        let patience = Duration::from_secs(mirrors.timeout_seconds as u64);
        let agent = ureq::Agent::config_builder()
            .timeout_global(Some(patience))
            .accept_encoding("identity")
            .build()
            .new_agent();
        let reply = agent
            .get(format!("{}/{path}", base.trim_end_matches('/')))
            .call();
        let most = (limits::FILE_MEGABYTES.most as u64) << 20;
        let bytes = reply.and_then(|mut reply| match reply.body().content_length() {
            Some(length) if length > most => Err(ureq::Error::BodyExceedsLimit(most)),
            _ => {
                let mut bytes = Vec::new();
                std::io::Read::read_to_end(
                    &mut std::io::Read::take(reply.body_mut().as_reader(), most + 1),
                    &mut bytes,
                )?;
                if bytes.len() as u64 > most {
                    Err(ureq::Error::BodyExceedsLimit(most))
                } else {
                    Ok(bytes)
                }
            }
        });
        bytes.map_err(|error| failure(listing, &plainly(&error, base)))
    }
}

/// Mutopia compiles its files afresh, so their bytes vary, and repeats may be written out or not.
fn has_listed_notes(listing: &Listing, score: &Score) -> bool {
    let alike = Signature::from_hex(&listing.signature)
        .is_some_and(|listed| listed.likeness(&Signature::of(score)) >= 0.5);
    alike && (listing.notes * 2 / 5..=listing.notes * 3).contains(&score.notes.len())
}

fn failure(listing: &Listing, problem: &str) -> LibraryError {
    LibraryError::Download {
        title: listing.title.clone(),
        problem: problem.into(),
    }
}

fn plainly(error: &ureq::Error, base: &str) -> String {
    match error {
        ureq::Error::StatusCode(404 | 410) => format!("it is no longer at {base} (404)"),
        ureq::Error::StatusCode(code) => {
            format!("{base} answered with error {code}; try again later")
        }
        ureq::Error::Timeout(_) => format!("{base} took too long to answer"),
        ureq::Error::BodyExceedsLimit(_) => "the reply is far too large to be this piece".into(),
        ureq::Error::Io(cause) if cause.kind() == std::io::ErrorKind::UnexpectedEof => {
            "the download was cut short; try again".into()
        }
        ureq::Error::Io(_) | ureq::Error::HostNotFound | ureq::Error::ConnectionFailed => {
            format!("{base} cannot be reached; are you online?")
        }
        other => other.to_string(),
    }
}
