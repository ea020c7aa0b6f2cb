//! Names the piece while it is being played, and grades what has no name.

use std::hash::BuildHasher;
use std::sync::Arc;

use super::app::App;
use super::effect::Lane;
use crate::library::model;
use crate::records::{Origin, Piece};
use crate::score::Performance;

/// The take is put to the identifier at every so many notes, from the tenth.
const FIRST_TRY: u32 = 10;
const TRY_EVERY: u32 = 5;
/// Presses and releases to recognise by: a phrase or so.
const RECENT_EVENTS: usize = 48;
/// Leaving a piece that is open takes more certainty than opening one.
const SURE: f32 = 0.9;
/// A take longer than this was really another piece, and is ended, not renamed.
const RENAMED_WITHIN: u32 = 60;
const GRADE_EVERY: u32 = 40;

impl App {
    /// Has the identifier made again if the library's pieces have changed.
    pub(super) fn learn_new_pieces(&mut self) {
        let own = self
            .data
            .shelf
            .listed()
            .filter(|piece| piece.is_own() && piece.origin != Origin::Paper);
        let checksum = own.fold(0u64, |sum, piece| {
            sum.wrapping_add(rustc_hash::FxBuildHasher.hash_one(&piece.id))
        });
        if self.jobs.busy.is_none() && self.ear.known.replace(checksum) != Some(checksum) {
            self.relearn_pieces();
        }
    }

    pub(super) fn relearn_pieces(&mut self) {
        self.job(
            Lane::Long,
            |library, _| library.identifier(),
            |app, identifier| app.ear.identifier = Some(Arc::new(identifier)),
        );
    }

    pub(super) fn name_the_take(&mut self) {
        let Some(recording) = &self.ear.recording else {
            return;
        };
        let notes = recording.take.notes;
        if notes < FIRST_TRY || !notes.is_multiple_of(TRY_EVERY) {
            return;
        }
        match (self.recognised().cloned(), &recording.piece) {
            (Some(_), Some(_)) if notes > RENAMED_WITHIN => {
                self.end_take();
                self.close_practice();
            }
            (Some(piece), _) => self.follow_by_ear(piece),
            (None, None) if notes.is_multiple_of(GRADE_EVERY) => self.grade_live(),
            (None, _) => {}
        }
    }

    /// The piece in the latest notes, if it is news.
    fn recognised(&self) -> Option<&Piece> {
        let recording = self.ear.recording.as_ref()?;
        let is_lost = self.programme.is_none()
            && self
                .practice
                .as_ref()
                .is_some_and(|practice| practice.is_lost());
        // Arrangements of one tune may begin alike, so a first guess is checked as more is heard.
        let is_a_guess = recording.by_ear && recording.take.notes <= RENAMED_WITHIN;
        if recording.piece.is_some() && !is_lost && !is_a_guess {
            return None;
        }
        let recent = Performance::from_events(
            recording.events[recording.events.len().saturating_sub(RECENT_EVENTS)..]
                .iter()
                .copied(),
        );
        let (id, found) = self.ear.identifier.as_ref()?.identify(&recent.notes)?;
        let is_news = |piece: &&Piece| {
            recording.piece.as_ref().is_none_or(|open| {
                found.confidence >= SURE
                    && open.id != piece.id
                    && match open.is_same_work(piece) {
                        true => recording.by_ear,
                        false => is_lost,
                    }
            })
        };
        self.data.shelf.get(id).filter(is_news)
    }

    fn follow_by_ear(&mut self, piece: Piece) {
        let Some(recording) = &mut self.ear.recording else {
            return;
        };
        (recording.take.piece, recording.piece, recording.by_ear) =
            (Some(piece.id.clone()), Some(piece.clone()), true);
        (
            recording.take.mode,
            recording.take.passage,
            recording.finished_at,
        ) = Default::default();
        if !self.is_typing() && self.timer.is_none() {
            self.open_room_by_ear(piece);
        }
    }

    fn grade_live(&mut self) {
        let Some(recording) = &self.ear.recording else {
            return;
        };
        let (played, began) = (recording.performance(), recording.began);
        self.job(
            Lane::Think,
            move |_, _| Ok(model()?.grade_performance(&played).ok()),
            move |app, grade| {
                if let Some(recording) = app
                    .ear
                    .recording
                    .as_mut()
                    .filter(|recording| recording.began == began)
                {
                    recording.level = grade.map(|grade| grade.level);
                }
            },
        );
    }
}
