//! Cuts the endless system into pages that overlap, so that what comes next is always in sight.

use std::ops::Range;

use super::Spacing;
use crate::score::Quarters;

/// Pages are counted afresh from every this many bars, so that finding one takes the same time
/// anywhere in any piece.
const BARS_A_CHAPTER: usize = 64;

/// A stretch of the system that stays still while the cursor crosses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Page {
    /// The x of its first cell.
    pub left: i32,
    /// The first x beyond it.
    pub right: i32,
}

impl Spacing {
    /// The page `width` cells wide on which the cursor at `x` is played. Pages start with the
    /// first of `bars`, which holds the cursor, and do not turn once its last is in sight.
    pub fn page(&self, x: i32, width: i32, bars: Range<usize>) -> Page {
        let skipped = self.bar_at(x).saturating_sub(bars.start) / BARS_A_CHAPTER * BARS_A_CHAPTER;
        let line = |bar: usize| self.barlines.get(bar).copied().unwrap_or(self.end());
        let mut left = line(bars.start + skipped);
        while line(bars.end) >= left + width {
            match self.turn(left, width) {
                next if next <= x => left = next,
                _ => break,
            }
        }
        Page {
            left,
            right: left + width,
        }
    }

    /// Where the page after the one at `left` begins: at a barline if one is near enough.
    fn turn(&self, left: i32, width: i32) -> i32 {
        // A fifth of a page is about a bar of slow notes, or a beat of fast ones.
        let latest = left + width - width / 5;
        let barline = self.barlines[self.bar_at(latest)];
        if barline > left + width / 4 {
            return barline;
        }
        let before = &self.columns[..self.columns.partition_point(|column| column.x <= latest)];
        let on_page = || {
            before
                .iter()
                .rev()
                .take_while(|column| column.left > left + width / 4)
        };
        let on_a_beat = on_page().find(|column| column.time.0 % (Quarters::ONE.0 / 2) == 0);
        on_a_beat
            .or(on_page().next())
            .map_or(latest, |column| column.left - 1)
            .max(left + 1)
    }
}
