//! Names the piece in a take, and judges it.

use rayon::prelude::*;

use super::analysis::fingerprint;
use super::{Library, LibraryError, model};
use crate::compose;
use crate::difficulty::GradeError;
use crate::listen::{Assessment, Fingerprint, Recogniser, Recognition, Scope, assess};
use crate::records::{Estimate, Measured, Shelf, Take};
use crate::score::{Grade, Performance, PlayedNote, Repeats};

/// A [`Recogniser`] that answers with piece ids.
pub struct Identifier {
    ids: Vec<String>,
    recogniser: Recogniser,
}

impl Identifier {
    pub fn identify(&self, notes: &[PlayedNote]) -> Option<(&str, Recognition)> {
        self.recogniser
            .identify(notes)
            .map(|found| (self.ids[found.piece].as_str(), found))
    }

    /// The likeliest pieces, however unlikely.
    pub fn candidates(&self, notes: &[PlayedNote], count: usize) -> Vec<String> {
        self.recogniser
            .candidates(notes, count)
            .iter()
            .map(|found| self.ids[found.piece].clone())
            .collect()
    }
}

/// A take with all that can be said about it.
#[derive(Clone, Debug)]
pub struct Review {
    pub take: Take,
    /// `None` for free play.
    pub assessment: Option<Assessment>,
    /// Of free play that is long enough to tell.
    pub grade: Option<Grade>,
}

impl Library {
    /// Knows every piece whose notes Etude has. The learner's own come first.
    pub fn identifier(&self) -> Result<Identifier, LibraryError> {
        let own = self
            .store
            .fingerprints()?
            .into_par_iter()
            .filter_map(|(id, bytes)| Some((id, Fingerprint::from_bytes(&bytes)?)));
        let built_in = compose::built_in_pieces()
            .into_par_iter()
            .filter_map(|piece| {
                compose::built_in_score(&piece.id).map(|score| (piece.id, fingerprint(&score)))
            });
        let (ids, fingerprints) = own.chain(built_in).unzip();
        Ok(Identifier {
            ids,
            recogniser: Recogniser::new(fingerprints),
        })
    }

    /// Judges `played` as the take's piece, or grades it as free play. Saves nothing.
    pub fn review(
        &self,
        mut take: Take,
        played: &Performance,
        scope: Scope,
        shelf: &Shelf,
    ) -> Result<Review, LibraryError> {
        (take.seconds, take.notes) = (
            played.playing_time().as_seconds(),
            played.notes.len() as u32,
        );
        let piece = take
            .piece
            .as_deref()
            .and_then(|id| shelf.get(id))
            .filter(|piece| piece.has_score());
        let score = piece
            .map(|piece| self.score(piece))
            .transpose()?
            .map(|score| score.unfolded(Repeats::Taken));
        let (assessment, grade) = match &score {
            Some(score) => (Some(assess(score, played, scope)), None),
            None => match model()?.grade_performance(played) {
                Err(GradeError::TooLittle) => (None, None),
                grade => (None, Some(grade?)),
            },
        };
        take.estimate = grade.as_ref().map(Estimate::from);
        take.measured = assessment
            .as_ref()
            .filter(|assessment| assessment.covered.is_some())
            .map(|assessment| Measured {
                accuracy: assessment.accuracy,
                hands: assessment.hands,
                hands_apart: score
                    .iter()
                    .flat_map(|score| &score.notes)
                    .any(|note| !assessment.hands.includes(note.hand)),
                covered: assessment.covered,
                coverage: assessment.coverage,
                bpm: assessment.bpm,
                speed: assessment.speed,
                worst_passage: assessment.worst_passage(),
            });
        Ok(Review {
            take,
            assessment,
            grade,
        })
    }

    /// Judges a stored take again from its raw notes, and saves the result.
    pub fn review_stored(&self, take: Take, shelf: &Shelf) -> Result<Review, LibraryError> {
        let scope = self.store.preferences()?.scope();
        let played = self.store.performance(take.id)?;
        let review = self.review(take, &played, scope, shelf)?;
        self.store.save_take(&review.take, &[], true)?;
        Ok(review)
    }

    /// Judges the takes that a crash or a power cut left unjudged. Returns how many there were.
    pub fn recover_takes(&self) -> Result<usize, LibraryError> {
        let takes = self.store.unfinished_takes()?;
        if !takes.is_empty() {
            let shelf = self.shelf()?;
            takes
                .iter()
                .try_for_each(|take| self.review_stored(take.clone(), &shelf).map(drop))?;
        }
        Ok(takes.len())
    }
}
