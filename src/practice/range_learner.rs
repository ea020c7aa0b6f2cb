//! Learns an instrument's range from its two end keys.

use crate::score::KeyRange;

/// The smallest keyboards have 25 keys.
const NARROWEST: u8 = 24;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RangeLearner {
    first: Option<u8>,
}

impl RangeLearner {
    /// Takes the ends in either order. A key too near the first is a slip, and is passed over.
    pub fn press(&mut self, key: u8) -> Option<KeyRange> {
        let first = *self.first.get_or_insert(key);
        KeyRange::spanning([first, key]).filter(|_| first.abs_diff(key) >= NARROWEST)
    }

    /// The end that is already known.
    pub const fn first(self) -> Option<u8> {
        self.first
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_ends_in_either_order_give_the_range_despite_a_slip() {
        for keys in [[36, 36, 96], [96, 95, 36]] {
            let mut learner = RangeLearner::default();
            let range = KeyRange::spanning([36, 96]);
            assert_eq!(keys.map(|key| learner.press(key)), [None, None, range]);
        }
    }
}
