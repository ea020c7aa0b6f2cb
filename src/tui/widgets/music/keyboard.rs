//! A piano keyboard that shows held and expected keys.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style};
use ratatui::widgets::Widget;

use super::MusicStyles;
use super::canvas::Canvas;
use crate::score::{KeyRange, Pitch};

const MIDDLE_C: u8 = 60;
/// Cells a semitone. Wider keys stop looking like a piano's.
const WIDEST_KEY: i32 = 3;

/// Which keys are shown, and where. Every semitone is equally wide, as at the back of real keys.
#[derive(Clone, Copy, Debug)]
pub struct KeyColumns {
    pub shown: KeyRange,
    key_width: i32,
    left: i32,
}

impl KeyColumns {
    /// Shows `wanted` as large as `width` allows, or the part of it around `focus`, and spends
    /// any width that is left on more of `instrument`.
    pub fn new(wanted: KeyRange, instrument: KeyRange, focus: u8, width: i32) -> Self {
        let (lowest, highest) = (
            i32::from(wanted.lowest),
            i32::from(wanted.highest.max(wanted.lowest)),
        );
        let key_width = (width / (highest - lowest + 1)).clamp(1, WIDEST_KEY);
        let (floor, ceiling) = (
            lowest.min(instrument.lowest.into()),
            highest.max(instrument.highest.into()),
        );
        let count = (width / key_width).clamp(1, ceiling - floor + 1);
        let first = if count > highest - lowest {
            ((lowest + highest + 1 - count) / 2).clamp(floor, ceiling + 1 - count)
        } else {
            (i32::from(focus) - count / 2).clamp(lowest, highest + 1 - count)
        };
        let shown = KeyRange {
            lowest: first as u8,
            highest: (first + count - 1) as u8,
        };
        Self {
            shown,
            key_width,
            left: (width - count * key_width) / 2,
        }
    }

    pub fn of(self, key: u8) -> Range<i32> {
        let start = self.left + (i32::from(key) - i32::from(self.shown.lowest)) * self.key_width;
        start..start + self.key_width
    }

    pub fn middle(self, key: u8) -> i32 {
        self.of(key).start + self.key_width / 2
    }

    pub fn keys(self) -> impl Iterator<Item = u8> {
        self.shown.lowest..=self.shown.highest
    }

    /// The front of a white key, which reaches under the black keys beside it.
    fn front(self, key: u8) -> Range<i32> {
        let black = |key: &u8| self.shown.contains(*key) && Pitch::is_black_key(*key);
        let under = |neighbour: Option<u8>| neighbour.filter(black).map(|key| self.middle(key));
        under(key.checked_sub(1)).unwrap_or(self.of(key).start)
            ..under(key.checked_add(1)).unwrap_or(self.of(key).end)
    }
}

/// As much of `range` as fits, in the whole height of its area. Three or four rows look best.
#[derive(Clone, Copy)]
pub struct Keyboard<'a> {
    pub held: &'a [u8],
    pub expected: &'a [u8],
    pub range: KeyRange,
    pub styles: &'a MusicStyles,
}

impl Keyboard<'_> {
    pub(super) fn draw(self, canvas: &mut Canvas, columns: KeyColumns, rows: Range<i32>) {
        let height = rows.end - rows.start;
        let front = rows.start + (height * 2 / 3).max(1).min(height);
        for key in columns.keys().filter(|key| self.range.contains(*key)) {
            let lit = self.light(key);
            let white = lit.map_or(self.styles.key_white, |(_, style)| style);
            let back = columns.of(key);
            if Pitch::is_black_key(key) {
                let (glyph, style) =
                    lit.map_or(('█', self.styles.key_black), |(_, style)| (' ', style));
                (rows.start..front).for_each(|y| canvas.rule(back.clone(), y, glyph, style));
            } else {
                for y in rows.clone() {
                    let cells = if y < front {
                        back.clone()
                    } else {
                        columns.front(key)
                    };
                    canvas.rule(cells.clone(), y, ' ', white);
                    if y >= front || matches!(key % 12, 0 | 5) {
                        canvas.put(cells.start, y, '▏', white);
                    }
                }
                if key.is_multiple_of(12) && height > 1 && back.len() > 1 {
                    canvas.text(
                        back.start + 1,
                        rows.end - 1,
                        &Pitch::spelled(key, 0).to_string(),
                        white,
                    );
                } else if key == MIDDLE_C && height > 1 {
                    canvas.put(back.start, rows.end - 1, 'C', white);
                }
            }
            if let Some((sign, style)) = lit.filter(|_| height > 0) {
                canvas.put(columns.middle(key), front - 1, sign, style);
            }
        }
    }

    /// The sign and style of a key that is held or expected.
    fn light(self, key: u8) -> Option<(char, Style)> {
        let (sign, style) = match (self.held.contains(&key), self.expected.contains(&key)) {
            (true, _) => ('●', self.styles.key_held),
            (false, true) => ('○', self.styles.key_expected),
            (false, false) => return None,
        };
        Some((
            sign,
            if style.bg.is_some() {
                style
            } else {
                style.add_modifier(Modifier::REVERSED)
            },
        ))
    }
}

impl Widget for Keyboard<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let mut canvas = Canvas::new(area, buffer);
        let mut columns = KeyColumns::new(self.range, self.range, MIDDLE_C, canvas.width());
        // Only a key that is out of sight moves the keyboard.
        if let Some(&key) = self
            .held
            .iter()
            .chain(self.expected)
            .find(|key| !columns.shown.contains(**key))
        {
            columns = KeyColumns::new(self.range, self.range, key, canvas.width());
        }
        let rows = 0..canvas.height();
        self.draw(&mut canvas, columns, rows);
    }
}
