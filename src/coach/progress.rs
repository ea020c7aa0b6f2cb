//! What a stretch of days came to, for the progress screen and the teacher's report.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use jiff::civil::Date;
use rustc_hash::FxHashMap;

use super::Coach;
use crate::records::{Minutes, Take};
use crate::score::{BarRange, Hands};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    /// Most practised first.
    pub pieces: Vec<PieceSummary>,
    /// For each rating from 1 to 5, the mean accuracy of the takes that got it, and their number.
    pub accuracy_by_rating: [(f32, usize); 5],
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PieceSummary {
    /// `None` for free play.
    pub piece: Option<String>,
    pub minutes: Minutes,
    /// Of each take that counts, oldest first.
    pub accuracies: Vec<f32>,
    pub tempos: Vec<f32>,
    pub ratings: Vec<u8>,
    pub gains: Vec<PassageGain>,
}

/// The first and the latest tempo at which the same bars were played with the same hands.
#[derive(Clone, Debug, PartialEq)]
pub struct PassageGain {
    pub bars: Option<BarRange>,
    pub hands: Hands,
    pub measured: bool,
    pub from_bpm: f32,
    pub to_bpm: f32,
}

impl std::fmt::Display for PassageGain {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let bars = self
            .bars
            .map_or("whole piece".into(), |bars| bars.to_string());
        let hands = if self.hands == Hands::Both {
            String::new()
        } else {
            format!(", {}", self.hands.words())
        };
        let source = if self.measured {
            ""
        } else {
            " (self-reported)"
        };
        write!(
            out,
            "{bars}{hands}: {:.0} to {:.0} BPM{source}",
            self.from_bpm, self.to_bpm
        )
    }
}

impl PieceSummary {
    fn note_tempo(&mut self, bars: Option<BarRange>, hands: Hands, measured: bool, bpm: f32) {
        match self
            .gains
            .iter_mut()
            .find(|gain| (gain.bars, gain.hands, gain.measured) == (bars, hands, measured))
        {
            Some(gain) => gain.to_bpm = bpm,
            None => self.gains.push(PassageGain {
                bars,
                hands,
                measured,
                from_bpm: bpm,
                to_bpm: bpm,
            }),
        }
    }

    fn add_take(&mut self, take: &Take) {
        self.minutes.heard += take.seconds / 60.0;
        let Some(result) = take.earned() else { return };
        self.accuracies.push(result.accuracy);
        self.tempos.extend(result.bpm);
        if let Some(bpm) = result.bpm {
            self.note_tempo(
                take.passage
                    .or(result.covered.filter(|_| result.coverage < 0.9)),
                result.hands,
                true,
                bpm,
            );
        }
    }
}

impl Coach<'_> {
    pub fn summary(&self, days: RangeInclusive<Date>) -> Summary {
        let within = |at| days.contains(&self.calendar.day_of(at));
        let mut pieces = BTreeMap::<&Option<String>, PieceSummary>::new();
        let mut accuracies = FxHashMap::default();
        for take in self.history.takes.iter().filter(|take| within(take.at)) {
            pieces.entry(&take.piece).or_default().add_take(take);
            accuracies.extend(take.earned().map(|result| (take.id, result.accuracy)));
        }
        let mut accuracy_by_rating = [(0.0, 0); 5];
        for entry in self.history.log.iter().filter(|entry| within(entry.at)) {
            let summary = pieces.entry(&entry.piece).or_default();
            summary.minutes.self_reported += self.history.unheard_minutes(entry);
            summary.ratings.extend(entry.rating);
            if let Some(bpm) = entry.bpm {
                summary.note_tempo(entry.bars, Hands::Both, false, bpm.into());
            }
            if let Some((rating, accuracy)) = entry
                .rating
                .zip(entry.take.and_then(|take| accuracies.get(&take)))
            {
                let (mean, count) = &mut accuracy_by_rating[usize::from(rating) - 1];
                *count += 1;
                *mean += (accuracy - *mean) / *count as f32;
            }
        }
        let finished = |(piece, mut summary): (&Option<String>, PieceSummary)| {
            summary
                .gains
                .retain(|gain| (gain.to_bpm - gain.from_bpm).abs() >= 2.0);
            PieceSummary {
                piece: piece.clone(),
                ..summary
            }
        };
        let mut pieces: Vec<_> = pieces.into_iter().map(finished).collect();
        pieces.sort_by(|a, b| b.minutes.total().total_cmp(&a.minutes.total()));
        Summary {
            pieces,
            accuracy_by_rating,
        }
    }
}
