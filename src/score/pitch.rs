//! Spelled pitches, and the keys that an instrument has.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Letter {
    C,
    D,
    E,
    F,
    G,
    A,
    B,
}

impl Letter {
    pub const ALL: [Self; 7] = [
        Self::C,
        Self::D,
        Self::E,
        Self::F,
        Self::G,
        Self::A,
        Self::B,
    ];
    /// The order in which key signatures gain sharps.
    pub const BY_FIFTHS: [Self; 7] = [
        Self::F,
        Self::C,
        Self::G,
        Self::D,
        Self::A,
        Self::E,
        Self::B,
    ];

    /// Reads `A` to `G` in either case.
    pub fn from_char(letter: char) -> Option<Self> {
        "CDEFGAB"
            .find(letter.to_ascii_uppercase())
            .map(|index| Self::ALL[index])
    }

    pub const fn semitones_above_c(self) -> i32 {
        [0, 2, 4, 5, 7, 9, 11][self as usize]
    }

    /// Place on the line of fifths: F is -1, C is 0 and B is 5.
    pub const fn fifths(self) -> i32 {
        [0, 2, 4, -1, 1, 3, 5][self as usize]
    }
}

/// A pitch as written. Middle C is in octave 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pitch {
    pub letter: Letter,
    /// Semitones: 1 is a sharp, -1 a flat.
    pub alter: i8,
    pub octave: i8,
}

impl Pitch {
    pub const fn new(letter: Letter, alter: i8, octave: i8) -> Self {
        Self {
            letter,
            alter,
            octave,
        }
    }

    /// Spells a MIDI key by the name nearest to a key signature of `fifths` sharps (flats if negative).
    pub fn spelled(key: u8, fifths: i8) -> Self {
        // Twelve names in a row on the line of fifths: in C major, E flat to G sharp.
        let flattest = i32::from(fifths) - 3;
        let place = flattest + (i32::from(key) * 7 - flattest).rem_euclid(12);
        let letter = Letter::BY_FIFTHS[(place + 1).rem_euclid(7) as usize];
        let alter = (place + 1).div_euclid(7);
        let octave = (i32::from(key) - alter - letter.semitones_above_c()).div_euclid(12) - 1;
        Self::new(letter, alter as i8, octave as i8)
    }

    /// The MIDI key number, kept within 0 to 127. Middle C is 60.
    pub fn key(self) -> u8 {
        let natural = (i32::from(self.octave) + 1) * 12 + self.letter.semitones_above_c();
        (natural + i32::from(self.alter)).clamp(0, 127) as u8
    }

    /// Lines and spaces above C0. Middle C is 28.
    pub fn staff_step(self) -> i32 {
        i32::from(self.octave) * 7 + self.letter as i32
    }

    /// The name without its octave, such as `F♯`.
    pub fn name(self) -> String {
        let sign = if self.alter < 0 { "♭" } else { "♯" };
        format!(
            "{:?}{}",
            self.letter,
            sign.repeat(self.alter.unsigned_abs().into())
        )
    }

    pub const fn is_black_key(key: u8) -> bool {
        matches!(key % 12, 1 | 3 | 6 | 8 | 10)
    }
}

impl fmt::Display for Pitch {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", self.name(), self.octave)
    }
}

/// MIDI keys from `lowest` to `highest`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeyRange {
    pub lowest: u8,
    pub highest: u8,
}

impl KeyRange {
    pub const PIANO: Self = Self {
        lowest: 21,
        highest: 108,
    };

    /// The narrowest range that holds `keys`, if there are any.
    pub fn spanning(keys: impl IntoIterator<Item = u8>) -> Option<Self> {
        keys.into_iter()
            .map(|key| Self {
                lowest: key,
                highest: key,
            })
            .reduce(|a, b| Self {
                lowest: a.lowest.min(b.lowest),
                highest: a.highest.max(b.highest),
            })
    }

    pub const fn contains(self, key: u8) -> bool {
        self.lowest <= key && key <= self.highest
    }

    pub const fn covers(self, other: Self) -> bool {
        self.contains(other.lowest) && self.contains(other.highest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spelling_keeps_the_key() {
        for key in 0..=127 {
            for fifths in -7..=7 {
                assert_eq!(Pitch::spelled(key, fifths).key(), key);
            }
        }
    }

    #[test]
    fn spelling_follows_the_signature() {
        let name = |key, fifths| Pitch::spelled(key, fifths).to_string();
        assert_eq!(name(66, 1), "F♯4");
        assert_eq!(name(66, -5), "G♭4");
        assert_eq!(name(60, 7), "B♯3");
    }
}
