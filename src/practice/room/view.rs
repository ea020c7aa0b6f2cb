//! What the screen reads.

use std::sync::Arc;

use super::Room;
use crate::practice::beats::Beat;
use crate::practice::{Mode, NoteMark, Setup};
use crate::score::{Quarters, Score};

impl Room {
    pub fn score(&self) -> &Arc<Score> {
        &self.score
    }

    /// With the speed that the ramp has reached.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The onset of what is to be played next or, when listening, of what is sounding.
    pub fn position(&self) -> Quarters {
        let steps = &self.passage.steps;
        let step = steps.get(self.cursor).or(steps.last());
        step.map_or_else(
            || self.clock_time().unwrap_or(self.begin),
            |step| step.onset,
        )
    }

    /// Glides with the clock when the clock leads. Otherwise it is where the pass goes on from.
    pub fn playhead(&self) -> Quarters {
        let resting = || match self.attempt {
            Some(_) => self.position(),
            None => self.begin,
        };
        self.clock_time().unwrap_or_else(resting)
    }

    fn clock_time(&self) -> Option<Quarters> {
        let time = self.run?.pulse.time_at(&self.score, self.now);
        Some(time.min(self.passage.span.end).max(self.begin))
    }

    /// One for each note of the score.
    pub fn marks(&self) -> &[NoteMark] {
        &self.sheet.marks
    }

    /// The latest wrong keys of this pass, each with where it was played.
    pub fn wrong_keys(&self) -> &[(Quarters, u8)] {
        &self.sheet.wrong_keys
    }

    /// The keys still to be pressed at [`Room::position`].
    pub fn expected(&self) -> &[u8] {
        &self.expected
    }

    pub(super) fn update_expected(&mut self) {
        let due = self.passage.due_in(self.cursor);
        let owed = due.filter(|note| self.attempt.is_none() || !self.sheet.is_right(*note));
        self.expected.clear();
        (self.expected).extend(owed.map(|note| self.score.notes[note].key()));
    }

    /// Beats a minute: the player's own while they lead without a click, or else as set.
    pub fn bpm(&self) -> f64 {
        let leads = self.running && !self.is_timed() && self.clicks.is_none();
        let speed = if leads { self.pace } else { self.setup.speed };
        self.score.beats_a_minute(self.playhead()) * speed
    }

    /// The beat from 1, and how many the bar has, while there is a pulse to show.
    pub fn beat(&self) -> Option<(u16, u16)> {
        match (&self.clicks, self.clock_time()) {
            (Some(clicks), time) if time.is_none() || self.counting_in() => {
                clicks.count_at(self.now)
            }
            (_, time) => Some(Beat::at(&self.score, time?).count()),
        }
    }

    pub fn counting_in(&self) -> bool {
        self.clicks.is_some_and(|clicks| self.now < clicks.entry)
    }

    pub fn is_running(&self) -> bool {
        self.running
    }

    /// False while nothing can happen until the player does something.
    pub fn needs_ticks(&self) -> bool {
        let hanging = self.setup.mode == Mode::Follow && self.running && self.is_on_last_step();
        self.run.is_some() || self.backing.is_some() || self.clicks.is_some() || hanging
    }
}
