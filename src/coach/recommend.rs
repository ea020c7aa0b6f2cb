//! What to play next: the nearest pieces by embedding (Gan and He's Algorithm 1), sought at the
//! levels that suit the learner.

use std::borrow::Cow;

use jiff::SignedDuration;
use rustc_hash::FxHashMap;

use super::{Coach, wording};
use crate::records::{Estimate, Mood, Origin, Piece};

/// Models err by most of a level, so a smaller step is often not easier at all.
const EASIER_STEP: f32 = 2.5;
/// Pieces within this of a wanted level are equally good for it.
const BAND: f32 = 0.25;
/// Nearer than this is the same notes.
const DUPLICATE_DISTANCE: f32 = 1e-6;
const FELT_DAYS: i64 = 30;
const JUST_PLAYED: SignedDuration = SignedDuration::from_hours(36);
const DISMISSED_FOR: SignedDuration = SignedDuration::from_hours(90 * 24);

#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    /// Seek pieces like this one, whatever the learner's level.
    pub like: Option<&'a Piece>,
    /// Be easier even if easier mode is off.
    pub easier: bool,
    pub count: usize,
    pub childrens_tunes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Assigned,
    #[strum(to_string = "Next step")]
    NextStep,
    Consolidate,
    Stretch,
    Easier,
    /// Another piece of the same level, for a tired or bored learner.
    #[strum(to_string = "A change")]
    Change,
    Similar,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion {
    pub piece: String,
    pub role: Role,
    /// Squared L2, from the piece that the search began at.
    pub distance: f32,
    pub reason: String,
}

/// Where the search begins.
pub(super) struct Anchor<'a> {
    /// `None` for free play, or with no history.
    pub piece: Option<&'a Piece>,
    /// False with no history.
    pub is_played: bool,
    pub level: f32,
    pub estimate: Cow<'a, Estimate>,
}

#[derive(Clone, Copy)]
struct Candidate<'a> {
    piece: &'a Piece,
    level: f32,
    /// The level as the learner found it, or else the same.
    felt: f32,
    distance: f32,
    /// The distance, made shorter for what the learner is likelier to want.
    cost: f32,
}

impl<'a> Coach<'a> {
    /// The teacher's assignments, then pieces to choose from. Some can always be played right now.
    pub fn suggest(&self, request: Request<'a>) -> Vec<Suggestion> {
        let easier = self.easier().filter(|_| request.like.is_none());
        let anchor = self.anchor(
            request
                .like
                .or(easier.as_ref().and_then(|easier| easier.from)),
        );
        let depth = if request.easier {
            Some(1.0)
        } else {
            easier.map(|easier| easier.depth)
        };
        let aims = self.aims(&anchor, depth, request.like.is_some());
        let mut avoided: Vec<&Piece> = anchor.piece.into_iter().collect();
        let just_played = self
            .attempts
            .iter()
            .rev()
            .take_while(|attempt| self.now.duration_since(attempt.at) < JUST_PLAYED);
        avoided.extend(just_played.map(|attempt| attempt.piece));
        avoided.dedup_by_key(|piece| &piece.id);
        let ceiling = if depth.is_some() {
            anchor.level - 0.1
        } else {
            f32::MAX
        };
        let assigned = self.shelf.listed().filter(|piece| {
            piece.marks.assigned && request.like.is_none() && piece.level() <= ceiling
        });
        let distance = |piece: &Piece| {
            piece
                .estimate
                .as_ref()
                .map_or(0.0, |estimate| estimate.distance(&anchor.estimate))
        };
        let mut chosen: Vec<_> = assigned
            .take(request.count)
            .map(|piece| (piece, Role::Assigned, distance(piece)))
            .collect();
        let assignments = chosen.len();
        let mut candidates = self.candidates(&anchor, request.childrens_tunes);
        for (turn, &(role, level)) in aims
            .iter()
            .cycle()
            .enumerate()
            .take(request.count - assignments)
        {
            let must_play_now = chosen.len() + 1 == request.count
                && !chosen[assignments..]
                    .iter()
                    .any(|(piece, ..)| piece.playable());
            let rank = |candidate: &Candidate| {
                let bands_off = level.map_or(0.0, |level| {
                    ((candidate.level - level)
                        .abs()
                        .max((candidate.felt - level).abs())
                        / BAND
                        - 1.0)
                        .ceil()
                        .max(0.0)
                });
                // Every other turn, a piece that needs no download is worth going a little further for.
                let download = match candidate.piece.playable() {
                    false if must_play_now => 1000.0,
                    false if turn % 2 == 0 && level.is_some() => 1.5,
                    _ => 0.0,
                };
                (
                    bands_off + download + 100.0 * f32::from(candidate.level > ceiling),
                    candidate.cost,
                )
            };
            let is_fresh = |piece: &Piece| {
                !avoided
                    .iter()
                    .chain(chosen.iter().map(|(piece, ..)| piece))
                    .any(|other| other.is_same_work(piece))
            };
            let Some(best) = take_best(&mut candidates, rank, is_fresh) else {
                break;
            };
            chosen.push((best.piece, role, best.distance));
            if role != Role::Similar {
                vary(&mut candidates, best.piece);
            }
        }
        if aims.len() == 1 {
            chosen[assignments..].sort_by(|a, b| a.2.total_cmp(&b.2));
        }
        let explained = |(piece, role, distance): (&Piece, Role, f32)| Suggestion {
            piece: piece.id.clone(),
            role,
            distance,
            reason: wording::reason(piece, role, &anchor, &self.learner),
        };
        chosen.into_iter().map(explained).collect()
    }

    /// The roles to fill in turn, each with the level that it wants.
    fn aims(
        &self,
        anchor: &Anchor,
        easier_depth: Option<f32>,
        like: bool,
    ) -> Vec<(Role, Option<f32>)> {
        let level = self.learner.prepared.level;
        let last_entry = self
            .history
            .log
            .last()
            .filter(|entry| self.calendar.day_of(entry.at) == self.today);
        if let Some(depth) = easier_depth {
            // Levels lie closer together at the bottom, where there is little room below.
            let stepped = anchor.level - depth * EASIER_STEP.min(0.5 * anchor.level);
            let reachable = if like || self.learner.over_time.len() < 2 {
                stepped
            } else {
                stepped.min(level)
            };
            vec![(Role::Easier, Some(reachable))]
        } else if like {
            vec![(Role::Similar, None)]
        } else if last_entry
            .is_some_and(|entry| matches!(entry.mood, Some(Mood::Tired | Mood::Bored)))
        {
            vec![(Role::Change, Some(anchor.level))]
        } else {
            vec![
                (Role::NextStep, Some(level + 0.1)),
                (Role::Consolidate, Some(level - 0.5)),
                (Role::Stretch, Some(level + 0.6)),
            ]
        }
    }

    fn anchor(&self, named: Option<&'a Piece>) -> Anchor<'a> {
        let last = self
            .attempts
            .iter()
            .rev()
            .find(|attempt| attempt.is_repertoire());
        let since_last = self
            .history
            .takes
            .iter()
            .rev()
            .take_while(|take| last.is_none_or(|last| take.at > last.at));
        let free_play = since_last.filter_map(|take| take.estimate.as_ref()).next();
        match (named, free_play) {
            (None, Some(estimate)) => Anchor {
                piece: None,
                is_played: true,
                level: estimate.level,
                estimate: Cow::Borrowed(estimate),
            },
            _ => {
                let piece = named.or(last.map(|attempt| attempt.piece));
                let level = piece.map_or(self.learner.prepared.level, Piece::level);
                let estimate = piece
                    .and_then(|piece| piece.estimate.as_ref())
                    .map_or_else(|| Cow::Owned(self.typical(level)), Cow::Borrowed);
                Anchor {
                    piece,
                    is_played: piece.is_some(),
                    level,
                    estimate,
                }
            }
        }
    }

    /// The average piece of a level, which stands in for one that has no score.
    fn typical(&self, level: f32) -> Estimate {
        let (mut embedding, mut total) = (Vec::<f32>::new(), 0.0);
        for estimate in self
            .shelf
            .listed()
            .filter(|piece| piece.origin != Origin::Drill)
            .filter_map(|piece| piece.estimate.as_ref())
        {
            let weight = (1.0 + 4.0 * (estimate.level - level).powi(2)).powi(-4);
            embedding.resize(estimate.embedding.len(), 0.0);
            embedding
                .iter_mut()
                .zip(&estimate.embedding)
                .for_each(|(sum, value)| *sum += weight * value);
            total += weight;
        }
        Estimate {
            level,
            embedding: embedding.into_iter().map(|sum| sum / total).collect(),
            ..Estimate::default()
        }
    }

    /// The levels of recent pieces, moved towards how they went. The model may be wrong about a piece,
    /// and the learner should not have to find that out twice.
    fn felt_levels(&self) -> FxHashMap<&'a str, f32> {
        let mut sums = FxHashMap::<&str, (f32, f32)>::default();
        for attempt in self.recent(FELT_DAYS) {
            if let Some(margin) = attempt.margin {
                let (piece, level) = (attempt.piece, self.learner.prepared.level);
                let felt = level - margin + piece.level() - attempt.asked;
                let (sum, weight) = sums.entry(&piece.id).or_insert((piece.level(), 1.0));
                (*sum, *weight) = (*sum + attempt.weight * felt, *weight + attempt.weight);
            }
        }
        sums.into_iter()
            .map(|(id, (sum, weight))| (id, sum / weight))
            .collect()
    }

    fn candidates(&self, anchor: &Anchor, childrens_tunes: bool) -> Vec<Candidate<'a>> {
        let loved: Vec<_> = self
            .shelf
            .listed()
            .filter(|piece| piece.marks.favourite)
            .map(Piece::surname)
            .filter(|name| is_a_person(name))
            .collect();
        let (weakest, felt) = (self.learner.weakest(), self.felt_levels());
        let wanted = |piece: &&Piece| {
            piece.origin != Origin::Drill
                && (childrens_tunes || !piece.for_children)
                && (self.today.month() >= 11 || piece.collection != "Carols")
                && piece.fits(self.history.preferences.instrument)
                && piece
                    .marks
                    .dismissed
                    .is_none_or(|at| self.now.duration_since(at) > DISMISSED_FOR)
        };
        let candidate = |piece: &'a Piece| {
            let estimate = piece.estimate.as_ref()?;
            let distance = estimate.distance(&anchor.estimate);
            let draws = [
                (piece.teaching || piece.is_own(), 0.6),
                // Arrangements are many and alike, and would crowd out the music that composers wrote.
                (piece.origin == Origin::Arrangement, 1.5),
                (
                    piece.marks.favourite
                        || (!loved.is_empty() && loved.contains(&piece.surname())),
                    0.75,
                ),
                (
                    weakest.is_some_and(|demand| estimate.demands[demand as usize] > 0.5),
                    0.85,
                ),
            ];
            let cost = draws
                .iter()
                .filter(|(applies, _)| *applies)
                .fold(distance, |cost, (_, factor)| cost * factor);
            (distance > DUPLICATE_DISTANCE || anchor.piece.is_none()).then_some(Candidate {
                piece,
                level: piece.level(),
                felt: felt
                    .get(piece.id.as_str())
                    .copied()
                    .unwrap_or(piece.level()),
                distance,
                cost,
            })
        };
        self.shelf
            .listed()
            .filter(wanted)
            .filter_map(candidate)
            .collect()
    }
}

/// Removes and returns the lowest-ranked candidate that is `allowed`.
fn take_best<'a>(
    candidates: &mut Vec<Candidate<'a>>,
    rank: impl Fn(&Candidate) -> (f32, f32),
    allowed: impl Fn(&Piece) -> bool,
) -> Option<Candidate<'a>> {
    loop {
        let ranked = candidates.iter().map(&rank).enumerate();
        let (place, _) =
            ranked.min_by(|(_, a), (_, b)| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)))?;
        let best = candidates.swap_remove(place);
        if allowed(best.piece) {
            return Some(best);
        }
    }
}

/// Makes more of the same composer or collection less likely.
fn vary(candidates: &mut [Candidate], chosen: &Piece) {
    for candidate in candidates {
        let Piece {
            composer,
            collection,
            ..
        } = candidate.piece;
        if *composer == chosen.composer && is_a_person(composer) {
            candidate.cost *= 2.0;
        }
        if *collection == chosen.collection && !collection.is_empty() {
            candidate.cost *= 2.0;
        }
    }
}

fn is_a_person(composer: &str) -> bool {
    !matches!(composer, "" | "Traditional" | "Anonymous")
}
