//! Extends a path by one note, read as a written note at or just after its place.

use std::collections::VecDeque;

use super::beam::Beam;
use super::path::{Arrival, Path, Reading, seconds_between};
use crate::listen::chart::{Chart, Slot};
use crate::listen::costs;
use crate::score::{Hands, Micros};

/// Notes of a trill come within this many seconds of the last but one.
const TRILL_SECONDS: f32 = 0.35;
/// An ornament's next note comes within this many seconds.
const FLICK_SECONDS: f32 = 0.13;
/// Grace notes are free in time up to this many seconds after the note before.
const GRACE_SECONDS: f32 = 0.7;
/// For this many notes after a start or a jump, the choice of hands is still open.
const CHOOSING_NOTES: u32 = 8;

/// One note, and the paths that it leads to.
pub struct Step<'a> {
    pub chart: &'a Chart,
    pub at: Micros,
    pub key: u8,
    /// Everywhere that the key is written.
    pub slots: &'a [u32],
    /// Seconds since the note before.
    pub gap: f32,
    /// Seconds of silence before that note.
    pub gap_before: f32,
    /// The cost of that gap within a plain and within a spread chord.
    pub in_chord: [f32; 2],
    /// The key alternates quickly with a neighbour.
    pub trilling: bool,
    /// It comes quickly after one.
    pub flicked: bool,
    /// How many notes came before.
    pub heard: u32,
    pub beam: &'a mut Beam,
}

impl<'a> Step<'a> {
    /// `recent` has the last notes, latest first.
    pub fn new(
        chart: &'a Chart,
        at: Micros,
        key: u8,
        recent: &VecDeque<(Micros, u8)>,
        heard: u32,
        beam: &'a mut Beam,
    ) -> Self {
        let gap = recent
            .front()
            .map_or(0.0, |&(then, _)| seconds_between(then, at));
        let within = |seconds: f32| {
            recent
                .iter()
                .take_while(move |(then, _)| seconds_between(*then, at) < seconds)
                .map(|&(_, other)| other)
        };
        let beside = |other: u8| (1..=2).contains(&other.abs_diff(key));
        Self {
            chart,
            at,
            key,
            slots: chart.slots_of(key),
            gap,
            gap_before: recent
                .get(1)
                .map_or(0.0, |earlier| seconds_between(earlier.0, recent[0].0)),
            in_chord: [false, true].map(|spread| costs::in_chord(gap, spread)),
            trilling: within(TRILL_SECONDS)
                .skip_while(|&other| !beside(other))
                .any(|other| other == key),
            flicked: within(FLICK_SECONDS).any(beside),
            heard,
            beam,
        }
    }

    /// How many of the key's slots come up to the end of `chord`.
    pub fn slots_around(&self, chord: u32) -> usize {
        let end = self.chart.chords[chord as usize].slots.end;
        self.slots.partition_point(|&slot| (slot as usize) < end)
    }

    pub fn extend(&mut self, path: &Path) {
        self.beam.extend_from(path.cost);
        let forgiven = self.beam.forgives(path.cost, path.home);
        if !forgiven
            && !self.chart.chords[path.chord as usize]
                .around
                .contains(self.key)
        {
            return;
        }
        let (behind, ahead) = self.slots.split_at(self.slots_around(path.chord));
        for &slot in behind.iter().rev().take(2) {
            self.fill_in(path, slot);
        }
        for &slot in ahead.iter().take(2) {
            self.advance(path, slot);
        }
        self.stray(path);
        if forgiven {
            if let Some(&slot) = self.overdue(path, ahead.get(2..).unwrap_or_default()) {
                self.advance(path, slot);
            }
            self.fork(path);
            self.slip(path);
        }
    }

    /// Of `slots`, the last whose time has come, for a path that has fallen behind.
    fn overdue<'s>(&self, path: &Path, slots: &'s [u32]) -> Option<&'s u32> {
        let is_due = |slot: &&u32| {
            let timing = path.timing(self.chart, self.at, self.chart.slots[**slot as usize].chord);
            timing.is_some_and(|(taken, expected)| expected < taken + FLICK_SECONDS)
        };
        slots.iter().take(8).take_while(is_due).last()
    }

    /// `path` with the note taken as `slot`, which has this `bit` in `played`.
    pub fn matched(&self, path: &Path, slot: u32, bit: u64) -> Path {
        let written: &Slot = &self.chart.slots[slot as usize];
        let mut path = Path {
            played: path.played | bit,
            reading: Reading::Written(slot),
            ..*path
        };
        if !written.in_scope {
            path.cost += costs::OUT_OF_SCOPE;
        } else if !written.is_for(path.hands) {
            path.cost += costs::HAND_RESUMED;
            path.hands = Hands::Both;
        }
        path
    }

    pub fn bit_of(&self, slot: u32, chord: usize) -> u64 {
        1u64.checked_shl(self.chart.chords[chord].slots.end as u32 - 1 - slot)
            .unwrap_or(0)
    }

    /// The note belongs to the present chord, or to one that was left unfinished.
    fn fill_in(&mut self, path: &Path, slot: u32) {
        let here = path.chord as usize;
        let bit = self.bit_of(slot, here);
        if bit & !path.played == 0 {
            return;
        }
        let written = &self.chart.slots[slot as usize];
        let chord = &self.chart.chords[here];
        let timing = path.timing(self.chart, self.at, written.chord);
        let behind = timing.map_or(0.0, |(taken, expected)| taken - expected);
        let cost = if written.chord == here {
            self.in_chord[usize::from(chord.spread)]
        } else if written.grace {
            costs::GRACE + costs::straggler((behind - GRACE_SECONDS).max(0.0))
        } else {
            costs::straggler(behind)
        };
        let path = Path {
            cost: path.cost + cost,
            ..*path
        };
        self.beam.offer(self.matched(&path, slot, bit));
    }

    /// How many notes for `hands` are left out by going on to `chord`.
    fn omitted(&self, path: &Path, chord: usize, hands: Hands) -> u32 {
        let (chords, here, hands) = (&self.chart.chords, path.chord as usize, hands as usize);
        let unfinished = (chords[here].due[hands] & !path.played).count_ones();
        unfinished + chords[chord].due_before[hands] - chords[here + 1].due_before[hands]
    }

    /// The cost of those notes, when `hands` are playing and `leading` has gone on.
    pub fn omissions(&self, path: &Path, chord: usize, hands: Hands, leading: Hands) -> f32 {
        let all = self.omitted(path, chord, hands);
        if all == 0 {
            return 0.0;
        }
        let own = self.omitted(path, chord, leading).min(all);
        let chords = own.min(chord as u32 - path.chord - 1);
        costs::omissions(
            own,
            all - own,
            chords,
            path.timing(self.chart, self.at, chord),
        )
    }

    /// `path` at a later `chord`, having paid for its timing.
    pub fn moved(&self, path: &Path, chord: usize) -> Path {
        let (from, to) = (
            &self.chart.chords[path.chord as usize],
            &self.chart.chords[chord],
        );
        let mut next = Path {
            chord: chord as u32,
            played: path
                .played
                .checked_shl((to.slots.end - from.slots.end) as u32)
                .unwrap_or(0),
            anchor: Some((self.at, chord as u32)),
            ..*path
        };
        let Some((taken, expected)) = path.timing(self.chart, self.at, chord) else {
            return next;
        };
        let stretch = costs::stretch(taken, expected);
        let mut cost = costs::step(stretch, path.timed);
        if to.grace {
            next.anchor = path.anchor;
        } else if !from.grace {
            next.learn_tempo(taken, expected);
        }
        if (to.grace || from.grace) && taken > expected - GRACE_SECONDS {
            cost = cost.min(costs::GRACE);
        }
        next.cost += cost;
        next
    }

    /// The note begins a later chord.
    fn advance(&mut self, path: &Path, slot: u32) {
        let written = &self.chart.slots[slot as usize];
        let hands = if written.is_for(path.hands) {
            path.hands
        } else {
            Hands::Both
        };
        let omitted = self.omissions(path, written.chord, path.hands, written.hands);
        let choosing = self.heard - path.landed_after < CHOOSING_NOTES;
        let alone = (omitted > 0.0 && path.hands == hands && hands != written.hands).then(|| {
            let change = if choosing {
                costs::HAND_CHOSEN
            } else {
                costs::HAND_DROPPED
            };
            change + self.omissions(path, written.chord, written.hands, written.hands)
        });
        if !self.beam.affords(
            path.cost + omitted.min(alone.unwrap_or(f32::MAX)),
            path.home,
        ) {
            return;
        }
        let bit = self.bit_of(slot, written.chord);
        let next = self.matched(&self.moved(path, written.chord), slot, bit);
        self.beam.offer(Path {
            cost: next.cost + omitted,
            ..next
        });
        if let Some(cost) = alone {
            self.beam.offer(Path {
                cost: next.cost + cost,
                hands: written.hands,
                ..next
            });
        }
    }

    /// The note begins the bar that follows another pass through this one.
    fn fork(&mut self, path: &Path) {
        let chords = &self.chart.chords;
        let Some((then, anchor)) = path.anchor else {
            return;
        };
        for fork in &self.chart.forks[chords[path.chord as usize].measure] {
            let shifted = |chord: u32| chord.saturating_add_signed(fork.shift as i32);
            let twin = Path {
                cost: path.cost + costs::FORK,
                chord: shifted(path.chord),
                anchor: Some((then, shifted(anchor))),
                arrival: Arrival::Fork,
                ..*path
            };
            if let Some(&slot) = self.slots.get(self.slots_around(twin.chord))
                && chords[self.chart.slots[slot as usize].chord].measure
                    != chords[twin.chord as usize].measure
            {
                self.advance(&twin, slot);
            }
        }
    }
}
