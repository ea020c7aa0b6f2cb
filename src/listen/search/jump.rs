//! Reads a note as a new start somewhere else in the piece.

use super::path::{Arrival, Path, Reading};
use super::step::Step;
use crate::listen::costs;
use crate::score::Hands;

/// Landing at most this many chords on is only catching up.
const CATCHING_UP: usize = 3;
/// Landings tried either way for one note, which bounds the work in an enormous score.
const MOST_LANDINGS: usize = 1024;

/// A pass that ends within this many chords of where the last did is one round of a loop.
const LOOP_END_CHORDS: u32 = 1;
/// A note that costs more than this has the whole piece searched for it.
const DOUBT: f32 = 8.0;

impl Step<'_> {
    /// The note begins somewhere else. Call it after extending the paths.
    pub fn jump(&mut self, path: &Path, reluctance: f32) {
        let next = (path.chord as usize + 1).min(self.chart.chords.len() - 1);
        let leaving = path.cost
            + match path.timing(self.chart, self.at, next) {
                Some((taken, expected)) => {
                    let unbroken = (path.landed_after > 0).then(|| self.heard - path.landed_after);
                    self.breaking_off(path, taken - expected)
                        + costs::perseverance(unbroken)
                        + reluctance
                        - costs::lostness(path.sloppiness)
                }
                None => costs::START_ELSEWHERE,
            };
        // While the notes are as expected, a jump can wait to be tried on a later one.
        let doubted = self.beam.least > path.cost + DOUBT;
        self.beam
            .extend_from(if doubted { f32::INFINITY } else { path.cost });
        let (behind, ahead) = self.slots.split_at(self.slots_around(path.chord));
        self.land_among(path, leaving, behind.iter().rev());
        self.land_among(path, leaving, ahead.iter());
        let favourites = [
            (1, costs::BEGINNING),
            (path.landing, costs::LAST_LANDING),
            (next as u32, costs::RESUMING),
        ];
        let mut favourites = favourites.map(|(chord, cost)| (chord, leaving + cost));
        if path.left >= path.landing && path.chord.abs_diff(path.left) <= LOOP_END_CHORDS {
            favourites[1].1 = path.cost + costs::LOOPING * (leaving - path.cost);
        }
        for (chord, cost) in favourites {
            if let Some(&slot) = self.slots.get(self.slots_around(chord.saturating_sub(1)))
                && self.chart.slots[slot as usize].chord == chord as usize
            {
                self.land(path, slot, cost);
            }
        }
    }

    /// A new start that began with a wrong note has its break before that note.
    fn breaking_off(&self, path: &Path, overdue: f32) -> f32 {
        let here = costs::jump(self.gap, overdue);
        match path.reading {
            Reading::Stray => {
                here.min(costs::jump(self.gap_before, self.gap_before) + costs::FALSE_START)
            }
            Reading::Written(_) | Reading::Ornament => here,
        }
    }

    /// `slots` come nearest first.
    fn land_among<'s>(&mut self, path: &Path, leaving: f32, slots: impl Iterator<Item = &'s u32>) {
        for &slot in slots.take(MOST_LANDINGS) {
            let chord = self.chart.slots[slot as usize].chord;
            let cost = leaving + costs::distance(chord as isize - path.chord as isize);
            if !self.beam.affords(cost, false) {
                break;
            }
            let mid_bar = if self.chart.chords[chord].opens_bar {
                0.0
            } else {
                costs::MID_BAR
            };
            self.land(path, slot, cost + mid_bar);
        }
    }

    fn land(&mut self, path: &Path, slot: u32, cost: f32) {
        let chord = self.chart.slots[slot as usize].chord;
        let size = self.chart.chords[chord].slots.len() as u32;
        let landed = Path {
            cost,
            chord: chord as u32,
            played: u64::MAX.checked_shl(size).unwrap_or(0),
            anchor: Some((self.at, chord as u32)),
            timed: path.timed.min(1),
            hands: if self.chart.slots[slot as usize].is_for(path.hands) {
                path.hands
            } else {
                Hands::Both
            },
            arrival: Arrival::Onward,

            ..*path
        };
        let landed = if (1..=CATCHING_UP).contains(&chord.wrapping_sub(path.chord as usize))
            && path.anchor.is_some()
        {
            landed
        } else {
            Path {
                landing: chord as u32,
                landed_after: self.heard,
                left: if path.anchor.is_some() { path.chord } else { 0 },
                arrival: Arrival::Jump,
                home: false,
                sloppiness: 0.0,
                ..landed
            }
        };
        self.beam
            .offer(self.matched(&landed, slot, self.bit_of(slot, chord)));
    }
}
