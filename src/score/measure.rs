//! Bars: their printed numbers, signatures and clefs.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Hand, Quarters};

/// A time signature. Both numbers are positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Metre {
    pub beats: u16,
    pub unit: u16,
}

impl Metre {
    pub const COMMON: Self = Self { beats: 4, unit: 4 };

    /// `None` unless both numbers are from 1 to 1024.
    pub fn new(beats: u16, unit: u16) -> Option<Self> {
        [beats, unit]
            .iter()
            .all(|number| (1..=1024).contains(number))
            .then_some(Self { beats, unit })
    }

    pub fn bar_length(self) -> Quarters {
        Quarters::ratio(4 * i64::from(self.beats), self.unit.into())
    }

    /// The felt beat, which is dotted in 6/8, 9/8 and 12/8.
    pub fn beat_length(self) -> Quarters {
        let compound = self.beats > 3 && self.beats.is_multiple_of(3);
        Quarters::ratio(if compound { 12 } else { 4 }, self.unit.into())
    }
}

/// A key signature.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Key {
    /// Sharps, or flats if negative: -7 to 7.
    pub fifths: i8,
    pub minor: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clef {
    Treble,
    Bass,
}

/// A clef that the source prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClefChange {
    /// From the start of the bar.
    pub offset: Quarters,
    pub hand: Hand,
    pub clef: Clef,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Measure {
    /// As printed. A pickup is 0; repeats and split bars share a number.
    pub number: u32,
    pub start: Quarters,
    /// The real length, which a pickup has less of than its metre.
    pub length: Quarters,
    pub metre: Metre,
    pub key: Key,
    /// Empty where the clefs stay as they were, or the source has none.
    pub clefs: Vec<ClefChange>,
}

impl Measure {
    /// A full bar.
    pub fn new(number: u32, start: Quarters, metre: Metre, key: Key) -> Self {
        Self {
            number,
            start,
            length: metre.bar_length(),
            metre,
            key,
            clefs: Vec::new(),
        }
    }

    pub fn end(&self) -> Quarters {
        self.start + self.length
    }
}

/// Printed bar numbers, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BarRange {
    pub first: u32,
    pub last: u32,
}

impl BarRange {
    pub const fn contains(self, number: u32) -> bool {
        self.first <= number && number <= self.last
    }
}

impl fmt::Display for BarRange {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.first == self.last {
            write!(out, "bar {}", self.first)
        } else {
            write!(out, "bars {}-{}", self.first, self.last)
        }
    }
}
