//! A beam search over the ways in which the notes so far could be a reading of the score.
//!
//! Each [`Path`] knows its chord, which notes around it have been played, its own tempo and which
//! hands are playing. A new note extends every path in each way that could explain it, and only the
//! cheapest survive.

use std::collections::VecDeque;

use super::chart::{Chart, Slot};
use super::costs;
use crate::score::{Hands, Micros};

/// Paths that cost this much more than the best are dropped.
const BEAM: f32 = 13.0;
/// Paths that have not jumped lately are kept far longer, since a few slips can look just like
/// another passage. These many are kept, within this cost of the best of all and of their own best.
const HOME_PATHS: usize = 6;
const HOME_BEAM: f32 = 30.0;
const HOME_SPREAD: f32 = 8.0;
/// A jump that has led for this many notes is taken as settled.
const SETTLED_NOTES: u32 = 64;
/// Landing at most this many chords on is only catching up.
const CATCHING_UP: usize = 3;
/// How much of a path's sloppiness is left after each note.
const SLOPPINESS_KEPT: f32 = 0.85;
/// Notes remembered, to tell a trill among the other hand's notes.
const RECENT_NOTES: usize = 8;
/// How many paths are kept: few while the best explains the notes, many just after a jump may
/// have happened.
const NARROW: usize = 12;
const WIDE: usize = 160;
/// A jump that costs no more than this above the best path widens the search for a few notes.
const LIKELY_JUMP: f32 = 8.0;
const WIDE_NOTES: u32 = 3;
/// Landings tried either way for one note, which bounds the work in an enormous score.
const MOST_LANDINGS: usize = 1024;
/// The tempo is an average over about these seconds, plus this many steps.
const TEMPO_SECONDS: f32 = 1.0;
const TEMPO_STEPS: f32 = 2.0;
/// An error beyond this share of a step, plus these seconds, is a stop and no change of tempo.
const TEMPO_MOST_SHARE: f32 = 0.5;
const TEMPO_MOST_SECONDS: f32 = 0.15;
/// Notes of a trill come within this many seconds of the last but one.
const TRILL_SECONDS: f32 = 0.35;
/// An ornament's next note comes within this many seconds.
const FLICK_SECONDS: f32 = 0.13;
/// Grace notes are free in time up to this many seconds after the note before.
const GRACE_SECONDS: f32 = 0.5;
/// For this many notes after a start or a jump, the choice of hands is still open.
const CHOOSING_NOTES: u32 = 8;

/// What a path took the latest note to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    Written(u32),
    Ornament,
    Stray,
}

/// How a path came to the latest note.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    Onward,
    /// By taking or skipping a repeat, against the unfolded order.
    Fork,
    Jump,
}

#[derive(Clone, Copy, Debug)]
pub struct Path {
    cost: f32,
    /// The furthest chord reached.
    pub chord: u32,
    /// A bit for each slot up to that chord's last, which is lowest.
    played: u64,
    /// When the last timed chord was played, and which it was. `None` before the first note.
    anchor: Option<(Micros, u32)>,
    /// Seconds played for each second written.
    pub pace: f32,
    /// How many steps have told the tempo.
    pub timed: u8,
    hands: Hands,
    /// Unwritten notes of late, each fading with time.
    sloppiness: f32,
    /// The part of a jump's cost that is still to pay, a little with each note.
    debt: f32,
    /// Descended without a jump from a path that was settled.
    home: bool,
    /// The chord at which this pass began, and how many notes had been heard by then.
    landing: u32,
    pub landed_after: u32,
    pub reading: Reading,
    pub arrival: Arrival,
    /// Its place among the paths of the note before.
    pub parent: u8,
}

impl Path {
    /// Paths that agree in this have the same future, near enough.
    fn state(&self) -> u64 {
        u64::from(self.chord) << 16 | (self.played & 0xfff) << 4 | self.hands as u64
    }

    /// Seconds since the anchor, and how many the tempo predicts until `chord`.
    fn timing(&self, chart: &Chart, at: Micros, chord: usize) -> Option<(f32, f32)> {
        let (then, anchor) = self.anchor?;
        let written = chart.chords[chord].seconds - chart.chords[anchor as usize].seconds;
        Some((seconds_between(then, at), written as f32 * self.pace))
    }

    fn learn_tempo(&mut self, taken: f32, expected: f32) {
        let newness = 1.0 / (1.0 + f32::from(self.timed));
        let memory = (TEMPO_SECONDS + TEMPO_STEPS * expected) * (1.0 - newness).powi(3) + 0.05;
        let limit = (TEMPO_MOST_SHARE + 4.0 * newness * newness) * expected + TEMPO_MOST_SECONDS;
        let change = (taken - expected).min(limit) / (expected + memory);
        self.pace = (self.pace * (1.0 + change)).clamp(0.05, 20.0);
        self.timed = self.timed.saturating_add(1);
    }
}

fn seconds_between(earlier: Micros, later: Micros) -> f32 {
    later.0.saturating_sub(earlier.0).max(0) as f32 * 1e-6
}

#[derive(Clone, Debug)]
pub struct Search {
    /// Cheapest first, and never empty.
    paths: Vec<Path>,
    spare: Vec<Path>,
    /// The last notes, latest first.
 recent: VecDeque<(Micros, u8)>,
    pub heard: u32,
    wide_until: u32,
}

impl Search {
    /// Expects `chord` first, but allows any other.
    pub fn starting_at(chord: usize) -> Self {
        let start = Path {
            cost: 0.0,
            chord: chord as u32 - 1,
            played: u64::MAX,
            anchor: None,
            pace: 1.0,
            timed: 0,
            hands: Hands::Both,
            sloppiness: 0.0, debt: 0.0, home: true, landing: chord as u32,
            landed_after: 0,
            reading: Reading::Stray,
            arrival: Arrival::Onward,
            parent: 0,
        };
        Self {
            paths: vec![start],
            spare: Vec::new(),
            recent: VecDeque::new(),
            heard: 0,
            wide_until: 0,
        }
    }

    pub fn paths(&self) -> &[Path] {
        &self.paths
    }

    pub fn best(&self) -> &Path {
        &self.paths[0]
    }

    pub fn hear(&mut self, chart: &Chart, at: Micros, key: u8) {
        let gap = self.recent.front().map_or(0.0, |&(then, _)| seconds_between(then, at));
        let within = |seconds: f32| self.recent.iter().take_while(move |(then, _)| seconds_between(*then, at) < seconds).map(|&(_, other)| other);
        let beside = |other: u8| (1..=2).contains(&other.abs_diff(key));
        let mut step = Step {
            chart,
            at,
            key,
            slots: chart.slots_of(key),
            gap,
            in_chord: [false, true].map(|spread| costs::in_chord(gap, spread)),
            trilling: within(TRILL_SECONDS).skip_while(|&other| !beside(other)).any(|other| other == key),
 flicked: within(FLICK_SECONDS).any(beside),
 heard: self.heard,
            least: f32::MAX, least_at_home: f32::MAX,
            paths: std::mem::take(&mut self.spare),
        };
        step.paths.clear();
        for (parent, path) in self.paths.iter().enumerate() {
            let instalment = path.debt.min(costs::INSTALMENT);
 step.extend(&Path { cost: path.cost + instalment, debt: path.debt - instalment, sloppiness: path.sloppiness * SLOPPINESS_KEPT, parent: parent as u8,
                arrival: Arrival::Onward,
                ..*path
            });
        }
        if step.jump(self.best()) < step.least + LIKELY_JUMP {
            self.wide_until = self.heard.saturating_add(WIDE_NOTES);
        }
        let width = if self.heard < self.wide_until {
            WIDE
        } else {
            NARROW
        };
        self.spare = std::mem::replace(&mut self.paths, step.survivors(width));
        let best = *self.best();
        if !best.home && (self.heard - best.landed_after > SETTLED_NOTES || !self.paths.iter().any(|path| path.home)) {
            for path in &mut self.paths {
                path.home = (path.landing, path.landed_after) == (best.landing, best.landed_after);
            }
        }
        self.recent.truncate(RECENT_NOTES - 1);
        self.recent.push_front((at, key));
        self.heard = self.heard.saturating_add(1);
    }
}

/// One note, and the paths that it leads to.
struct Step<'a> {
    chart: &'a Chart,
    at: Micros,
    key: u8,
    /// Everywhere that the key is written.
    slots: &'a [u32],
    /// Seconds since the note before.
    gap: f32,
    /// The cost of that gap within a plain and within a spread chord.
    in_chord: [f32; 2],
    /// The key alternates quickly with a neighbour, and comes quickly after one.
 trilling: bool, flicked: bool, heard: u32, least: f32, least_at_home: f32,
    paths: Vec<Path>,
}

impl Step<'_> {
    fn affords(&self, cost: f32, home: bool) -> bool {
        cost < self.least + BEAM || (home && cost < (self.least + HOME_BEAM).min(self.least_at_home + HOME_SPREAD))
    }

    fn offer(&mut self, path: Path) {
        if self.affords(path.cost, path.home) {
            self.least = self.least.min(path.cost);
            if path.home {
                self.least_at_home = self.least_at_home.min(path.cost);
            }
            self.paths.push(path);
        }
    }

    fn survivors(mut self, width: usize) -> Vec<Path> {
        let mut paths = std::mem::take(&mut self.paths);
        paths.retain(|path| self.affords(path.cost, path.home));
        paths.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let (mut kept, mut at_home) = (0, 0);
        for index in 0..paths.len() {
            let path = paths[index];
            if kept >= width && (!path.home || at_home >= HOME_PATHS) {
                continue;
            }
            at_home += usize::from(path.home);
            if let Some(cheaper) = paths[..kept].iter_mut().find(|other| other.state() == path.state()) {
                at_home -= usize::from(path.home && cheaper.home);
                cheaper.home |= path.home;
            } else {
                paths[kept] = Path { cost: path.cost - self.least, ..path };
                kept += 1;
            }
        }
        paths.truncate(kept);
        paths
    }

    /// How many of the key's slots come up to the end of `chord`.
    fn slots_around(&self, chord: u32) -> usize {
        let end = self.chart.chords[chord as usize].slots.end;
        self.slots.partition_point(|&slot| (slot as usize) < end)
    }

    fn extend(&mut self, path: &Path) {
        let (behind, ahead) = self.slots.split_at(self.slots_around(path.chord));
        for &slot in behind.iter().rev().take(2) {
            self.fill_in(path, slot);
        }
        for &slot in ahead.iter().take(2) {
            self.advance(path, slot);
        }
        if let Some(&slot) = self.overdue(path, ahead.get(2..).unwrap_or_default()) {
            self.advance(path, slot);
        }
        self.fork(path);
        self.stray(path);
        self.slip(path);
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
    fn matched(&self, path: &Path, slot: u32, bit: u64) -> Path {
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

    fn bit_of(&self, slot: u32, chord: usize) -> u64 {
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
        self.offer(self.matched(&path, slot, bit));
    }

    /// How many notes for `hands` are left out by going on to `chord`.
    fn omitted(&self, path: &Path, chord: usize, hands: Hands) -> u32 {
        let (chords, here, hands) = (&self.chart.chords, path.chord as usize, hands as usize);
        let unfinished = (chords[here].due[hands] & !path.played).count_ones();
        unfinished + chords[chord].due_before[hands] - chords[here + 1].due_before[hands]
    }

    /// The cost of those notes, when `hands` are playing and `leading` has gone on.
    fn omissions(&self, path: &Path, chord: usize, hands: Hands, leading: Hands) -> f32 {
        let all = self.omitted(path, chord, hands);
        if all == 0 {
            return 0.0;
        }
        let own = self.omitted(path, chord, leading).min(all);
        let chords = own.min(chord as u32 - path.chord - 1);
        costs::omissions(own, all - own, chords, path.timing(self.chart, self.at, chord))
    }

    /// `path` at a later `chord`, having paid for its timing.
    fn moved(&self, path: &Path, chord: usize) -> Path {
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
        if !self.affords(path.cost + omitted.min(alone.unwrap_or(f32::MAX)), path.home) {
            return;
        }
        let bit = self.bit_of(slot, written.chord);
        let next = self.matched(&self.moved(path, written.chord), slot, bit);
        self.offer(Path {
            cost: next.cost + omitted,
            ..next
        });
        if let Some(cost) = alone {
            self.offer(Path {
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

    /// The note is not written.
    fn stray(&mut self, path: &Path) {
        let chord = &self.chart.chords[path.chord as usize];
        let next = self
            .chart
            .chords
            .get(path.chord as usize + 1)
            .unwrap_or(chord);
        let near = chord.near.contains(self.key) || next.near.contains(self.key);
        let written_ornament = chord.ornament.contains(self.key) || next.ornament.contains(self.key);
        if written_ornament || (near && self.trilling) {
            let cost = if written_ornament { costs::ORNAMENT } else { costs::TRILL };
            return self.offer(Path { cost: path.cost + cost, reading: Reading::Ornament, ..*path });
        }
        let key = if near && self.flicked {
            costs::FLICK
        } else if chord.keys.contains(self.key) {
            costs::RESTRUCK
        } else if chord.lately.contains(self.key) {
            costs::EXTRA_LATELY
        } else if near {
            costs::EXTRA_NEAR
        } else {
            costs::EXTRA
        };
        let cost = key + self.in_chord[0].min(costs::EXTRA_ALONE) - costs::allowance(path.sloppiness);
        self.offer(Path { cost: path.cost + cost, sloppiness: path.sloppiness + 1.0, reading: Reading::Stray, ..*path });
    }

    /// The note is a wrong key in place of the next chord's.
    fn slip(&mut self, path: &Path) {
        if !self.affords(path.cost + costs::WRONG, path.home) {
            return;
        }
        let mut ahead = self
            .chart
            .chords
            .iter()
            .enumerate()
            .skip(path.chord as usize + 1)
            .take(16);
        if let Some((index, chord)) = ahead.find(|(_, chord)| chord.due[path.hands as usize] != 0)
            && !chord.keys.contains(self.key) { let next = self.moved(path, index);
 let key = if chord.near.contains(self.key) || chord.lately.contains(self.key) { costs::WRONG } else { costs::WRONG_FAR };
            self.offer(Path {
                cost: next.cost + key + self.omissions(path, index, path.hands, path.hands),
                pace: path.pace,
                timed: path.timed,
                sloppiness: path.sloppiness + 1.0,
                reading: Reading::Stray,
                ..next
            });
        }
    }

    /// The note begins somewhere else. Returns the least that this can cost.
    fn jump(&mut self, path: &Path) -> f32 {
        let next = (path.chord as usize + 1).min(self.chart.chords.len() - 1);
        let (cost, debt) = match path.timing(self.chart, self.at, next) {
            Some((taken, expected)) => costs::jump(self.gap, taken - expected),
            None => (costs::START_ELSEWHERE, 0.0),
        };
        let (leaving, path) = (path.cost + cost, &Path { debt: path.debt + debt, ..*path });
        let (behind, ahead) = self.slots.split_at(self.slots_around(path.chord));
        self.land_among(path, leaving, behind.iter().rev());
        self.land_among(path, leaving, ahead.iter());
        for (chord, cost) in [(1, costs::BEGINNING), (path.landing, costs::LAST_LANDING)] {
            if let Some(&slot) = self.slots.get(self.slots_around(chord - 1))
                && self.chart.slots[slot as usize].chord == chord as usize
            {
                self.land(path, slot, leaving + cost);
            }
        }
        leaving + costs::distance(isize::MAX)
    }

    /// `slots` come nearest first.
    fn land_among<'s>(&mut self, path: &Path, leaving: f32, slots: impl Iterator<Item = &'s u32>) {
        for &slot in slots.take(MOST_LANDINGS) {
            let chord = self.chart.slots[slot as usize].chord;
            let cost = leaving + costs::distance(chord as isize - path.chord as isize);
            if !self.affords(cost, false) {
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
            arrival: Arrival::Onward, parent: 0, ..*path };
        let landed = if (1..=CATCHING_UP).contains(&chord.wrapping_sub(path.chord as usize)) && path.anchor.is_some() {
            landed
        } else {
            Path { landing: chord as u32, landed_after: self.heard, arrival: Arrival::Jump, home: false, sloppiness: 0.0, ..landed }
        };
        self.offer(self.matched(&landed, slot, self.bit_of(slot, chord)));
    }
}
