//! One difficulty, seen through a rising curve for each scale that people label with.

use tch::{Device, Kind, Tensor, nn};

use super::Sample;
use super::conventions::level_of_mikrokosmos;
use super::corpus::Labels;

/// Syllabus, Henle, Bartók's order, Hidden Voices and pianolibrary.
const SCALES: usize = 5;
/// Each curve is straight between these difficulties.
const KNOTS: [f32; 7] = [-4.0, 1.0, 3.0, 5.0, 7.0, 9.0, 11.0];

/// Each label is stretched so that one unit is about one level, as the curves are at first.
fn targets(labels: &Labels) -> [Option<f32>; SCALES] {
    [
        labels
            .syllabus
            .or(labels.bartok.and_then(level_of_mikrokosmos)),
        labels.henle.map(|henle| henle * 1.3),
        labels.bartok.map(|number| number / 17.0),
        labels.hidden_voices.map(|grade| grade + 2.0),
        labels.piano_library.map(|grade| grade * 2.0),
    ]
}

/// The labels of a training set, and the curves that are learnt to reach them.
pub struct Scales {
    /// `[samples, SCALES]` each: the least and the most that a label allows, and its weight.
    least: Tensor,
    most: Tensor,
    weights: Tensor,
    /// `[KNOTS, SCALES - 1]`. The syllabus is our own scale and needs no curve.
    log_slopes: Tensor,
    offsets: Tensor,
}

impl Scales {
    pub fn new(samples: &[&Sample], store: &nn::Path) -> Self {
        let targets: Vec<_> = samples.iter().map(|s| targets(&s.entry.labels)).collect();
        let trust = [1.0, 0.8, 1.0, 0.3, 0.2].map(|x| x as f32);
        let (mut least, mut most, mut weights) = (Vec::new(), Vec::new(), Vec::new());
        for row in &targets {
            for (scale, target) in row.iter().enumerate() {
                let all = || targets.iter().filter_map(|row| row[scale]);
                let value = target.unwrap_or(0.0);
                // Rare levels count for more: most learners are where labels are fewest.
                let alike = all().filter(|other| (other - value).abs() < 0.6).count();
                let rarity = (all().count() as f32 / 8.0 / alike.max(1) as f32)
                    .powf(0.5)
                    .min(2.5);
                weights.push(target.map_or(0.0, |_| trust[scale] * rarity));
                least.push(value);
                // Level 10 takes in everything harder.
                most.push(if scale == 0 && value >= 10.0 {
                    f32::INFINITY
                } else {
                    value
                });
            }
        }
        let device: Device = store.device();
        let table = |values: &[f32]| {
            Tensor::from_slice(values)
                .view([-1, SCALES as i64])
                .to(device)
        };
        Self {
            least: table(&least),
            most: table(&most),
            weights: table(&weights),
            log_slopes: store.zeros("slopes", &[KNOTS.len() as i64, SCALES as i64 - 1]),
            offsets: store.zeros("offsets", &[SCALES as i64 - 1]),
        }
    }

    /// The mean loss of `[estimators, batch]` difficulties for the samples at `rows`.
    pub fn loss(&self, difficulty: &Tensor, rows: &Tensor) -> Tensor {
        let difficulty = difficulty.unsqueeze(2);
        let knots = Tensor::from_slice(&KNOTS).to(difficulty.device());
        // Each knot changes the slope from there on.
        let slopes = self.log_slopes.exp();
        let before = Tensor::cat(
            &[
                slopes.narrow(0, 0, 1).zeros_like(),
                slopes.slice(0, 0, -1, 1),
            ],
            0,
        );
        let ramps = (&difficulty - &knots).relu() - (knots.neg() + 5.0).relu();
        let others = ramps.matmul(&(slopes - before)) + &self.offsets + 5.0;
        let pick = |table: &Tensor| table.index_select(0, rows);
        let on_scales = Tensor::cat(&[difficulty, others], 2);
        let misses = outside(&on_scales, &pick(&self.least), &pick(&self.most));
        (misses * pick(&self.weights)).mean(Kind::Float) * SCALES as f64
    }
}

/// Huber's loss on how far each value lies outside its bounds. It forgives a wild label.
pub fn outside(values: &Tensor, least: &Tensor, most: &Tensor) -> Tensor {
    let nearest = values.detach().clamp_tensor(Some(least), Some(most));
    values.smooth_l1_loss(&nearest, tch::Reduction::None, 0.7)
}
