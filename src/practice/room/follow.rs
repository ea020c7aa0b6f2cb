//! Follow mode: turns what the follower hears into marks and passes.

use std::collections::VecDeque;

use super::{Attempt, Room};
use crate::listen::{Follower, Heard, Scope};
use crate::practice::passage::Passage;
use crate::score::{Micros, Quarters, Score};

/// A longer move is a jump or a repeat left out, and what it passes over was not missed.
const MOST_MISSED_STEPS: usize = 4;
/// A note of a step this far behind is late, rather than a new start.
const MOST_STRAGGLING_STEPS: usize = 3;
/// More notes than the follower takes to notice a jump.
const REMEMBERED_KEYS: usize = 32;
/// A last chord that has stayed unfinished for this long is all that there will be.
const LEFT_HANGING: Micros = Micros::from_millis(1_500);

pub struct Following {
    /// Knows the passage alone, so that it cannot wander out of a loop.
    follower: Follower,
    /// The latest keys, each with the step at which it was marked wrong.
    recent: VecDeque<(u8, Option<usize>)>,
}

impl Following {
    pub fn new(score: &Score, passage: &Passage, scope: Scope) -> Self {
        let notes = score.notes[passage.notes.clone()].to_vec();
        Self {
            follower: Follower::new(&score.with_notes(notes), scope),
            recent: VecDeque::new(),
        }
    }

    pub fn start_at(&mut self, time: Quarters) {
        self.follower.start_at(time);
        self.recent.clear();
    }

    fn remember(&mut self, key: u8, wrong_at: Option<usize>) {
        self.recent.push_front((key, wrong_at));
        self.recent.truncate(REMEMBERED_KEYS);
    }
}

impl Room {
    fn reached(&self) -> Option<usize> {
        Some(self.attempt?.reached?.0)
    }

    pub(super) fn is_on_last_step(&self) -> bool {
        self.reached()
            .is_some_and(|step| step + 1 == self.passage.steps.len())
    }

    pub(super) fn end_pass_if_left_hanging(&mut self) {
        let silent = (self.gesture.began).is_some_and(|began| self.now - began > LEFT_HANGING);
        if silent && self.running && self.is_on_last_step() {
            self.end_followed_pass();
        }
    }

    fn end_followed_pass(&mut self) {
        for step in self.cursor..self.passage.steps.len() {
            self.sheet.settle(&self.passage, step);
        }
        self.end_pass();
    }

    pub(super) fn hear_following(&mut self, at: Micros, key: u8) {
        let owed = self
            .sheet
            .owed(&self.score, &self.passage, self.cursor, key);
        let goes_round = self.setup.passage.is_some()
            && self.is_on_last_step()
            && self.gesture.step.is_none()
            && self.passage.asks_for(0, key);
        if goes_round && owed.is_none() {
            self.end_followed_pass();
        }
        let Some(Following { follower, .. }) = &mut self.following else {
            return;
        };
        let mut heard = follower.hear(at, key);
        heard.note = heard.note.map(|note| note + self.passage.notes.start);
        if let Some(bpm) = follower.bpm() {
            self.set_pace(bpm / self.score.tempo.bpm_at(heard.position));
        }
        self.open_pass();
        let step = self.passage.step_by(heard.position);
        // Grace notes come before their step, and must not set the backing off.
        let early = heard
            .note
            .is_some_and(|note| self.score.notes[note].is_grace());
        if let Some(step) = step.filter(|_| heard.jumped || !early) {
            self.move_with(heard, step, at);
        }
        self.open_pass().keys += 1;
        self.mark(heard, step, key);
        self.report(at, key, heard);
        if let Some(reached) = self.reached() {
            self.cursor = reached + usize::from(self.sheet.is_complete(&self.passage, reached));
        }
        if self.cursor == self.passage.steps.len() {
            self.end_pass();
        }
    }

    fn mark(&mut self, heard: Heard, step: Option<usize>, key: u8) {
        let mut wrong_at = None;
        if let Some(note) = heard.note {
            let chord = step.map(|step| self.passage.steps[step].notes.clone());
            let chord = chord.filter(|chord| chord.contains(&note));
            self.sheet.credit(&self.score, chord.unwrap_or(0..0), note);
        } else if !heard.excused {
            let step = self.gesture.step.unwrap_or(self.cursor);
            self.sheet.add_stray(&self.passage, step, key);
            wrong_at = Some(step);
        }
        if let Some(following) = &mut self.following {
            following.remember(key, wrong_at);
        }
    }

    /// Moves the music to `step`, if that is where `heard` shows the player to be.
    fn move_with(&mut self, heard: Heard, step: usize, at: Micros) {
        let unreached = self.reached().map_or(self.cursor, |reached| reached + 1);
        let straggles = self.reached().is_some_and(|reached| {
            let replayed = heard.note.is_some_and(|note| self.sheet.is_right(note));
            step == reached || (reached <= step + MOST_STRAGGLING_STEPS && !replayed)
        });
        if !heard.jumped && (unreached..=unreached + MOST_MISSED_STEPS).contains(&step) {
            for passed in self.cursor..step {
                self.sheet.settle(&self.passage, passed);
            }
        } else if heard.jumped || step >= unreached || (heard.note.is_some() && !straggles) {
            self.land(heard, step);
        } else {
            return;
        }
        (self.cursor, self.gesture.step) = (step, Some(step));
        self.reach(step, at);
    }

    /// The player has started again somewhere else, and has by now got as far as `step`.
    fn land(&mut self, heard: Heard, step: usize) {
        let recent = self
            .following
            .iter()
            .flat_map(|following| &following.recent);
        let misjudged: Vec<_> = recent.take(heard.misjudged as usize).copied().collect();
        let (mut landing, mut played) = (step, Vec::new());
        for (key, wrong_at) in misjudged {
            if let Some(wrong_at) = wrong_at {
                self.sheet.pardon(&self.passage, wrong_at, key);
            }
            let fits = |step: usize| {
                let fresh = |note: &usize| {
                    let taken = played.contains(&(step, *note)) || heard.note == Some(*note);
                    self.score.notes[*note].key() == key && !taken
                };
                Some((step, self.passage.due_in(step).find(fresh)?))
            };
            if let Some(found) = (landing.saturating_sub(2)..=landing).rev().find_map(fits) {
                landing = found.0;
                played.push(found);
            }
        }
        if self.reached().is_some_and(|reached| landing <= reached) {
            self.go_back(landing);
        }
        for (step, note) in played {
            let chord = self.passage.steps[step].notes.clone();
            self.sheet.credit(&self.score, chord, note);
        }
        self.open_pass().reached = None;
    }

    fn go_back(&mut self, landing: usize) {
        if landing > 0 {
            self.open_pass().stumbled = true;
        } else {
            // Most of a loop, and then its top again, is a pass that broke off.
            if self.setup.passage.is_some() && 2 * self.cursor > self.passage.steps.len() {
                let following = self.following.take();
                self.end_followed_pass();
                self.following = following;
            }
            self.attempt = Some(Attempt::default());
        }
        self.sheet.clear_from(&self.passage, landing);
    }
}
