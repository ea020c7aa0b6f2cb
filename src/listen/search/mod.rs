//! A beam search over the ways in which the notes so far could be a reading of the score.
//!
//! Each [`Path`] knows its chord, which notes around it have been played, its own tempo and which
//! hands are playing. A new note extends every path in each way that could explain it, and only the
//! cheapest survive.

mod beam;
mod jump;
mod path;
mod step;
mod unwritten;

use std::collections::VecDeque;

use beam::Beam;
pub use path::{Arrival, Path, Reading};
use step::Step;

use super::chart::Chart;

use crate::score::Micros;

/// A jump that has led for this many notes is taken as settled.
const SETTLED_NOTES: u32 = 64;
/// A pass of this many notes is more than a slip.
const PROVING_NOTES: u32 = 3;
/// What a path that has jumped pays for each note that home explains too. Without it, the smallest
/// difference between two copies of a passage would decide between them for good.
const LOYALTY: f32 = 0.3;
/// How much of a path's sloppiness is left after each note.
const SLOPPINESS_KEPT: f32 = 0.85;
/// Notes remembered, to tell a trill among the other hand's notes.
const RECENT_NOTES: usize = 8;
/// A note is shown as matched if that costs at most this much more than calling it a mistake.
const BENEFIT_OF_DOUBT: f32 = 4.0;

#[derive(Clone, Debug)]
pub struct Search {
    /// Cheapest first, and never empty.
    paths: Vec<Path>,
    beam: Beam,
    /// The last notes, latest first.
    recent: VecDeque<(Micros, u8)>,
    pub heard: u32,
    /// Added to the cost of every jump.
    pub reluctance: f32,
}

impl Search {
    /// Expects `chord` first, but allows any other.
    pub fn starting_at(chord: usize) -> Self {
        Self {
            paths: vec![Path::before(chord)],
            beam: Beam::default(),
            recent: VecDeque::new(),
            heard: 0,
            reluctance: 0.0,
        }
    }

    pub fn paths(&self) -> &[Path] {
        &self.paths
    }

    pub fn best(&self) -> &Path {
        &self.paths[0]
    }

    /// The best path, or one nearly as good that finds the latest note in the same passage.
    pub fn charitable(&self) -> &Path {
        let best = self.best();
        let matches = |path: &&Path| {
            matches!(path.reading, Reading::Written(_))
                && path.landed_after == best.landed_after
                && path.landing == best.landing
        };
        let mut close = self
            .paths
            .iter()
            .take_while(|path| path.cost <= BENEFIT_OF_DOUBT);
        close.find(matches).unwrap_or(best)
    }

    pub fn hear(&mut self, chart: &Chart, at: Micros, key: u8) {
        self.beam.clear();
        let mut step = Step::new(chart, at, key, &self.recent, self.heard, &mut self.beam);
        let home = self.paths.iter().find(|path| path.home);
        let straying = if home.is_some_and(|home| home.reading != Reading::Stray) {
            LOYALTY
        } else {
            0.0
        };
        for (parent, path) in (0..).zip(&self.paths) {
            step.extend(&Path {
                // Whoever began elsewhere has never been at home, and owes it nothing.
                cost: path.cost
                    + if path.home || path.landed_after == 0 {
                        0.0
                    } else {
                        straying
                    },
                sloppiness: path.sloppiness * SLOPPINESS_KEPT,
                parent,
                arrival: Arrival::Onward,
                ..*path
            });
        }
        // A pass of a note or two may be only a slip, and has forgotten where the player was working.
        let proven = |path: &Path| path.home || self.heard - path.landed_after >= PROVING_NOTES;
        step.jump(
            &Path {
                parent: 0,
                ..self.paths[0]
            },
            self.reluctance,
        );
        if let Some(parent @ 1..) = self.paths.iter().position(proven) {
            step.jump(
                &Path {
                    parent: parent as u16,
                    ..self.paths[parent]
                },
                self.reluctance,
            );
        }
        self.beam.survivors(&mut self.paths);
        let best = *self.best();
        if !best.home
            && (self.heard - best.landed_after > SETTLED_NOTES
                || !self.paths.iter().any(|path| path.home))
        {
            for path in &mut self.paths {
                path.home = (path.landing, path.landed_after) == (best.landing, best.landed_after);
            }
        }
        self.recent.truncate(RECENT_NOTES - 1);
        self.recent.push_front((at, key));
        self.heard = self.heard.saturating_add(1);
    }
}
