//! Judges a take: each note, each bar and the whole. Only what was attempted is judged.

mod bars;
mod notes;
#[cfg(test)]
mod tests;
mod timing;
mod wording;

use serde::{Deserialize, Serialize};

use super::align::align;
use super::chart::Scope;
use super::rematch::Timeline;
use super::search::Arrival;
use crate::score::{BarRange, Hand, Hands, Performance, Quarters, Score};
use bars::BarTallies;
use timing::Rhythm;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Right,
    /// The right key, before or after its time at the player's own local tempo. Counts as correct.
    Early,
    Late,
    /// Another key in a written note's place.
    Wrong,
    Missed,
    Extra,
    /// Neither asked for nor a mistake: part of an ornament, or a written note out of scope.
    Excused,
}

impl Verdict {
    pub const fn is_correct(self) -> bool {
        matches!(self, Self::Right | Self::Early | Self::Late)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NoteVerdict {
    pub verdict: Verdict,
    /// Index into the performance's notes. `None` if missed.
    pub played: Option<usize>,
    /// Index into the score's notes. `None` if it stands for no written note.
    pub written: Option<usize>,
    /// The printed number.
    pub bar: u32,
    /// For an unwritten note, the hand that was nearest.
    pub hand: Hand,
}

/// One written bar, over all attempts at it. Accuracies run from 0 to 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BarResult {
    pub number: u32,
    pub accuracy: f32,
    /// `None` where that hand had nothing to play, or was not playing.
    pub right: Option<f32>,
    pub left: Option<f32>,
    pub attempts: u32,
    pub hesitations: u32,
    /// How often the player broke off here to go back.
    pub restarts: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Assessment {
    /// The four counts do not overlap: a wrong note is neither missed nor extra.
    pub correct: u32,
    pub missed: u32,
    pub extra: u32,
    pub wrong: u32,
    /// `correct` as a share of all four.
    pub accuracy: f32,
    /// How many of the correct notes were out of time.
    pub early: u32,
    pub late: u32,
    /// The attempted bars, by printed number.
    pub bars: Vec<BarResult>,
    /// Worst first. Empty after a clean take.
    pub worst_bars: Vec<u32>,
    pub covered: Option<BarRange>,
    /// The share of the written bars with something to play that were attempted.
    pub coverage: f32,
    /// The hands that really played.
    pub hands: Hands,
    /// Beats a minute, as a metronome would be set, stops left out.
    pub bpm: Option<f32>,
    /// 1 is the score's tempo.
    pub speed: Option<f32>,
    /// How well the tempo held over the take, from 0 to 1.
    pub steadiness: Option<f32>,
    /// How equal successive notes of equal length were, from 0 to 1.
    pub evenness: Option<f32>,
    pub restarts: u32,
    pub hesitations: u32,
    /// In playing order. Not stored: assess the raw notes again to get them back.
    #[serde(skip)]
    pub notes: Vec<NoteVerdict>,
}

pub fn assess(score: &Score, performance: &Performance, scope: Scope) -> Assessment {
    let alignment = align(score, performance, scope);
    let chart = &alignment.chart;
    let bar_of = |chord: usize| score.bar_at(chart.chords[chord].onset);
    let (mut verdicts, mut tallies, mut rhythm) =
        (Vec::new(), BarTallies::default(), Rhythm::default());
    for (index, pass) in alignment.passes.iter().enumerate() {
        let played = &performance.notes[pass.notes.clone()];
        let timeline = Timeline::new(chart, played, &alignment.links[pass.notes.clone()]);
        let timing = rhythm.add_pass(chart, &timeline);
        let jump = alignment
            .passes
            .get(index + 1)
            .filter(|next| next.arrival == Arrival::Jump);
        let judge = notes::Judge {
            score,
            performance,
            alignment: &alignment,
            pass,
            timeline: &timeline,
            broken_off: jump.is_some(),
        };
        let judged = judge.verdicts(&timing.displaced);
        tallies.add_pass(&judged);
        verdicts.extend(judged);
        for chord in timing.hesitations {
            tallies.hesitated_in(bar_of(chord));
        }
        if !pass.chords.is_empty() && jump.is_some_and(|next| next.chords.start < pass.chords.end) {
            tallies.restarted_in(bar_of(pass.chords.end - 1));
        }
    }
    let count = |wanted: Verdict| {
        verdicts
            .iter()
            .filter(|note| note.verdict == wanted)
            .count() as u32
    };
    let (early, late) = (count(Verdict::Early), count(Verdict::Late));
    let correct = count(Verdict::Right) + early + late;
    let (missed, extra, wrong) = (
        count(Verdict::Missed),
        count(Verdict::Extra),
        count(Verdict::Wrong),
    );
    let first_played = verdicts
        .iter()
        .find_map(|verdict| score.notes.get(verdict.written?));
    let beat = score.quarters_a_beat(first_played.map_or(Quarters::ZERO, |note| note.onset));
    let hands = hands_played(&verdicts).unwrap_or(scope.hands);
    let bars = tallies.results();
    let playable = chart.slots.iter().filter(|slot| slot.is_due(hands));
    let mut written: Vec<_> = playable.map(|slot| bar_of(slot.chord)).collect();
    written.sort_unstable();
    written.dedup();
    let attempted = bars
        .iter()
        .filter(|bar| written.binary_search(&bar.number).is_ok());
    Assessment {
        correct,
        missed,
        extra,
        wrong,
        accuracy: correct as f32 / (correct + missed + extra + wrong).max(1) as f32,
        early,
        late,
        worst_bars: bars::worst(&bars),
        covered: bars.first().zip(bars.last()).map(|(first, last)| BarRange {
            first: first.number,
            last: last.number,
        }),
        coverage: attempted.count() as f32 / written.len().max(1) as f32,
        hands,
        bpm: rhythm.bpm().map(|quarters| quarters / beat as f32),
        speed: rhythm.speed(),
        steadiness: rhythm.steadiness(),
        evenness: rhythm.evenness(),
        restarts: bars.iter().map(|bar| bar.restarts).sum(),
        hesitations: bars.iter().map(|bar| bar.hesitations).sum(),
        bars,
        notes: verdicts,
    }
}

/// A hand with fewer than one in this many of the judged notes only touched the keys by chance.
const IDLE_HAND: usize = 25;

fn hands_played(verdicts: &[NoteVerdict]) -> Option<Hands> {
    let judged = |note: &&NoteVerdict| note.written.is_some() && note.verdict != Verdict::Excused;
    let [right, left] = Hand::BOTH.map(|hand| {
        verdicts
            .iter()
            .filter(judged)
            .filter(|note| note.hand == hand)
            .count()
    });
    match (right * IDLE_HAND > left, left * IDLE_HAND > right) {
        (true, true) => Some(Hands::Both),
        (true, false) => Some(Hands::Right),
        (false, true) => Some(Hands::Left),
        (false, false) => None,
    }
}

impl Assessment {
    /// Two to four bars around the worst one, to loop.
    pub fn worst_passage(&self) -> Option<BarRange> {
        let (worst, covered) = (*self.worst_bars.first()?, self.covered?);
        let near = || {
            self.worst_bars
                .iter()
                .copied()
                .filter(|bar| bar.abs_diff(worst) <= 1)
        };
        // Trouble in a bar often starts with the way into it.
        let first = near().min()?.saturating_sub(1).max(covered.first);
        let last = near().max()?.max(first.saturating_add(1)).min(covered.last);
        Some(BarRange { first, last })
    }

    /// How well it was played, from 0 to 1, whatever the piece: mostly accuracy, then keeping
    /// going, then rhythm.
    pub fn quality(&self) -> f32 {
        let attempts: u32 = self.bars.iter().map(|bar| bar.attempts).sum();
        let flow =
            1.0 - ((self.hesitations + self.restarts) as f32 / attempts.max(1) as f32).min(1.0);
        let rhythm = self
            .steadiness
            .unwrap_or(1.0)
            .midpoint(self.evenness.unwrap_or(1.0));
        self.accuracy.powi(2) * (0.65 + 0.2 * flow + 0.15 * rhythm)
    }

    /// The overall mark, from 0 to 100, for a piece of this `level` (0 to 10). A flawless take gets
    /// 100 at any level, and the same faults cost half as much at level 10 as at level 0.
    pub fn mark(&self, level: f32) -> f32 {
        100.0
            * self
                .quality()
                .powf(1.0 / (1.0 + level.clamp(0.0, 10.0) / 10.0))
    }
}
