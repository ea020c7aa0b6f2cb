//! Adds the verdicts up by printed bar.

use std::collections::BTreeMap;

use super::{BarResult, NoteVerdict, Verdict};
use crate::score::Hand;

/// As many bars as a learner can take in at a glance.
const MOST_WORST_BARS: usize = 5;
/// What a stop or a restart on every attempt weighs, where getting every note wrong weighs 1.
const BREAK_WEIGHT: f32 = 0.1;

#[derive(Default)]
struct Tally {
    /// By hand.
    correct: [u32; 2],
    judged: [u32; 2],
    attempts: u32,
    hesitations: u32,
    restarts: u32,
}

#[derive(Default)]
pub struct BarTallies(BTreeMap<u32, Tally>);

impl BarTallies {
    /// `verdicts` come in the order of the score.
    pub fn add_pass(&mut self, verdicts: &[NoteVerdict]) {
        for visit in verdicts.chunk_by(|a, b| a.bar == b.bar) {
            let judged = || visit.iter().filter(|note| note.verdict != Verdict::Excused);
            if judged().next().is_none() {
                continue;
            }
            let tally = self.0.entry(visit[0].bar).or_default();
            tally.attempts += 1;
            for note in judged() {
                tally.judged[note.hand as usize] += 1;
                tally.correct[note.hand as usize] += u32::from(note.verdict.is_correct());
            }
        }
    }

    pub fn hesitated_in(&mut self, bar: u32) {
        self.0.entry(bar).and_modify(|tally| tally.hesitations += 1);
    }

    pub fn restarted_in(&mut self, bar: u32) {
        self.0.entry(bar).and_modify(|tally| tally.restarts += 1);
    }

    pub fn results(&self) -> Vec<BarResult> {
        // Three decimals keep the stored form short.
        let share = |part: u32, whole: u32| (1000.0 * part as f32 / whole as f32).floor() / 1000.0;
        let result = |(&number, tally): (&u32, &Tally)| {
            let [right, left] = Hand::BOTH.map(|hand| {
                let judged = tally.judged[hand as usize];
                (judged > 0).then(|| share(tally.correct[hand as usize], judged))
            });
            BarResult {
                number,
                accuracy: share(tally.correct.iter().sum(), tally.judged.iter().sum()),
                right,
                left,
                attempts: tally.attempts,
                hesitations: tally.hesitations,
                restarts: tally.restarts,
            }
        };
        self.0.iter().map(result).collect()
    }
}

pub fn worst(bars: &[BarResult]) -> Vec<u32> {
    let trouble = |bar: &BarResult| {
        // Going back from a bar that was played well is repetition, not trouble.
        let restarts = if bar.accuracy < 1.0 { bar.restarts } else { 0 };
        1.0 - bar.accuracy
            + BREAK_WEIGHT * (bar.hesitations + restarts) as f32 / bar.attempts as f32
    };
    let mut troubled: Vec<_> = bars.iter().filter(|bar| trouble(bar) > 0.0).collect();
    troubled.sort_by(|a, b| trouble(b).total_cmp(&trouble(a)));
    troubled
        .iter()
        .take(MOST_WORST_BARS)
        .map(|bar| bar.number)
        .collect()
}
