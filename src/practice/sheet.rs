//! The marks that one pass leaves on the score.

use std::ops::Range;

use super::passage::{Passage, Role};
use crate::score::{Quarters, Score};

/// More wrong keys than a screen can show.
const MOST_WRONG_KEYS: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NoteMark {
    #[default]
    Waiting,
    Right,
    /// Another key was played in its place.
    Wrong,
    Missed,
    /// In the other hand, off the keyboard or outside the passage.
    NotYours,
}

/// How a pass went, in notes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub right: usize,
    /// A wrong key in place of a right one is one mistake.
    pub mistakes: usize,
    pub untried: usize,
}

#[derive(Clone, Debug)]
pub struct Sheet {
    /// One for each note of the score.
    pub marks: Vec<NoteMark>,
    pub wrong_keys: Vec<(Quarters, u8)>,
    blank: Vec<NoteMark>,
    /// By step, how many wrong keys were played there.
    strays: Vec<u16>,
}

impl Sheet {
    pub fn new(passage: &Passage) -> Self {
        let mark = |role: &Role| match role {
            Role::Due | Role::Optional => NoteMark::Waiting,
            Role::Backing | Role::Silent => NoteMark::NotYours,
        };
        let blank: Vec<_> = passage.roles.iter().map(mark).collect();
        Self {
            marks: blank.clone(),
            wrong_keys: Vec::new(),
            blank,
            strays: vec![0; passage.steps.len()],
        }
    }

    /// Wipes `step` and all after it.
    pub fn clear_from(&mut self, passage: &Passage, step: usize) {
        if let Some(first) = passage.steps.get(step) {
            // From the top, the grace notes that come before the first step are wiped too.
            let start = if step == 0 { 0 } else { first.notes.start };
            self.marks[start..].copy_from_slice(&self.blank[start..]);
            self.strays[step..].fill(0);
            self.wrong_keys.retain(|(at, _)| *at < first.onset);
        }
    }

    /// The note that is due for `key` in `step`, unless it has been played.
    pub fn owed(&self, score: &Score, passage: &Passage, step: usize, key: u8) -> Option<usize> {
        let owed = |note: &usize| score.notes[*note].key() == key && !self.is_right(*note);
        passage.due_in(step).find(owed)
    }

    pub fn is_right(&self, note: usize) -> bool {
        self.marks[note] == NoteMark::Right
    }

    pub fn is_complete(&self, passage: &Passage, step: usize) -> bool {
        passage.due_in(step).all(|note| self.is_right(note))
    }

    /// Marks `note` right, with its unisons among the `chord`.
    pub fn credit(&mut self, score: &Score, chord: Range<usize>, note: usize) {
        let sound = |note: usize| (score.notes[note].key(), score.notes[note].grace);
        for twin in chord.chain([note]) {
            if sound(twin) == sound(note) && self.marks[twin] != NoteMark::NotYours {
                self.marks[twin] = NoteMark::Right;
            }
        }
    }

    /// Marks what is still owed in `step`, which the music has left behind.
    pub fn settle(&mut self, passage: &Passage, step: usize) {
        let mut strays = self.strays.get(step).copied().unwrap_or(0);
        for note in passage.due_in(step) {
            if !self.is_right(note) {
                self.marks[note] = if strays > 0 {
                    NoteMark::Wrong
                } else {
                    NoteMark::Missed
                };
                strays = strays.saturating_sub(1);
            }
        }
    }

    pub fn add_stray(&mut self, passage: &Passage, step: usize, key: u8) {
        if let Some(count) = self.strays.get_mut(step) {
            *count = count.saturating_add(1);
            let shown = (passage.onset_of(step), key);
            self.wrong_keys.retain(|other| *other != shown);
            if self.wrong_keys.len() == MOST_WRONG_KEYS {
                self.wrong_keys.remove(0);
            }
            self.wrong_keys.push(shown);
        }
    }

    /// Takes back a stray that has turned out to be right somewhere else.
    pub fn pardon(&mut self, passage: &Passage, step: usize, key: u8) {
        if let Some(count) = self.strays.get_mut(step) {
            *count = count.saturating_sub(1);
            let shown = (passage.onset_of(step), key);
            self.wrong_keys.retain(|other| *other != shown);
        }
    }

    pub fn tally(&self, passage: &Passage) -> Tally {
        let mut tally = Tally::default();
        for (step, strays) in self.strays.iter().enumerate() {
            let mut unplayed = 0;
            for note in passage.due_in(step) {
                match self.marks[note] {
                    NoteMark::Right => tally.right += 1,
                    NoteMark::Wrong | NoteMark::Missed => unplayed += 1,
                    NoteMark::Waiting | NoteMark::NotYours => tally.untried += 1,
                }
            }
            tally.mistakes += unplayed.max(usize::from(*strays));
        }
        tally
    }
}
