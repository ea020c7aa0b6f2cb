//! What is written in a bar.

use crate::score::{Clef, Pitch, Quarters};

/// The staves of one bar, the right hand's first.
pub type Bar = [Staff; 2];

/// One hand's part of a bar.
#[derive(Clone, Debug)]
pub struct Staff {
    /// In force at the barline.
    pub clef: Clef,
    /// Later clefs, by their time from the start of the bar.
    pub clef_changes: Vec<(Quarters, Clef)>,
    /// 1 under an 8va sign, -1 over an 8vb, else 0.
    pub octave: i8,
    /// At least one. Each fills the bar.
    pub voices: Vec<Vec<Event>>,
}

impl Staff {
    pub fn clef_at(&self, offset: Quarters) -> Clef {
        let begun = self.clef_changes.partition_point(|(at, _)| *at <= offset);
        self.clef_changes[..begun]
            .last()
            .map_or(self.clef, |(_, clef)| *clef)
    }

    /// In force at the closing barline.
    pub fn last_clef(&self) -> Clef {
        self.clef_at(Quarters(i64::MAX))
    }

    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.voices.iter().flatten()
    }
}

/// A chord, a single note or a rest.
#[derive(Clone, Debug)]
pub struct Event {
    /// From the start of the bar.
    pub offset: Quarters,
    /// Zero for grace notes.
    pub duration: Quarters,
    pub value: Value,
    pub tuplet: Option<Tuplet>,
    /// From low to high. A rest has none.
    pub heads: Vec<Head>,
    /// As in [`crate::score::Note::grace`].
    pub grace: u8,
    pub stem: Stem,
    /// Whether another voice sounds meanwhile, so that the stem's direction has a meaning.
    pub shares_staff: bool,
    pub beam: Option<Link>,
    /// A rest that only fills out its voice.
    pub hidden: bool,
}

impl Event {
    pub fn is_rest(&self) -> bool {
        self.heads.is_empty()
    }

    pub fn end(&self) -> Quarters {
        self.offset + self.duration
    }

    /// Orders events from left to right.
    pub fn moment(&self) -> (Quarters, std::cmp::Reverse<u8>) {
        (self.offset, std::cmp::Reverse(self.grace))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Head {
    /// Index into the score's notes.
    pub note: usize,
    pub pitch: Pitch,
    /// Lines and spaces above the bottom line, so that the top line is 8.
    pub place: i8,
    /// The sign to print, in semitones: 0 is a natural.
    pub accidental: Option<i8>,
    pub tied_back: bool,
    pub tied_on: bool,
}

/// A written length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    /// Of a whole note: 0 is a whole, 2 a quarter and 3 an eighth.
    pub halvings: u8,
    pub dots: u8,
}

impl Value {
    pub const WHOLE: Self = Self::plain(0);
    pub const EIGHTH: Self = Self::plain(3);
    /// A 256th note.
    pub const SHORTEST: Self = Self::plain(8);

    pub const fn plain(halvings: u8) -> Self {
        Self { halvings, dots: 0 }
    }

    pub const fn length(self) -> Quarters {
        let plain = Quarters::whole(4).0 >> self.halvings;
        Quarters(2 * plain - (plain >> self.dots))
    }

    /// How many flags or beams it has.
    pub const fn flags(self) -> u8 {
        self.halvings.saturating_sub(2)
    }

    pub const fn is_hollow(self) -> bool {
        self.halvings < 2
    }
}

/// `actual` notes in the time of `normal`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tuplet {
    pub actual: u8,
    pub normal: u8,
    pub link: Link,
}

/// Where an event stands in a beam or a tuplet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub first: bool,
    pub last: bool,
}

impl Link {
    pub(super) const fn at(index: usize, count: usize) -> Self {
        Self {
            first: index == 0,
            last: index + 1 == count,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stem {
    Up,
    Down,
}

/// A set of staff places, each within [`Places::REACH`] of the bottom line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Places(u128);

impl Places {
    /// Further than any MIDI key lies from either staff.
    pub const REACH: i8 = 60;

    pub fn insert(&mut self, place: i8) {
        self.0 |= 1 << (place + Self::REACH);
    }

    pub fn contains(self, place: i8) -> bool {
        place.abs() <= Self::REACH && self.0 >> (place + Self::REACH) & 1 == 1
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = i8> {
        (-Self::REACH..=Self::REACH).filter(move |place| self.contains(*place))
    }
}

impl FromIterator<i8> for Places {
    fn from_iter<I: IntoIterator<Item = i8>>(places: I) -> Self {
        let mut set = Self::default();
        places.into_iter().for_each(|place| set.insert(place));
        set
    }
}
