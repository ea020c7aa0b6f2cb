//! Note names as places on the line of fifths, where transposing is adding and spelling survives it.

use crate::score::{Key, Letter, Pitch};

/// A note name without its octave: F is -1, C is 0, G is 1 and F♯ is 6.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Name(pub i8);

impl Name {
    pub fn of(pitch: Pitch) -> Self {
        Self(pitch.letter.fifths() as i8 + 7 * pitch.alter)
    }

    pub fn tonic(key: Key) -> Self {
        Self(key.fifths + if key.minor { 3 } else { 0 })
    }

    /// Reads a name such as `Bb` from the start of `text`, and returns what follows it.
    pub fn read(text: &str) -> Option<(Self, &str)> {
        let mut characters = text.chars();
        let natural = Letter::from_char(characters.next()?)?.fifths() as i8;
        let rest = characters.as_str();
        Some(match rest.split_at_checked(1) {
            Some(("#", rest)) => (Self(natural + 7), rest),
            Some(("b", rest)) => (Self(natural - 7), rest),
            _ => (Self(natural), rest),
        })
    }

    pub fn above(self, fifths: i8) -> Self {
        Self(self.0 + fifths)
    }

    pub fn sounds_as(self, key: u8) -> bool {
        (i32::from(self.0) * 7 - i32::from(key)) % 12 == 0
    }

    /// The lowest pitch of this name at or above the MIDI key `floor`.
    pub fn at_or_above(self, floor: u8) -> Pitch {
        let rise = (i32::from(self.0) * 7 - i32::from(floor)).rem_euclid(12);
        Pitch::spelled(floor + rise as u8, self.0)
    }
}

/// The pitch on a line or space (as [`Pitch::staff_step`] counts) under a key signature.
pub fn on_staff_step(step: i32, key: Key) -> Pitch {
    let letter = Letter::ALL[step.rem_euclid(7) as usize];
    let alter = (i32::from(key.fifths) + 5 - letter.fifths()).div_euclid(7);
    Pitch::new(letter, alter as i8, step.div_euclid(7) as i8)
}

pub fn sharpened(pitch: Pitch) -> Pitch {
    Pitch::new(pitch.letter, pitch.alter + 1, pitch.octave)
}

pub fn octaves_up(pitch: Pitch, octaves: i8) -> Pitch {
    Pitch::new(pitch.letter, pitch.alter, pitch.octave + octaves)
}

/// Such as `F♯ minor`.
pub fn key_name(key: Key) -> String {
    let mode = if key.minor { "minor" } else { "major" };
    format!("{} {mode}", Name::tonic(key).at_or_above(60).name())
}
