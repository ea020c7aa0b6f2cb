//! Settles, with the whole take known, which played note was which written one.

use std::collections::VecDeque;
use std::ops::Range;

use super::chart::{Chart, Scope};
use super::rematch::rematch;
use super::search::{Arrival, Reading, Search};
use crate::score::{Performance, PlayedNote, Quarters, Score};

/// The live follower must be quick to jump. Hindsight can ask for this many nats more proof.
const HINDSIGHT_RELUCTANCE: f32 = 3.0;
/// The search's choices are kept open for at most this many notes, which bounds their memory.
const OPEN_NOTES: usize = 2048;
/// A pass of this many notes is an attempt in earnest, and takes the place of any earlier one.
const EARNEST_NOTES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Label {
    Match,
    Insertion,
    Deletion,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AlignedRow {
    pub label: Label,
    pub played: Option<PlayedNote>,
    /// Onset and key.
    pub written: Option<(Quarters, u8)>,
}

/// What became of one played note.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub slot: Option<usize>,
    /// Where the player was.
    pub chord: usize,
    pub ornament: bool,
}

/// A stretch of playing that only goes forward.
#[derive(Clone, Debug)]
pub(super) struct Pass {
    /// Indices into the played notes.
    pub notes: Range<usize>,
    pub chords: Range<usize>,
    pub arrival: Arrival,
}

#[derive(Clone, Debug)]
pub struct Alignment {
    pub(super) chart: Chart,
    /// One for each played note.
    pub(super) links: Vec<Link>,
    pub(super) passes: Vec<Pass>,
}

/// The follower's likeliest path in hindsight, with each pass then matched afresh by timing.
pub fn align(score: &Score, performance: &Performance, scope: Scope) -> Alignment {
    let chart = Chart::new(score, scope);
    let trail = likeliest_trail(&chart, &performance.notes);
    let mut links: Vec<_> = trail.iter().map(Footprint::link).collect();
    let mut passes = Vec::new();
    let mut first = 0;
    for run in trail.chunk_by(|_, next| next.arrival == Arrival::Onward) {
        let notes = first..first + run.len();
        first = notes.end;
        let mut reached = run.iter().map(|print| print.chord as usize);
        let start = reached.find(|&chord| chord > 0).unwrap_or(1);
        let pass = Pass {
            notes,
            chords: start..run[run.len() - 1].chord as usize + 1,
            arrival: run[0].arrival,
        };
        rematch(
            &chart,
            pass.chords.clone(),
            &performance.notes[pass.notes.clone()],
            &mut links[pass.notes.clone()],
        );
        passes.push(pass);
    }
    Alignment {
        chart,
        links,
        passes,
    }
}

/// As much of a path as retracing it needs.
#[derive(Clone, Copy)]
struct Footprint {
    chord: u32,
    reading: Reading,
    arrival: Arrival,
    parent: u16,
}

impl Footprint {
    fn link(&self) -> Link {
        Link {
            slot: match self.reading {
                Reading::Written(slot) => Some(slot as usize),
                Reading::Ornament | Reading::Stray => None,
            },
            chord: self.chord as usize,
            ornament: self.reading == Reading::Ornament,
        }
    }
}

fn likeliest_trail(chart: &Chart, notes: &[PlayedNote]) -> Vec<Footprint> {
    let mut search = Search::starting_at(1);
    search.reluctance = HINDSIGHT_RELUCTANCE;
    let mut trail = Vec::with_capacity(notes.len());
    let mut open = VecDeque::<Vec<Footprint>>::new();
    let mut settled_rank = 0;
    for (index, note) in notes.iter().enumerate() {
        search.hear(chart, note.onset, note.key);
        let prints = search.paths().iter().map(|path| Footprint {
            chord: path.chord,
            reading: path.reading,
            arrival: path.arrival,
            parent: path.parent,
        });
        open.push_back(prints.collect());
        let settling = match open.len() {
            all if index + 1 == notes.len() => all,
            OPEN_NOTES => OPEN_NOTES / 2,
            _ => continue,
        };
        let ranks = open.iter().rev().scan(0, |rank, prints| {
            let parent = prints[usize::from(*rank)].parent;
            Some(std::mem::replace(rank, parent))
        });
        let ranks: Vec<_> = ranks.collect();
        for (prints, &rank) in open.drain(..settling).zip(ranks.iter().rev()) {
            let mut print = prints[usize::from(rank)];
            // The best path has parted from what was settled last time.
            if print.parent != settled_rank {
                print.arrival = Arrival::Jump;
            }
            settled_rank = rank;
            trail.push(print);
        }
    }
    trail
}

impl Alignment {
    /// For each played note, the index of the score's note that it was. A note that was played
    /// several times is named each time.
    pub fn notes(&self) -> impl Iterator<Item = Option<usize>> + '_ {
        self.links
            .iter()
            .map(|link| link.slot.map(|slot| self.chart.slots[slot].note))
    }

    /// Every played note in order, then the written notes in scope that were never played. Each
    /// note stands once, so of several attempts at one the last in earnest is the match and the
    /// others are insertions. `score` and `performance` are those that were aligned.
    pub fn rows(&self, score: &Score, performance: &Performance) -> Vec<AlignedRow> {
        let mut last_attempt = vec![None; self.chart.slots.len()];
        let mut passes: Vec<_> = self.passes.iter().map(|pass| pass.notes.clone()).collect();
        passes.sort_by_key(|notes| notes.len().min(EARNEST_NOTES));
        for index in passes.into_iter().flatten() {
            if let Some(slot) = self.links[index].slot {
                last_attempt[slot] = Some(index);
            }
        }
        let written = |slot: usize| {
            let note = score.notes.get(self.chart.slots[slot].note)?;
            Some((note.onset, note.key()))
        };
        let played =
            self.links
                .iter()
                .zip(&performance.notes)
                .enumerate()
                .map(|(index, (link, note))| {
                    let slot = link.slot.filter(|&slot| last_attempt[slot] == Some(index));
                    AlignedRow {
                        label: if slot.is_some() {
                            Label::Match
                        } else {
                            Label::Insertion
                        },
                        played: Some(*note),
                        written: slot.and_then(written),
                    }
                });
        let unplayed = (0..last_attempt.len())
            .filter(|&slot| last_attempt[slot].is_none() && self.chart.slots[slot].in_scope)
            .map(|slot| AlignedRow {
                label: Label::Deletion,
                played: None,
                written: written(slot),
            });
        played.chain(unplayed).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::listen::fixtures::{Player, piece};

    fn labels(player: &Player) -> Vec<Label> {
        let (score, played) = (piece(), player.performance());
        let rows = align(&score, &played, Scope::default()).rows(&score, &played);
        rows.iter().map(|row| row.label).collect()
    }

    #[test]
    fn a_wrong_note_is_an_insertion_and_a_deletion() {
        let mut expected = vec![Label::Match; 56];
        expected[10] = Label::Insertion;
        expected.push(Label::Deletion);
        assert_eq!(labels(&Player::of(&piece()).slipping(10)), expected);
    }

    #[test]
    fn of_several_attempts_the_one_in_earnest_is_the_match() {
        let score = piece();
        let player = Player::default()
            .bars(&score, 1..=1)
            .bars(&score, 1..=8)
            .bars(&score, 1..=1);
        let (insertions, matches) = ([Label::Insertion; 7], [Label::Match; 56]);
        assert_eq!(
            labels(&player),
            [&insertions[..], &matches, &insertions].concat()
        );
    }
}
