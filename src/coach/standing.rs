//! How far each piece has come.

use jiff::civil::Date;
use rustc_hash::FxHashMap;

use super::Coach;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Stage {
    #[default]
    New,
    Learning,
    /// Played whole and well on two different days, and not badly twice since.
    Learned,
}

impl Coach<'_> {
    /// By piece id. Pieces that are not here are new.
    pub fn stages(&self) -> FxHashMap<String, Stage> {
        #[derive(Default)]
        struct Tally {
            good: Vec<Date>,
            bad: Vec<Date>,
        }
        let note = |days: &mut Vec<Date>, day| {
            if days.len() < 2 && days.last() != Some(&day) {
                days.push(day);
            }
        };
        let mut tallies = FxHashMap::<&str, Tally>::default();
        for attempt in &self.attempts {
            let tally = tallies.entry(&attempt.piece.id).or_default();
            if attempt.complete && attempt.went_well() {
                note(&mut tally.good, attempt.day);
                tally.bad.clear();
            } else if attempt.complete && attempt.went_badly() {
                note(&mut tally.bad, attempt.day);
                if tally.bad.len() == 2 {
                    tally.good.clear();
                }
            }
        }
        tallies
            .into_iter()
            .map(|(id, tally)| {
                (
                    id.to_owned(),
                    if tally.good.len() == 2 {
                        Stage::Learned
                    } else {
                        Stage::Learning
                    },
                )
            })
            .collect()
    }
}
