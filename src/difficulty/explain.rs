//! From the network's numbers to a grade with a range, a curve, hard bars and reasons.

use super::features::{Bar, Features, PASSAGES};
use super::norms::{Norms, between};
use super::reasons::reasons;
use crate::score::{BarRange, Grade};

const TOP_LEVEL: f32 = 10.0;
/// Below this the scale bends towards 0, so that the very easiest pieces keep their order.
const FOOT: f32 = 0.4;
/// Levels on each side that hold four in five human labels of unseen works.
const MARGIN: f32 = 1.1;
/// Music this much shorter than most of its level (as a logarithm) may well be an excerpt.
const USUAL_SHORTNESS: f32 = 0.5;

/// In the embedding, beside the difficulty's 1.
const DEMAND_WEIGHT: f32 = 0.3;
const STATE_WEIGHT: f32 = 0.5;

const MOST_HARD_PLACES: usize = 3;
/// A place this many levels below the hardest is not one of the hard ones.
const HARD_PLACE_DROP: f32 = 0.6;

/// What the network made of one piece. Descriptors are standardised.
pub struct Evidence<'a> {
    pub difficulty: f32,
    pub henle_difficulty: f32,
    pub piece: &'a [f32],
    /// The gradient of the difficulty by `piece`, and by `passages`.
    pub piece_slopes: &'a [f32],
    pub passages: &'a [f32],
    pub passage_slopes: &'a [f32],
    pub local: &'a [f32],
    pub state: &'a [f32],
}

pub fn level_of(difficulty: f32) -> f32 {
    match difficulty {
        ..FOOT => FOOT / (2.0 - difficulty / FOOT),
        _ => difficulty.min(TOP_LEVEL),
    }
}

pub fn grade(features: &Features, evidence: &Evidence, norms: &Norms) -> Grade {
    let on_scale = |difficulty: f32| difficulty.clamp(0.0, TOP_LEVEL);
    let difficulty = evidence.difficulty;
    let level = level_of(difficulty);
    let doubt = (norms.shortness(features.length, difficulty) - USUAL_SHORTNESS).max(0.0);
    let demands = norms.demands(evidence.piece, difficulty);

    let bars = &features.layout.bars;
    let local = by_bar(bars, evidence.local);
    let hardest = local.iter().copied().fold(f32::MIN, f32::max);
    let curve = bars.iter().zip(&local);
    let curve = curve.map(|(bar, local)| (bar.number, on_scale(level + local - hardest)));
    Grade {
        level,
        // The rest of a piece can only add to what an excerpt shows, so doubt mostly reaches up.
        level_low: on_scale(difficulty - MARGIN - 0.25 * doubt).min(TOP_LEVEL - 0.5),
        level_high: on_scale(level + MARGIN + 1.5 * doubt),
        henle: norms.henle(evidence.henle_difficulty),
        class: norms.class(evidence.henle_difficulty),
        embedding: embedding(difficulty, &demands, evidence.state),
        demands,
        curve: curve.collect(),
        hardest_bars: peaks(bars, &local, MOST_HARD_PLACES),
        reasons: reasons(&features.layout, evidence, norms),
    }
}

/// The LSTM's final state, led by the difficulty and the demands. One unit is about one level.
fn embedding(difficulty: f32, demands: &[f32], state: &[f32]) -> Vec<f32> {
    let demands = demands.iter().map(|x| x * DEMAND_WEIGHT);
    let state = state.iter().map(|x| x * STATE_WEIGHT);
    std::iter::once(difficulty)
        .chain(demands)
        .chain(state)
        .collect()
}

pub fn by_bar(bars: &[Bar], by_passage: &[f32]) -> Vec<f32> {
    let at = |bar: &Bar| between(|index| by_passage[index], PASSAGES, bar.passage);
    bars.iter().map(at).collect()
}

/// The runs of bars whose values are highest, best first. Each is a phrase of two to eight bars.
pub fn peaks(bars: &[Bar], values: &[f32], most: usize) -> Vec<BarRange> {
    let length = (bars.len() / 8).clamp(2, 8).min(bars.len()).max(1);
    let mean = |run: &[f32]| run.iter().sum::<f32>() / length as f32;
    let mut runs: Vec<(usize, f32)> = values.windows(length).map(mean).enumerate().collect();
    runs.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut starts = Vec::<usize>::new();
    for &(start, value) in &runs {
        if starts.len() == most || value < runs[0].1 - HARD_PLACE_DROP {
            break;
        }
        if starts.iter().all(|other| other.abs_diff(start) > length) {
            starts.push(start);
        }
    }
    let range = |start: usize| BarRange {
        first: bars[start].number,
        last: bars[start + length - 1].number,
    };
    starts.into_iter().map(range).collect()
}
