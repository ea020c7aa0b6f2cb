//! Keeps the player's place, note by note.

use super::chart::{Chart, Scope};
use super::search::{Reading, Search};
use crate::score::{Micros, Quarters, Score, TempoMap};

/// Steps from chord to chord before a tempo is worth showing.
const STEPS_FOR_TEMPO: u8 = 3;

/// What the follower made of one note.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Heard {
    /// The onset of the matched note, or else of the chord that the player has reached.
    pub position: Quarters,
    /// Index into the score's notes. `None` if it matches nothing.
    pub note: Option<usize>,
    /// Unmatched but no mistake, like the notes of a trill.
    pub excused: bool,
    /// The player has gone back or skipped ahead. Taking or skipping a repeat is no jump.
    pub jumped: bool,
    /// With `jumped`: how many earlier notes came after the jump, and so were misjudged.
    pub misjudged: u32,
}

/// Follows one take of one score. It never looks ahead, and its memory does not grow.
#[derive(Clone, Debug)]
pub struct Follower {
    chart: Chart,
    tempo: TempoMap,
    search: Search,
    /// How many notes came before the last jump that was reported.
    last_jump: u32,
}

impl Follower {
    /// Expects the beginning, but finds a player who starts anywhere.
    pub fn new(score: &Score, scope: Scope) -> Self {
        Self {
            chart: Chart::new(score, scope),
            tempo: score.tempo.clone(),
            search: Search::starting_at(1),
            last_jump: 0,
        }
    }

    /// Forgets what was played, and expects the first notes at or after `position`.
    pub fn start_at(&mut self, position: Quarters) {
        self.search = Search::starting_at(self.chart.chord_from(position));
        self.last_jump = 0;
    }

    /// Takes the next key press. Presses come in time order.
    pub fn hear(&mut self, at: Micros, key: u8) -> Heard {
        let earlier = self.search.heard;
        self.search.hear(&self.chart, at, key);
        let best = self.search.charitable();
        let slot = match best.reading {
            Reading::Written(slot) => Some(&self.chart.slots[slot as usize]),
            Reading::Ornament | Reading::Stray => None,
        };
        let jumped = best.landed_after > self.last_jump;
        self.last_jump = self.last_jump.max(best.landed_after);
        Heard {
            position: slot.map_or(self.chart.chords[best.chord as usize].onset, |slot| {
                slot.onset
            }),
            note: slot.map(|slot| slot.note),
            excused: best.reading == Reading::Ornament,
            jumped,
            misjudged: if jumped {
                earlier - best.landed_after
            } else {
                0
            },
        }
    }

    /// The player's tempo just now, in quarter notes a minute.
    pub fn bpm(&self) -> Option<f64> {
        let best = self.search.best();
        let written = self
            .tempo
            .bpm_at(self.chart.chords[best.chord as usize].onset);
        (best.timed >= STEPS_FOR_TEMPO).then(|| written / f64::from(best.pace))
    }
}
