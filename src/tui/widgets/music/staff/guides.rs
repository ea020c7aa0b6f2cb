//! What helps a player keep their place: the cursor, bar numbers, octave signs and wrong keys.

use super::super::canvas::Canvas;
use super::super::marks::WRONG_KEY;
use super::layout::{Layout, Stave};
use super::notes::sign;
use crate::notation::place_of;
use crate::score::{Pitch, Quarters};

impl Layout<'_> {
    pub(super) fn draw_guides(&self, canvas: &mut Canvas) {
        let styles = self.view.styles;
        let (Some(upper), Some(lower)) = (self.system.staves.first(), self.system.staves.last())
        else {
            return;
        };
        let top = self.system.ruler.unwrap_or(upper.top);
        let cursor = self.on_canvas(self.cursor);
        canvas.put_if_free(cursor, top, '▼', styles.cursor);
        canvas.margin = 0;
        for stave in self.staves() {
            self.bars()
                .for_each(|bar| stave.draw_octave_sign(canvas, bar));
        }
        // As in print, a pickup has no number.
        let numbered = |bar: &usize| self.view.score.measures[*bar].number > 0;
        for bar in self.bars().filter(numbered) {
            let x = self.on_canvas(self.spacing.barlines[bar]).max(self.gutter);
            let number = self.view.bar_label(bar);
            // The first number may reach into the gutter, clear of the cursor.
            let width = number.chars().count() as i32;
            let spots = [
                (x + 2 - width.max(2), top),
                (x - width, top),
                (x + 1, top),
                (x, upper.bottom()),
                (x, lower.top),
            ];
            canvas.label(spots, &number, styles.label);
        }
        canvas.margin = self.gutter;
        for &(time, key) in self.view.wrong_keys {
            self.draw_wrong_key(canvas, time, self.view.spelled(key, time));
        }
        for y in upper.top..=lower.bottom() {
            canvas.put_if_free(cursor, y, '┊', styles.cursor);
        }
    }

    /// On the staff whose notes it is nearest to, by name if that staff has no row for it.
    fn draw_wrong_key(&self, canvas: &mut Canvas, time: Quarters, pitch: Pitch) {
        let view = self.view;
        let written = view.engraving.written_time(view.score, time);
        let (x, bar) = (
            self.on_canvas(self.spacing.x_at(written)),
            view.score.measure_index_at(written),
        );
        let offset = written - view.score.measures[bar].start;
        let placed = self
            .staves()
            .filter(|stave| view.hands.includes(stave.hand))
            .map(|stave| {
                let staff = stave.staff(bar);
                let place = place_of(pitch, staff.clef_at(offset), staff.octave);
                let heads = staff
                    .events()
                    .filter(|event| (event.offset..event.end()).contains(&offset))
                    .flat_map(|event| &event.heads);
                (
                    heads
                        .map(|head| head.place.abs_diff(place))
                        .min()
                        .unwrap_or(place.abs_diff(4) + 2),
                    stave,
                    place,
                )
            });
        let Some((_, stave, place)) = placed.min_by_key(|(distance, ..)| *distance) else {
            return;
        };
        let y = stave.rows.nearest(place);
        let text = match stave.rows.row_of(place) {
            Some(_) if pitch.alter == 0 => WRONG_KEY.to_string(),
            Some(_) => format!("{WRONG_KEY}{}", sign(pitch.alter)),
            None => format!("{WRONG_KEY}{pitch}"),
        };
        if self.shows(x) {
            canvas.label(
                [0, 1, 2, -2, 3, -3, -4].map(|cells| (x + cells, y)),
                &text,
                view.styles.note_wrong,
            );
        }
    }
}

impl Stave<'_> {
    /// It changes what every note in the bar means, so it is drawn even if it must cover a stem.
    fn draw_octave_sign(&self, canvas: &mut Canvas, bar: usize) {
        let (text, hook, y) = match self.staff(bar).octave {
            0 => return,
            1.. => ("8va", '┐', self.rows.top),
            _ => ("8vb", '┘', self.rows.bottom()),
        };
        let layout = self.layout;
        let style = layout.view.styles.label;
        let from = layout
            .on_canvas(layout.spacing.barlines[bar])
            .max(layout.gutter);
        let to = layout
            .on_canvas(layout.spacing.barlines[bar + 1])
            .min(canvas.width());
        let goes_on = bar + 1 < layout.view.engraving.bars.len()
            && self.staff(bar + 1).octave == self.staff(bar).octave;
        for x in from..to {
            if canvas.holds(x, y, &[" "]) {
                canvas.put(
                    x,
                    y,
                    if x + 1 == to && !goes_on { hook } else { '┄' },
                    style,
                );
            }
        }
        // A page that begins in mid-bar has notes from its first cell.
        let start = if from == layout.gutter {
            from - 2
        } else {
            from
        };
        canvas.text(start, y, text, style);
    }
}
