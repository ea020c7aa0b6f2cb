//! The library, the history and the coach's advice at one moment: all that the screens read.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::Date;
use rustc_hash::FxHashMap;

use crate::coach::{Coach, Learner, Request, Stage, Step, Suggestion, Summary, Trouble};
use crate::library::{Library, LibraryError};
use crate::records::{History, Minutes, Shelf};

const SUGGESTIONS: usize = 6;

pub struct Snapshot {
    pub shelf: Shelf,
    pub history: History,
    pub learner: Learner,
    pub current_piece: Option<String>,
    pub suggestions: Vec<Suggestion>,
    pub plan: Vec<Step>,
    pub stages: FxHashMap<String, Stage>,
    pub is_easier: bool,
    pub trouble: Option<Trouble>,
    pub old_favourite: Option<String>,
    pub minutes: BTreeMap<Date, Minutes>,
    /// Of the whole history.
    pub summary: Summary,
    pub profiles: Vec<String>,
}

impl Snapshot {
    pub fn load(library: &Library, now: Timestamp) -> Result<Self, LibraryError> {
        Ok(Self::of(library.shelf()?, library.history()?, library, now))
    }

    pub fn of(shelf: Shelf, history: History, library: &Library, now: Timestamp) -> Self {
        let calendar = library.calendar();
        let coach = Coach::new(&shelf, &history, &calendar, now);
        let suggestions = coach.suggest(Request {
            count: SUGGESTIONS,
            childrens_tunes: library.settings.childrens_tunes,
            ..Request::default()
        });
        Self {
            current_piece: coach.current_piece().map(|piece| piece.id.clone()),
            plan: coach.plan(history.preferences.plan_minutes, &suggestions),
            suggestions,
            stages: coach.stages(),
            is_easier: coach.is_easier(),
            trouble: coach.trouble(),
            old_favourite: coach.old_favourite(),
            minutes: history.minutes_by_day(&calendar),
            summary: coach.summary(Date::MIN..=Date::MAX),
            profiles: library.paths.profiles(),
            learner: coach.learner,
            shelf,
            history,
        }
    }

    pub fn minutes_on(&self, day: Date) -> f64 {
        self.minutes
            .get(&day)
            .map_or(0.0, |minutes| minutes.total())
    }
}
