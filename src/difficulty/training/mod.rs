//! Builds a [`Model`](super::Model) from a corpus of labelled pieces.

mod calibrate;
mod conventions;
pub(super) mod corpus;
mod fit;
mod labels;
mod lessons;
pub(super) mod views;

use std::path::Path;

use rand::SeedableRng;
use rand_pcg::Pcg64;
use rayon::prelude::*;

pub(super) use self::calibrate::{class_starts, henle_starts};
use self::corpus::Entry;
pub use self::fit::{Recipe, fit};
use self::views::{Music, View};
use super::{Features, GradeError, ModelError};

/// Told the steps done and their total, as long work goes on.
pub type Progress<'a> = &'a dyn Fn(usize, usize);

/// Pieces read between two reports of progress.
const GROUP: usize = 64;

/// A labelled piece, measured once for every training that uses it.
pub struct Sample {
    pub(crate) entry: Entry,
    pub(crate) features: Features,
    pub(crate) note_count: usize,
    pub(crate) views: Vec<View>,
}

impl Sample {
    pub(super) fn new(entry: Entry, music: &Music, seed: u64) -> Result<Self, GradeError> {
        Ok(Self {
            entry,
            features: Features::of_notes(&music.played())?,
            note_count: music.notes.len(),
            views: music.views(&mut Pcg64::seed_from_u64(seed)),
        })
    }
}

/// Reads and measures every labelled piece. `scores` is the unpacked `repertoire/scores.tar.xz`.
pub fn load(corpus: &Path, scores: &Path, progress: Progress) -> Result<Vec<Sample>, ModelError> {
    let entries = corpus::entries(corpus, scores)?;
    let sample = |(index, entry): &(usize, &Entry)| -> Result<_, ModelError> {
        Ok(Sample::new(
            (*entry).clone(),
            &Music::read(entry)?,
            *index as u64,
        )?)
    };
    let mut samples = Vec::with_capacity(entries.len());
    for group in entries.iter().enumerate().collect::<Vec<_>>().chunks(GROUP) {
        samples.extend(
            group
                .par_iter()
                .map(sample)
                .collect::<Result<Vec<_>, _>>()?,
        );
        progress(samples.len(), entries.len());
    }
    Ok(samples)
}
