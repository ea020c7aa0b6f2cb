//! The numbers that the network sees, measured in plain Rust from keys and seconds alone.
//!
//! Velocity, spelling, bars and written hands play no part, and repeats are passed over. What is left
//! is measured stroke by stroke, then averaged over each passage and over the whole piece.

mod hand;
mod layout;
mod material;
pub(super) mod moments;
mod together;
mod topic;

use strum::EnumCount;

use self::hand::{HandMeasure, HandTrack};
use self::layout::Passages;
pub(super) use self::layout::{Bar, Layout};
use self::material::MaterialMeasure;
use self::moments::{Moment, Moments};
use self::together::{JointMeasure, JointTrack};
pub(super) use self::topic::{Skill, Topic, topics};
use super::GradeError;
use crate::score::{Performance, PlayedNote, Score};

/// Every piece is seen as this many passages.
pub(super) const PASSAGES: usize = 32;
/// Descriptors of a passage: the right hand's, the left's, then those of both.
pub(super) const PASSAGE_WIDTH: usize = 2 * HandMeasure::COUNT + JointMeasure::COUNT;
/// Descriptors of a piece: the mean of each passage descriptor, then the material.
pub(super) const PIECE_WIDTH: usize = PASSAGE_WIDTH + 3 * MaterialMeasure::COUNT;
/// Fewer notes, or fewer moments, than a phrase has.
const TOO_FEW: (usize, usize) = (9, 5);

/// A piece of music, ready for [`Model`](super::Model).
#[derive(Clone, Debug, PartialEq)]
pub struct Features {
    /// [`PIECE_WIDTH`] values.
    pub(super) piece: Vec<f32>,
    /// [`PASSAGES`] rows of [`PASSAGE_WIDTH`] values.
    pub(super) passages: Vec<f32>,
    /// Moments that repeat nothing.
    pub(super) length: usize,
    pub(super) layout: Layout,
}

impl Features {
    /// Takes the score as written: unfolding its repeats adds nothing.
    pub fn of_score(score: &Score) -> Result<Self, GradeError> {
        let sounded = score.notes.iter().map(|note| (score.sounded(note), note));
        let mut notes: Vec<_> = sounded.collect();
        notes.sort_by_key(|(played, _)| played.onset);
        let (played, written): (Vec<_>, Vec<_>) = notes.into_iter().unzip();
        let moments = enough_moments(&played)?;
        let features = Self::of_moments(&moments.list);
        let passages = Passages::covering(features.length);
        Ok(Self {
            layout: Layout::new(score, &written, &moments, passages),
            ..features
        })
    }

    pub fn of_performance(performance: &Performance) -> Result<Self, GradeError> {
        Self::of_notes(&performance.notes)
    }

    /// `notes` come in order of onset.
    pub(super) fn of_notes(notes: &[PlayedNote]) -> Result<Self, GradeError> {
        Ok(Self::of_moments(&enough_moments(notes)?.list))
    }

    fn of_moments(moments: &[Moment]) -> Self {
        let totals = running_totals(moments);
        let length = totals.len() - 1;
        let cuts = Passages::covering(length);
        let passages: Vec<f32> = (0..PASSAGES)
            .map(|index| cuts.range(index))
            .flat_map(|range| totals[range.end].mean_since(&totals[range.start]))
            .collect();

        let mut piece = Vec::with_capacity(PIECE_WIDTH);
        piece.extend(totals[length].mean_since(&totals[0]));

        for side in [Some(0), Some(1), None] {
            let keys = |moment: &Moment| side.map_or(moment.all_keys(), |side| moment.keys[side]);
            let new = moments.iter().filter(|moment| moment.is_new);
            let strokes = new.map(|moment| (keys(moment), moment.onset));
            let strokes: Vec<_> = strokes.filter(|(keys, _)| !keys.is_empty()).collect();
            piece.extend(material::measure(&strokes));
        }
        Self {
            piece,
            passages,
            length,
            layout: Layout::UNWRITTEN,
        }
    }
}

fn enough_moments(notes: &[PlayedNote]) -> Result<Moments, GradeError> {
    let moments = Moments::new(notes);
    (notes.len() >= TOO_FEW.0 && moments.list.len() >= TOO_FEW.1)
        .then_some(moments)
        .ok_or(GradeError::TooLittle)
}

/// The sum of each passage descriptor so far.
#[derive(Clone, Copy)]
struct Totals {
    sums: [f32; PASSAGE_WIDTH],
    /// Strokes of the right hand and of the left, then moments.
    counts: [f32; 3],
}

impl Totals {
    fn add(&mut self, part: usize, measures: &[f32]) {
        let sums = &mut self.sums[part * HandMeasure::COUNT..];
        sums.iter_mut().zip(measures).for_each(|(sum, x)| *sum += x);
        self.counts[part] += 1.0;
    }

    /// Counts one stroke more than there were, so that a hand that hardly plays asks little.
    fn mean_since(&self, start: &Self) -> [f32; PASSAGE_WIDTH] {
        std::array::from_fn(|column| {
            let part = (column / HandMeasure::COUNT).min(2);
            (self.sums[column] - start.sums[column])
                / (self.counts[part] - start.counts[part] + 1.0)
        })
    }
}

/// The totals before the first new moment, and after each.
fn running_totals(moments: &[Moment]) -> Vec<Totals> {
    let mut now = Totals {
        sums: [0.0; PASSAGE_WIDTH],
        counts: [0.0; 3],
    };
    let mut totals = Vec::with_capacity(moments.len() + 1);
    totals.push(now);
    let (mut hands, mut joint) = (<[HandTrack; 2]>::default(), JointTrack::default());
    for moment in moments {
        let mut next = now;
        for (side, hand) in hands.iter_mut().enumerate() {
            if !moment.keys[side].is_empty() {
                let measures = hand.strike(moment.keys[side], moment.onset, moment.until[side]);
                next.add(side, &measures);
            }
        }
        next.add(2, &joint.strike(moment, [hands[0].last(), hands[1].last()]));
        if moment.is_new {
            now = next;
            totals.push(now);
        }
    }
    totals
}
