//! Where each moment stands along one endless system, in character cells.
//!
//! A head takes one cell. Its stem is in the cell to its right or left, its accidental further
//! left, and its dots and name further right.

use std::cmp::Reverse;

use super::{Bar, Event, Staff, Stem};
use crate::score::{Measure, Metre, Quarters};

/// A clef and the blank after it.
pub const CLEF_WIDTH: i32 = 5;

pub fn metre_width(metre: Metre) -> i32 {
    metre.beats.max(metre.unit).max(1).ilog10() as i32 + 1
}

/// The heads of one moment, on both staves.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    /// From the start of the score.
    pub time: Quarters,
    pub grace: u8,
    pub x: i32,
    /// The first cell that is its own, a change of clef included.
    pub left: i32,
}

#[derive(Clone, Debug, Default)]
pub struct Spacing {
    /// The x of the line before each bar, and of the final one.
    pub barlines: Vec<i32>,
    pub columns: Vec<Column>,
}

impl Spacing {
    pub(super) fn of(measures: &[Measure], bars: &[Bar], note_names: bool) -> Self {
        let mut spacing = Self {
            barlines: vec![0],
            columns: Vec::new(),
        };
        let mut x = 0;
        for (index, (measure, bar)) in measures.iter().zip(bars).enumerate() {
            let changes = index.checked_sub(1).map_or(0, |before| {
                changes_width((&measures[before], &bars[before]), (measure, bar))
            });
            x = spacing.add_bar(measure, bar, x + changes, note_names);
            spacing.barlines.push(x);
        }
        spacing
    }

    /// Places a bar's columns after `start`, and returns the x of its closing line.
    fn add_bar(&mut self, measure: &Measure, bar: &Bar, start: i32, note_names: bool) -> i32 {
        let mut events: Vec<_> = (0..2)
            .flat_map(|hand| bar[hand].events().map(move |event| (hand, event)))
            .collect();
        events.retain(|(_, event)| !event.hidden);
        events.sort_by_key(|(_, event)| event.moment());
        // The first cell on each staff that nothing has taken.
        let mut free = [start + 1; 2];
        let mut clefs = [bar[0].clef, bar[1].clef];
        let (mut x, mut offset) = (start, None);
        for moment in events.chunk_by(|a, b| a.1.moment() == b.1.moment()) {
            let first = moment[0].1;
            let left = free[0].max(free[1]);
            x += offset.map_or(3, |before| room_for(first.offset - before));
            for &(hand, event) in moment {
                let clef = bar[hand].clef_at(event.offset);
                if std::mem::replace(&mut clefs[hand], clef) != clef {
                    free[hand] = left + CLEF_WIDTH + 1;
                }
                x = x.max(free[hand] + reach_left(event));
            }
            for &(hand, event) in moment {
                free[hand] = free[hand].max(x + 1 + reach_right(event, note_names));
            }
            self.columns.push(Column {
                time: measure.start + first.offset,
                grace: first.grace,
                x,
                left: left.min(x - 1),
            });
            offset = Some(first.offset);
        }
        (x + room_for(measure.length - offset.unwrap_or_default()) - 1)
            .max(free[0])
            .max(free[1])
            .max(start + 1)
    }

    /// The column of `event`, which is in `measure` and not hidden.
    pub fn column_of(&self, measure: &Measure, event: &Event) -> Option<&Column> {
        let moment = (measure.start + event.offset, Reverse(event.grace));
        self.columns.get(
            self.columns
                .partition_point(|column| (column.time, Reverse(column.grace)) < moment),
        )
    }

    /// Stands on each column at its time, and moves evenly between them.
    pub fn x_at(&self, time: Quarters) -> i32 {
        let (before, after) = self
            .columns
            .split_at(self.columns.partition_point(|column| column.time <= time));
        match (before.last(), after.first()) {
            (Some(from), Some(to)) => {
                let share = (time - from.time).as_f64() / (to.time - from.time).as_f64();
                from.x + (f64::from(to.x - from.x) * share) as i32
            }
            (Some(last), None) if time - last.time >= Quarters::ONE => {
                self.end().max(last.x + 1) - 1
            }
            (from, to) => from.or(to).map_or(0, |column| column.x),
        }
    }

    pub fn end(&self) -> i32 {
        self.barlines.last().copied().unwrap_or(0)
    }

    /// Index of the bar that holds `x`, or of the nearest.
    pub fn bar_at(&self, x: i32) -> usize {
        self.barlines
            .partition_point(|line| *line <= x)
            .min(self.barlines.len() - 1)
            .saturating_sub(1)
    }
}

/// The room after a barline for a new clef, key and time signature, in that order.
fn changes_width(before: (&Measure, &Bar), now: (&Measure, &Bar)) -> i32 {
    let new_clef = |(before, now): (&Staff, &Staff)| before.last_clef() != now.clef;
    let clef = if before.1.iter().zip(now.1).any(new_clef) {
        CLEF_WIDTH
    } else {
        0
    };
    let key = match (before.0.key.fifths, now.0.key.fifths) {
        (was, is) if was == is => 0,
        (was, 0) => i32::from(was).abs() + 1,
        (_, is) => i32::from(is).abs() + 1,
    };
    let metre = if before.0.metre == now.0.metre {
        0
    } else {
        metre_width(now.0.metre) + 1
    };
    clef + key + metre
}

/// Cells from one column to the next. As in print, twice as long is about 1.6 times as wide.
fn room_for(length: Quarters) -> i32 {
    if length.0 <= 0 {
        2
    } else {
        ((5.0 * length.as_f64().powf(0.68)).round() as i32).clamp(2, 13)
    }
}

fn reach_left(event: &Event) -> i32 {
    let sign = event
        .heads
        .iter()
        .filter_map(|head| head.accidental)
        .map(|alter| alter.unsigned_abs().clamp(1, 2))
        .max();
    i32::from(sign.unwrap_or(0)) + i32::from(event.grace == 0)
}

fn reach_right(event: &Event, note_names: bool) -> i32 {
    let struck = || event.heads.iter().filter(|head| !head.tied_back);
    let name = struck()
        .map(|head| 1 + head.pitch.alter.unsigned_abs().min(2))
        .max()
        .filter(|_| note_names);
    let tie = event.heads.iter().any(|head| head.tied_on);
    let flag = event.value.flags() > 0
        && event.beam.is_none()
        && event.stem == Stem::Up
        && !event.is_rest();
    let after_stem = event.value.dots + name.unwrap_or(0) + u8::from(tie);
    if event.grace > 0 {
        after_stem.into()
    } else {
        1 + i32::from(after_stem.max(flag.into()))
    }
}
