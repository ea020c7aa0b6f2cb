//! Whether easier mode is on, and what it steps down from.

use jiff::{SignedDuration, Timestamp};

use super::Coach;
use crate::records::{Mood, Piece};

const SUCCESSES_TO_LEAVE: usize = 2;
/// A mood is not held against anyone for longer.
const LONGEST: SignedDuration = SignedDuration::from_hours(14 * 24);

pub struct Easier<'a> {
    /// The piece that was too hard.
    pub from: Option<&'a Piece>,
    /// 1 at first, and less with each success.
    pub depth: f32,
}

impl<'a> Coach<'a> {
    pub fn is_easier(&self) -> bool {
        self.easier().is_some()
    }

    /// The latest of the switch and a frustrated entry decides.
    pub(super) fn easier(&self) -> Option<Easier<'a>> {
        let fresh = |at: Timestamp| self.now.duration_since(at) < LONGEST;
        let entries = self
            .history
            .log
            .iter()
            .rev()
            .take_while(|entry| fresh(entry.at));
        let frustrated = entries
            .filter(|entry| entry.mood == Some(Mood::Frustrated))
            .map(|entry| (entry.at, true, &entry.piece))
            .next();
        let switched = self
            .history
            .preferences
            .easier
            .as_ref()
            .map(|switch| (switch.at, switch.on, &switch.piece));
        let (since, _, piece) = frustrated
            .into_iter()
            .chain(switched)
            .max_by_key(|(at, ..)| *at)
            .filter(|(at, on, _)| *on && fresh(*at))?;
        let later = self
            .attempts
            .iter()
            .rev()
            .take_while(|attempt| attempt.at > since);
        let mut successes: Vec<_> = later
            .filter(|attempt| attempt.went_well() && attempt.is_repertoire())
            .map(|attempt| (attempt.day, &attempt.piece.id))
            .collect();
        successes.sort();
        successes.dedup();
        let left = SUCCESSES_TO_LEAVE
            .checked_sub(successes.len())
            .filter(|left| *left > 0)?;
        let then = || {
            self.attempts
                .iter()
                .rev()
                .find(|attempt| attempt.at <= since && attempt.is_repertoire())
                .map(|attempt| attempt.piece)
        };
        Some(Easier {
            from: piece
                .as_deref()
                .and_then(|id| self.shelf.get(id))
                .or_else(then),
            depth: left as f32 / SUCCESSES_TO_LEAVE as f32,
        })
    }
}
