//! Names the piece while it is being played, and grades what has no name.

use std::hash::BuildHasher;
use std::sync::Arc;

use super::app::App;
use super::effect::{Effect, Lane};
use super::recording::Recording;
use crate::library::model;
use crate::records::{Origin, Piece};
use crate::score::Performance;

/// The take is put to the identifier at every so many notes, from the tenth.
const FIRST_TRY: u32 = 10;
const TRY_EVERY: u32 = 5;
/// Presses and releases to recognise by: a phrase or so.
const RECENT_EVENTS: usize = 48;
/// Leaving a piece, or naming one past the take's opening, takes more certainty: in a long take
/// some phrase will be like some piece by chance.
const SURE: f32 = 0.9;
const OPENING_NOTES: u32 = 20;
/// A guess is taken back when so many tries on end do not bear it out, unless this many have.
const DOUBTING_TRIES: u32 = 3;
const PROVING_TRIES: u32 = 6;
/// A take longer than this was really another piece, and is ended, not renamed.
const RENAMED_WITHIN: u32 = 60;
const GRADE_EVERY: u32 = 40;

/// How a piece that Etude named has stood up to the tries since.
#[derive(Clone, Copy, Default)]
pub struct Guess {
    borne_out: u32,
    doubts: u32,
}

impl Guess {
    fn weigh(&mut self, is_borne_out: bool) {
        self.borne_out += u32::from(is_borne_out);
        self.doubts = if is_borne_out { 0 } else { self.doubts + 1 };
    }

    pub fn is_proven(self) -> bool {
        self.borne_out >= PROVING_TRIES
    }

    fn has_failed(self) -> bool {
        !self.is_proven() && self.doubts >= DOUBTING_TRIES
    }
}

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
        let is_lost = self.programme.is_none()
            && self
                .practice
                .as_ref()
                .is_some_and(|practice| practice.is_lost());
        // Arrangements of one tune may begin alike, so a first guess is checked as more is heard.
        let is_unsettled = recording
            .guess
            .is_some_and(|guess| !guess.is_proven() || notes <= RENAMED_WITHIN);
        if recording.piece.is_some() && !is_lost && !is_unsettled {
            return;
        }
        let heard = self.recognised(recording);
        let news = heard.filter(|(piece, is_sure)| match &recording.piece {
            None => *is_sure || notes <= OPENING_NOTES,
            Some(open) if !is_sure || open.id == piece.id => false,
            Some(open) if open.is_same_work(piece) => {
                recording.guess.is_some() && notes <= RENAMED_WITHIN
            }
            Some(_) => is_lost,
        });
        let is_proven = recording.guess.is_none_or(Guess::is_proven);
        match (news, &recording.piece) {
            (Some(_), Some(_)) if notes > RENAMED_WITHIN && is_proven => {
                self.end_take();
                self.close_practice();
            }
            (Some((piece, _)), _) => self.follow_by_ear(piece.clone()),
            (None, Some(open)) => {
                self.weigh_guess(heard.is_some_and(|(piece, _)| open.is_same_work(piece)))
            }
            (None, None) if notes.is_multiple_of(GRADE_EVERY) => self.grade_live(),
            (None, None) => {}
        }
    }

    /// The piece in the latest notes, and whether that is sure.
    fn recognised(&self, recording: &Recording) -> Option<(&Piece, bool)> {
        let recent = &recording.events[recording.events.len().saturating_sub(RECENT_EVENTS)..];
        let recent = Performance::from_events(recent.iter().copied());
        let (id, found) = self.ear.identifier.as_ref()?.identify(&recent.notes)?;
        Some((self.data.shelf.get(id)?, found.confidence >= SURE))
    }

    fn weigh_guess(&mut self, is_borne_out: bool) {
        let recording = self.ear.recording.as_mut();
        let Some(guess) = recording.and_then(|recording| recording.guess.as_mut()) else {
            return;
        };
        guess.weigh(is_borne_out);
        // Once the learner has touched the room, it is theirs.
        if guess.has_failed() && self.practice.as_ref().is_none_or(|room| room.by_ear) {
            self.take_guess_back();
        }
    }

    fn take_guess_back(&mut self) {
        if let Some(recording) = &mut self.ear.recording {
            recording.guess_again(None);
        }
        self.effects
            .extend(self.practice.take().map(|_| Effect::Hush));
        self.notice = None;
    }

    fn follow_by_ear(&mut self, piece: Piece) {
        let Some(recording) = &mut self.ear.recording else {
            return;
        };
        recording.guess_again(Some(piece.clone()));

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
