//! A run of failures at one thing.

use crate::score::Micros;

/// Tries further apart than this are not one run.
const PATIENCE: Micros = Micros::from_millis(90_000);
/// A run survives this many successes, since the follower may take a wrong note for a right one.
const LUCKY_TRIES: usize = 1;
/// Things are improving when the last tries have at most this share of the first ones' trouble.
const IMPROVING: f32 = 0.7;
/// The same while there are only just enough tries to tell.
const MAYBE_IMPROVING: f32 = 0.9;
/// Or when the very last has at most this share of the worst one's.
const BREAKTHROUGH: f32 = 0.5;
/// Tries closer than this are a finger being drilled, and count as one.
const HASTY: Micros = Micros::from_millis(1400);

#[derive(Clone, Debug)]
pub struct Trials<T> {
    last: Option<Micros>,
    failures: Vec<T>,
    successes: usize,
}

impl<T> Default for Trials<T> {
    fn default() -> Self {
        Self {
            last: None,
            failures: Vec::new(),
            successes: 0,
        }
    }
}

impl<T> Trials<T> {
    /// Counts a try, which succeeded if `failure` is `None`. Returns the run's failures if this is
    /// one, and there are `enough`. At most twice as many are kept.
    pub fn add(&mut self, at: Micros, failure: Option<T>, enough: usize) -> Option<&[T]> {
        if self.last.is_some_and(|last| at - last < HASTY) {
            return None;
        }
        self.successes += usize::from(failure.is_none());
        let lapsed = self
            .last
            .replace(at)
            .is_some_and(|last| at - last > PATIENCE);
        if lapsed || self.successes > LUCKY_TRIES || self.failures.is_empty() {
            self.failures.clear();
            self.successes = 0;
        }
        self.failures.push(failure?);
        if self.failures.len() > 2 * enough {
            self.failures.remove(0);
        }
        (self.failures.len() >= enough).then_some(&self.failures)
    }
}

/// Whether `troubles` are clearly less in the later half than in the earlier.
pub fn falls(troubles: &[f32], enough: usize) -> bool {
    let share = if troubles.len() > enough {
        IMPROVING
    } else {
        MAYBE_IMPROVING
    };
    let half = troubles.len() / 2;
    let total = |troubles: &[f32]| troubles.iter().sum::<f32>();
    let worst = troubles.iter().copied().fold(0.0, f32::max);
    total(&troubles[troubles.len() - half..]) <= share * total(&troubles[..half])
        || troubles
            .last()
            .is_some_and(|&last| last <= BREAKTHROUGH * worst)
}
