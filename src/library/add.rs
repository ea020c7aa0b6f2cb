//! Adding files, folders and pieces from books.

use std::path::{Path, PathBuf};
use std::sync::mpsc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use walkdir::WalkDir;

use super::analysis::{BATCH, analyse, analyse_one};
use super::{Library, LibraryError, catalogue};
use crate::formats::{self, ReadError};
use crate::records::{Marks, Origin, Piece, Shelf};
use crate::score::{HandSource, Score};
use crate::store::{Recipe, Source, StoredFile, StoredPiece};
use crate::text::{one_line, searchable};

/// Hears how many of how many are done. Returns whether to go on.
pub type Progress<'a> = &'a dyn Fn(usize, usize) -> bool;

#[derive(Clone, Debug)]
pub struct Added {
    pub id: String,
    /// The file as it was named.
    pub path: PathBuf,
    /// False if the library had this very file already.
    pub is_new: bool,
    pub warnings: Vec<String>,
}

/// A file that has been read, with what is to be saved if it is new.
pub(super) struct Incoming {
    pub added: Added,
    pub new: Option<(StoredPiece, Score)>,
}

/// Piece ids by the checksum of their file.
pub(super) type Known = FxHashMap<String, String>;

impl Library {
    /// Adds files and the scores within folders, in that order. One bad file stops nothing.
    pub fn add(
        &self,
        paths: &[PathBuf],
        progress: Progress,
    ) -> Result<Vec<Result<Added, LibraryError>>, LibraryError> {
        let files: Vec<_> = paths.iter().flat_map(|path| score_files(path)).collect();
        let (total, known) = (files.len(), self.known_files()?);
        let mut results: Vec<_> = (0..total).map(|_| None).collect();
        let mut seen = known.clone();
        let (sender, receiver) = mpsc::sync_channel(4);
        std::thread::scope(|scope| {
            scope.spawn(|| {
                let batches = files
                    .into_par_iter()
                    .enumerate()
                    .chunks(BATCH.min(total.div_ceil(4)).max(1))
                    .with_max_len(1);
                // Sending fails once the receiver has gone, which ends the scan.
                batches.try_for_each_with(sender, |sender, batch| {
                    sender.send(read_batch(batch, &known)).ok()
                });
            });
            let mut done = 0;
            for batch in receiver {
                let (places, mut incoming): (Vec<usize>, Vec<_>) = batch?.into_iter().unzip();
                self.keep(incoming.iter_mut().flatten(), &mut seen)?;
                done += places.len();
                for (place, incoming) in places.into_iter().zip(incoming) {
                    results[place] = Some(incoming.map(|incoming| incoming.added));
                }
                if !progress(done, total) {
                    break;
                }
            }
            Ok::<_, LibraryError>(())
        })?;
        let mut results: Vec<_> = results.into_iter().flatten().collect();
        note_editions(&mut results, &self.shelf()?);
        Ok(results)
    }

    /// The id of the piece in one file, which is added if it is new.
    pub fn add_file(&self, path: &Path) -> Result<Added, LibraryError> {
        self.add(&[path.into()], &|_, _| true)?
            .pop()
            .unwrap_or(Err(LibraryError::NoScores(path.into())))
    }

    pub(super) fn known_files(&self) -> Result<Known, LibraryError> {
        let originals = self
            .store
            .sources()?
            .into_iter()
            .filter(|(_, source)| source.recipe.reduction.is_none());
        Ok(originals
            .filter_map(|(id, source)| Some((source.sha256?, id)))
            .collect())
    }

    /// Saves what is new in one transaction, and brings back what was removed.
    pub(super) fn keep<'a>(
        &self,
        incoming: impl Iterator<Item = &'a mut Incoming>,
        seen: &mut Known,
    ) -> Result<(), LibraryError> {
        let mut new = Vec::new();
        for Incoming {
            added,
            new: unsaved,
        } in incoming
        {
            let Some((stored, _)) = unsaved.take() else {
                added.is_new = self.store.set_removed(&added.id, false)?;
                continue;
            };
            match seen.get(stored.source.sha256.as_deref().unwrap_or_default()) {
                Some(id) => (added.id, added.is_new) = (id.clone(), false),
                None => {
                    seen.extend(
                        stored
                            .source
                            .sha256
                            .clone()
                            .map(|sha256| (sha256, added.id.clone())),
                    );
                    new.push(stored);
                }
            }
        }
        Ok(self.store.save_pieces(&new)?)
    }

    /// Returns the piece's id.
    pub fn add_paper(
        &self,
        title: &str,
        composer: &str,
        level: f32,
    ) -> Result<String, LibraryError> {
        let (title, composer) = (one_line(title), one_line(composer));
        let id = new_id(
            &title,
            &StoredFile::checksum(format!("{title}\n{composer}").as_bytes()),
        );
        let marks = Marks {
            level: Some(level),
            ..Marks::default()
        };
        let piece = Piece {
            work: id.clone(),
            id: id.clone(),
            title,
            composer,
            origin: Origin::Paper,
            marks,
            ..Piece::default()
        };
        self.store.save_pieces(&[StoredPiece {
            piece,
            source: Source::default(),
            file: None,
            analysis: None,
        }])?;
        Ok(id)
    }

    /// Saves one of the learner's pieces with a new name or recipe, and grades it again.
    pub fn revise(
        &self,
        piece: Piece,
        change: impl FnOnce(&mut Recipe),
    ) -> Result<(), LibraryError> {
        let mut source = self
            .store
            .source(&piece.id)?
            .ok_or_else(|| LibraryError::NotOwn(piece.title.clone()))?;
        change(&mut source.recipe);
        let analysis = if piece.origin == Origin::Paper {
            None
        } else {
            analyse_one(&self.score_from(&source, &piece.id)?)?
        };
        Ok(self.store.save_pieces(&[StoredPiece {
            piece,
            source,
            file: None,
            analysis,
        }])?)
    }

    /// The name and note count of each part in a piece's file.
    pub fn parts(&self, id: &str) -> Result<Vec<(String, usize)>, LibraryError> {
        let Some(sha256) = self.store.source(id)?.and_then(|source| source.sha256) else {
            return Ok(Vec::new());
        };
        let document = formats::read(&self.store.file(&sha256)?)
            .map_err(|cause| cause.in_file(Path::new(id)))?;
        Ok(document
            .parts
            .iter()
            .map(|part| (part.name.clone(), part.note_count()))
            .collect())
    }
}

/// The file itself, or the scores in a folder. Hidden files are what other systems leave behind.
fn score_files(path: &Path) -> Vec<Result<PathBuf, LibraryError>> {
    if !path.is_dir() {
        return vec![Ok(path.into())];
    }
    let visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let found = WalkDir::new(path)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(visible)
        .filter_map(|entry| match entry {
            Ok(entry) => (entry.file_type().is_file()
                && formats::has_score_extension(entry.path()))
            .then(|| Ok(entry.into_path())),
            Err(error) => {
                let path = error.path().unwrap_or(path).to_owned();
                error
                    .into_io_error()
                    .map(|error| Err(ReadError::Io(error).in_file(&path).into()))
            }
        });
    let found: Vec<_> = found.collect();
    if found.is_empty() {
        vec![Err(LibraryError::NoScores(path.into()))]
    } else {
        found
    }
}

type Numbered<T> = Vec<(usize, Result<T, LibraryError>)>;

fn read_batch(batch: Numbered<PathBuf>, known: &Known) -> Result<Numbered<Incoming>, LibraryError> {
    let read = |path: PathBuf| {
        let incoming =
            formats::file_bytes(&path).and_then(|bytes| Incoming::read(&bytes, &path, known));
        let mut incoming = incoming.map_err(|cause| cause.in_file(&path))?;
        if let Some((stored, _)) = &mut incoming.new {
            stored.piece.file = Some(
                std::path::absolute(&path)
                    .unwrap_or(path)
                    .to_string_lossy()
                    .into(),
            );
        }
        Ok(incoming)
    };
    let mut batch: Numbered<Incoming> = batch
        .into_iter()
        .map(|(place, path)| (place, path.and_then(read)))
        .collect();
    Incoming::analyse(
        batch
            .iter_mut()
            .filter_map(|(_, incoming)| incoming.as_mut().ok()),
    )?;
    Ok(batch)
}

impl Incoming {
    pub fn read(bytes: &[u8], path: &Path, known: &Known) -> Result<Self, ReadError> {
        let sha256 = StoredFile::checksum(bytes);
        if let Some(id) = known.get(&sha256) {
            return Ok(Self {
                added: Added {
                    id: id.clone(),
                    path: path.into(),
                    is_new: false,
                    warnings: Vec::new(),
                },
                new: None,
            });
        }
        let mut document = formats::read_named(bytes, path)?;
        let score = document.piano_score(&[])?;
        let (played, parts) = (document.piano_parts().len(), document.parts.len());
        document.warnings.extend(
            (played < parts)
                .then(|| format!("{played} of its {parts} parts were taken for the piano")),
        );
        document.warnings.extend(
            (score.hand_source == HandSource::Guessed)
                .then(|| "the hands are a guess, since the file does not divide them".into()),
        );
        let piece = catalogue::piece_with_checksum(&sha256).unwrap_or_else(|| {
            let id = new_id(&score.title, &sha256);
            Piece {
                work: id.clone(),
                id,
                title: score.title.clone(),
                composer: score.composer.clone(),
                ..Piece::default()
            }
        });
        let added = Added {
            id: piece.id.clone(),
            path: path.into(),
            is_new: true,
            warnings: document.warnings,
        };
        let source = Source {
            sha256: Some(sha256.clone()),
            recipe: Recipe::default(),
        };
        let stored = StoredPiece {
            piece: Piece {
                origin: Origin::File,
                ..piece
            },
            source,
            file: Some(StoredFile::new(bytes, sha256)?),
            analysis: None,
        };
        Ok(Self {
            added,
            new: Some((stored, score)),
        })
    }

    pub fn analyse<'a>(all: impl Iterator<Item = &'a mut Self>) -> Result<(), LibraryError> {
        let (pieces, scores): (Vec<_>, Vec<_>) = all
            .filter_map(|incoming| incoming.new.as_mut())
            .map(|(stored, score)| (stored, &*score))
            .unzip();
        for (stored, analysis) in pieces.into_iter().zip(analyse(&scores)?) {
            stored.analysis = analysis;
        }
        Ok(())
    }
}

/// Readable, and the same wherever and whenever the same thing is added.
pub(super) fn new_id(title: &str, checksum: &str) -> String {
    let words = searchable(title);
    let words = words
        .split(' ')
        .filter(|word| (1..16).contains(&word.len()))
        .take(4);
    words.chain([&checksum[..7]]).collect::<Vec<_>>().join("-")
}

fn note_editions(results: &mut [Result<Added, LibraryError>], shelf: &Shelf) {
    let own: Vec<_> = shelf
        .listed()
        .filter(|piece| piece.origin == Origin::File)
        .filter_map(|piece| Some((piece.signature?, piece)))
        .collect();
    results
        .par_iter_mut()
        .flatten()
        .filter(|added| added.is_new)
        .for_each(|added| {
            let Some(signature) = shelf.get(&added.id).and_then(|piece| piece.signature) else {
                return;
            };
            let twin = own
                .iter()
                .find(|(other, piece)| other.likeness(&signature) >= 0.5 && piece.id != added.id);
            added.warnings.extend(twin.map(|(_, twin)| {
                format!(
                    "this looks like another edition of {} ({})",
                    twin.title, twin.id
                )
            }));
        });
}
