//! Bars: their printed numbers, signatures, clefs and repeat signs.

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Jump {
    DaCapo,
    DalSegno,
}

/// The signs on a bar that change the order of playing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Navigation {
    pub repeat_start: bool,
    /// How often in all the section that ends here is played.
    pub repeat_times: Option<u16>,
    /// The passes, from 1, on which this bar is played. Empty outside a volta.
    pub endings: Vec<u16>,
    pub segno: bool,
    pub coda: bool,
    pub to_coda: bool,
    pub fine: bool,
    pub jump: Option<Jump>,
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
    pub navigation: Navigation,
}

impl Measure {
    /// A full bar with no signs.
    pub fn new(number: u32, start: Quarters, metre: Metre, key: Key) -> Self {
        Self {
            number,
            start,
            length: metre.bar_length(),
            metre,
            key,
            clefs: Vec::new(),
            navigation: Navigation::default(),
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
