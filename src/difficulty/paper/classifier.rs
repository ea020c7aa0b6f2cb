//! The paper's three networks, and how it trains them.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;
use tch::nn::{self, Module, OptimizerConfig, RNN};
use tch::{Device, Reduction, Tensor};

use super::roll::{ROWS, Roll, stacked};
use super::{Architecture, CLASSES, Settings};
use crate::difficulty::ModelError;
use crate::difficulty::network::{attend, use_one_thread};
use crate::difficulty::training::Progress;

const UNITS: [i64; 2] = [128, 64];
const WINDOW: i64 = 64;
const DROPOUT: f64 = 0.5;
const L2: f64 = 1e-4;
const LEARNING_RATE: f64 = 1e-3;
const LONGEST_GRADIENT: f64 = 5.0;
/// A batch is made of groups of this many rolls of like length, so that little of it is padding.
const GROUP: usize = 16;

pub struct Classifier {
    pub store: nn::VarStore,
    layers: [nn::LSTM; 2],
    /// `W_h`, `W_c` and `v` of equation 1.
    attention: Option<[Tensor; 3]>,
    output: nn::Linear,
}

impl Classifier {
    fn untrained(architecture: Architecture) -> Self {
        let store = nn::VarStore::new(Device::cuda_if_available());
        let root = store.root();
        let bidirectional = architecture == Architecture::BiLstm;
        let config = nn::RNNConfig {
            bidirectional,
            ..Default::default()
        };
        let [wide, narrow] = UNITS;
        let directions = 1 + i64::from(bidirectional);
        let layers = [
            nn::lstm(&root / "first", ROWS as i64, wide, config),
            nn::lstm(&root / "second", directions * wide, narrow, config),
        ];
        let attention = (architecture == Architecture::AttLstm).then(|| {
            let square = [narrow, narrow];
            [("w_h", &square[..]), ("w_c", &square), ("v", &[narrow])]
                .map(|(name, shape)| root.randn(name, shape, 0.0, 0.125))
        });
        let width = narrow * (directions + i64::from(attention.is_some()));
        Self {
            output: nn::linear(&root / "output", width, CLASSES as i64, Default::default()),
            store,
            layers,
            attention,
        }
    }

    /// `[rolls, CLASSES]`, before the softmax.
    fn scores(&self, rolls: &[&Roll], learning: bool) -> Tensor {
        let (first, _) = self.layers[0].seq(&stacked(rolls).to(self.store.device()));
        let (outputs, state) = self.layers[1].seq(&first.dropout(DROPOUT, learning));
        let mut parts = state.h().unbind(0);
        if let Some(weights) = &self.attention {
            // Equations 1 to 4: the steps before the last, weighted, then the last.
            let window = outputs.slice(1, -WINDOW - 1, -1, 1);
            parts.insert(0, attend(&window, &state.c().get(0), weights.each_ref()));
        }
        let features = Tensor::cat(&parts, 1).dropout(DROPOUT, learning);
        self.output.forward(&features)
    }

    pub fn trained(
        rolls: &[&Roll],
        settings: Settings,
        progress: Progress,
    ) -> Result<Self, ModelError> {
        if rolls.is_empty() {
            return Err(ModelError::Missing("Mikrokosmos pieces to train on"));
        }
        use_one_thread();
        tch::manual_seed(settings.seed as i64);
        let mut random = Pcg64::seed_from_u64(settings.seed);
        let classifier = Self::untrained(settings.architecture);
        // Adam's weight decay is the gradient of an L2 term in the loss.
        let adam = nn::Adam::default().wd(L2);
        let mut optimiser = adam.build(&classifier.store, LEARNING_RATE)?;
        let mut rolls = rolls.to_vec();
        for epoch in 0..settings.epochs {
            rolls.shuffle(&mut random);
            rolls.sort_by_key(|roll| roll.steps.pow(4).ilog2());
            let mut groups: Vec<_> = rolls.chunks(GROUP).collect();
            groups.shuffle(&mut random);
            for batch in groups.chunks(settings.batch.div_ceil(GROUP)) {
                optimiser.zero_grad();
                for group in batch {
                    (classifier.loss(group) / (batch.len() * GROUP) as f64).backward();
                }
                optimiser.clip_grad_norm(LONGEST_GRADIENT);
                optimiser.step();
            }
            progress(epoch + 1, settings.epochs);
        }
        Ok(classifier)
    }

    fn loss(&self, rolls: &[&Roll]) -> Tensor {
        let classes: Vec<_> = rolls.iter().map(|roll| roll.class as i64).collect();
        let classes = Tensor::from_slice(&classes).to(self.store.device());
        let scores = self.scores(rolls, true);
        scores.cross_entropy_loss::<Tensor>(&classes, None, Reduction::Sum, -1, 0.0)
    }

    pub fn class_of(&self, roll: &Roll) -> usize {
        let scores = tch::no_grad(|| self.scores(&[roll], false));
        scores.argmax(1, false).int64_value(&[0]) as usize
    }
}
