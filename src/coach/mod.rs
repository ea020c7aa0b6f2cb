//! Turns the history into advice. Pure: the time is an argument.
//!
//! [`evidence`] reads takes and self-assessments as attempts on one scale. The learner's level,
//! reviews, the day's plan and suggestions are all worked out from those.

mod easier;
mod evidence;
mod frustration;
mod plan;
mod progress;
mod recommend;
mod review;
mod skill;
mod standing;
#[cfg(test)]
mod tests;
mod wording;

use jiff::Timestamp;
use jiff::civil::Date;

pub use frustration::{Rung, Trouble, ladder};
pub use plan::{Step, Task};
pub use progress::{PassageGain, PieceSummary, Summary};
pub use recommend::{Request, Role, Suggestion};
pub use skill::{Ability, Learner};
pub use standing::Stage;

use crate::records::{Calendar, History, Shelf};
use evidence::Attempt;

pub struct Coach<'a> {
    shelf: &'a Shelf,
    history: &'a History,
    calendar: &'a Calendar,
    now: Timestamp,
    today: Date,
    /// Oldest first.
    attempts: Vec<Attempt<'a>>,
    pub learner: Learner,
}

impl<'a> Coach<'a> {
    pub fn new(
        shelf: &'a Shelf,
        history: &'a History,
        calendar: &'a Calendar,
        now: Timestamp,
    ) -> Self {
        let attempts = evidence::attempts(shelf, history, calendar);
        let learner = Learner::from_attempts(&attempts, history.preferences.starting_level);
        Self {
            shelf,
            history,
            calendar,
            now,
            today: calendar.day_of(now),
            attempts,
            learner,
        }
    }

    /// The attempts of the last `days` days, today included, newest first.
    fn recent(&self, days: i64) -> impl Iterator<Item = &Attempt<'a>> {
        self.attempts
            .iter()
            .rev()
            .take_while(move |attempt| Calendar::days_between(attempt.day, self.today) < days)
    }
}
