//! A beam search over the ways in which the notes so far could be a reading of the score.
//!
//! Each [`Path`] knows its chord, which notes around it have been played, its own tempo and which
//! hands are playing. A new note extends every path in each way that could explain it, and only the
//! cheapest survive.

use super::chart::{Chart, Slot};
use super::costs;
use crate::score::{Hands, Micros};

/// Paths that cost this much more than the best are dropped.
const BEAM: f32 = 11.0;
/// How many paths are kept: few while the best explains the notes, many just after a jump may
/// have happened.
const NARROW: usize = 12;
const WIDE: usize = 160;
/// A jump that costs no more than this above the best path widens the search for a few notes.
const LIKELY_JUMP: f32 = 8.0;
const WIDE_NOTES: u32 = 3;
/// Landings tried either way for one note, which bounds the work in an enormous score.
const MOST_LANDINGS: usize = 1024;
/// The share of a timing error that goes into the tempo, for a long step.
const TEMPO_GAIN: f32 = 0.35;
/// A step of this many seconds has half that weight.
const TEMPO_HALF_SECONDS: f32 = 0.3;
/// A larger error, as the logarithm of a ratio, is a stop or a slip and no change of tempo.
const TEMPO_MOST_ERROR: f32 = 0.5;
/// Notes of a trill come within this many seconds of the last but one.
const TRILL_SECONDS: f32 = 0.35;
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
    strays: u8,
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

    fn learn_tempo(&mut self, stretch: f32, expected: f32) {
        let newness = 1.0 / (1.0 + f32::from(self.timed));
        let gain = (TEMPO_GAIN * expected / (expected + TEMPO_HALF_SECONDS)).max(newness);
        let limit = TEMPO_MOST_ERROR + 2.0 * newness * newness;
        self.pace = (self.pace * (gain * stretch.clamp(-limit, limit)).exp()).clamp(0.05, 20.0);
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
    /// The last two notes, latest first.
    recent: [Option<(Micros, u8)>; 2],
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
            strays: 0,
            landing: chord as u32,
            landed_after: 0,
            reading: Reading::Stray,
            arrival: Arrival::Onward,
            parent: 0,
        };
        Self {
            paths: vec![start],
            spare: Vec::new(),
            recent: [None; 2],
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
        let since = |note: Option<(Micros, u8)>| {
            note.map_or(f32::MAX, |(then, _)| seconds_between(then, at))
        };
        let gap = since(self.recent[0]).min(1e4);
        let mut step = Step {
            chart,
            at,
            key,
            slots: chart.slots_of(key),
            gap,
            in_chord: [false, true].map(|spread| costs::in_chord(gap, spread)),
            trilling: self.recent[1].is_some_and(|(_, earlier)| earlier == key)
                && since(self.recent[1]) < TRILL_SECONDS,
            heard: self.heard,
            least: f32::MAX,
            paths: std::mem::take(&mut self.spare),
        };
        step.paths.clear();
        for (parent, path) in self.paths.iter().enumerate() {
            step.extend(&Path {
                parent: parent as u8,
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
        self.recent = [Some((at, key)), self.recent[0]];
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
    trilling: bool,
    heard: u32,
    least: f32,
    paths: Vec<Path>,
}

impl Step<'_> {
    fn affords(&self, cost: f32) -> bool {
        cost < self.least + BEAM
    }

    fn offer(&mut self, path: Path) {
        if self.affords(path.cost) {
            self.least = self.least.min(path.cost);
            self.paths.push(path);
        }
    }

    fn survivors(mut self, width: usize) -> Vec<Path> {
        self.paths.retain(|path| path.cost < self.least + BEAM);
        self.paths.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let mut kept = 0;
        for index in 0..self.paths.len() {
            let path = self.paths[index];
            if self.paths[..kept]
                .iter()
                .all(|other| other.state() != path.state())
            {
                self.paths[kept] = Path {
                    cost: path.cost - self.least,
                    ..path
                };
                kept += 1;
                if kept == width {
                    break;
                }
            }
        }
        self.paths.truncate(kept);
        self.paths
    }

    /// The key's slots up to the end of `chord`, and those after it.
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
        self.fork(path);
        self.stray(path);
        self.slip(path);
    }

    /// `path` with the note taken as `slot`, which has this `bit` in `played`.
    fn matched(&self, path: &Path, slot: u32, bit: u64) -> Path {
        let written: &Slot = &self.chart.slots[slot as usize];
        let mut path = Path {
            played: path.played | bit,
            strays: 0,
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
                - costs::straggler(0.0)
        } else {
            costs::straggler(behind)
        };
        let path = Path {
            cost: path.cost + cost,
            ..*path
        };
        self.offer(self.matched(&path, slot, bit));
    }

    /// The cost of the notes that going on to `chord` leaves out.
    fn omissions(&self, path: &Path, chord: usize, hands: Hands) -> f32 {
        let (chords, here, hands) = (&self.chart.chords, path.chord as usize, hands as usize);
        let unfinished = (chords[here].due[hands] & !path.played).count_ones();
        let skipped = chords[chord].due_before[hands] - chords[here + 1].due_before[hands];
        let whole_chords = skipped.min((chord - here - 1) as u32);
        (unfinished + skipped) as f32 * costs::MISSED + whole_chords as f32 * costs::SKIPPED_CHORD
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
            next.learn_tempo(stretch, expected);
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
        let omitted = self.omissions(path, written.chord, path.hands);
        let choosing = self.heard - path.landed_after < CHOOSING_NOTES;
        let alone = (omitted > 0.0 && path.hands == hands && hands != written.hands).then(|| {
            let change = if choosing {
                costs::HAND_CHOSEN
            } else {
                costs::HAND_DROPPED
            };
            change + self.omissions(path, written.chord, written.hands)
        });
        if !self.affords(path.cost + omitted.min(alone.unwrap_or(f32::MAX))) {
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
        let (cost, reading) =
            if chord.ornament.contains(self.key) || next.ornament.contains(self.key) {
                (costs::ORNAMENT, Reading::Ornament)
            } else if near && self.trilling {
                (costs::TRILL, Reading::Ornament)
            } else if path.strays >= 2 {
                (costs::EXTRA_AGAIN, Reading::Stray)
            } else if chord.keys.contains(self.key) {
                (costs::RESTRUCK, Reading::Stray)
            } else if near {
                (costs::EXTRA_NEAR, Reading::Stray)
            } else {
                (costs::EXTRA, Reading::Stray)
            };
        let strays = path
            .strays
            .saturating_add(u8::from(reading == Reading::Stray));
        self.offer(Path {
            cost: path.cost + cost,
            strays,
            reading,
            ..*path
        });
    }

    /// The note is a wrong key in place of the next chord's.
    fn slip(&mut self, path: &Path) {
        if !self.affords(path.cost + costs::WRONG) {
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
            && chord.near.contains(self.key)
            && !chord.keys.contains(self.key)
        {
            let next = self.moved(path, index);
            self.offer(Path {
                cost: next.cost + costs::WRONG + self.omissions(path, index, path.hands),
                pace: path.pace,
                timed: path.timed,
                strays: path.strays.saturating_add(1),
                reading: Reading::Stray,
                ..next
            });
        }
    }

    /// The note begins somewhere else. Returns the least that this can cost.
    fn jump(&mut self, path: &Path) -> f32 {
        let next = (path.chord as usize + 1).min(self.chart.chords.len() - 1);
        let leaving = path.cost
            + match path.timing(self.chart, self.at, next) {
                Some((taken, expected)) => costs::jump(self.gap.min(taken - expected)),
                None => costs::START_ELSEWHERE,
            };
        let (behind, ahead) = self.slots.split_at(self.slots_around(path.chord));
        self.land_among(path, leaving, behind.iter().rev());
        self.land_among(path, leaving, ahead.iter());
        for chord in [1, path.landing] {
            if let Some(&slot) = self.slots.get(self.slots_around(chord - 1))
                && self.chart.slots[slot as usize].chord == chord as usize
            {
                self.land(path, slot, leaving + costs::FAMILIAR_LANDING);
            }
        }
        leaving + costs::distance(isize::MAX)
    }

    /// `slots` come nearest first.
    fn land_among<'s>(&mut self, path: &Path, leaving: f32, slots: impl Iterator<Item = &'s u32>) {
        for &slot in slots.take(MOST_LANDINGS) {
            let chord = self.chart.slots[slot as usize].chord;
            let cost = leaving + costs::distance(chord as isize - path.chord as isize);
            if !self.affords(cost) {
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
            landing: chord as u32,
            landed_after: self.heard,
            arrival: Arrival::Jump,
            parent: 0,
            ..*path
        };
        self.offer(self.matched(&landed, slot, self.bit_of(slot, chord)));
    }
}
