//! For reading from a book: the bar number, the beat and a map of the bars, all large.

use ratatui::style::{Modifier, Style};

use super::canvas::Canvas;
use super::marks::WRONG_KEY;
use super::{BigText, MusicView, NoteMark};
use crate::notation::missing_start;
use crate::score::{Hand, Quarters};

/// A mark, a number of up to three digits, and a blank on each side.
const MAP_CELL: i32 = 6;
/// More beats than this are not counted by eye.
const MOST_BEATS: i64 = 16;

pub fn draw(view: &MusicView, canvas: &mut Canvas) {
    let height = canvas.height();
    let (beat_rows, map_rows) = match height {
        ..8 => (1, 0),
        8..16 => (1, 1),
        16..26 => (2, 3),
        _ => (3, 5),
    };
    let air = i32::from(height >= 16);
    let map_top = height - map_rows;
    let names_row = map_top - air - i32::from(map_rows > 0);
    let beats_top = names_row - air - beat_rows;
    let number = view.score.measures[view.bar()].number.to_string();
    BigText {
        text: &number,
        style: view.styles.note,
    }
    .draw(canvas, air..beats_top - air);
    draw_beats(view, canvas, beats_top..beats_top + beat_rows);
    if map_rows > 0 {
        draw_due(view, canvas, names_row);
        draw_map(view, canvas, map_top);
    }
}

fn draw_beats(view: &MusicView, canvas: &mut Canvas, rows: std::ops::Range<i32>) {
    let bar = &view.score.measures[view.bar()];
    let beat = bar.metre.beat_length();
    let count = (bar.metre.bar_length().0 / beat.0).max(1);
    let into_bar = view.engraving.written_time(view.score, view.position) - bar.start
        + missing_start(&view.score.measures, view.bar());
    let now = (into_bar.0 / beat.0).clamp(0, count - 1);
    if count > MOST_BEATS || i64::from(canvas.width()) < 4 * count {
        return canvas.centred(
            rows.start,
            &format!("beat {} of {count}", now + 1),
            view.styles.label,
        );
    }
    let pitch = (canvas.width() / count as i32).min(14);
    let left = (canvas.width() - pitch * count as i32) / 2 + 1;
    for index in 0..count {
        let (glyph, style) = if index == now {
            ('█', view.styles.cursor)
        } else {
            ('░', view.styles.staff_line)
        };
        let x = left + pitch * index as i32;
        rows.clone()
            .for_each(|y| canvas.rule(x..x + pitch - 2, y, glyph, style));
        let plate = if index == now {
            style.add_modifier(Modifier::REVERSED)
        } else {
            view.styles.label
        };
        canvas.text(
            x + (pitch - 3) / 2,
            rows.start.midpoint(rows.end),
            &(index + 1).to_string(),
            plate,
        );
    }
}

/// Names the keys that are due if names are on, and the last wrong key in any case.
fn draw_due(view: &MusicView, canvas: &mut Canvas, y: i32) {
    let next = view
        .score
        .notes_between(view.position, Quarters(i64::MAX))
        .start;
    let onset = view.score.notes.get(next).map(|note| note.onset);
    let due = || {
        view.score.notes[next..]
            .iter()
            .take_while(|note| Some(note.onset) == onset)
    };
    let of_hand = |(hand, word): (Hand, &str)| {
        let names: Vec<_> = due()
            .filter(|note| note.hand == hand)
            .map(|note| note.pitch.to_string())
            .collect();
        (view.note_names && view.hands.includes(hand) && !names.is_empty())
            .then(|| format!("{word} {}", names.join(" ")))
    };
    let names: Vec<_> = [(Hand::Left, "left"), (Hand::Right, "right")]
        .into_iter()
        .filter_map(of_hand)
        .collect();
    canvas.centred(y, &names.join("    "), view.styles.note);
    if let Some(&(time, key)) = view.wrong_keys.last() {
        let text = format!("{WRONG_KEY} {}", view.spelled(key, time));
        canvas.label([(canvas.width() - 8, y)], &text, view.styles.note_wrong);
    }
}

/// Rows of bars from `top` down. The last row is always one that is still to come.
fn draw_map(view: &MusicView, canvas: &mut Canvas, top: i32) {
    // Phrases mostly come in fours, so they line up.
    let across = match canvas.width() / MAP_CELL {
        few @ ..4 => few.max(1),
        many => many / 4 * 4,
    } as usize;
    let (rows, bars) = ((canvas.height() - top) as usize, &view.score.measures);
    let turn = rows.saturating_sub(1).max(1);
    let first_row =
        (view.bar() / across / turn * turn).min(bars.len().div_ceil(across).saturating_sub(rows));
    let left = (canvas.width() - MAP_CELL * across.min(bars.len()) as i32).max(0) / 2;
    for (slot, index) in (first_row * across..bars.len())
        .take(rows * across)
        .enumerate()
    {
        let (x, y) = (
            left + MAP_CELL * (slot % across) as i32,
            top + (slot / across) as i32,
        );
        let (sign, style) = verdict(view, index);
        let (open, close, style) = match index == view.bar() {
            true => (
                '[',
                ']',
                style
                    .patch(view.styles.cursor)
                    .add_modifier(Modifier::REVERSED),
            ),
            false => (' ', ' ', style),
        };
        canvas.text(
            x,
            y,
            // The mark goes first, since `2Ø` reads as twenty.
            &format!("{open}{sign}{:<3}{close}", bars[index].number),
            style,
        );
    }
}

/// A bar's worst mark. It counts as right only once all of its notes are.
fn verdict(view: &MusicView, index: usize) -> (char, Style) {
    let bar = &view.score.measures[index];
    let marks = view
        .marks
        .get(view.score.notes_between(bar.start, bar.end()))
        .unwrap_or_default();
    let stray = view
        .wrong_keys
        .iter()
        .any(|(time, _)| (bar.start..bar.end()).contains(time));
    let worst = [
        NoteMark::Wrong,
        NoteMark::Missed,
        NoteMark::Waiting,
        NoteMark::Right,
    ]
    .into_iter()
    .find(|mark| marks.contains(mark));
    match if stray { Some(NoteMark::Wrong) } else { worst } {
        None | Some(NoteMark::Waiting) if view.in_passage(index) => ('↻', view.styles.note),
        None | Some(NoteMark::Waiting) => (' ', view.styles.label),
        Some(mark) => (
            mark.head(false),
            view.styles.of_mark(mark, view.styles.note),
        ),
    }
}
