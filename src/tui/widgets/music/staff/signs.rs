//! Staff lines, barlines, clefs and signatures.

use super::super::canvas::Canvas;
use super::layout::Stave;
use crate::notation::{CLEF_WIDTH, metre_width, signature};
use crate::score::{Clef, Key, Metre};

/// Each clef's rows, and which of them lies on the line that it names.
const TREBLE: (&[&str], i32) = (
    &[
        "  ╭╮",
        "  ││",
        "  ├╯",
        " ╭┤",
        "╭╯│",
        "│╭┼╮",
        "│╰┤│",
        "╰─┼╯",
        "  │",
        " ╰╯",
    ],
    6,
);
const SHORT_TREBLE: (&[&str], i32) = (&["  ╭╮", " ╭┼╯", "╭╯│", "│╭┼╮", "╰─┼╯", " ╰╯"], 3);
const BASS: (&[&str], i32) = (&["╭─╮•", "● │", "  │•", " ╭╯", "╭╯"], 1);

impl Stave<'_> {
    pub fn draw_lines_and_gutter(&self, canvas: &mut Canvas) {
        let layout = self.layout;
        let end = layout.on_canvas(layout.spacing.end());
        for (y, glyph) in self.rows.lines() {
            canvas.rule(0..end, y, glyph, layout.view.styles.staff_line);
        }
        let bar = layout.bars().start;
        let measure = &layout.view.score.measures[bar];
        let columns = &layout.spacing.columns;
        let first = columns.get(columns.partition_point(|column| column.x < layout.page.left));
        let clef = first.map_or(self.staff(bar).clef, |first| {
            self.staff(bar).clef_at(first.time - measure.start)
        });
        self.draw_clef(canvas, 1, clef);
        self.draw_key(canvas, 1 + CLEF_WIDTH, measure.key, clef, false);
        self.draw_metre(
            canvas,
            layout.gutter - layout.view.engraving.metre_width,
            measure.metre,
        );
    }

    /// The line that closes bar `bar`, and whatever changes in it.
    pub fn draw_bar_signs(&self, canvas: &mut Canvas, bar: usize) {
        let layout = self.layout;
        let (measures, staff) = (&layout.view.score.measures, self.staff(bar));
        let (opening, closing) = (
            layout.spacing.barlines[bar],
            layout.spacing.barlines[bar + 1],
        );
        self.draw_barline(canvas, layout.on_canvas(closing), bar);
        for &(offset, clef) in &staff.clef_changes {
            let next = staff
                .events()
                .filter(|event| !event.hidden && event.offset >= offset)
                .min_by_key(|event| event.moment());
            if let Some(column) =
                next.and_then(|event| layout.spacing.column_of(&measures[bar], event))
            {
                self.draw_clef(canvas, layout.on_canvas(column.left + 1), clef);
            }
        }
        // At the start of a page, the gutter says it all.
        let Some(before) = bar.checked_sub(1).filter(|_| opening > layout.page.left) else {
            return;
        };
        let mut x = layout.on_canvas(opening) + 2;
        let bars = &layout.view.engraving.bars;
        if self.staff(before).last_clef() != staff.clef {
            self.draw_clef(canvas, x, staff.clef);
        }
        if bars[before]
            .iter()
            .zip(&bars[bar])
            .any(|(was, is)| was.last_clef() != is.clef)
        {
            x += CLEF_WIDTH;
        }
        let (was, is) = (&measures[before], &measures[bar]);
        if was.key.fifths != is.key.fifths {
            let cancels = is.key.fifths == 0;
            let key = if cancels { was.key } else { is.key };
            self.draw_key(canvas, x, key, staff.clef, cancels);
            x += i32::from(key.fifths).abs() + 1;
        }
        if was.metre != is.metre {
            self.draw_metre(canvas, x, is.metre);
        }
    }

    fn draw_barline(&self, canvas: &mut Canvas, x: i32, bar: usize) {
        let view = self.layout.view;
        let is_last = bar + 1 == view.score.measures.len();
        let bounds_loop = view.in_passage(bar) != view.in_passage(bar + 1);
        // Beside the space, the top line, an inner line and the bottom line.
        let (glyphs, style) = match (is_last, bounds_loop) {
            (true, _) => (['┃', '┒', '┨', '┚'], view.styles.note),
            (false, true) => (['║', '╥', '╫', '╨'], view.styles.label),
            (false, false) => (['│', '┬', '┼', '┴'], view.styles.staff_line),
        };
        let lines = self.rows.lines();
        for y in lines[0].0..=lines[4].0 {
            let glyph = match lines.iter().position(|line| *line == (y, '─')) {
                None => glyphs[0],
                Some(0) => glyphs[1],
                Some(4) => glyphs[3],
                Some(_) => glyphs[2],
            };
            canvas.put(x, y, glyph, style);
        }
    }

    fn draw_clef(&self, canvas: &mut Canvas, x: i32, clef: Clef) {
        let (g_line, f_line) = (self.rows.nearest(2), self.rows.nearest(6));
        let full_size = self.rows.contains(g_line - TREBLE.1) && self.rows.contains(g_line + 2);
        let ((art, anchor), line) = match clef {
            Clef::Treble if full_size => (TREBLE, g_line),
            Clef::Treble => (SHORT_TREBLE, g_line),
            Clef::Bass => (BASS, f_line),
        };
        for (y, row) in (line - anchor..)
            .zip(art)
            .filter(|(y, _)| self.rows.contains(*y))
        {
            for (x, glyph) in (x..).zip(row.chars()).filter(|(_, glyph)| *glyph != ' ') {
                canvas.put(x, y, glyph, self.layout.view.styles.note);
            }
        }
    }

    fn draw_key(&self, canvas: &mut Canvas, x: i32, key: Key, clef: Clef, cancels: bool) {
        let sign = super::notes::sign(if cancels { 0 } else { key.fifths.signum() });
        for (x, place) in (x..).zip(signature(key, clef)) {
            // A sign whose row was given up stands an octave away, on the same letter.
            if let Some(y) = [place, place - 7, place + 7]
                .into_iter()
                .find_map(|place| self.rows.row_of(place))
            {
                canvas.text(x, y, sign, self.layout.view.styles.note);
            }
        }
    }

    fn draw_metre(&self, canvas: &mut Canvas, x: i32, metre: Metre) {
        let (middle, width) = (self.rows.nearest(4), metre_width(metre) as usize);
        for (y, number) in [(middle - 1, metre.beats), (middle + 1, metre.unit)] {
            canvas.text(
                x,
                y,
                &format!("{number:>width$}"),
                self.layout.view.styles.note,
            );
        }
    }
}
