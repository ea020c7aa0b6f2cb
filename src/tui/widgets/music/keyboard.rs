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
/// Cells from one white key to the next. Wider keys stop looking like a piano's.
const WHITE_WIDTHS: (i32, i32) = (2, 5);
const WHITE_KEYS: [i32; 7] = [0, 2, 4, 5, 7, 9, 11];

/// How many white keys lie below `key`.
fn whites_below(key: u8) -> i32 {
    i32::from(key / 12) * 7
        + WHITE_KEYS.partition_point(|white| *white < i32::from(key % 12)) as i32
}

fn white_key(index: i32) -> u8 {
    (index / 7 * 12 + WHITE_KEYS[(index % 7) as usize]).min(127) as u8
}

/// The white keys that enclose `range`, counted from the lowest, with the end left out.
fn whites_around(range: KeyRange) -> (i32, i32) {
    let first = whites_below(range.lowest) - i32::from(Pitch::is_black_key(range.lowest));
    (first, whites_below(range.highest).max(first) + 1)
}

/// Which keys are shown, and where. Each white key begins with its left edge, and a black key
/// sits on the edge between two.
#[derive(Clone, Copy, Debug)]
pub struct KeyColumns {
    pub shown: KeyRange,
    white_width: i32,
    /// Where the edge of the lowest MIDI key would be.
    origin: i32,
}

impl KeyColumns {
    /// Shows `wanted` as large as `width` allows, and spends any width that is left on more of
    /// `instrument`. If `wanted` is too wide, shows its middle, moved just enough to hold `focus`.
    pub fn new(
        wanted: KeyRange,
        instrument: KeyRange,
        focus: Option<KeyRange>,
        width: i32,
    ) -> Self {
        let ((first, end), (floor, ceiling)) = (whites_around(wanted), whites_around(instrument));
        let (floor, ceiling) = (floor.min(first), ceiling.max(end));
        let white_width = (width / (end - first)).clamp(WHITE_WIDTHS.0, WHITE_WIDTHS.1);
        let count = (width / white_width).clamp(1, ceiling - floor);
        let mut start = (first + end - count) / 2;
        if let Some((low, high)) = focus.map(whites_around) {
            // By whole octaves, so that the keys keep their pattern.
            let octaves = |keys: i32| (keys.max(0) + 6) / 7 * 7;
            let by_octaves = start + octaves(high - start - count) - octaves(start - low);
            start = by_octaves.min(low).max(high - count);
        }
        let start = start.clamp(floor, ceiling - count);
        Self {
            shown: KeyRange {
                lowest: white_key(start),
                highest: white_key(start + count - 1),
            },
            white_width,
            origin: (width - count * white_width) / 2 - start * white_width,
        }
    }

    /// The cell of a white key's left edge, or of the edge under a black key.
    pub fn edge(self, key: u8) -> i32 {
        self.origin + whites_below(key) * self.white_width
    }

    /// The line between white keys, which is under the middle of a black key.
    pub fn edge_glyph(self) -> char {
        if self.white_width == 4 { '▏' } else { '│' }
    }

    /// The cells of a key at the back of the keyboard, which no other key shares.
    pub fn of(self, key: u8) -> Range<i32> {
        let black = |edge: i32| {
            edge - i32::from(self.white_width > 3)..edge + 1 + i32::from(self.white_width > 4)
        };
        let edge = self.edge(key);
        if Pitch::is_black_key(key) {
            return black(edge);
        }
        let next = edge + self.white_width;
        let start = if Pitch::is_black_key(key.wrapping_sub(1)) && key > 0 {
            black(edge).end
        } else {
            edge + 1
        };
        start..if Pitch::is_black_key(key.saturating_add(1)) {
            black(next).start
        } else {
            next
        }
    }

    pub fn middle(self, key: u8) -> i32 {
        let cells = self.of(key);
        cells.start + (cells.len() as i32 - 1) / 2
    }

    pub fn keys(self) -> impl Iterator<Item = u8> {
        self.shown.lowest..=self.shown.highest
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
        let keys = |black: bool| {
            columns
                .keys()
                .filter(move |key| self.range.contains(*key) && Pitch::is_black_key(*key) == black)
        };
        for key in keys(false) {
            let (edge, lit) = (columns.edge(key), self.light(key));
            let style = lit.map_or(self.styles.key_white, |(_, style)| style);
            for y in rows.clone() {
                canvas.put(edge, y, columns.edge_glyph(), self.styles.key_white);
                canvas.rule(edge + 1..edge + columns.white_width, y, ' ', style);
            }
            let name = Pitch::spelled(key, 0).to_string();
            let name = match lit {
                Some((sign, _)) => sign.to_string(),
                None if key.is_multiple_of(12) && columns.white_width > name.len() as i32 => name,
                None if key == MIDDLE_C => "C".into(),
                None => continue,
            };
            if height > 0 {
                canvas.text(
                    edge + 1 + (columns.white_width - 1 - name.chars().count() as i32) / 2,
                    rows.end - 1,
                    &name,
                    style,
                );
            }
        }
        for key in keys(true) {
            let lit = self.light(key);
            let (glyph, style) =
                lit.map_or(('█', self.styles.key_black), |(_, style)| (' ', style));
            (rows.start..front).for_each(|y| canvas.rule(columns.of(key), y, glyph, style));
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
        let focus = KeyRange::spanning(self.held.iter().chain(self.expected).copied());
        let columns = KeyColumns::new(self.range, self.range, focus, canvas.width());
        let rows = 0..canvas.height();
        self.draw(&mut canvas, columns, rows);
    }
}
