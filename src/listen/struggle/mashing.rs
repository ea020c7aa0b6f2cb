//! Fists and palms on the keys.

use super::Press;
use crate::score::Micros;

/// Mashing is this many blows of a fist or palm within this time.
const MASHED_BLOWS: usize = 3;
const MASHING_TIME: Micros = Micros::from_millis(6000);
/// A blow is this many keys at once, each within a tone of the next, half of them not written.
const BLOW_KEYS: usize = 4;
const BLOW_TIME: Micros = Micros::from_millis(60);

#[derive(Clone, Debug, Default)]
pub struct Mashing {
    /// The keys of the last moment, from low to high.
    chord: Vec<Press>,
    blows: Vec<Micros>,
}

impl Mashing {
    pub fn begins_with(&mut self, press: Press) -> bool {
        self.chord
            .retain(|other| press.at - other.at <= BLOW_TIME && other.key != press.key);
        self.chord.push(press);
        self.chord.sort_by_key(|press| press.key);
        let is_blow = |cluster: &[Press]| {
            cluster.len() >= BLOW_KEYS
                && 2 * cluster.iter().filter(|press| press.mistake).count() >= cluster.len()
        };
        let fresh = self
            .blows
            .last()
            .is_none_or(|&last| press.at - last > BLOW_TIME * 2);
        if !fresh || !self.chord.chunk_by(|a, b| b.key - a.key <= 2).any(is_blow) {
            return false;
        }
        self.blows.retain(|&blow| press.at - blow <= MASHING_TIME);
        self.blows.push(press.at);
        self.blows.len() >= MASHED_BLOWS
    }
}
