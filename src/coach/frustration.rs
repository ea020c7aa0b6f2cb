//! Signs of frustration in the history, and the ladder of ways down. `listen` watches the playing itself.

use jiff::SignedDuration;

use super::Coach;
use super::standing::Stage;
use crate::practice::Setup;
use crate::records::Piece;
use crate::score::{BarRange, Hands};

const HARD_DAYS: usize = 3;
const ABANDONED_TAKES: usize = 4;
const SLOWEST: f64 = 0.4;

#[derive(Clone, Debug, PartialEq)]
pub struct Trouble {
    pub piece: String,
    pub words: &'static str,
}

/// One way to make things easier, gentlest change first.
#[derive(Clone, Debug, PartialEq)]
pub enum Rung {
    Slower(f64),
    OneHand(Hands),
    FewerBars(BarRange),
    EasierVersion,
    EasierPiece,
    OldFavourite(String),
    Break,
}

/// The rungs that would change something about how `piece` is being practised.
pub fn ladder(
    piece: Option<&Piece>,
    setup: &Setup,
    trouble: Option<BarRange>,
    weaker: Hands,
    old_favourite: Option<&str>,
) -> Vec<Rung> {
    let mut rungs = Vec::new();
    if piece.is_some_and(Piece::has_score) {
        rungs.extend(
            (setup.speed > SLOWEST).then_some(Rung::Slower((setup.speed * 0.75).max(SLOWEST))),
        );
        rungs.extend((setup.hands == Hands::Both).then_some(Rung::OneHand(weaker)));
        let two_bars = trouble.or(setup.passage).map(|bars| BarRange {
            first: bars.first,
            last: bars.first + 1,
        });
        rungs.extend(
            two_bars
                .filter(|bars| {
                    setup
                        .passage
                        .is_none_or(|set| set.last - set.first > bars.last - bars.first)
                })
                .map(Rung::FewerBars),
        );
        rungs.push(Rung::EasierVersion);
    }
    rungs.push(Rung::EasierPiece);
    rungs.extend(
        old_favourite
            .filter(|id| piece.is_none_or(|piece| piece.id != *id))
            .map(|id| Rung::OldFavourite(id.into())),
    );
    rungs.push(Rung::Break);
    rungs
}

impl Coach<'_> {
    /// What suggests that the learner is stuck, unless easier mode is on or was just turned off.
    pub fn trouble(&self) -> Option<Trouble> {
        let switched_today = self
            .history
            .preferences
            .easier
            .as_ref()
            .is_some_and(|switch| self.calendar.day_of(switch.at) == self.today);
        if switched_today || self.is_easier() {
            None
        } else {
            self.abandoned_takes().or_else(|| self.hard_days())
        }
    }

    fn hard_days(&self) -> Option<Trouble> {
        let rated: Vec<_> = self
            .recent(10)
            .filter(|attempt| !attempt.measured && attempt.margin.is_some())
            .collect();
        let days = rated.chunk_by(|a, b| a.day == b.day).take(HARD_DAYS);
        let hard = days.filter(|day| {
            2 * day.iter().filter(|attempt| attempt.went_badly()).count() >= day.len()
        });
        let latest = rated
            .iter()
            .find(|attempt| attempt.went_badly())
            .filter(|_| hard.count() == HARD_DAYS)?;
        Some(Trouble {
            piece: latest.piece.id.clone(),
            words: "The last three days have felt hard",
        })
    }

    fn abandoned_takes(&self) -> Option<Trouble> {
        let takes = self.history.takes.last_chunk::<ABANDONED_TAKES>()?;
        let results = takes
            .iter()
            .map(|take| {
                take.earned()
                    .filter(|_| take.piece == takes[0].piece && take.passage.is_none())
            })
            .collect::<Option<Vec<_>>>()?;
        let lately = self.now.duration_since(takes[0].at) < SignedDuration::from_mins(20);
        let given_up = results
            .iter()
            .all(|result| result.coverage < 0.4 && result.accuracy < 0.8);
        let improving = results[ABANDONED_TAKES - 1].accuracy > results[0].accuracy + 0.05;
        (lately && given_up && !improving).then_some(Trouble {
            piece: takes[0].piece.clone()?,
            words: "That piece keeps breaking off",
        })
    }

    /// Something that the learner loves or has mastered, and can play now.
    pub fn old_favourite(&self) -> Option<String> {
        let stages = self.stages();
        let learned = |piece: &Piece| stages.get(&piece.id) == Some(&Stage::Learned);
        let known = self
            .shelf
            .listed()
            .filter(|piece| piece.playable() && (piece.marks.favourite || learned(piece)));
        known
            .max_by_key(|piece| (learned(piece), piece.marks.favourite))
            .map(|piece| piece.id.clone())
    }
}
