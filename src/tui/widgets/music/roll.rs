//! Notes falling onto a keyboard.

use ratatui::style::Modifier;

use super::canvas::Canvas;
use super::keyboard::KeyColumns;
use super::marks::WRONG_KEY;
use super::{Keyboard, MusicView, NoteMark};
use crate::score::{Hand, KeyRange, Note, Quarters};

struct Roll<'a> {
    view: &'a MusicView<'a>,
    columns: KeyColumns,
    /// The row of the notes that are due.
    now: i32,
    /// Rows above the keyboard. Those under `now` show how the last notes went.
    rows: i32,
    row_length: Quarters,
}

pub fn draw(view: &MusicView, canvas: &mut Canvas) {
    let (keyboard_rows, past_rows) = match canvas.height() {
        ..6 => (1, 0),
        6..12 => (2, 1),
        12..26 => (3, 2),
        _ => (4, 3),
    };
    let rows = (canvas.height() - keyboard_rows).max(0);
    let now = rows - 1 - past_rows;
    let roll = Roll {
        view,
        columns: key_columns(view, canvas.width()),
        now,
        rows,
        row_length: row_length(view.engraving.pulse, now),
    };
    roll.draw_grid(canvas);
    roll.draw_notes(canvas);
    for &(time, key) in view.wrong_keys {
        // Kept in sight for as long as they are given.
        let y = roll.row_of(time).max(now + 1).min(rows - 1);
        canvas.put(
            roll.columns.middle(key).min(canvas.width() - 1).max(0),
            y,
            WRONG_KEY,
            view.styles.note_wrong,
        );
    }
    let keyboard = Keyboard {
        held: view.held,
        expected: view.expected,
        range: view.range,
        styles: view.styles,
    };
    keyboard.draw(canvas, roll.columns, rows..canvas.height());
}

/// The piece's keys. If they do not fit, those around the notes of this bar and the next.
fn key_columns(view: &MusicView, width: i32) -> KeyColumns {
    let bars = &view.score.measures[view.bar()..];
    let near = view
        .score
        .notes_between(bars[0].start, bars.get(1).unwrap_or(&bars[0]).end());
    let near = KeyRange::spanning(view.score.notes[near].iter().map(Note::key));
    let wanted = view.engraving.keys.unwrap_or(view.range);
    KeyColumns::new(wanted, view.range, near, width)
}

/// Two rows for the piece's quick notes if a bar of 4/4 still fits, else one.
fn row_length(pulse: Quarters, rows_ahead: i32) -> Quarters {
    let roomy = pulse * i64::from(rows_ahead) >= Quarters::whole(7);
    (if roomy { pulse / 2 } else { pulse }).clamp(Quarters::ratio(1, 8), Quarters::ratio(1, 2))
}

impl Roll<'_> {
    /// Rows are fixed in the music, so that all notes move down together and keep their lengths.
    fn row_of(&self, time: Quarters) -> i32 {
        let step = |time: Quarters| (time + self.row_length / 4).0.div_euclid(self.row_length.0);
        self.now - (step(time) - step(self.view.position)).clamp(-1 << 20, 1 << 20) as i32
    }

    /// From before the bottom row to after the top one.
    fn times(&self) -> (Quarters, Quarters) {
        let rows_on = |rows: i32| self.view.position + self.row_length * rows.into();
        (rows_on(self.now - self.rows), rows_on(self.now + 2))
    }

    fn draw_grid(&self, canvas: &mut Canvas) {
        let (score, styles) = (self.view.score, self.view.styles);
        for key in self.columns.keys().filter(|key| key.is_multiple_of(12)) {
            (0..self.rows).for_each(|y| {
                canvas.put(
                    self.columns.edge(key),
                    y,
                    self.columns.edge_glyph(),
                    styles.staff_line,
                )
            });
        }
        canvas.rule(0..canvas.width(), self.now, '═', styles.cursor);
        let (from, to) = self.times();
        let (first, last) = (score.measure_index_at(from), score.measure_index_at(to));
        for (index, bar) in (first..=last).zip(&score.measures[first..]) {
            let y = self.row_of(bar.start);
            if y < self.rows {
                if y != self.now {
                    canvas.rule(0..canvas.width(), y, '_', styles.staff_line);
                }
                canvas.text(0, y, &self.view.bar_label(index), styles.label);
            }
        }
    }

    fn draw_notes(&self, canvas: &mut Canvas) {
        let score = self.view.score;
        let (from, to) = self.times();
        let bar = score.measure_index_at(from);
        let held_over = self.view.engraving.held_into(bar).iter().copied();
        let notes = held_over.chain(score.notes_between(score.measures[bar].start, to));
        // The player's own notes go on top.
        for own in [false, true] {
            for index in notes
                .clone()
                .filter(|&index| (self.view.mark(index) != NoteMark::NotYours) == own)
            {
                if let Some(note) = score.notes.get(index) {
                    self.draw_note(canvas, note, self.view.mark(index));
                }
            }
        }
    }

    fn draw_note(&self, canvas: &mut Canvas, note: &Note, mark: NoteMark) {
        let styles = self.view.styles;
        let style = styles.of_mark(mark, styles.of_hand(note.hand));
        let head = self.row_of(note.onset);
        let top = (self.row_of(note.end()) + 1).min(head);
        let foot = head.min(self.rows - 1);
        if top > foot {
            return;
        }
        if !self.columns.shown.contains(note.key()) {
            let (x, arrow) = if note.key() < self.columns.shown.lowest {
                (0, '◂')
            } else {
                (canvas.width() - 1, '▸')
            };
            return canvas.put(x, foot, arrow, style);
        }
        let cells = self.columns.of(note.key());
        let body = match (mark, note.hand) {
            (NoteMark::NotYours, _) => '░',
            (_, Hand::Right) => '█',
            (_, Hand::Left) => '▒',
        };
        (top.max(0)..=foot).for_each(|y| canvas.rule(cells.clone(), y, body, style));
        let sign = match mark {
            NoteMark::Waiting if foot < head => return,
            NoteMark::NotYours => return,
            NoteMark::Waiting if self.view.note_names => note.pitch.name(),
            NoteMark::Waiting => note
                .finger
                .map_or(mark.head(false).to_string(), |finger| finger.to_string()),
            _ => mark.head(false).to_string(),
        };
        let plate = style.add_modifier(Modifier::REVERSED);
        let spare = (cells.len() as i32 - sign.chars().count() as i32).max(0);
        canvas.rule(cells.clone(), foot, ' ', plate);
        canvas.text(cells.start + spare / 2, foot, &sign, plate);
    }
}
