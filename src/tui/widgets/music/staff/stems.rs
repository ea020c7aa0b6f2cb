//! Stems, flags and beams.

use ratatui::style::Style;

use super::super::canvas::Canvas;
use super::layout::Stave;
use crate::notation::{Event, Stem, Value};

/// Rows beyond the nearest head. Shorter than in print, because cells are tall.
const STEM_ROWS: i32 = 3;
const BEAMED_STEM_ROWS: i32 = 2;

/// An event and where it is on the canvas.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub event: &'a Event,
    pub x: i32,
    /// The rows of its highest and lowest heads.
    pub top: i32,
    pub bottom: i32,
    /// As drawn: a stem turns round if its own side has no room.
    pub stem: Stem,
    /// The row in which its stem ends.
    pub tip: i32,
    pub beamed: bool,
    pub style: Style,
}

impl Placed<'_> {
    pub fn has_stem(&self) -> bool {
        !self.event.is_rest()
            && self.event.grace == 0
            && self.event.value.halvings > Value::WHOLE.halvings
    }

    pub fn stem_x(&self) -> i32 {
        if self.stem == Stem::Up {
            self.x + 1
        } else {
            self.x - 1
        }
    }

    /// One row towards the tip.
    pub fn outwards(&self) -> i32 {
        if self.stem == Stem::Up { -1 } else { 1 }
    }
}

impl Stave<'_> {
    /// Sets the direction and length of the stems of one beam, or of one lone event.
    pub fn aim(&self, group: &mut [Placed]) {
        let shown = || group.iter().filter(|placed| self.layout.shows(placed.x));
        let (Some(top), Some(bottom)) = (
            shown().map(|placed| placed.top).min(),
            shown().map(|placed| placed.bottom).max(),
        ) else {
            return;
        };
        let (above, below) = (top - self.rows.top, self.rows.bottom() - bottom);
        let event = group[0].event;
        let stem = match event.stem {
            Stem::Up if above == 0 && below > 0 => Stem::Down,
            Stem::Down if below == 0 && above > 0 => Stem::Up,
            stem => stem,
        };
        let beamed = group.len() > 1;
        if beamed && above == 0 && below == 0 {
            return group.chunks_mut(1).for_each(|lone| self.aim(lone));
        }
        let rows = if beamed || event.shares_staff {
            BEAMED_STEM_ROWS
        } else {
            STEM_ROWS
        };
        let tip = if stem == Stem::Up {
            top - rows.min(above)
        } else {
            bottom + rows.min(below)
        };
        for placed in group {
            (placed.stem, placed.tip, placed.beamed) = (stem, tip, beamed);
        }
    }

    pub fn draw_stem(&self, canvas: &mut Canvas, placed: &Placed) {
        let (root, corner, branch, flag) = match placed.stem {
            Stem::Up => (placed.bottom, '╯', '┤', '╲'),
            Stem::Down => (placed.top, '╭', '├', '╱'),
        };
        let x = placed.stem_x();
        for y in root.min(placed.tip)..=root.max(placed.tip) {
            canvas.put(x, y, '│', placed.style);
        }
        for head in &placed.event.heads {
            let y = self.rows.nearest(head.place);
            canvas.put(x, y, if y == root { corner } else { branch }, placed.style);
        }
        if !placed.beamed {
            for count in 0..i32::from(placed.event.value.flags()) {
                let y = placed.tip - count * placed.outwards();
                let clear = !(placed.top..=placed.bottom).contains(&y)
                    && (y - root) * placed.outwards() > 0;
                let (x, y) = if clear {
                    (x + 1, y)
                } else {
                    (x + 1 + count, placed.tip)
                };
                canvas.put_if_free(x, y, flag, placed.style);
            }
        }
    }
}

/// Joins the stems of two neighbours under one beam.
pub fn draw_beam(canvas: &mut Canvas, group: &[Placed]) {
    let bar = |flags: u8| ['━', '═', '≡', '≣'][usize::from(flags.clamp(1, 4)) - 1];
    let flags = |index: usize| {
        group
            .get(index)
            .map_or(0, |placed| placed.event.value.flags())
    };
    for (index, [left, right]) in group.array_windows().enumerate() {
        let shared = flags(index).min(flags(index + 1));
        canvas.rule(
            left.stem_x() + 1..right.stem_x(),
            left.tip,
            bar(shared),
            left.style,
        );
    }
    for (index, placed) in group.iter().enumerate() {
        let (first, last) = (index == 0, index + 1 == group.len());
        let joints = match (placed.stem, flags(index) > 1) {
            (Stem::Up, false) => ['┍', '┯', '┑'],
            (Stem::Up, true) => ['╒', '╤', '╕'],
            (Stem::Down, false) => ['┕', '┷', '┙'],
            (Stem::Down, true) => ['╘', '╧', '╛'],
        };
        canvas.put(
            placed.stem_x(),
            placed.tip,
            joints[usize::from(!first) + usize::from(last)],
            placed.style,
        );
        // A note that is shorter than both neighbours has a stub of its own.
        if flags(index) > flags(index + 1).max(flags(index.wrapping_sub(1))) {
            canvas.put(
                placed.stem_x() + if first { 1 } else { -1 },
                placed.tip,
                bar(flags(index)),
                placed.style,
            );
        }
    }
}
