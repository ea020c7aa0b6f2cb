//! A checksum of the music itself, by which two editions of a piece know each other.

use super::{Micros, Score};

const HASHES: usize = 32;
/// Long enough that different pieces share few runs, and short enough to survive a misprint.
const RUN: usize = 5;
/// Editions share well over this much of their runs, and other pieces well under.
const SAME_PIECE: f32 = 0.3;

/// A MinHash (Broder, 1997) of the runs of top notes. It ignores tempo, repeats and format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signature([u16; HASHES]);

impl Signature {
    pub fn of(score: &Score) -> Self {
        let mut tops = Vec::new();
        let mut chord_start = None;
        for note in score.notes.iter().filter(|note| !note.is_grace()) {
            let onset = score.sounded(note).onset;
            match (chord_start, tops.last_mut()) {
                (Some(start), Some(top)) if onset - start < Micros::from_millis(30) => {
                    *top = note.key().max(*top)
                }
                _ => {
                    chord_start = Some(onset);
                    tops.push(note.key());
                }
            }
        }
        let mut least = [u32::MAX; HASHES];
        for run in tops.windows(RUN.min(tops.len()).max(1)) {
            let hash = mix(run
                .iter()
                .fold(1, |packed, key| packed << 7 | u64::from(*key)));
            for (least, seed) in least.iter_mut().zip(0u32..) {
                let value = (hash as u32).wrapping_add(((hash >> 32) as u32).wrapping_mul(seed));
                *least = (value ^ value >> 15).wrapping_mul(0x2c1b_3c6d).min(*least);
            }
        }
        Self(least.map(|value| value as u16))
    }

    /// An estimate, from 0 to 1, of the share of their runs that two pieces have in common.
    pub fn likeness(&self, other: &Self) -> f32 {
        self.0.iter().zip(&other.0).filter(|(a, b)| a == b).count() as f32 / HASHES as f32
    }

    pub fn is_same_piece(&self, other: &Self) -> bool {
        self.likeness(other) >= SAME_PIECE
    }

    pub fn to_hex(self) -> String {
        self.0.iter().map(|hash| format!("{hash:04x}")).collect()
    }

    pub fn from_hex(hex: &str) -> Option<Self> {
        let hashes: Option<Vec<u16>> = (0..HASHES)
            .map(|index| u16::from_str_radix(hex.get(4 * index..4 * index + 4)?, 16).ok())
            .collect();
        hashes?.try_into().ok().map(Self)
    }
}

/// SplitMix64's finaliser. Signatures are stored, so the hash must never change.
const fn mix(value: u64) -> u64 {
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}
