//! The standard fingering of scales and arpeggios.

use crate::score::{Hand, Key};

/// The finger on each degree in the middle of a run, from the tonic up.
#[derive(Clone, Copy)]
pub struct Cycle {
    fingers: &'static str,
    hand: Hand,
}

impl Cycle {
    fn of_hand((right, left): (&'static str, &'static str), hand: Hand) -> Self {
        let fingers = if hand == Hand::Right { right } else { left };
        Self { fingers, hand }
    }

    /// `raised` tells whether a minor scale has its sixth and its seventh raised.
    pub fn scale(key: Key, raised: [bool; 2], hand: Hand) -> Self {
        let both = match (key.minor, key.fifths, raised) {
            (false, -1, _) | (true, -4, _) => ("1234123", "1432132"),
            (false, 5, _) | (true, 2, _) => ("1231234", "1321432"),
            (false, 6, _) => ("2341231", "4321321"),
            (false, -5, _) | (true, 4, [true, _]) => ("2312341", "3214321"),
            (true, 5, [_, false]) => ("3412312", "3213214"),
            (false, -4, _) | (true, 4 | 5, _) => ("3412312", "3214321"),
            (false, -3, _) => ("3123412", "3214321"),
            (false, -2, _) => ("4123123", "3214321"),
            (true, 3, [true, _]) => ("2312341", "4321321"),
            (true, 3, _) => ("3412312", "4321321"),
            (true, -6, _) => ("3123412", "2143213"),
            (true, -5, _) => ("4123123", "2132143"),
            _ => ("1231234", "1432132"),
        };
        Self::of_hand(both, hand)
    }

    pub fn arpeggio(key: Key, hand: Hand) -> Self {
        let both = match (key.minor, key.fifths) {
            (false, 2..=6) => ("123", "132"),
            (false, -5..=-3) | (true, 3..=5) => ("412", "214"),
            (false, -2) => ("412", "321"),
            (true, -5) => ("231", "321"),
            _ => ("123", "142"),
        };
        Self::of_hand(both, hand)
    }

    /// The finger for note `index` of a run whose highest note is number `top`.
    pub fn finger(self, index: usize, top: usize) -> u8 {
        let count = self.fingers.len();
        let at = |index: usize| self.fingers.as_bytes()[index % count] - b'0';
        let (thumb_end, far_end, beside_thumb_end, beside_far_end) = match self.hand {
            Hand::Right => (0, top, 1, top - 1),
            Hand::Left => (top, 0, top - 1, 1),
        };
        // At either end nothing follows, so no finger need cross.
        match at(index) {
            1 if index == far_end && count == 3 => 5,
            1 if index == far_end => at(beside_far_end) + 1,
            _ if index == thumb_end && at(beside_thumb_end) == 1 => 2,
            finger => finger,
        }
    }
}
