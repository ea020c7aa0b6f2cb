//! Lays the score along the clock, and plays the notes that are not the player's.

use std::ops::Range;

use super::passage::Passage;
use super::{Cue, Mode};
use crate::score::{KeyEvent, Micros, Quarters, Score};

/// Keeps the clock's arithmetic in range under any tempo marking.
const LONGEST_SECONDS: f64 = 1e9;

/// One moment of the score pinned to one moment of the clock.
#[derive(Clone, Copy, Debug)]
pub struct Pulse {
    at: Micros,
    /// At the written tempo.
    seconds: f64,
    /// 1 is as marked.
    speed: f64,
}

impl Pulse {
    pub fn new(score: &Score, time: Quarters, at: Micros, speed: f64) -> Self {
        let seconds = score.tempo.seconds_at(time);
        Self { at, seconds, speed }
    }

    pub fn moment_of(self, score: &Score, time: Quarters) -> Micros {
        self.moment_of_second(score.tempo.seconds_at(time))
    }

    fn moment_of_second(self, seconds: f64) -> Micros {
        let later = (seconds - self.seconds) / self.speed;
        self.at + Micros::from_seconds(later.clamp(-LONGEST_SECONDS, LONGEST_SECONDS))
    }

    /// Kept within the score.
    pub fn time_at(self, score: &Score, moment: Micros) -> Quarters {
        // The microsecond outweighs rounding, so that a note has begun at its own moment.
        let seconds = self.seconds + (moment - self.at + Micros(1)).as_seconds() * self.speed;
        let end = score.tempo.seconds_at(score.length());
        score.tempo.time_at(seconds.min(end).max(0.0))
    }
}

/// A stretch of the music, handed out as cues a little ahead of their time.
#[derive(Clone, Debug)]
pub struct Backing {
    pub pulse: Pulse,
    /// Indices into the score's notes of those still to come.
    notes: Range<usize>,
    /// Whether the top of the loop follows.
    pub wraps: bool,
}

impl Backing {
    pub fn new(score: &Score, pulse: Pulse, span: Range<Quarters>) -> Self {
        Self {
            pulse,
            notes: score.notes_between(span.start, span.end),
            wraps: false,
        }
    }

    pub fn is_spent(&self) -> bool {
        self.notes.is_empty()
    }

    /// Each press comes with its release, which is never past the end of the passage.
    pub fn take_until(
        &mut self,
        until: Micros,
        (score, passage, mode): (&Score, &Passage, Mode),
        cues: &mut Vec<Cue>,
    ) {
        let moment = |time: Micros| self.pulse.moment_of_second(time.as_seconds());
        let edge = self.pulse.moment_of(score, passage.span.end);
        for index in self.notes.clone() {
            let note = score.sounded(&score.notes[index]);
            let (key, velocity, onset) = (note.key, note.velocity, moment(note.onset));
            if onset > until {
                break;
            }
            if passage.is_sounded(index, mode) {
                let release = moment(note.release).min(edge).max(onset);
                cues.push(Cue::key(onset, KeyEvent::Press { key, velocity }));
                cues.push(Cue::key(release, KeyEvent::Release { key }));
            }
            self.notes.start += 1;
        }
    }
}
