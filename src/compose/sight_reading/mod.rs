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

/// Melodies written for each piece, of which the least dull is kept.
const DRAFTS: u8 = 4;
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
    // Stages to move for each level of error, and the last error.
    let (mut gain, mut was_too_hard_by) = (1.5, 0.0);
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
        if too_hard_by * was_too_hard_by < 0.0 {
            gain /= 2.0;
        }
        was_too_hard_by = too_hard_by;
        centre = (centre - gain * too_hard_by).clamp(0.0, LAST_STAGE);
    }
    best.1
}

/// `effort` runs from 0 to [`LAST_STAGE`].
fn invent(effort: f32, bars: Option<u32>, random: &mut Pcg64) -> Score {
    let stage = Stage::at(effort);
    let signature = stage.signature(effort, random);
    let bars = bars.unwrap_or(stage.bars) as usize;
    let mut draft = || {
        melody::write(
            &form::plan(stage, signature, bars, random),
            stage,
            signature,
        )
    };
    let tune = (1..DRAFTS).fold(draft(), |best, _| {
        std::cmp::min_by(best, draft(), |a, b| {
            melody::dullness(a).total_cmp(&melody::dullness(b))
        })
    });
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compose::spelling::Name;
    use crate::compose::tune::Tune;
    use crate::score::{Hands, Quarters};

    /// Stands in for the model: a level for each note a second.
    fn note_rates(scores: &[Score]) -> Vec<f32> {
        let rate = |score: &Score| (score.notes.len() as f64 / score.seconds()) as f32;
        scores.iter().map(rate).collect()
    }

    fn tunes() -> impl Iterator<Item = Tune> {
        (0..330).map(|seed| {
            let (effort, mut random) = ((seed % 11) as f32, Pcg64::seed_from_u64(seed));
            let stage = Stage::at(effort);
            let signature = stage.signature(effort, &mut random);
            melody::write(
                &form::plan(stage, signature, 16, &mut random),
                stage,
                signature,
            )
        })
    }

    #[test]
    fn the_seed_decides_the_piece() {
        let piece = |seed| sight_reading(3.0, seed, None, note_rates);
        assert_eq!(piece(1), piece(1));
        assert_ne!(piece(1).notes, piece(2).notes);
    }

    #[test]
    fn follows_whatever_model_it_is_given() {
        for level in [1.0, 3.0, 6.0, 9.0] {
            let found = note_rates(&[sight_reading(level, 5, None, note_rates)])[0];
            assert!((found - level).abs() <= 0.5, "{found} for {level}");
        }
    }

    #[test]
    fn odd_requests_still_give_music() {
        for (level, bars, made) in [
            (-1.0, 0, 2),
            (f32::NAN, 5, 5),
            (3.0, 4, 4),
            (99.0, u32::MAX, 64),
        ] {
            let score = sight_reading(level, 1, Some(bars), |_| Vec::new());
            assert_eq!(score.measures.len(), made);
            assert_eq!(score.notes.last().unwrap().end(), score.length());
        }
    }

    #[test]
    fn phrases_pause_on_the_dominant_and_close_on_the_tonic() {
        for tune in tunes() {
            let (tonic, bar) = (
                Name::tonic(tune.signature.key),
                tune.signature.metre.bar_length(),
            );
            let root = |number: i64| tune.chord_at(bar * (number - 1)).unwrap().root;
            assert_eq!(
                [4, 8, 12, 16].map(root),
                [tonic.above(1), tonic, tonic.above(1), tonic]
            );
            assert_eq!(Name::of(tune.melody.last().unwrap().pitch), tonic);
        }
    }

    #[test]
    fn the_opening_motif_returns() {
        let returns = |tune: &Tune| {
            let length = tune.signature.metre.bar_length();
            let bar = |index| {
                let notes = tune
                    .melody
                    .iter()
                    .filter(move |note| note.onset.0 / length.0 == index);
                notes.map(|note| (note.pitch, note.duration))
            };
            bar(0).eq(bar(4)) || bar(0).eq(bar(12))
        };
        let count = tunes().filter(returns).count();
        assert!(count * 4 >= tunes().count() * 3, "{count}");
    }

    #[test]
    fn notes_outside_the_chord_are_unstressed_and_move_by_step() {
        for tune in tunes() {
            for notes in tune.melody.windows(3) {
                let [before, note, after] = [0, 1, 2].map(|index| notes[index].pitch.staff_step());
                let onset = notes[1].onset;
                if tune
                    .chord_at(onset)
                    .unwrap()
                    .pitch_of(notes[1].key())
                    .is_none()
                {
                    assert!(!tune.signature.is_stressed(onset));
                    assert_eq!([note.abs_diff(before), note.abs_diff(after)], [1, 1]);
                }
                assert!(notes[0].key().abs_diff(notes[1].key()) <= 12);
            }
        }
    }

    #[test]
    fn the_first_stage_is_one_hand_on_five_white_keys() {
        for seed in 0..20 {
            let score = invent(0.5, None, &mut Pcg64::seed_from_u64(seed));
            let range = score.key_range().unwrap();
            assert!(range.highest - range.lowest <= 7);
            assert!(
                score
                    .notes
                    .iter()
                    .all(|note| note.pitch.alter == 0 && note.duration >= Quarters::ONE)
            );
            assert!(
                [Hands::Right, Hands::Left]
                    .iter()
                    .any(|&hand| score.for_hands(hand).notes.is_empty())
            );
        }
    }

    #[test]
    fn the_left_hand_plays_to_the_end_and_stays_below_the_right() {
        for seed in 0..200 {
            let score = invent(
                1.0 + (seed % 10) as f32,
                Some(16),
                &mut Pcg64::seed_from_u64(seed),
            );
            let [right, left] = [Hands::Right, Hands::Left].map(|hand| score.for_hands(hand).notes);
            assert_eq!(left.last().unwrap().end(), score.length());
            for low in left {
                let mut with = right
                    .iter()
                    .filter(|high| high.onset < low.end() && low.onset < high.end());
                assert!(with.all(|high| high.key() > low.key()));
            }
        }
    }
}
