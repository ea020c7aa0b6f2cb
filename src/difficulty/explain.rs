//! From the network's numbers to a grade with a range, a curve, hard bars and reasons.

use super::features::{Bar, Features, Layout, PASSAGE_WIDTH, PASSAGES, Topic, topics};
use super::model::TOP_LEVEL;
use super::norms::{Norms, between};
use crate::score::{BarRange, Demand, Grade, Hand, Reason};
use strum::{EnumCount, VariantArray};

/// Levels on each side that hold four in five human labels of unseen works.
const MARGIN: f32 = 1.1;
/// Music this much shorter than most of its level (as a logarithm) may well be an excerpt.
const USUAL_SHORTNESS: f32 = 0.5;
/// A reason says what makes a piece harder than those this many levels below it.
const STEP_DOWN: f32 = 2.0;
/// Levels that a demand must add to be worth a mention.
const WEAKEST_REASON: f32 = 0.08;
const MOST_REASONS: usize = 3;
const MOST_HARD_PLACES: usize = 3;
/// A place this many levels below the hardest is not one of the hard ones.
const HARD_PLACE_DROP: f32 = 0.6;
/// A hand is named when it bears this share of what the two hands bear apart.
const ONE_HAND_SHARE: f32 = 0.68;

/// What the network made of one piece. Descriptors are standardised.
pub struct Evidence<'a> {
    pub difficulty: f32,
    pub piece: &'a [f32],
    /// The gradient of the difficulty by `piece`, and by `passages`.
    pub piece_slopes: &'a [f32],
    pub passages: &'a [f32],
    pub passage_slopes: &'a [f32],
    pub local: &'a [f32],
    pub state: &'a [f32],
}

pub fn grade(features: &Features, evidence: &Evidence, norms: &Norms) -> Grade {
    let on_scale = |difficulty: f32| difficulty.clamp(0.0, TOP_LEVEL);
    let difficulty = evidence.difficulty;
    let level = on_scale(difficulty);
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
        henle: norms.henle(difficulty),
        class: norms.class(difficulty),
        embedding: embedding(difficulty, &demands, evidence.state),
        demands,
        curve: curve.collect(),
        hardest_bars: peaks(bars, &local, MOST_HARD_PLACES),
        reasons: reasons(&features.layout, evidence, norms),
    }
}

/// The LSTM's final state, led by the difficulty and the demands. One unit is about one level.
fn embedding(difficulty: f32, demands: &[f32], state: &[f32]) -> Vec<f32> {
    let (a, b) = (0.3, 0.5);
    let demands = demands.iter().map(|x| x * a);
    let state = state.iter().map(|x| x * b);
    std::iter::once(difficulty)
        .chain(demands)
        .chain(state)
        .collect()
}

fn by_bar(bars: &[Bar], by_passage: &[f32]) -> Vec<f32> {
    let at = |bar: &Bar| between(|index| by_passage[index], PASSAGES, bar.passage);
    bars.iter().map(at).collect()
}

/// The runs of bars whose values are highest, best first. Each is a phrase of two to eight bars.
fn peaks(bars: &[Bar], values: &[f32], most: usize) -> Vec<BarRange> {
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

/// Gradient times input: each descriptor adds its slope times its excess over easier music.
fn reasons(layout: &Layout, evidence: &Evidence, norms: &Norms) -> Vec<Reason> {
    let topics = topics();
    let easier = evidence.difficulty - STEP_DOWN;
    // By demand, then the right hand, the left and both.
    let mut added = [[0.0; 3]; Demand::COUNT];
    let mut add = |descriptors: &[f32], slopes: &[f32]| {
        let excess = norms.excess(descriptors, easier);
        for ((topic, excess), slope) in topics.iter().zip(excess).zip(slopes) {
            added[topic.demand as usize][topic.hand.map_or(2, |hand| hand as usize)] +=
                excess * slope;
        }
    };
    add(evidence.piece, evidence.piece_slopes);
    let passages = evidence.passages.chunks(PASSAGE_WIDTH);
    for (passage, slopes) in passages.zip(evidence.passage_slopes.chunks(PASSAGE_WIDTH)) {
        add(passage, slopes);
    }

    let total = |demand: Demand| added[demand as usize].iter().sum::<f32>();
    let mut demands = Demand::VARIANTS.to_vec();
    demands.retain(|demand| total(*demand) >= WEAKEST_REASON);
    demands.sort_by(|a, b| total(*b).total_cmp(&total(*a)));
    let reason = |demand: Demand| {
        let [right, left, both] = added[demand as usize].map(|levels: f32| levels.max(0.0));
        let leads = |own: f32| own > ONE_HAND_SHARE * (right + left) && own > both;
        let hand = Hand::BOTH
            .into_iter()
            .find(|hand| leads([right, left][*hand as usize]));
        let hand = hand.filter(|_| demand != Demand::Reading);
        let strength = strength_by_passage(evidence, &topics, Topic { demand, hand });
        let bars = peaks(&layout.bars, &by_bar(&layout.bars, &strength), 1).pop();
        let hand = hand.map(|hand| layout.hands[hand as usize]);
        Reason {
            demand,
            hand,
            bars,
            text: words(demand, hand, bars),
        }
    };
    demands.into_iter().take(MOST_REASONS).map(reason).collect()
}

/// The sum of the descriptors on this topic in each passage. A topic without a hand takes in both.
fn strength_by_passage(evidence: &Evidence, topics: &[Topic], wanted: Topic) -> Vec<f32> {
    let fits = |topic: &Topic| {
        topic.demand == wanted.demand && (wanted.hand.is_none() || topic.hand == wanted.hand)
    };
    let strength = |passage: &[f32]| {
        let columns = topics.iter().zip(passage);
        columns
            .filter(|(topic, _)| fits(topic))
            .map(|(_, x)| x)
            .sum()
    };
    evidence
        .passages
        .chunks(PASSAGE_WIDTH)
        .map(strength)
        .collect()
}

fn words(demand: Demand, hand: Option<Hand>, bars: Option<BarRange>) -> String {
    let side = hand.map(|hand| ["right", "left"][hand as usize]);
    let what = match (demand, side) {
        (Demand::Reading, _) => "many different notes to read".to_owned(),
        (Demand::Rhythm, None) => "changing rhythms".to_owned(),
        (Demand::Independence, Some(side)) => format!("two voices in the {side} hand"),
        (_, Some(side)) => format!("{side}-hand {}", demand.words()),
        (_, None) => demand.words().to_owned(),
    };
    bars.map_or(what.clone(), |bars| format!("{what}, {bars}"))
}
