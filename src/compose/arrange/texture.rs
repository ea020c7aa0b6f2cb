//! The ways in which every built-in tune is arranged.

use super::{LeftHand, RightHand, arrange};
use crate::compose::tune::Tune;
use crate::score::Score;

/// Beginners' arrangements go this much slower than the tune is sung.
const LEARNING_SPEED: f64 = 0.85;
/// The widest tune, in semitones, that is set for the left hand alone: an octave stays on its staff.
const WIDEST_FOR_LEFT_HAND: u8 = 12;
/// Quarter notes a minute above which a left hand in eighths would hurry a plain arrangement.
const FASTEST_FOR_EIGHTHS: f64 = 112.0;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Register {
    /// At most one sharp or flat, from middle C up, at a learner's speed.
    Plain,
    /// Up to three, and high enough to leave room for chords and arpeggios beneath.
    Singing,
}

pub struct Texture {
    pub id: &'static str,
    /// Follows "arr." in a title.
    pub words: &'static str,
    register: Register,
    right: RightHand,
    left: LeftHand,
}

const fn texture(
    (id, words): (&'static str, &'static str),
    register: Register,
    right: RightHand,
    left: LeftHand,
) -> Texture {
    Texture {
        id,
        words,
        register,
        right,
        left,
    }
}

#[rustfmt::skip]
static TEXTURES: [Texture; 8] = {
    use {LeftHand as L, Register::{Plain, Singing}, RightHand as R};
    [
        texture(("melody", "for right hand"), Plain, R::Melody, L::Silent),
        texture(("left-hand", "for left hand"), Plain, R::Silent, L::Melody),
        texture(("bass", "with bass notes"), Plain, R::Melody, L::Bass),
        texture(("chords", "with block chords"), Plain, R::Melody, L::Chords),
        texture(("broken-chords", "with broken chords"), Plain, R::Melody, L::Broken { per_quarter: 2 }),
        texture(("harmony", "in full harmony"), Singing, R::Chords, L::Bass),
        texture(("flowing", "with flowing left hand"), Singing, R::Melody, L::Flowing { per_quarter: 2 }),
        texture(("recital", "as a recital piece"), Singing, R::Chords, L::Sweeping { per_quarter: 2 }),
    ]
};

impl Texture {
    /// Plainest first.
    pub fn suiting(tune: &Tune) -> impl Iterator<Item = &'static Self> {
        let range = tune.range();
        let narrow = range.highest - range.lowest <= WIDEST_FOR_LEFT_HAND;
        TEXTURES
            .iter()
            .filter(move |texture| narrow || texture.left != LeftHand::Melody)
    }

    pub fn arrange(&self, tune: &Tune) -> Score {
        let tune = self.register.holding(tune);
        let left = match self.left {
            LeftHand::Broken { .. } if tune.signature.bpm > FASTEST_FOR_EIGHTHS => {
                LeftHand::Broken { per_quarter: 1 }
            }
            left => left,
        };
        arrange(&tune, self.right, left)
    }
}

impl Register {
    fn holding(self, tune: &Tune) -> Tune {
        // In MIDI keys: the lowest note allowed, and the best middle for the tune's range.
        let (most_accidentals, floor, middle) = match self {
            Self::Plain => (1, 59, 65),
            Self::Singing => (3, 62, 73),
        };
        let strain = |placed: &Tune| {
            let (range, fifths) = (placed.range(), placed.signature.key.fifths);
            let off_centre = (range.lowest + range.highest).abs_diff(2 * middle);
            // A sharp or flat is worth moving a tone to avoid.
            off_centre + 4 * fifths.unsigned_abs()
        };
        let keys = (-most_accidentals..=most_accidentals).map(|fifths| tune.placed(fifths, floor));
        let mut placed = keys.min_by_key(strain).unwrap_or_else(|| tune.clone());
        if self == Self::Plain {
            placed.signature.bpm = (tune.signature.bpm * LEARNING_SPEED / 2.0).round() * 2.0;
        }
        placed
    }
}
