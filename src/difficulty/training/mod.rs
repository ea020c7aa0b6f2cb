//! Builds a [`Model`](super::Model) from a corpus of labelled pieces.

mod calibrate;
mod conventions;
pub(super) mod corpus;
mod fit;
mod scales;
pub(super) mod views;

use std::path::Path;

use rand::SeedableRng;
use rand_pcg::Pcg64;
use rayon::prelude::*;

pub(super) use self::calibrate::label_starts;
use self::corpus::Entry;
pub use self::fit::{Recipe, fit};
use self::views::{Music, View};
use super::{Features, ModelError};

/// Told the steps done and their total, as long work goes on.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// A labelled piece, measured once for every training that uses it.
pub struct Sample {
    pub(crate) entry: Entry,
    pub(crate) features: Features,
    pub(crate) note_count: usize,
    pub(crate) views: Vec<View>,
}

/// Reads and measures every labelled piece. `scores` is the unpacked `repertoire/scores.tar.xz`.
pub fn load(corpus: &Path, scores: &Path, progress: Progress) -> Result<Vec<Sample>, ModelError> {
    let entries = corpus::entries(corpus, scores)?;
    let (total, done) = (entries.len(), std::sync::atomic::AtomicUsize::new(0));
    let sample = |(index, entry): (usize, Entry)| {
        let music = Music::read(&entry)?;
        let sample = Sample {
            features: Features::of_notes(&music.played(), music.timing)?,
            note_count: music.notes.len(),
            views: music.views(&mut Pcg64::seed_from_u64(index as u64)),
            entry,
        };
        progress(
            done.fetch_add(1, std::sync::atomic::Ordering::Relaxed) + 1,
            total,
        );
        Ok(sample)
    };
    entries.into_par_iter().enumerate().map(sample).collect()
}
