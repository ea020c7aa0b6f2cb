//! Measures the [`Norms`] of a trained network on its training pieces.

use strum::EnumCount;

use super::Sample;
use super::corpus::Labels;
use crate::difficulty::ModelError;
use crate::difficulty::evaluation::metrics::mean;
use crate::difficulty::features::PIECE_WIDTH;
use crate::difficulty::network::{Inputs, Network, Scale, values};
use crate::difficulty::norms::{Norms, STEPS};
use crate::difficulty::scaling::Scaling;
use crate::score::Demand;

/// Pieces within about this many levels say what is usual at a level.
const NEARNESS: f32 = 0.6;

pub fn norms(
    samples: &[&Sample],
    scaling: &Scaling,
    network: &Network,
) -> Result<Norms, ModelError> {
    let inputs = scaling.apply(&Inputs::raw(samples.iter().map(|sample| &sample.features)));
    let outputs = network.forward(&inputs);
    let difficulties = values(&outputs.difficulty(Scale::Syllabus))?;
    let descriptors = values(&inputs.piece)?;
    let usual = |step: usize, value: &dyn Fn(usize) -> f32| {
        let nearness = |d: &f32| (-0.5 * ((d - step as f32) / NEARNESS).powi(2)).exp() + 1e-9;
        let weights = || difficulties.iter().map(nearness);
        let total: f32 = weights().enumerate().map(|(row, w)| w * value(row)).sum();
        total / weights().sum::<f32>()
    };
    let usual_descriptor = |cell: usize| {
        usual(cell / PIECE_WIDTH, &|row| {
            descriptors[row * PIECE_WIDTH + cell % PIECE_WIDTH]
        })
    };
    let log_length = |row: usize| (samples[row].features.length as f32).ln();
    let by_henle = values(&outputs.difficulty(Scale::Henle))?;
    let mut norms = Norms {
        henle_starts: henle_starts(samples, &by_henle),
        class_starts: class_starts(samples, &by_henle),
        descriptors: (0..STEPS * PIECE_WIDTH).map(usual_descriptor).collect(),
        log_lengths: (0..STEPS).map(|step| usual(step, &log_length)).collect(),
        demand_spreads: vec![1.0; Demand::COUNT],
    };
    let rows = descriptors.chunks(PIECE_WIDTH).zip(&difficulties);
    let demands: Vec<_> = rows.map(|(row, d)| norms.demands(row, *d)).collect();
    for (demand, spread) in norms.demand_spreads.iter_mut().enumerate() {
        let squares: f32 = demands.iter().map(|row| row[demand].powi(2)).sum();
        *spread = (squares / demands.len() as f32).sqrt().max(1e-3);
    }
    Ok(norms)
}

/// Where Henle's levels 2 to 9 begin, given the difficulty of each sample.
pub fn henle_starts(samples: &[&Sample], difficulties: &[f32]) -> Vec<f32> {
    // Mikrokosmos would fill Henle's lowest level with exercises far below its other pieces.
    let henle = |labels: &Labels| labels.henle_index().filter(|_| labels.bartok.is_none());
    starts(samples, difficulties, henle, 9)
}

/// Where the moderate and the professional class begin.
pub fn class_starts(samples: &[&Sample], difficulties: &[f32]) -> Vec<f32> {
    starts(samples, difficulties, Labels::class, 3)
}

/// The difficulty at which each label but the first begins: halfway between the mean difficulties
/// of it and of the label below, which treats rare labels as fairly as common ones.
fn starts(
    samples: &[&Sample],
    difficulties: &[f32],
    label_of: fn(&Labels) -> Option<usize>,
    labels: usize,
) -> Vec<f32> {
    let mean = |label: usize| {
        let pairs = samples.iter().zip(difficulties);
        let own = pairs.filter(|(sample, _)| label_of(&sample.entry.labels) == Some(label));
        mean(own.map(|(_, difficulty)| *difficulty))
    };
    (1..labels)
        .map(|label| (mean(label - 1) + mean(label)) / 2.0)
        .collect()
}
