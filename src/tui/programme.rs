//! Moves through today's plan, or the placement test, a step at a time.

use super::action::{Action, Screen};
use super::app::App;
use super::dialogs::Menu;

use crate::coach::{Coach, Step, Task};
use crate::practice::Setup;
use crate::records::{LogEntry, RATINGS};
use crate::score::Micros;

/// As far as the sight-reading generator goes.
const HARDEST_READING: f32 = 6.0;
const EXCERPT_BARS: u32 = 4;

pub struct Programme {
    steps: Vec<Step>,
    place: usize,
    step_ends: Micros,
}

impl Programme {
    fn step(&self) -> &Step {
        &self.steps[self.place]
    }

    fn is_placement(&self) -> bool {
        self.step().task == Task::Placement
    }
}

impl App {
    pub(super) fn start_programme(&mut self, steps: Vec<Step>) {
        self.programme = (!steps.is_empty()).then_some(Programme {
            steps,
            place: 0,
            step_ends: Micros::ZERO,
        });
        self.open_step();
    }

    fn open_step(&mut self) {
        let Some(programme) = &mut self.programme else {
            return;
        };
        let Step {
            task,
            piece,
            passage,
            minutes,
        } = programme.step().clone();
        programme.step_ends = self.now.clock + Micros::from_millis(60_000 * i64::from(minutes));
        match piece {
            Some(id) => self.practise(
                &id,
                Setup {
                    passage,
                    ..Setup::default()
                },
            ),
            None => self.sight_read((task == Task::Placement).then_some(EXCERPT_BARS)),
        }
    }

    /// Writes something new at the learner's reading level, as it stands once all is saved.
    pub(super) fn sight_read(&mut self, bars: Option<u32>) {
        let now = self.now.wall;
        self.after_saves(move |app| {
            let write = move |library: &crate::library::Library| {
                let level = Coach::new(
                    &library.shelf()?,
                    &library.history()?,
                    &library.calendar(),
                    now,
                )
                .learner
                .reading_level();
                library.keep_sight_reading(
                    level.min(HARDEST_READING),
                    now.as_microsecond() as u64,
                    bars,
                )
            };
            app.ask(write, |app, id| app.practise(&id, Setup::default()));
        });
    }

    pub(super) fn next_step(&mut self) {
        let Some(programme) = &self.programme else {
            return;
        };
        let is_placement = programme.is_placement();
        self.end_take();
        match self.unheard_practice() {
            Some(entry) if is_placement || entry.minutes >= 1.0 => self.ask_how_it_went(entry),
            _ => self.advance(),
        }
    }

    /// With nothing heard, the learner's word is all there is to go by.
    fn ask_how_it_went(&mut self, entry: LogEntry) {
        let menu = ('1'..).zip(1..).zip(RATINGS).fold(
            Menu::new("How did that go?"),
            |menu, ((key, rating), words)| {
                let entry = LogEntry {
                    rating: Some(rating),
                    ..entry.clone()
                };
                menu.item(key, words, |app| {
                    app.save_entry(entry, None);
                    app.advance();
                })
            },
        );
        self.show(menu.item('s', "skip", Self::advance));
    }

    pub(super) fn advance(&mut self) {
        let Some(programme) = &mut self.programme else {
            return;
        };
        if programme.place + 1 < programme.steps.len() {
            programme.place += 1;
            return self.open_step();
        }
        let words = if programme.is_placement() {
            "That is the placement done. The suggestions now follow it."
        } else {
            "That is today's plan done."
        };
        self.show_tab(Screen::Today);
        self.say(words);
    }

    pub(super) fn is_placing(&self) -> bool {
        self.programme.as_ref().is_some_and(Programme::is_placement)
    }

    /// Such as "Step 2 of 4, weak bars: 5 min left".
    pub(super) fn programme_line(&self) -> Option<String> {
        let programme = self.programme.as_ref()?;
        let minutes = ((programme.step_ends - self.now.clock).as_seconds() / 60.0).ceil();
        let advice = match minutes {
            _ if programme.is_placement() => format!(
                "play it once, or {} to go on",
                self.key_for(Action::NextStep)
            ),
            1.0.. => format!("{minutes} min left"),
            _ => format!("time for the next, with {}", self.key_for(Action::NextStep)),
        };
        Some(format!(
            "{} ({} of {}): {advice}",
            programme.step().task,
            programme.place + 1,
            programme.steps.len()
        ))
    }

    pub(super) fn programme_wake(&self) -> Option<Micros> {
        let left = self.programme.as_ref()?.step_ends - self.now.clock;
        (left > Micros::ZERO).then(|| self.now.clock + Micros(left.0 % 60_000_000 + 1))
    }
}
