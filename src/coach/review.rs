//! When pieces and passages are due again, by FSRS with its default parameters.

use fsrs::FSRS;
use rustc_hash::FxHashMap;

use super::Coach;
use super::evidence::Attempt;
use crate::records::{Calendar, Piece};
use crate::score::BarRange;

const RETENTION: f32 = 0.9;
/// What has not been touched for this many days has been put away, and is not brought back.
const PIECE_DAYS: i64 = 365;
const PASSAGE_DAYS: i64 = 30;

pub struct Review<'a> {
    pub piece: &'a Piece,
    pub passage: Option<BarRange>,
    /// The days since it was played, as a multiple of the interval.
    lateness: f32,
}

impl<'a> Coach<'a> {
    /// What once went well and is due now, most overdue first.
    pub(super) fn reviews_due(&self) -> Vec<Review<'a>> {
        let mut items = FxHashMap::<_, Vec<&Attempt>>::default();
        let counts = |attempt: &&Attempt| {
            attempt.is_repertoire()
                && attempt.piece.playable()
                && attempt.margin.is_some()
                && (attempt.complete || attempt.passage.is_some())
        };
        for attempt in self.attempts.iter().filter(counts) {
            items
                .entry((&attempt.piece.id, attempt.passage))
                .or_default()
                .push(attempt);
        }
        let scheduler = FSRS::default();
        let review = |attempts: &Vec<&Attempt<'a>>| {
            let last = attempts.last()?;
            let days_since = Calendar::days_between(last.day, self.today);
            let kept_for = if last.passage.is_some() {
                PASSAGE_DAYS
            } else {
                PIECE_DAYS
            };
            let learned = attempts
                .iter()
                .position(|attempt| attempt.went_well())
                .filter(|_| (1..=kept_for).contains(&days_since))?;
            let lateness = days_since as f32 / interval(&scheduler, &attempts[learned..])?;
            (lateness >= 1.0).then_some(Review {
                piece: last.piece,
                passage: last.passage,
                lateness,
            })
        };
        let mut due: Vec<_> = items.values().filter_map(review).collect();
        due.sort_by(|a, b| {
            b.lateness
                .total_cmp(&a.lateness)
                .then(a.piece.id.cmp(&b.piece.id))
        });
        due
    }
}

/// In days. Each day's best attempt is its review.
fn interval(scheduler: &FSRS, attempts: &[&Attempt]) -> Option<f32> {
    let mut latest = None::<(fsrs::ItemState, jiff::civil::Date)>;
    for day in attempts.chunk_by(|a, b| a.day == b.day) {
        let elapsed = latest
            .as_ref()
            .map_or(0, |(_, then)| Calendar::days_between(*then, day[0].day));
        let next = scheduler
            .next_states(
                latest.map(|(state, _)| state.memory),
                RETENTION,
                elapsed as u32,
            )
            .ok()?;
        let state = match day
            .iter()
            .filter_map(|attempt| attempt.margin)
            .fold(f32::MIN, f32::max)
        {
            ..=-1.0 => next.again,
            ..0.5 => next.hard,
            ..1.9 => next.good,
            _ => next.easy,
        };
        latest = Some((state, day[0].day));
    }
    latest.map(|(state, _)| state.interval.max(1.0))
}
