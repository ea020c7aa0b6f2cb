//! Notes as a pianist meets them: struck together, shared between the hands, new or heard before.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::score::{Hand, Micros, PlayedNote, split_hands};

/// Written notes this close sound as one chord.
const WRITTEN_SPREAD: Micros = Micros::from_millis(30);
/// Players spread the chords of slow music more, up to this.
const WIDEST_SPREAD: Micros = Micros::from_millis(65);
/// So many moments in a row, met before, are a repeat. A shorter match is only a common figure.
const REPEAT_LENGTH: usize = 8;

/// A set of MIDI keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Keys(pub u128);

impl Keys {
    pub const BLACK: Self = Self::in_every_octave(0b0101_0100_1010);

    const fn in_every_octave(classes: u128) -> Self {
        let (mut keys, mut octave) = (0, 0);
        while octave < 11 {
            keys |= classes << (12 * octave);
            octave += 1;
        }
        Self(keys)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn count(self) -> f32 {
        self.0.count_ones() as f32
    }

    pub fn lowest(self) -> f32 {
        self.0.trailing_zeros() as f32
    }

    pub fn highest(self) -> f32 {
        127.0 - self.0.leading_zeros() as f32
    }

    /// In semitones; zero for no keys.
    pub fn span(self) -> f32 {
        (self.highest() - self.lowest()).max(0.0)
    }

    pub fn centre(self) -> f32 {
        (self.lowest() + self.highest()) / 2.0
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The same chord wherever it lies on the keyboard.
    pub fn shape(self) -> Self {
        Self(self.0 >> (self.0.trailing_zeros() % 128))
    }

    /// One bit for each of the twelve note names, from C.
    pub fn classes(self) -> u16 {
        self.iter()
            .fold(0, |classes, key| classes | 1 << (key % 12))
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let key = (left != 0).then(|| left.trailing_zeros() as usize)?;
            left &= left - 1;
            Some(key)
        })
    }
}

/// The keys that go down together.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    /// In seconds, as is `until`.
    pub onset: f64,
    /// By hand, right first.
    pub keys: [Keys; 2],
    /// When each hand lets the last of these keys go.
    pub until: [f64; 2],
    /// False within a repeat of earlier music.
    pub is_new: bool,
}

impl Moment {
    pub fn all_keys(&self) -> Keys {
        self.keys[0].with(self.keys[1])
    }
}

pub struct Moments {
    /// Up to the last new one, so that playing a piece twice changes nothing.
    pub list: Vec<Moment>,
    /// For each note, the place among the new moments of its own, or of the one that it repeats.
    pub places: Vec<usize>,
    /// Who plays each note of `list`.
    pub hands: Vec<Hand>,
}

impl Moments {
    /// `notes` come in order of onset. Whatever hands the source names are ignored, so that a
    /// recording, a one-track file and an engraving of one piece are all read alike.
    pub fn new(notes: &[PlayedNote]) -> Self {
        let chords = chords(notes, chord_spread(notes));
        let keys_of = |chord: &&[PlayedNote]| Keys(chord.iter().fold(0, |k, note| k | bit(note)));
        let origins = origins(&chords.iter().map(keys_of).collect::<Vec<_>>());

        let mut chord_places = Vec::with_capacity(chords.len());
        let (mut new_count, mut end) = (0, 0);
        for (index, &origin) in origins.iter().enumerate() {
            if origin == index {
                chord_places.push(new_count);
                (new_count, end) = (new_count + 1, index + 1);
            } else {
                chord_places.push(chord_places[origin]);
            }
        }
        let places = chords.iter().zip(chord_places);
        let places = places.flat_map(|(chord, place)| std::iter::repeat_n(place, chord.len()));

        let aligned = chords[..end].iter().flat_map(|chord| {
            let onset = chord[0].onset;
            chord.iter().map(move |note| PlayedNote { onset, ..*note })
        });
        let hands = split_hands(&aligned.collect::<Vec<_>>());
        let mut next_hand = hands.iter();
        let list = chords[..end].iter().enumerate().map(|(index, chord)| {
            let mut moment = Moment {
                onset: chord[0].onset.as_seconds(),
                keys: [Keys::default(); 2],
                until: [0.0; 2],
                is_new: origins[index] == index,
            };
            for (note, &hand) in chord.iter().zip(&mut next_hand) {
                let side = hand as usize;
                if moment.all_keys().0 & bit(note) == 0 {
                    moment.keys[side].0 |= bit(note);
                }
                moment.until[side] = moment.until[side].max(note.release.as_seconds());
            }
            moment
        });
        Self {
            list: list.collect(),
            places: places.collect(),
            hands,
        }
    }
}

fn bit(note: &PlayedNote) -> u128 {
    1 << note.key.min(127)
}

/// Playing is told by its ragged chords and not by the file's grid, which a late start would spoil.
fn chord_spread(notes: &[PlayedNote]) -> Micros {
    let gaps = notes.array_windows().map(|[a, b]| b.onset - a.onset);
    let (within, mut gaps): (Vec<_>, Vec<_>) = gaps.partition(|gap| *gap <= WRITTEN_SPREAD);
    let ragged = within.iter().filter(|gap| **gap > Micros::ZERO).count();
    if 2 * ragged <= within.len() || gaps.is_empty() {
        return WRITTEN_SPREAD;
    }
    let middle = gaps.len() / 2;
    (*gaps.select_nth_unstable(middle).1 / 3).clamp(WRITTEN_SPREAD, WIDEST_SPREAD)
}

/// A chord goes on while each note follows within `spread`, for at most one and a half times that.
fn chords(notes: &[PlayedNote], spread: Micros) -> Vec<&[PlayedNote]> {
    let mut chords = Vec::new();
    let mut rest = notes;
    while let Some(first) = rest.first() {
        let joins = |pair: &&[PlayedNote]| {
            pair[1].onset - pair[0].onset <= spread && pair[1].onset - first.onset <= spread * 3 / 2
        };
        let (chord, later) = rest.split_at(1 + rest.windows(2).take_while(joins).count());
        chords.push(chord);
        rest = later;
    }
    chords
}

/// For each chord, the index of the earlier one that it repeats, or its own.
fn origins(chords: &[Keys]) -> Vec<usize> {
    let mut origins: Vec<usize> = (0..chords.len()).collect();
    let hashes: Vec<u64> = chords.iter().map(|k| FxBuildHasher.hash_one(k)).collect();
    let mut seen = FxHashMap::with_capacity_and_hasher(chords.len(), FxBuildHasher);
    for (start, run) in hashes.windows(REPEAT_LENGTH).enumerate() {
        let first = *seen.entry(run).or_insert(start);
        if first + REPEAT_LENGTH <= start {
            for step in 0..REPEAT_LENGTH {
                origins[start + step] = first + step;
            }
        }
    }
    origins
}
