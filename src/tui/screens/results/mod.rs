//! After a take: how it went, how it felt, and what next.

mod view;

use std::sync::Arc;

use super::practice::Music;
use crate::library::{Library, Review};
use crate::listen::Assessment;
use crate::practice::Setup;
use crate::records::{LogEntry, Piece, Take, typed};
use crate::score::{Performance, Repeats};
use crate::tui::action::{Action, Screen};
use crate::tui::app::App;
use crate::tui::dialogs::{LogForm, Picker, Prompt};
use crate::tui::recording::TakeId;
use crate::tui::widgets::Cursor;

/// Less free play than this is noted, and not worth a page.
const FEWEST_FREE_NOTES: u32 = 24;
const CANDIDATES: usize = 6;

#[derive(Clone)]
pub struct Results {
    id: TakeId,
    pub review: Review,
    /// `None` for free play.
    pub piece: Option<Piece>,
    played: Arc<Performance>,
    /// What the learner has said about it.
    entry: LogEntry,
    cursor: Cursor,
}

impl App {
    pub(in crate::tui) fn take_reviewed(
        &mut self,
        id: TakeId,
        review: Review,
        piece: Option<Piece>,
        played: Performance,
        shows: bool,
    ) {
        let take = &review.take;
        let rated = self
            .data
            .history
            .log
            .iter()
            .rev()
            .find(|entry| entry.take.is_some_and(|rated| rated == id.get()))
            .cloned();
        let ended = take
            .at
            .checked_add(jiff::SignedDuration::from_secs_f64(
                played.end().as_seconds(),
            ))
            .map_or(self.now.wall, |ended| ended.min(self.now.wall));
        let entry = rated.unwrap_or(LogEntry {
            at: ended,
            minutes: take.seconds / 60.0,
            bars: take.passage,
            ..LogEntry::default()
        });
        let entry = LogEntry {
            piece: take.piece.clone(),
            ..entry
        };
        let is_worth_a_page = piece.is_some() || take.notes >= FEWEST_FREE_NOTES || take.id != 0;
        let verdict = take.verdict();
        let results = Results {
            id,
            review,
            piece,
            played: Arc::new(played),
            entry,
            cursor: Cursor::default(),
        };
        if shows
            && is_worth_a_page
            && self.ear.recording.is_none()
            && !self.is_typing()
            && self.timer.is_none()
        {
            self.pause_practice();
            self.ear.computer_piano = None;
            self.notice = None;
            self.results = Some(results.clone());
        } else if self.screen() == Screen::Practice {
            self.say(format!(
                "Take kept: {verdict}. {} shows more.",
                self.key_for(Action::Finish)
            ));
        } else if self.notice.is_none() {
            self.say(format!("Take kept: {verdict}."));
        }
        self.latest_results = Some(results);
    }

    fn results_of_room(&self) -> Option<&Results> {
        self.latest_results.as_ref().filter(|results| {
            results.review.take.piece.as_ref()
                == self.practice.as_ref().map(|practice| &practice.piece.id)
        })
    }

    pub(in crate::tui) fn latest_assessment(&self) -> Option<&Assessment> {
        self.results
            .as_ref()
            .or(self.results_of_room())?
            .review
            .assessment
            .as_ref()
    }

    pub(super) fn show_latest_results(&mut self) {
        self.pause_practice();
        if self.ear.recording.is_some() {
            return self.finish_take();
        }
        self.results = self.results_of_room().cloned();
        if self.results.is_none() {
            self.say(format!(
                "There is no take yet. {} logs practice that Etude has not heard.",
                self.key_for(Action::Log)
            ));
        }
    }

    /// Judges a stored take afresh, as the piece that it names, and shows the result.
    pub(super) fn review_again(&mut self, take: Take) {
        let judge = move |library: &Library| {
            let shelf = library.shelf()?;
            let piece = take.piece.as_deref().and_then(|id| shelf.get(id)).cloned();
            Ok((
                library.review_stored(take.clone(), &shelf)?,
                piece,
                library.store.performance(take.id)?,
            ))
        };
        self.ask(judge, |app, (review, piece, played)| {
            app.take_reviewed(TakeId::of(review.take.id), review, piece, played, true)
        });
    }

    pub(in crate::tui) fn act_on_results(&mut self, action: Action) {
        let suggestions = &self.data.suggestions;
        let Some(results) = &mut self.results else {
            return;
        };
        if results.cursor.step(action, suggestions.len()) {
            return;
        }
        let Results {
            id,
            review,
            piece,
            played,
            entry,
            cursor,
        } = results.clone();
        let in_room = self
            .practice
            .as_ref()
            .filter(|practice| Some(&practice.piece.id) == review.take.piece.as_ref());
        let setup = in_room
            .map(|practice| practice.room.setup().clone())
            .unwrap_or_default();
        let rating = [
            Action::Rate1,
            Action::Rate2,
            Action::Rate3,
            Action::Rate4,
            Action::Rate5,
        ]
        .into_iter()
        .zip(1..)
        .find(|(rates, _)| *rates == action);
        match (action, piece) {
            _ if rating.is_some() => self.save_entry(
                LogEntry {
                    rating: rating.map(|(_, rating)| rating),
                    ..entry
                },
                Some(id),
            ),
            (Action::Back, _) => self.close_results(),
            (Action::Log, _) => self.show(LogForm::new(
                self,
                &self.data.shelf.name_of(entry.piece.as_deref()),
                entry,
                Some(id),
            )),
            (Action::Open, _) => cursor.on(suggestions).cloned().map_or((), |suggestion| {
                self.practise(&suggestion.piece, Setup::default())
            }),
            (Action::Restart, Some(piece)) => self.practise(&piece.id, setup),
            (Action::LoopWorst, Some(piece)) => match review
                .assessment
                .and_then(|assessment| assessment.worst_passage())
            {
                None => self.say("No bar stands out."),
                passage => self.practise(&piece.id, Setup { passage, ..setup }),
            },
            (Action::Replay, piece) => self.replay(piece, &review.take, played),
            (Action::Correct, _) => self.correct(id, review.take, &played),
            (Action::Keep, None) => self.keep_as_piece(id, review.take),
            (Action::Export, _) => self.write_out("Exporting", move |library| {
                let path = library.export_path(&format!("take-{}.mid", id.get()))?;
                library.export_take(id.get(), &path).map(|()| path)
            }),
            _ => {}
        }
    }

    fn close_results(&mut self) {
        self.results = None;
        if self
            .practice
            .as_ref()
            .is_some_and(|practice| practice.by_ear)
        {
            self.close_practice();
        }
    }

    /// A take has one entry, which each new word about it replaces.
    pub(super) fn save_rating(&mut self, entry: LogEntry, take: TakeId) {
        let mood = entry.mood;
        for results in self
            .results
            .iter_mut()
            .chain(&mut self.latest_results)
            .filter(|results| results.id.get() == take.get())
        {
            results.entry = entry.clone();
        }
        let save = move |library: &Library| {
            Ok(library.store.save_entry(&LogEntry {
                id: library.store.entry_for_take(take.get())?.unwrap_or(0),
                take: Some(take.get()),
                ..entry.clone()
            })?)
        };
        self.save(save, move |app, _| app.answer_mood(mood));
    }

    fn replay(&mut self, piece: Option<Piece>, take: &Take, played: Arc<Performance>) {
        let Some(piece) = piece.filter(Piece::has_score) else {
            return self.play_back(Performance::clone(&played));
        };
        let setup = Setup {
            accompany: false,
            passage: take.passage,
            hands: take
                .measured
                .as_ref()
                .map(|result| result.hands)
                .unwrap_or_default(),
            ..Setup::default()
        };
        self.ask(
            move |library| Music::load(library, piece.clone(), Repeats::Taken),
            move |app, music| {
                let interrupted = (app.practice.take(), app.results.take());
                app.enter_room(music, setup);
                app.before_playback = Some(interrupted);
                app.play_back(Performance::clone(&played));
            },
        );
    }

    pub(in crate::tui) fn return_from_playback(&mut self) {
        if let Some(interrupted) = self
            .before_playback
            .take()
            .filter(|_| self.screen() == Screen::Practice)
        {
            (self.practice, self.results) = interrupted;
        }
    }

    fn correct(&mut self, id: TakeId, take: Take, played: &Performance) {
        let likely = self
            .ear
            .identifier
            .as_ref()
            .map(|identifier| identifier.candidates(&played.notes, CANDIDATES))
            .unwrap_or_default();
        self.show(Picker::new(
            "Which piece was it?",
            likely,
            move |app, piece| app.rename_take(&id, take, piece.map(|piece| piece.id)),
        ));
    }

    fn rename_take(&mut self, id: &TakeId, take: Take, piece: Option<String>) {
        let id = id.clone();
        self.close_practice();
        self.after_saves(move |app| {
            app.review_again(Take {
                id: id.get(),
                piece,
                ..take
            })
        });
    }

    fn keep_as_piece(&mut self, id: TakeId, take: Take) {
        self.show(Prompt::new(
            "Save as a piece",
            "What shall it be called?",
            move |app, text| {
                let (title, saved, id, take) =
                    (typed::title(text)?, id.clone(), id.clone(), take.clone());
                app.labour(
                    "Saving",
                    move |library, _| library.keep_take(saved.get(), &title),
                    move |app, piece| app.rename_take(&id, take, Some(piece)),
                );
                Ok(())
            },
        ));
    }
}
