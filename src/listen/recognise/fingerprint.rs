//! What recognition needs to know of a score, in two or three bytes a note.

use crate::listen::chart::{chords_of, is_grace};
use crate::score::{Hand, KeyRange, Note, Quarters, Score};

/// Raised whenever stored fingerprints must be made again.
pub const FINGERPRINT_VERSION: u32 = 2;

/// Gaps are stored in steps of a twelfth of a doubling, from this many seconds up.
const SHORTEST_GAP: f32 = 0.001;
const GAP_STEPS: f32 = 12.0;

const SPREAD: u8 = 128;
const MOST_GRACES: usize = 4;

/// A chord, with the grace notes that lead into it, but without its keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shape {
    /// How many keys the right hand has in the low four bits, and the left in the high four.
    sizes: u8,
    /// Keys from the low seven bits up count as the right hand's. The top bit is [`SPREAD`].
    split: u8,
    /// Since the chord before.
    gap: u8,
}

impl Shape {
    pub fn size(self, hand: Hand) -> u8 {
        match hand {
            Hand::Right => self.sizes & 15,
            Hand::Left => self.sizes >> 4,
        }
    }

    pub fn total(self) -> usize {
        usize::from(self.size(Hand::Right) + self.size(Hand::Left))
    }

    pub fn hand_of(self, key: u8) -> Hand {
        if key >= self.split & !SPREAD {
            Hand::Right
        } else {
            Hand::Left
        }
    }

    /// Graced or rolled, so that its notes need not come together.
    pub fn is_spread(self) -> bool {
        self.split & SPREAD != 0
    }

    /// An index into [`gap_seconds`].
    pub fn gap(self) -> usize {
        self.gap.into()
    }
}

pub fn gap_seconds() -> [f32; 256] {
    std::array::from_fn(|step| SHORTEST_GAP * (step as f32 / GAP_STEPS).exp2())
}

/// Where each chord is in its score. It is read only to word an answer, so it stays packed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Places {
    /// Every onset is a multiple of this.
    unit: u64,
    /// For each chord, twice the units since the last, plus one if a new bar number follows.
    packed: Vec<u8>,
}

impl Places {
    /// The onset and printed bar number of `chord`.
    pub fn of(&self, chord: usize) -> Option<(Quarters, u32)> {
        let (mut bytes, mut units, mut bar) = (self.packed.as_slice(), 0u64, 0);
        for _ in 0..=chord {
            let step = take_number(&mut bytes)?;
            units = units.checked_add(step >> 1)?;
            if step & 1 == 1 {
                bar = take_number(&mut bytes)?;
            }
        }
        Some((
            Quarters(units.checked_mul(self.unit)?.try_into().ok()?),
            bar.try_into().ok()?,
        ))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fingerprint {
    pub(super) shapes: Vec<Shape>,
    /// Chord after chord, all within the piano's range.
    pub(super) keys: Vec<u8>,
    pub(super) places: Places,
}

impl Fingerprint {
    pub fn of(score: &Score) -> Self {
        let ticks = |onset: Quarters| onset.0.max(0) as u64;
        let unit = score
            .notes
            .iter()
            .fold(0, |unit, note| common_divisor(ticks(note.onset), unit))
            .max(1);
        let mut print = Self::default();
        print.places.unit = unit;
        let (mut last_seconds, mut last_units, mut last_bar) = (0.0, 0, 0);
        let mut taken = 0;
        for (chord, seconds) in chords_of(score) {
            if score.notes[chord.clone()].iter().all(is_grace)
                && leads_in(&score.notes[chord.start..])
            {
                continue;
            }
            let (notes, onset) = (
                &score.notes[taken..chord.end],
                score.notes[chord.start].onset,
            );
            taken = chord.end;
            let first = print.keys.len();
            let (mut sizes, mut split) = ([0u8; 2], !SPREAD);
            for note in notes
                .iter()
                .filter(|note| KeyRange::PIANO.contains(note.key()))
            {
                if sizes[note.hand as usize] < 15 && !print.keys[first..].contains(&note.key()) {
                    sizes[note.hand as usize] += 1;
                    print.keys.push(note.key());
                    if note.hand == Hand::Right {
                        split = split.min(note.key());
                    }
                }
            }
            if print.keys.len() == first {
                continue;
            }
            let gap =
                (((seconds - last_seconds) as f32 / SHORTEST_GAP).log2() * GAP_STEPS).round() as u8;
            if notes
                .iter()
                .any(|note| is_grace(note) || note.ornament.is_some())
            {
                split |= SPREAD;
            }
            print.shapes.push(Shape {
                sizes: sizes[0] | sizes[1] << 4,
                split,
                gap,
            });
            let (units, bar) = (ticks(onset) / unit, score.bar_at(onset));
            put_number(
                &mut print.places.packed,
                units.saturating_sub(last_units) << 1 | u64::from(bar != last_bar),
            );
            if bar != last_bar {
                put_number(&mut print.places.packed, bar.into());
            }
            (last_seconds, last_units, last_bar) = (seconds, units, bar);
        }
        print
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let (chords, places) = (self.shapes.len() as u64, self.places.packed.len() as u64);
        for number in [FINGERPRINT_VERSION.into(), chords, places, self.places.unit] {
            put_number(&mut bytes, number);
        }
        bytes.extend(
            self.shapes
                .iter()
                .flat_map(|shape| [shape.sizes, shape.split, shape.gap]),
        );
        bytes.extend(&self.places.packed);
        bytes.extend(&self.keys);
        bytes
    }

    /// `None` if the bytes are damaged, or of another version.
    pub fn from_bytes(mut bytes: &[u8]) -> Option<Self> {
        take_number(&mut bytes).filter(|&version| version == u64::from(FINGERPRINT_VERSION))?;
        let chords = usize::try_from(take_number(&mut bytes)?).ok()?;
        let places = usize::try_from(take_number(&mut bytes)?).ok()?;
        let unit = take_number(&mut bytes)?;
        let (shapes, rest) = bytes.split_at_checked(chords.checked_mul(3)?)?;
        let (packed, keys) = rest.split_at_checked(places)?;
        let shapes: Vec<_> = shapes
            .as_chunks()
            .0
            .iter()
            .map(|&[sizes, split, gap]| Shape { sizes, split, gap })
            .collect();
        let whole = shapes.iter().map(|shape| shape.total()).sum::<usize>() == keys.len()
            && keys.iter().all(|&key| KeyRange::PIANO.contains(key));
        whole.then(|| Self {
            shapes,
            keys: keys.to_vec(),
            places: Places {
                unit,
                packed: packed.to_vec(),
            },
        })
    }
}

/// Whether `notes` begin with few enough grace notes to be part of the next chord. More are a run.
fn leads_in(notes: &[Note]) -> bool {
    notes
        .iter()
        .take(MOST_GRACES + 1)
        .any(|note| !is_grace(note))
}

fn common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}

/// LEB128: seven bits a byte, lowest first.
fn put_number(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 128 {
        bytes.push(number as u8 | 128);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn take_number(bytes: &mut &[u8]) -> Option<u64> {
    let length = bytes.iter().take(10).position(|&byte| byte < 128)? + 1;
    let digits = bytes.split_off(..length)?;
    Some(
        digits
            .iter()
            .rev()
            .fold(0, |number, &byte| number << 7 | u64::from(byte & 127)),
    )
}
