//! Cells by signed coordinates, with everything outside the area passed over.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

/// What the staff lines and an empty cell are made of, and any symbol may cover.
const BACKGROUND: [&str; 4] = [" ", "─", "_", "‾"];

const DIGITS: [&str; 10] = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"];

pub struct Canvas<'a> {
    buffer: &'a mut Buffer,
    area: Rect,
    /// Nothing is drawn to the left of this.
    pub margin: i32,
}

impl<'a> Canvas<'a> {
    pub fn new(area: Rect, buffer: &'a mut Buffer) -> Self {
        Self {
            area: area.intersection(buffer.area),
            buffer,
            margin: 0,
        }
    }

    /// Gives up the cells from `width` on.
    pub fn narrow(&mut self, width: i32) {
        self.area.width = width.clamp(0, self.width()) as u16;
    }

    pub fn width(&self) -> i32 {
        self.area.width.into()
    }

    pub fn height(&self) -> i32 {
        self.area.height.into()
    }

    fn position(&self, x: i32, y: i32) -> Option<(u16, u16)> {
        let inside =
            (self.margin.max(0)..self.width()).contains(&x) && (0..self.height()).contains(&y);
        inside.then(|| (self.area.x + x as u16, self.area.y + y as u16))
    }

    /// Replaces the cell's glyph and attributes. Colours that `style` leaves open stay.
    pub fn put(&mut self, x: i32, y: i32, glyph: char, style: Style) {
        if let Some(position) = self.position(x, y) {
            let cell = &mut self.buffer[position];
            cell.modifier = Default::default();
            cell.set_char(glyph)
                .set_fg(Default::default())
                .set_style(style);
        }
    }

    /// Every character must be one cell wide.
    pub fn text(&mut self, x: i32, y: i32, text: &str, style: Style) {
        for (x, glyph) in (x..).zip(text.chars()) {
            self.put(x, y, glyph, style);
        }
    }

    pub fn centred(&mut self, y: i32, text: &str, style: Style) {
        self.text(
            ((self.width() - text.chars().count() as i32) / 2).max(0),
            y,
            text,
            style,
        );
    }

    /// Fills the part of `columns` that is on the canvas.
    pub fn rule(&mut self, columns: std::ops::Range<i32>, y: i32, glyph: char, style: Style) {
        for x in columns.start.max(0)..columns.end.min(self.width()) {
            self.put(x, y, glyph, style);
        }
    }

    pub fn holds(&self, x: i32, y: i32, glyphs: &[&str]) -> bool {
        self.position(x, y)
            .is_some_and(|position| glyphs.contains(&self.buffer[position].symbol()))
    }

    pub fn is_free(&self, x: i32, y: i32) -> bool {
        self.holds(x, y, &BACKGROUND)
    }

    pub fn put_if_free(&mut self, x: i32, y: i32, glyph: char, style: Style) {
        if self.is_free(x, y) {
            self.put(x, y, glyph, style);
        }
    }

    /// Writes `text` at the first of `spots` where it covers nothing and joins no number, if there
    /// is one.
    pub fn label(&mut self, spots: impl IntoIterator<Item = (i32, i32)>, text: &str, style: Style) {
        let width = text.chars().count() as i32;
        let is_clear = |&(x, y): &(i32, i32)| {
            let joins = |x| text.starts_with(char::is_numeric) && self.holds(x, y, &DIGITS);
            (x..x + width).all(|x| self.is_free(x, y)) && !joins(x - 1) && !joins(x + width)
        };
        if let Some((x, y)) = spots.into_iter().find(is_clear) {
            self.text(x, y, text, style);
        }
    }
}
