//! One way of reading the notes so far.

use crate::listen::chart::Chart;
use crate::score::{Hands, Micros};

/// The tempo is an average over about these seconds, plus this many steps.
const TEMPO_SECONDS: f32 = 1.4;
const TEMPO_STEPS: f32 = 2.0;
/// An error beyond this share of a step, plus these seconds, is a stop and no change of tempo.
const TEMPO_MOST_SHARE: f32 = 0.5;
const TEMPO_MOST_SECONDS: f32 = 0.15;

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
    pub(super) cost: f32,
    /// The furthest chord reached.
    pub chord: u32,
    /// A bit for each slot up to that chord's last, which is lowest.
    pub(super) played: u64,
    /// When the last timed chord was played, and which it was. `None` before the first note.
    pub(super) anchor: Option<(Micros, u32)>,
    /// Seconds played for each second written.
    pub pace: f32,
    /// How many steps have told the tempo.
    pub timed: u8,
    pub(super) hands: Hands,
    /// Unwritten notes of late, each fading with time.
    pub(super) sloppiness: f32,
    /// It has jumped lately, and explains the latest note well.
    pub(super) rival: bool,
    /// Descended without a jump from a path that was settled.
    pub(super) home: bool,
    /// The chord at which this pass began, and how many notes had been heard by then.
    pub(super) landing: u32,
    pub landed_after: u32,
    /// The chord from which it jumped to there. 0 if it never has.
    pub(super) left: u32,
    pub reading: Reading,
    pub arrival: Arrival,
    /// Its place among the paths of the note before.
    pub parent: u16,
}

impl Path {
    /// Nothing played yet, with `chord` to come.
    pub(super) fn before(chord: usize) -> Self {
        Self {
            cost: 0.0,
            chord: chord as u32 - 1,
            played: u64::MAX,
            anchor: None,
            pace: 1.0,
            timed: 0,
            hands: Hands::Both,
            sloppiness: 0.0,
            rival: false,
            home: true,
            landing: chord as u32,
            landed_after: 0,
            left: 0,
            reading: Reading::Stray,
            arrival: Arrival::Onward,
            parent: 0,
        }
    }

    /// Paths that agree in this have the same future, near enough.
    pub(super) fn state(&self) -> u64 {
        u64::from(self.chord) << 16 | (self.played & 0xfff) << 4 | self.hands as u64
    }

    /// Seconds since the anchor, and how many the tempo predicts until `chord`.
    pub(super) fn timing(&self, chart: &Chart, at: Micros, chord: usize) -> Option<(f32, f32)> {
        let (then, anchor) = self.anchor?;
        let written = chart.chords[chord].seconds - chart.chords[anchor as usize].seconds;
        Some((seconds_between(then, at), written as f32 * self.pace))
    }

    pub(super) fn learn_tempo(&mut self, taken: f32, expected: f32) {
        let newness = 1.0 / (1.0 + f32::from(self.timed));
        let memory = (TEMPO_SECONDS + TEMPO_STEPS * expected) * (1.0 - newness).powi(3) + 0.05;
        let limit = (TEMPO_MOST_SHARE + 4.0 * newness * newness) * expected + TEMPO_MOST_SECONDS;
        let change = (taken - expected).min(limit) / (expected + memory);
        self.pace = (self.pace * (1.0 + change)).clamp(0.05, 20.0);
        self.timed = self.timed.saturating_add(1);
    }
}

pub(super) fn seconds_between(earlier: Micros, later: Micros) -> f32 {
    later.0.saturating_sub(earlier.0).max(0) as f32 * 1e-6
}
