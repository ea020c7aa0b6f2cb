//! The learner's level: a Kalman filter over attempts, with the extremes read as bounds.

use jiff::civil::Date;
use rustc_hash::FxHashMap;
use strum::{EnumCount, VariantArray};

use super::evidence::{Attempt, WIDEST_MARGIN};
use crate::records::Origin;
use crate::score::Demand;

/// Of one full attempt, in levels squared: the day's form and the error in the piece's level.
const ATTEMPT_VARIANCE: f32 = 0.7;
/// Added for each day of practice. Days off add nothing, so a holiday changes nothing.
const DAILY_DRIFT: f32 = 0.01;
/// People read at sight about this many levels below what they can prepare.
const READING_GAP: f32 = 1.5;
/// Days of evidence after which a level is no longer lowered by one day alone. A level that the
/// learner stated never is.
const SETTLED_AFTER_DAYS: usize = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ability {
    pub level: f32,
    /// One standard deviation.
    pub spread: f32,
}

impl Ability {
    fn observe(&mut self, asked: f32, margin: f32, weight: f32) {
        let variance = self.spread * self.spread;
        let total = (variance + ATTEMPT_VARIANCE / weight).sqrt();
        let surprise = (asked + margin - self.level) / total;
        let (pull, certainty) = if margin.abs() < WIDEST_MARGIN {
            (surprise.clamp(-2.5, 2.5), 1.0)
        } else {
            // Only "at least this easy" or "at least this hard" is known. A logistic curve stands in
            // for the normal one, and bounds the pull.
            let unexpected = 1.0 / (1.0 + (-1.7 * surprise * margin.signum()).exp());
            (
                1.7 * unexpected * margin.signum(),
                2.9 * unexpected * (1.0 - unexpected),
            )
        };
        self.level = (self.level + variance / total * pull).clamp(0.0, 10.0);
        self.spread = (variance * (1.0 - certainty * variance / (total * total))).sqrt();
    }

    /// Where the level lies four times in five.
    pub fn range(self) -> (f32, f32) {
        (
            (self.level - 1.28 * self.spread).max(0.0),
            (self.level + 1.28 * self.spread).min(10.0),
        )
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Learner {
    /// The level of piece that goes about right with practice.
    pub prepared: Ability,
    /// `None` until something has been read at sight.
    pub reading: Option<Ability>,
    /// Levels gained or lost on a piece in which a [`Demand`] stands out.
    pub strengths: [f32; Demand::COUNT],
    /// The prepared level after each day that had evidence.
    pub over_time: Vec<(Date, f32)>,
    /// Whether any of this was heard, and not only self-reported.
    pub measured: bool,
}

impl Learner {
    pub(super) fn from_attempts(attempts: &[Attempt], starting_level: Option<f32>) -> Self {
        let prepared = starting_level.map_or(
            Ability {
                level: 1.0,
                spread: 4.0,
            },
            |level| Ability { level, spread: 1.5 },
        );
        let mut learner = Self {
            prepared,
            ..Self::default()
        };
        let telling: Vec<_> = attempts
            .iter()
            .filter(|attempt| attempt.weight > 0.0)
            .collect();
        let mut bad_day: Option<Vec<&Attempt>> = None;
        let mut falling = false;
        for day in telling.chunk_by(|a, b| a.day == b.day) {
            learner.drift();
            // The placement test is sight-reading, and must count at once.
            let (read, prepared): (Vec<_>, Vec<_>) = day
                .iter()
                .partition(|attempt| attempt.piece.origin == Origin::SightReading);
            learner.live(&read);
            let before = learner.prepared;
            learner.live(&prepared);
            let fell = learner.prepared.level < before.level - 0.02;
            let is_settled =
                starting_level.is_some() || learner.over_time.len() >= SETTLED_AFTER_DAYS;
            if fell && !falling && is_settled {
                // A bad day counts only once the next bears it out.
                match bad_day.take() {
                    Some(earlier) => {
                        learner.live(&earlier);
                        falling = true;
                    }
                    None => (learner.prepared, bad_day) = (before, Some(prepared)),
                }
            } else if !fell {
                (bad_day, falling) = (None, false);
            }
            learner.over_time.push((day[0].day, learner.prepared.level));
        }
        learner.measured = telling.iter().any(|attempt| attempt.measured);
        learner.strengths = strengths(&telling, &learner.over_time);
        learner
    }

    fn drift(&mut self) {
        for ability in [Some(&mut self.prepared), self.reading.as_mut()]
            .into_iter()
            .flatten()
        {
            ability.spread = (ability.spread.powi(2) + DAILY_DRIFT).sqrt();
        }
    }

    fn live(&mut self, day: &[&Attempt]) {
        let mut tries = FxHashMap::<&str, f32>::default();
        for attempt in day {
            // The tenth go at a piece repeats what the first said.
            let count = tries.entry(&attempt.piece.id).or_default();
            *count += attempt.weight;
            let (margin, weight) = (
                attempt.margin.unwrap_or(0.0),
                attempt.weight / count.max(1.0).powi(2),
            );
            if attempt.piece.origin == Origin::SightReading {
                let first_guess = Ability {
                    level: self.reading_level(),
                    spread: self.prepared.spread.max(1.5),
                };
                self.reading
                    .get_or_insert(first_guess)
                    .observe(attempt.asked, margin, weight);
                // Reading places a newcomer, and then leaves the prepared level to prepared playing.
                if self.prepared.spread > 0.8 {
                    self.prepared.observe(
                        attempt.asked + READING_GAP.min(attempt.asked),
                        margin,
                        weight / 2.0,
                    );
                }
            } else {
                self.prepared.observe(attempt.asked, margin, weight);
            }
        }
    }

    /// The level to set for sight-reading.
    pub fn reading_level(&self) -> f32 {
        self.reading
            .map_or(self.prepared.level - READING_GAP, |reading| reading.level)
            .max(0.0)
    }

    pub fn strongest(&self) -> Option<Demand> {
        self.standing_out(1.0)
    }

    pub fn weakest(&self) -> Option<Demand> {
        self.standing_out(-1.0)
    }

    fn standing_out(&self, sign: f32) -> Option<Demand> {
        let signed = Demand::VARIANTS
            .iter()
            .zip(self.strengths.map(|strength| strength * sign));
        signed
            .filter(|(_, amount)| *amount >= 0.2)
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(demand, _)| *demand)
    }
}

/// For each demand, a ridge regression of how much better than expected recent attempts went.
fn strengths(attempts: &[&Attempt], levels: &[(Date, f32)]) -> [f32; Demand::COUNT] {
    const RECENT: usize = 120;
    const RIDGE: f32 = 5.0;
    let mut sums = [(0.0, RIDGE); Demand::COUNT];
    for attempt in attempts
        .iter()
        .rev()
        .filter(|attempt| attempt.is_repertoire())
        .take(RECENT)
    {
        let Some((margin, estimate)) = attempt.margin.zip(attempt.piece.estimate.as_ref()) else {
            continue;
        };
        let (_, level) = levels[levels
            .partition_point(|(day, _)| *day < attempt.day)
            .min(levels.len() - 1)];
        let surprise = margin - (level - attempt.asked).clamp(-WIDEST_MARGIN, WIDEST_MARGIN);
        for ((product, square), demand) in sums.iter_mut().zip(estimate.demands) {
            *product += attempt.weight * demand * surprise;
            *square += attempt.weight * demand * demand;
        }
    }
    sums.map(|(product, square)| product / square)
}
