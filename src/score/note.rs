//! A written note.

use serde::{Deserialize, Serialize};

use super::{Pitch, Quarters};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hand {
    Right,
    Left,
}

impl Hand {
    pub const BOTH: [Self; 2] = [Self::Right, Self::Left];
}

/// Which hands are played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hands {
    #[default]
    Both,
    Right,
    Left,
}

impl Hands {
    pub const fn includes(self, hand: Hand) -> bool {
        matches!(
            (self, hand),
            (Self::Both, _) | (Self::Right, Hand::Right) | (Self::Left, Hand::Left)
        )
    }

    pub const fn words(self) -> &'static str {
        match self {
            Self::Both => "both hands",
            Self::Right => "right hand",
            Self::Left => "left hand",
        }
    }
}

/// A sign that asks for notes that are not written out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ornament {
    Trill,
    Mordent,
    Turn,
    Tremolo,
    Arpeggio,
}

/// One key press. Tied notes are one `Note`, which may run past its bar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Note {
    pub onset: Quarters,
    /// Zero for a grace note.
    pub duration: Quarters,
    pub pitch: Pitch,
    /// The right hand reads the upper staff.
    pub hand: Hand,
    /// Tells apart the lines within one hand, from 0.
    pub voice: u8,
    /// Written fingering, 1 (thumb) to 5.
    pub finger: Option<u8>,
    /// 0 for an ordinary note. A grace note has its main note's onset, and counts its steps before
    /// that note: 1 is played last.
    pub grace: u8,
    pub ornament: Option<Ornament>,
    /// Tied from a bar that is not its neighbour on the page, as at a second ending.
    pub tied_in: bool,
    /// MIDI velocity, 1 to 127.
    pub velocity: u8,
}

impl Note {
    /// A plain mezzo-forte note.
    pub const fn new(onset: Quarters, duration: Quarters, pitch: Pitch, hand: Hand) -> Self {
        Self {
            onset,
            duration,
            pitch,
            hand,
            voice: 0,
            finger: None,
            grace: 0,
            ornament: None,
            tied_in: false,
            velocity: 80,
        }
    }

    /// The first finger that a written fingering such as "3" or "4-5" names.
    pub fn finger_in(text: &str) -> Option<u8> {
        text.bytes()
            .find(|digit| (b'1'..=b'5').contains(digit))
            .map(|digit| digit - b'0')
    }

    pub fn key(&self) -> u8 {
        self.pitch.key()
    }

    pub fn end(&self) -> Quarters {
        self.onset + self.duration
    }

    pub const fn is_grace(&self) -> bool {
        self.grace > 0
    }
}
