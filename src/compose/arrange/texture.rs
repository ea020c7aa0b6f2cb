//! The ways in which every built-in tune is arranged.

use super::{LeftHand, RightHand, arrange};
use crate::compose::tune::Tune;
use crate::score::Score;

/// Beginners' arrangements go this much slower than the tune is sung.
const LEARNING_SPEED: f64 = 0.85;
/// The widest tune, in semitones, that is set for the left hand alone: a ninth stays on its staff.
const WIDEST_FOR_LEFT_HAND: u8 = 14;
/// Quarter notes a minute above which a left hand in eighths would hurry a plain arrangement.
const FASTEST_FOR_EIGHTHS: f64 = 112.0;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Register {
    /// As the tune is written, at a learner's speed.
    Written,
    /// The same, unless it must rise to leave the bass staff free. At most one sharp or flat.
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
    use {LeftHand as L, Register::{Plain, Singing, Written}, RightHand as R};
    [
        texture(("melody", "for right hand"), Written, R::Melody, L::Silent),
        texture(("left-hand", "for left hand"), Written, R::Silent, L::Melody),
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
        let mut placed = match self {
            Self::Plain if tune.range().lowest < 59 => transposed(tune, 1, 60, 69),
            Self::Written | Self::Plain => tune.clone(),
            Self::Singing => return transposed(tune, 3, 62, 73),
        };
        placed.signature.bpm = (tune.signature.bpm * LEARNING_SPEED / 2.0).round() * 2.0;
        placed
    }
}

/// The tune in the key that best centres it on the MIDI key `middle`, and keeps it from `floor` up.
fn transposed(tune: &Tune, most_accidentals: i8, floor: u8, middle: u8) -> Tune {
    let strain = |placed: &Tune| {
        let (range, fifths) = (placed.range(), placed.signature.key.fifths);
        // In quarter tones: a sharp or flat is worth moving a semitone to avoid.
        (range.lowest + range.highest).abs_diff(2 * middle) + 2 * fifths.unsigned_abs()
    };
    let keys = (-most_accidentals..=most_accidentals).map(|fifths| tune.placed(fifths, floor));
    keys.min_by_key(strain).unwrap_or_else(|| tune.clone())
}
