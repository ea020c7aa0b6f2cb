//! Trains the two branches, one after the other, on the same lessons.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;
use tch::nn::{self, OptimizerConfig};
use tch::{Kind, TchError, Tensor};

use super::conventions::conventions;
use super::lessons::{Batch, Lessons};
use super::{Progress, Sample, calibrate};
use crate::difficulty::network::{
    HEADS, Inputs, KernelLayer, Network, Sequence, likeness, on_scales, use_one_thread,
};
use crate::difficulty::scaling::Scaling;
use crate::difficulty::{Model, ModelError};

/// The weight of the kernel layer's prior, in labelled pieces.
const PRIOR: f64 = 0.35;
/// How much the attention-LSTM heeds the kernel layer, beside the labels.
const TEACHING: f64 = 2.0;
const WEIGHT_DECAY: f64 = 0.3;
/// In standard deviations of a descriptor.
const NOISE: f64 = 0.3;

#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// For each branch.
    pub steps: usize,
    pub seed: u64,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            steps: 500,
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
    let scaling = Scaling::fitted_to(&Inputs::raw(samples.iter().map(|s| &s.features)));
    let lessons = Lessons::new(&samples, &conventions(&mut random), &scaling);
    let mut trainer = Trainer {
        lessons: &lessons,
        random,
        steps: recipe.steps,
        steps_done: 0,
        progress,
    };
    let kernel = trainer.kernel_layer()?;
    let sequence = trainer.sequence(&kernel)?;
    let network = Network {
        kernel: kernel.on_cpu(),
        sequence,
    };
    let norms = calibrate::norms(&samples, &scaling, &network)?;
    Ok(Model::new(scaling, network, norms))
}

struct Trainer<'a> {
    lessons: &'a Lessons,
    random: Pcg64,
    steps: usize,
    steps_done: usize,
    progress: Progress<'a>,
}

impl Trainer<'_> {
    /// Learns in the kernel's whitened eigenbasis. There a plain L2 penalty is a Gaussian-process
    /// prior, and the weights hardly interact, so that Adam converges quickly.
    fn kernel_layer(&mut self) -> Result<KernelLayer, TchError> {
        let lessons = self.lessons;
        let pieces = &lessons.inputs.piece;
        let landmarks = pieces.narrow(0, 0, lessons.generated.end as i64).copy();
        let (strengths, directions) = likeness(&landmarks, &landmarks).f_linalg_eigh("L")?;
        // The floor is for copies of one piece, whose difference is no direction at all.
        let basis = directions / strengths.clamp_min(0.01).sqrt();
        let whitened = likeness(pieces, &landmarks).matmul(&basis);

        let store = nn::VarStore::new(lessons.device());
        let weights = store.root().zeros("weights", &[basis.size()[1], HEADS]);
        let prior = nn::Adam::default().wd(PRIOR / lessons.labelled.len() as f64);
        self.descend(prior.build(&store, 0.0)?, 0.05, 256, |batch| {
            lessons.loss(
                batch,
                &whitened.index_select(0, &batch.rows).matmul(&weights),
            )
        });
        Ok(KernelLayer {
            landmarks,
            weights: basis.matmul(&weights.detach()),
        })
    }

    /// Learns from the kernel layer as well as from the labels, which alone are too few for it.
    fn sequence(&mut self, teacher: &KernelLayer) -> Result<Sequence, TchError> {
        let lessons = self.lessons;
        let store = nn::VarStore::new(lessons.device());
        let sequence = Sequence::untrained(&store.root());
        let taught = on_scales(&teacher.heads(&lessons.inputs.piece));
        let optimiser = nn::AdamW::default().wd(WEIGHT_DECAY).build(&store, 0.0)?;
        self.descend(optimiser, 0.004, 48, |batch| {
            let inputs = lessons.inputs.map(|all| blurred(all, batch));
            let heads = sequence.read(&inputs).heads;
            let gaps = on_scales(&heads) - taught.index_select(0, &batch.rows);
            lessons.loss(batch, &heads) + gaps.square().mean(Kind::Float) * TEACHING
        });
        Ok(sequence.frozen())
    }

    /// The learning rate rises quickly to `top_rate`, then falls to nothing.
    fn descend(
        &mut self,
        mut optimiser: nn::Optimizer,
        top_rate: f64,
        batch_size: usize,
        loss: impl Fn(&Batch) -> Tensor,
    ) {
        let mut waiting = Vec::new();
        for step in 0..self.steps {
            while waiting.len() < batch_size {
                let mut epoch: Vec<usize> = self.lessons.labelled.clone().collect();
                epoch.shuffle(&mut self.random);
                waiting.append(&mut epoch);
            }
            let rows: Vec<usize> = waiting.drain(..batch_size).collect();
            let batch = self.lessons.batch(&rows, &mut self.random);
            let done = step as f64 / self.steps as f64;
            optimiser.set_lr(top_rate * (done * 20.0 + 0.05).min(1.0 - done));
            optimiser.backward_step(&loss(&batch));
            self.steps_done += 1;
            (self.progress)(self.steps_done, 2 * self.steps);
        }
    }
}

/// A batch's rows with noise, so that no one descriptor is leant on. A piece and its view, and all
/// their passages, get the same noise.
fn blurred(all: &Tensor, batch: &Batch) -> Tensor {
    let values = all.index_select(0, &batch.rows);
    let mut shape = values.size();
    let rows = std::mem::replace(&mut shape[0], batch.labelled);
    shape[1..values.dim() - 1].fill(1);
    let noise = Tensor::randn(shape, (Kind::Float, values.device())) * NOISE;
    values + Tensor::cat(&[&noise, &noise, &noise], 0).narrow(0, 0, rows)
}
