//! Today's practice, fitted to the minutes there are.

use super::standing::Stage;
use super::{Coach, Suggestion};
use crate::records::{Origin, Piece, Shelf};
use crate::score::BarRange;

/// A step shorter than this is not worth turning the page for.
const SHORTEST_STEP: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Task {
    #[strum(to_string = "Warm-up")]
    WarmUp,
    #[strum(to_string = "Weak bars")]
    WeakBars,
    #[strum(to_string = "Your piece")]
    Current,
    Review,
    #[strum(to_string = "Sight-reading")]
    SightReading,
    Placement,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub task: Task,
    /// `None` for sight-reading, which is written when its turn comes.
    pub piece: Option<String>,
    pub passage: Option<BarRange>,
    pub minutes: u32,
}

impl Step {
    /// The piece and its bars, in words.
    pub fn what(&self, shelf: &Shelf) -> String {
        let name = self
            .piece
            .as_deref()
            .map_or("Something you have never seen".into(), |id| {
                shelf.name_of(Some(id))
            });
        self.passage
            .map_or(name.clone(), |bars| format!("{name}, {bars}"))
    }

    /// Six excerpts of four bars, each set by how the last went, take about four minutes.
    pub fn placement() -> Vec<Self> {
        vec![
            Self {
                task: Task::Placement,
                piece: None,
                passage: None,
                minutes: 1
            };
            6
        ]
    }
}

impl<'a> Coach<'a> {
    /// `suggestions` supply the piece to work on if there is none yet.
    pub fn plan(&self, minutes: u32, suggestions: &[Suggestion]) -> Vec<Step> {
        let suggested = || {
            suggestions
                .iter()
                .filter_map(|suggestion| self.shelf.get(&suggestion.piece))
                .find(|piece| piece.playable())
        };
        let current = self.current_piece().or_else(suggested);
        let is_current = |piece: &Piece| current.is_some_and(|current| current.id == piece.id);
        let review = self
            .reviews_due()
            .into_iter()
            .find(|review| !is_current(review.piece));
        let step = |task, piece: Option<&Piece>, passage| Step {
            task,
            piece: piece.map(|piece| piece.id.clone()),
            passage,
            minutes: 0,
        };
        // Each with its share of the time, in the order in which they earn a place.
        let wanted = [
            current.map(|piece| (step(Task::Current, Some(piece), None), 8)),
            self.warm_up()
                .map(|drill| (step(Task::WarmUp, Some(drill), None), 3)),
            current.and_then(|piece| {
                Some((
                    step(Task::WeakBars, Some(piece), Some(self.weak_bars(piece)?)),
                    5,
                ))
            }),
            review.map(|review| (step(Task::Review, Some(review.piece), review.passage), 4)),
            Some((step(Task::SightReading, None, None), 3)),
        ];
        let wanted: Vec<(Step, u32)> = wanted
            .into_iter()
            .flatten()
            .take((minutes / SHORTEST_STEP).max(1) as usize)
            .collect();
        let shares: u32 = wanted.iter().map(|(_, share)| share).sum();
        let mut steps: Vec<_> = wanted
            .into_iter()
            .map(|(step, share)| Step {
                minutes: (minutes * share / shares).max(1),
                ..step
            })
            .collect();
        let others: u32 = steps[1..].iter().map(|step| step.minutes).sum();
        steps[0].minutes = minutes.saturating_sub(others);
        steps.sort_by_key(|step| step.task as u8);
        steps
    }

    /// The teacher's assignment, or else the latest piece that is still being learned.
    pub fn current_piece(&self) -> Option<&'a Piece> {
        let assigned = self
            .shelf
            .listed()
            .filter(|piece| piece.marks.assigned && piece.playable());
        let last_played = |piece: &&Piece| {
            self.recent(7)
                .find(|attempt| attempt.piece.id == piece.id)
                .map(|attempt| attempt.day)
        };
        assigned.min_by_key(last_played).or_else(|| {
            let stages = self.stages();
            let too_hard = self
                .easier()
                .and_then(|easier| easier.from)
                .map(|piece| &piece.id);
            let lately = self
                .recent(21)
                .filter(|attempt| {
                    attempt.is_repertoire()
                        && attempt
                            .piece
                            .marks
                            .dismissed
                            .is_none_or(|at| at < attempt.at)
                })
                .map(|attempt| attempt.piece);
            lately.into_iter().find(|piece| {
                piece.playable()
                    && stages[&piece.id] != Stage::Learned
                    && Some(&piece.id) != too_hard
            })
        })
    }

    /// Where the last run through went worst or, for a learner with no MIDI, the last passage that felt hard.
    fn weak_bars(&self, piece: &Piece) -> Option<BarRange> {
        let takes = self
            .history
            .takes
            .iter()
            .rev()
            .filter(|take| take.piece.as_ref() == Some(&piece.id) && take.passage.is_none());
        let heard = takes
            .filter_map(|take| take.measured.as_ref())
            .next()
            .and_then(|result| result.worst_passage);
        let latest_passage = || {
            self.recent(14)
                .find(|attempt| attempt.piece.id == piece.id && attempt.passage.is_some())
        };
        heard.or_else(|| {
            latest_passage()
                .filter(|attempt| !attempt.went_well())?
                .passage
        })
    }

    /// A drill a little below the learner, and another one each day.
    fn warm_up(&self) -> Option<&'a Piece> {
        const ROTATION: usize = 8;
        let gap = |piece: &Piece| (piece.level() - (self.learner.prepared.level - 1.0)).abs();
        // Exam boards bring in about one more sharp or flat with each grade.
        let in_a_known_key =
            |piece: &&Piece| f32::from(piece.accidentals) <= self.learner.prepared.level + 0.5;
        let mut drills: Vec<_> = self
            .shelf
            .listed()
            .filter(|piece| {
                piece.origin == Origin::Drill && piece.fits(self.history.preferences.instrument)
            })
            .filter(in_a_known_key)
            .collect();
        drills.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
        drills.truncate(ROTATION);
        drills
            .get(self.today.day_of_year() as usize % drills.len().max(1))
            .copied()
    }
}
