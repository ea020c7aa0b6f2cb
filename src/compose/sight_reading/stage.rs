//! What a piece may ask of its reader, in the order that a teacher would bring it in.

use rand::RngExt;
use rand_pcg::Pcg64;

use super::pick;
use crate::compose::arrange::{LeftHand, RightHand};
use crate::compose::staves::Signature;
use crate::score::{Key, Metre, Quarters};

pub struct Stage {
    pub bars: u32,
    /// In the key signature.
    most_accidentals: i8,
    /// Staff steps from the melody's lowest note to its highest: 4 is a five-finger position.
    pub compass: i32,
    /// From 0 to 5; see `rhythm`.
    pub rhythms: usize,
    /// How many of the harmonic schemes, plainest first, are in use.
    pub schemes: usize,
    /// The slowest tempo, in quarter notes a minute.
    bpm: f32,
    pub hands: &'static [(RightHand, LeftHand)],
}

/// How much faster than its slowest tempo a stage goes at its top.
const TEMPO_RANGE: f32 = 20.0;

const fn stage(
    [bars, most_accidentals, compass, rhythms, schemes, bpm]: [u8; 6],
    hands: &'static [(RightHand, LeftHand)],
) -> Stage {
    Stage {
        bars: bars as u32,
        most_accidentals: most_accidentals as i8,
        compass: compass as i32,
        rhythms: rhythms as usize,
        schemes: schemes as usize,
        bpm: bpm as f32,
        hands,
    }
}

#[rustfmt::skip]
static STAGES: [Stage; 11] = {
    use {LeftHand::*, RightHand as R};
    [
        stage([8, 0, 4, 0, 2, 60], &[(R::Melody, Silent), (R::Silent, Melody)]),
        stage([8, 1, 4, 0, 2, 66], &[(R::Melody, Bass)]),
        stage([8, 1, 4, 1, 3, 72], &[(R::Melody, Bass), (R::Melody, Chords)]),
        stage([16, 2, 7, 2, 4, 76], &[(R::Melody, Bass), (R::Melody, Chords), (R::Melody, Broken { per_quarter: 1 })]),
        stage([16, 2, 8, 2, 5, 80], &[(R::Melody, Broken { per_quarter: 2 }), (R::Intervals, Flowing { per_quarter: 1 })]),
        stage([16, 3, 9, 3, 6, 80], &[(R::Melody, Flowing { per_quarter: 2 }), (R::Intervals, Broken { per_quarter: 2 })]),
        stage([24, 3, 10, 3, 7, 84], &[(R::Intervals, Flowing { per_quarter: 2 }), (R::Chords, Sweeping { per_quarter: 2 })]),
        stage([24, 4, 11, 4, 7, 84], &[(R::Chords, Sweeping { per_quarter: 2 }), (R::Intervals, Broken { per_quarter: 4 })]),
        stage([24, 4, 10, 4, 7, 84], &[(R::Chords, Sweeping { per_quarter: 4 }), (R::Octaves, Sweeping { per_quarter: 2 })]),
        stage([32, 5, 10, 5, 7, 92], &[(R::Chords, Sweeping { per_quarter: 4 }), (R::Octaves, Sweeping { per_quarter: 4 })]),
        stage([32, 5, 11, 5, 7, 112], &[(R::Chords, Sweeping { per_quarter: 4 }), (R::Octaves, Sweeping { per_quarter: 4 })]),
    ]
};

pub const LAST_STAGE: f32 = 10.0;

impl Stage {
    pub fn at(effort: f32) -> &'static Self {
        &STAGES[effort.clamp(0.0, LAST_STAGE) as usize]
    }

    /// The fraction of `effort` sets the tempo.
    pub fn signature(&self, effort: f32, random: &mut Pcg64) -> Signature {
        let metres = [(4, 4), (3, 4), (4, 4), (6, 8)];
        let (beats, unit) = pick(&metres[..if self.rhythms < 2 { 3 } else { 4 }], random);
        let minor = self.most_accidentals > 0 && random.random_ratio(1, 3);
        // Minor keys bring accidentals of their own, and double sharps beyond four.
        let sharps = if minor {
            self.most_accidentals.min(4)
        } else {
            self.most_accidentals
        };
        let bpm = self.bpm + TEMPO_RANGE * effort.max(0.0).fract();
        Signature {
            key: Key {
                fifths: random.random_range(-self.most_accidentals..=sharps),
                minor,
            },
            metre: Metre { beats, unit },
            bpm: f64::from((bpm / 2.0).round() * 2.0),
            pickup: Quarters::ZERO,
        }
    }
}
