//! New short pieces to read at sight.
//!
//! A `stage` says what a piece may ask, `form` lays out its phrases, chords and motifs, and `melody`
//! finds the notes. The model then judges a batch of such pieces, and the next batch is drawn from
//! nearer the stage that it found right.

mod form;
mod melody;
mod rhythm;
mod stage;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::arrange::arrange;
use super::spelling::key_name;
use crate::score::Score;
use stage::{LAST_STAGE, Stage};

const BATCH: u8 = 8;
const MOST_BATCHES: usize = 6;
/// Half the promised tolerance of 0.5 levels.
const NEAR_ENOUGH: f32 = 0.25;
/// A phrase needs two bars, and nobody reads more than this in one go.
const BAR_COUNTS: (u32, u32) = (2, 64);

/// A piece as near to `level` as `levels_of`, the model, finds. The same arguments give the same piece.
/// `bars` fixes the length; otherwise it grows with the level, from 8 bars to 32.
pub fn sight_reading(
    level: f32,
    seed: u64,
    bars: Option<u32>,
    levels_of: impl Fn(&[Score]) -> Vec<f32>,
) -> Score {
    let level = if level.is_nan() {
        0.0
    } else {
        level.clamp(0.0, 10.0)
    };
    let bars = bars.map(|bars| bars.clamp(BAR_COUNTS.0, BAR_COUNTS.1));
    let mut random = Pcg64::seed_from_u64(seed ^ u64::from(level.to_bits()) << 32);
    let mut centre = (level * LAST_STAGE / 7.0).min(LAST_STAGE);
    let mut best = (f32::INFINITY, invent(centre, bars, &mut random));
    for _ in 0..MOST_BATCHES {
        let mut near_centre =
            |_| invent(centre + random.random_range(-1.0..1.0), bars, &mut random);
        let batch: Vec<_> = (0..BATCH).map(&mut near_centre).collect();
        let mut too_hard_by = 0.0;
        for (found, score) in levels_of(&batch).into_iter().zip(batch) {
            too_hard_by += (found - level) / f32::from(BATCH);
            if (found - level).abs() < best.0 {
                best = ((found - level).abs(), score);
            }
        }
        if best.0 <= NEAR_ENOUGH || !too_hard_by.is_finite() {
            break;
        }
        centre = (centre - 1.5 * too_hard_by).clamp(0.0, LAST_STAGE);
    }
    best.1
}

/// `effort` runs from 0 to [`LAST_STAGE`].
fn invent(effort: f32, bars: Option<u32>, random: &mut Pcg64) -> Score {
    let stage = Stage::at(effort);
    let signature = stage.signature(effort, random);
    let plan = form::plan(
        stage,
        signature,
        bars.unwrap_or(stage.bars) as usize,
        random,
    );
    let tune = melody::write(&plan, stage, signature);
    let (right, left) = pick(stage.hands, random);
    Score {
        title: format!("Sight-reading in {}", key_name(signature.key)),
        composer: "Etude".into(),
        ..arrange(&tune, right, left)
    }
}

/// `options` is never empty.
fn pick<T: Copy>(options: &[T], random: &mut Pcg64) -> T {
    options[random.random_range(0..options.len())]
}
