//! Works out what is cached for each piece, and again when the model changes.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::{Library, LibraryError, Progress, cook};
use crate::difficulty::{Features, GradeError, Model, model_version};
use crate::listen::{FINGERPRINT_VERSION, Fingerprint};
use crate::records::{Estimate, Piece, Shelf};
use crate::score::{Grade, Repeats, Score, Signature};
use crate::store::Analysis;

/// Scores that the model grades at once.
pub(super) const BATCH: usize = 16;

/// The built-in model, loaded when it is first needed.
pub fn model() -> Result<&'static Model, LibraryError> {
    static MODEL: OnceLock<Result<Model, String>> = OnceLock::new();
    MODEL
        .get_or_init(|| Model::built_in().map_err(|error| error.to_string()))
        .as_ref()
        .map_err(|error| LibraryError::Model(error.clone()))
}

/// Each score's level; 0 for one that has too few notes to tell.
pub fn levels_of(scores: &[Score]) -> Result<Vec<f32>, LibraryError> {
    let features = scores
        .par_iter()
        .map(|score| Features::of_score(score).ok())
        .collect();
    Ok(where_gradable(features, Model::levels)?
        .into_iter()
        .map(Option::unwrap_or_default)
        .collect())
}

/// Each score's grade; `None` for one that has too few notes to tell.
pub fn grades_of(scores: &[&Score]) -> Result<Vec<Option<Grade>>, LibraryError> {
    where_gradable(
        scores
            .iter()
            .map(|score| Features::of_score(score).ok())
            .collect(),
        Model::grade_all,
    )
}

fn where_gradable<T>(
    features: Vec<Option<Features>>,
    run: impl Fn(&Model, &[Features]) -> Result<Vec<T>, GradeError>,
) -> Result<Vec<Option<T>>, LibraryError> {
    let gradable: Vec<_> = features.iter().map(Option::is_some).collect();
    let mut results = run(
        model()?,
        &features.into_iter().flatten().collect::<Vec<_>>(),
    )?
    .into_iter();
    Ok(gradable
        .into_iter()
        .map(|gradable| gradable.then(|| results.next()).flatten())
        .collect())
}

/// A graded stand-in for a score that is not in the library.
pub fn unshelved_piece(score: &Score) -> Result<Piece, LibraryError> {
    let estimate = Some(Estimate::from(&model()?.grade(score)?));
    Ok(Piece {
        title: score.title.clone(),
        estimate,
        signature: Some(Signature::of(score)),
        ..Piece::default()
    })
}

/// Changes whenever what is stored about a piece must be worked out again.
pub fn analysis_version() -> String {
    format!("{}/{FINGERPRINT_VERSION}", model_version())
}

/// One for each score; `None` for one that has too few notes to grade.
pub(super) fn analyse(scores: &[&Score]) -> Result<Vec<Option<Analysis>>, LibraryError> {
    let analysis = |(score, grade): (&&Score, Option<Grade>)| {
        Some(Analysis {
            version: analysis_version(),
            estimate: Estimate::from(&grade?),
            range: score.key_range()?,
            signature: Signature::of(score),
            fingerprint: fingerprint(score).to_bytes(),
        })
    };
    Ok(scores
        .iter()
        .zip(grades_of(scores)?)
        .map(analysis)
        .collect())
}

pub(super) fn analyse_one(score: &Score) -> Result<Option<Analysis>, LibraryError> {
    Ok(analyse(&[score])?.pop().flatten())
}

/// Repeats add nothing to know a piece by.
pub(super) fn fingerprint(score: &Score) -> Fingerprint {
    Fingerprint::of(&score.unfolded(Repeats::Skipped))
}

impl Library {
    /// Grades again whatever an older model graded. Overrides are marks, and stay.
    pub fn regrade(&self, progress: Progress) -> Result<usize, LibraryError> {
        let stale = self.store.stale_pieces(&analysis_version())?;
        let group = BATCH * rayon::current_num_threads();
        for (index, ids) in stale.chunks(group).enumerate() {
            if !progress(index * group, stale.len()) {
                break;
            }
            let mut sources = Vec::new();
            for id in ids {
                let source = self.store.source(id)?.unwrap_or_default();
                sources.push((
                    id,
                    source
                        .sha256
                        .as_deref()
                        .map(|sha256| self.store.file(sha256))
                        .transpose()?,
                    source,
                ));
            }
            let batches = sources.par_chunks(BATCH).map(|batch| {
                // A piece that can no longer be read keeps its old grade, and says why when opened.
                let (ids, scores): (Vec<_>, Vec<_>) = batch
                    .iter()
                    .filter_map(|(id, bytes, source)| {
                        Some(((*id).clone(), cook(bytes.as_deref(), source, id).ok()?))
                    })
                    .unzip();
                let analyses = analyse(&scores.iter().collect::<Vec<_>>())?;
                Ok(ids
                    .into_iter()
                    .zip(analyses)
                    .filter_map(|(id, analysis)| Some((id, analysis?)))
                    .collect::<Vec<_>>())
            });
            self.store.save_analyses(
                &batches
                    .collect::<Result<Vec<_>, LibraryError>>()?
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>(),
            )?;
        }
        self.regrade_free_play()?;
        Ok(stale.len())
    }

    /// Suggestions start from the embedding of free play, so it must be the same model's as the pieces'.
    fn regrade_free_play(&self) -> Result<(), LibraryError> {
        if self.store.preferences()?.free_play_model == model_version() {
            return Ok(());
        }
        let takes = self.store.graded_takes()?;
        takes.iter().try_for_each(|take| {
            self.review_stored(take.clone(), &Shelf::default())
                .map(drop)
        })?;
        if !takes.is_empty() {
            self.store.change_preferences(|preferences| {
                preferences.free_play_model = model_version().into()
            })?;
        }
        Ok(())
    }
}
