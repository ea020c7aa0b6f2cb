//! The take that is being played: its notes are saved as they come, and silence ends it.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use super::app::App;
use super::effect::Lane;
use super::recognition::Guess;
use crate::library::{Library, LibraryError, Review};
use crate::listen::Scope;
use crate::practice::Mode;
use crate::records::{Piece, Shelf, Take};
use crate::score::{KeyEvent, Micros, Performance};

/// With the time to write them, no note waits a second to be saved.
const SAVE_EVERY: Micros = Micros::from_millis(400);
/// After the last note of the piece, a shorter silence ends the take.
const FINAL_SILENCE: Micros = Micros::from_millis(1200);
/// Finding the next chord in wait mode, or holding one, is no silence until it lasts this long.
const LONG_SILENCE: Micros = Micros::from_millis(20_000);
/// This many notes after the last one mean that the player has gone on.
const ENCORE_NOTES: u32 = 6;
/// Fewer notes than this are a brush against the keys.
const FEWEST_NOTES: u32 = 3;
/// A piece that was named by ear, and then went worse than this, was misheard.
const MISHEARD: f32 = 0.4;
/// The same, if few phrases bore the name out. Tunes in one key share about half their notes.
const UNPROVEN: f32 = 0.6;

/// A take's id, which the saving lane fills in.
#[derive(Clone, Default)]
pub struct TakeId(Arc<AtomicI64>);

impl TakeId {
    pub fn of(id: i64) -> Self {
        Self(Arc::new(id.into()))
    }

    /// 0 until the take is saved.
    pub fn get(&self) -> i64 {
        self.0.load(Relaxed)
    }

    pub fn save(
        &self,
        library: &Library,
        take: &Take,
        events: &[(Micros, KeyEvent)],
        finished: bool,
    ) -> Result<(), LibraryError> {
        self.0.store(
            library.store.save_take(
                &Take {
                    id: self.get(),
                    ..take.clone()
                },
                events,
                finished,
            )?,
            Relaxed,
        );
        Ok(())
    }
}

pub struct Recording {
    id: TakeId,
    pub take: Take,
    pub piece: Option<Piece>,
    /// `None` unless Etude named the piece, as against the learner.
    pub guess: Option<Guess>,
    scope: Scope,
    pub began: Micros,
    /// Timed from `began`.
    pub events: Vec<(Micros, KeyEvent)>,
    /// How many of `events` have gone to be saved.
    saved: usize,
    /// The latest press or release.
    last: Micros,
    /// The number of notes when the end of the piece was reached.
    pub finished_at: Option<u32>,
    /// Of free play so far.
    pub level: Option<f32>,
}

impl Recording {
    pub fn performance(&self) -> Performance {
        Performance::from_events(self.events.iter().copied())
    }

    /// Forgets all that held only of the piece it was thought to be.
    pub fn guess_again(&mut self, piece: Option<Piece>) {
        self.take.piece = piece.as_ref().map(|piece| piece.id.clone());
        self.guess = piece.is_some().then(Guess::default);
        self.piece = piece;
        (self.take.mode, self.take.passage, self.finished_at) = Default::default();
    }

    /// A take that went worse than this was not the piece that it was taken for.
    fn least_accuracy(&self) -> f32 {
        match self.guess {
            None if self.piece.is_some() => 0.0,
            Some(guess) if guess.is_proven() => MISHEARD,
            _ => UNPROVEN,
        }
    }

    pub fn is_finished(&self) -> bool {
        self.finished_at
            .is_some_and(|notes| self.take.notes < notes + ENCORE_NOTES)
    }

    fn save_due(&self) -> Option<Micros> {
        self.events
            .get(self.saved)
            .map(|(at, _)| self.began + *at + SAVE_EVERY)
    }
}

impl App {
    pub(super) fn record(&mut self, at: Micros, event: KeyEvent) {
        let is_press = matches!(event, KeyEvent::Press { .. });
        if self.ear.recording.is_none() && is_press && self.preferences.listening {
            self.ear.recording = Some(self.new_recording(at));
        }
        let Some(recording) = &mut self.ear.recording else {
            return;
        };
        let earlier = recording.events.last().map_or(Micros::ZERO, |(at, _)| *at);
        recording
            .events
            .push(((at - recording.began).max(earlier), event));
        recording.take.notes += u32::from(is_press);
        if !matches!(event, KeyEvent::Pedal { .. }) {
            recording.last = self.now.clock;
        }
    }

    fn new_recording(&self, began: Micros) -> Recording {
        let practice = self.practice.as_ref().filter(|_| self.timer.is_none());
        let setup = practice
            .map(|practice| practice.room.setup().clone())
            .unwrap_or_default();
        let piece = practice.map(|practice| practice.piece.clone());
        let take = Take {
            at: self.now.wall,
            piece: piece.as_ref().map(|piece| piece.id.clone()),
            mode: setup.mode,
            passage: setup.passage,
            ..Take::default()
        };
        let scope = Scope {
            hands: setup.hands,
            ..self.preferences.scope()
        };
        Recording {
            id: TakeId::default(),
            take,
            piece,
            guess: None,
            scope,
            began,
            events: Vec::new(),
            saved: 0,
            last: began,
            finished_at: None,
            level: None,
        }
    }

    fn silence_due(&self, recording: &Recording) -> Micros {
        let silence = Micros::from_millis(1000 * i64::from(self.settings.keyboard.silence_seconds));
        let is_waiting = recording.take.mode == Mode::Wait
            || self
                .practice
                .as_ref()
                .is_some_and(|practice| practice.is_on_the_clock());
        recording.last
            + match (recording.is_finished(), self.ear.held.is_empty()) {
                (true, true) => FINAL_SILENCE.min(silence),
                (false, true) if !is_waiting => silence,
                _ => LONG_SILENCE.max(silence),
            }
    }

    pub(super) fn recording_wake(&self) -> Option<Micros> {
        let recording = self.ear.recording.as_ref()?;
        recording
            .save_due()
            .into_iter()
            .chain([self.silence_due(recording)])
            .min()
    }

    pub(super) fn tick_recording(&mut self) {
        let Some(recording) = &self.ear.recording else {
            return;
        };
        if self.now.clock >= self.silence_due(recording) {
            // In a room that the learner chose, a pause is no reason to take the music away.
            let shows = recording.is_finished()
                || self.is_placing()
                || self
                    .practice
                    .as_ref()
                    .is_none_or(|practice| practice.by_ear);
            self.close_take(shows);
        } else if recording
            .save_due()
            .is_some_and(|due| self.now.clock >= due)
        {
            self.save_notes();
        }
    }

    fn save_notes(&mut self) {
        let Some(recording) = &mut self.ear.recording else {
            return;
        };
        let (id, take, events) = (
            recording.id.clone(),
            recording.take.clone(),
            recording.events[recording.saved..].to_vec(),
        );
        recording.saved = recording.events.len();
        self.job(
            Lane::Save,
            move |library, _| id.save(library, &take, &events, false),
            |_, ()| {},
        );
    }

    /// Ends the take, if there is one, and shows its results.
    pub(super) fn finish_take(&mut self) {
        self.close_take(true);
    }

    /// Ends the take, if there is one, and only tells how it went.
    pub(super) fn end_take(&mut self) {
        self.close_take(false);
    }

    fn close_take(&mut self, shows_results: bool) {
        self.save_notes();
        let Some(recording) = self.ear.recording.take() else {
            return;
        };
        let (id, identifier) = (recording.id.clone(), self.ear.identifier.clone());
        if recording.take.notes < FEWEST_NOTES {
            return self.save(
                move |library| Ok(library.store.remove_take(id.get())?),
                |_, ()| {},
            );
        }
        self.take_ended_in_room();
        let judge = move |library: &Library, _: crate::library::Progress| {
            let played = recording.performance();
            let named_late = || {
                library
                    .piece(identifier.as_ref()?.identify(&played.notes)?.0)
                    .ok()
            };

            let review = |piece: Option<Piece>| {
                let take = Take {
                    piece: piece.as_ref().map(|piece| piece.id.clone()),
                    ..recording.take.clone()
                };
                library
                    .review(take, &played, recording.scope, &Shelf::new(piece.clone()))
                    .map(|review| (review, piece))
            };
            let (mut result, mut piece) = review(recording.piece.clone().or_else(named_late))?;
            if result
                .assessment
                .as_ref()
                .is_some_and(|assessment| assessment.accuracy < recording.least_accuracy())
            {
                (result, piece) = review(None)?;
            }
            Ok((result, piece, played))
        };
        self.job(
            Lane::Think,
            judge,
            move |app, (review, piece, played): (Review, Option<Piece>, Performance)| {
                let (saved, take) = (id.clone(), review.take.clone());
                app.save(
                    move |library| saved.save(library, &take, &[], true),
                    |_, ()| {},
                );
                if shows_results && app.is_placing() {
                    app.advance();
                } else {
                    app.take_reviewed(id, review, piece, played, shows_results);
                }
            },
        );
    }
}
