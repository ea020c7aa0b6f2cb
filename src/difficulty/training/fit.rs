//! The training loop.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use tch::nn::{self, OptimizerConfig};
use tch::{Device, Kind, Tensor};

use super::conventions::conventions;
use super::scales::{Scales, outside};
use super::{Progress, Sample, calibrate};
use crate::difficulty::network::{Inputs, Network, use_one_thread};
use crate::difficulty::scaling::Scaling;
use crate::difficulty::{Model, ModelError};

/// Labelled pieces in a step. Each comes with one of its views.
const BATCH: usize = 48;
/// Generated pieces in a step.
const CONVENTIONS: usize = 6;

#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    pub steps: usize,
    pub seed: u64,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            steps: 1000,
            seed: 1,
        }
    }
}

/// Trains on those of `samples` whose files are sound, on a GPU if libtorch has one.
pub fn fit(samples: &[&Sample], recipe: Recipe, progress: Progress) -> Result<Model, ModelError> {
    let usable = |sample: &&Sample| sample.entry.is_sound && !sample.views.is_empty();
    let samples: Vec<&Sample> = samples.iter().copied().filter(usable).collect();
    if samples.is_empty() {
        return Err(ModelError::Missing("pieces to train on"));
    }
    use_one_thread();
    tch::manual_seed(recipe.seed as i64);
    let mut random = Pcg64::seed_from_u64(recipe.seed);
    let device = Device::cuda_if_available();
    let store = nn::VarStore::new(device);
    let network = Network::untrained(&store.root());
    let scales = Scales::new(&samples, &store.root().set_group(1));
    let mut optimiser = nn::AdamW::default().wd(0.3).build(&store, 0.0)?;
    optimiser.set_weight_decay_group(1, 0.0);
    let scaling = Scaling::fitted_to(&Inputs::raw(samples.iter().map(|s| &s.features)));
    let conventions = conventions(&mut random);
    let bounds = |pairs: Vec<(f32, f32)>, values: &Tensor| {
        let (least, most): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
        let [least, most] = [least, most].map(|side| Tensor::from_slice(&side).to(device));
        outside(values, &least, &most).mean(Kind::Float)
    };

    for step in 0..recipe.steps {
        let rows: Vec<usize> = (0..BATCH)
            .map(|_| random.random_range(0..samples.len()))
            .collect();
        let views: Vec<_> = rows
            .iter()
            .map(|row| pick(&samples[*row].views, &mut random))
            .collect();
        let generated: Vec<_> = (0..CONVENTIONS)
            .map(|_| pick(&conventions, &mut random))
            .collect();
        let pieces = (rows.iter().map(|row| &samples[*row].features))
            .chain(views.iter().map(|view| &view.features))
            .chain(generated.iter().map(|piece| &piece.features));
        let inputs = scaling.apply(&Inputs::raw(pieces)).map(|x| x.to(device));
        let outputs = network.forward(&blurred(&inputs));

        let estimates = Tensor::cat(&[outputs.members, outputs.sequence.unsqueeze(0)], 0);
        let parts = estimates.split(BATCH as i64, 1);
        let rows = Tensor::from_slice(&rows.iter().map(|row| *row as i64).collect::<Vec<_>>());
        let loss = scales.loss(&parts[0], &rows.to(device))
            + bounds(
                views.iter().map(|view| view.change).collect(),
                &(&parts[1] - &parts[0]),
            ) * 1.0
            + bounds(
                generated.iter().map(|piece| piece.levels).collect(),
                &parts[2],
            ) * 0.1;

        let done = step as f64 / recipe.steps as f64;
        optimiser.set_lr(0.004 * (done * 20.0 + 0.05).min(1.0 - done));
        optimiser.backward_step(&loss);
        progress(step + 1, recipe.steps);
    }
    let network = network.frozen();
    let norms = calibrate::norms(&samples, &scaling, &network)?;
    Ok(Model::new(scaling, network, norms))
}

fn pick<'a, T>(items: &'a [T], random: &mut Pcg64) -> &'a T {
    &items[random.random_range(0..items.len())]
}

/// Adds noise, so that no one descriptor is leant on. A piece and its view get the same noise.
fn blurred(inputs: &Inputs) -> Inputs {
    inputs.map(|values| {
        let mut shape = vec![1; values.dim()];
        (shape[0], shape[values.dim() - 1]) = (BATCH as i64, values.size()[values.dim() - 1]);
        let noise = Tensor::randn(shape, (Kind::Float, values.device())) * 0.3;
        values
            + Tensor::cat(
                &[&noise, &noise, &noise.narrow(0, 0, CONVENTIONS as i64)],
                0,
            )
    })
}
