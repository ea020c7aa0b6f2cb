//! Keeps the paths worth extending: the cheapest few, those at home, and rivals.
//!
//! A path is at home if it has not jumped lately. Such paths are kept far longer than others, since
//! a few slips can look just like another passage. A rival has jumped, and is far behind for that
//! alone. There are many, so each is kept only for as long as it explains every note.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::path::{Path, Reading};

/// This many paths are kept, within this cost of the best, whatever they made of the note.
const WIDTH: usize = 16;
const BEAM: f32 = 20.0;
/// This many at home, within this cost of the best of all and of their own best.
const HOME_PATHS: usize = 6;
const HOME_BEAM: f32 = 42.0;
const HOME_SPREAD: f32 = 8.0;
/// This many rivals, within this cost of the best, for which the note cost no more than this.
const RIVALS: usize = 300;
const RIVAL_BEAM: f32 = 30.0;
const RIVAL_STEP: f32 = 23.0;

#[derive(Clone, Debug, Default)]
pub struct Beam {
    /// The least cost so far, of all paths and of those at home.
    pub least: f32,
    least_at_home: f32,
    /// The most that the path now being extended may cost, to go on as a rival.
    rival_limit: f32,
    offers: Vec<Path>,
    /// Each offer's cost and index.
    order: Vec<(f32, u32)>,
    /// Where among the survivors each state is.
    states: FxHashMap<u64, usize>,
}

impl Beam {
    pub fn clear(&mut self) {
        (self.least, self.least_at_home) = (f32::MAX, f32::MAX);
        self.offers.clear();
    }

    /// The next offers extend a path of this `cost`.
    pub fn extend_from(&mut self, cost: f32) {
        self.rival_limit = cost + RIVAL_STEP;
    }

    /// Whether a path of this cost is kept, whatever it made of the note.
    pub fn forgives(&self, cost: f32, home: bool) -> bool {
        cost < self.least + BEAM
            || (home && cost < (self.least + HOME_BEAM).min(self.least_at_home + HOME_SPREAD))
    }

    /// Whether a path of this cost is kept if it matches the note.
    pub fn affords(&self, cost: f32, home: bool) -> bool {
        self.forgives(cost, home) || (!home && cost < self.rival_limit.min(self.least + RIVAL_BEAM))
    }

    pub fn offer(&mut self, path: Path) {
        let rival = !path.home && path.reading != Reading::Stray && path.cost < self.rival_limit;
        if self.forgives(path.cost, path.home) || (rival && path.cost < self.least + RIVAL_BEAM) {
            self.least = self.least.min(path.cost);
            if path.home {
                self.least_at_home = self.least_at_home.min(path.cost);
            }
            self.offers.push(Path { rival, ..path });
        }
    }

    /// Fills `paths` with the survivors, cheapest first and with costs counted from it.
    pub fn survivors(&mut self, paths: &mut Vec<Path>) {
        self.order.clear();
        self.order
            .extend(self.offers.iter().map(|path| path.cost).zip(0..));
        self.order
            .sort_unstable_by_key(|&(cost, index)| ((cost - self.least).to_bits(), index));
        self.states.clear();
        paths.clear();
        let mut at_home = 0;
        for &(cost, index) in &self.order {
            let path = &self.offers[index as usize];
            let room = paths.len() < WIDTH || (path.home && at_home < HOME_PATHS);
            let rival = path.rival && paths.len() < RIVALS && cost < self.least + RIVAL_BEAM;
            if !(rival || room && self.forgives(cost, path.home)) {
                continue;
            }
            match self.states.entry(path.state()) {
                Entry::Occupied(cheaper) => {
                    let cheaper = &mut paths[*cheaper.get()];
                    at_home += usize::from(path.home && !cheaper.home);
                    cheaper.home |= path.home;
                }
                Entry::Vacant(state) => {
                    state.insert(paths.len());
                    at_home += usize::from(path.home);
                    paths.push(Path {
                        cost: cost - self.least,
                        ..*path
                    });
                }
            }
        }
    }
}
