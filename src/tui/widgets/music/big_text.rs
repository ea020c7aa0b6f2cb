//! Digits that can be read from the piano bench.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::widgets::Widget;

use super::canvas::Canvas;

/// Five rows of three dots each; the highest bit is the left dot.
const DIGITS: [[u8; 5]; 10] = [
    [7, 5, 5, 5, 7],
    [2, 6, 2, 2, 7],
    [7, 1, 7, 4, 7],
    [7, 1, 7, 1, 7],
    [5, 5, 7, 1, 1],
    [7, 4, 7, 1, 7],
    [7, 4, 7, 5, 7],
    [7, 1, 1, 1, 1],
    [7, 5, 7, 5, 7],
    [7, 5, 7, 1, 7],
];
const COLON: [u8; 5] = [0, 1, 0, 1, 0];

/// Digits and colons, centred and as large as the area allows; anything else is a blank.
/// Under three rows they are ordinary text.
#[derive(Clone, Copy, Debug)]
pub struct BigText<'a> {
    pub text: &'a str,
    pub style: Style,
}

impl BigText<'_> {
    /// Draws within `rows` of the canvas.
    pub(super) fn draw(self, canvas: &mut Canvas, rows: std::ops::Range<i32>) {
        let columns = self.dot_columns();
        let height = rows.end - rows.start;
        // A dot is this many cells wide and half as many high, which is about square.
        let size = (height * 2 / 5).min(canvas.width() / (columns.len() as i32).max(1));
        if size < 1 {
            if height > 0 {
                canvas.centred(rows.start + height / 2, self.text, self.style);
            }
            return;
        }
        let (width, used_rows) = (columns.len() as i32 * size, (5 * size + 1) / 2);
        let (left, top) = (
            (canvas.width() - width) / 2,
            rows.start + (height - used_rows) / 2,
        );
        for (x, y) in (0..width).flat_map(|x| (0..used_rows).map(move |y| (x, y))) {
            let lit = |half_row: i32| {
                columns[(x / size) as usize].get((half_row / size) as usize) == Some(&true)
            };
            let glyph = match (lit(2 * y), lit(2 * y + 1)) {
                (true, true) => '█',
                (true, false) => '▀',
                (false, true) => '▄',
                (false, false) => continue,
            };
            canvas.put(left + x, top + y, glyph, self.style);
        }
    }

    fn dot_columns(self) -> Vec<[bool; 5]> {
        let mut columns = Vec::new();
        for glyph in self.text.chars() {
            let (rows, width) = match glyph.to_digit(10) {
                Some(digit) => (DIGITS[digit as usize], 3),
                None => (if glyph == ':' { COLON } else { [0; 5] }, 1),
            };
            columns.extend(
                (0..width)
                    .rev()
                    .map(|bit| rows.map(|row| row >> bit & 1 == 1)),
            );
            columns.push([false; 5]);
        }
        columns.pop();
        columns
    }
}

impl Widget for BigText<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let mut canvas = Canvas::new(area, buffer);
        let rows = 0..canvas.height();
        self.draw(&mut canvas, rows);
    }
}
