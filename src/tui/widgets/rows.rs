//! A list with one row chosen. Only the rows in sight are made.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Styled;
use ratatui::text::Line;

use crate::tui::action::Action;
use crate::tui::theme::Theme;

const POINTER: &str = "▸ ";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cursor(pub usize);

impl Cursor {
    pub const PAGE: usize = 15;

    /// False if `action` is not a movement.
    pub fn step(&mut self, action: Action, rows: usize) -> bool {
        let here = self.within(rows);
        let there = match action {
            Action::Up => here.saturating_sub(1),
            Action::Down => here + 1,
            Action::PageUp => here.saturating_sub(Self::PAGE),
            Action::PageDown => here + Self::PAGE,
            Action::First => 0,
            Action::Last => rows,
            _ => return false,
        };
        self.0 = Self(there).within(rows);
        true
    }

    pub fn within(self, rows: usize) -> usize {
        self.0.min(rows.saturating_sub(1))
    }

    pub fn on<T>(self, rows: &[T]) -> Option<&T> {
        rows.get(self.within(rows.len()))
    }
}

/// Items of two lines, with air between them if there is room.
pub fn draw_pairs<'a, T>(
    frame: &mut Frame,
    area: Rect,
    theme: &Theme,
    cursor: Cursor,
    items: &'a [T],
    lines: impl Fn(&'a T, usize) -> [Line<'a>; 2],
) {
    if usize::from(area.height) < 3 * items.len() {
        return draw_rows(frame, area, theme, cursor, items, lines);
    }
    draw_rows(frame, area, theme, cursor, items, |item, width| {
        let [first, second] = lines(item, width);
        [first, second, Line::default()]
    });
}

/// `lines` makes an item's `N` lines for a width.
pub fn draw_rows<'a, T, const N: usize>(
    frame: &mut Frame,
    area: Rect,
    theme: &Theme,
    cursor: Cursor,
    items: &'a [T],
    lines: impl Fn(&'a T, usize) -> [Line<'a>; N],
) {
    let (chosen, fitting) = (
        cursor.within(items.len()),
        (usize::from(area.height) / N).max(1),
    );
    let first = chosen
        .saturating_sub(fitting / 2)
        .min(items.len().saturating_sub(fitting));
    let width = usize::from(area.width).saturating_sub(2);
    let shown = items.iter().enumerate().skip(first).take(fitting);
    let lines = shown.flat_map(|(place, item)| {
        lines(item, width)
            .into_iter()
            .enumerate()
            .map(move |(row, line)| (place == chosen && row == 0, line))
    });
    for ((is_chosen, mut line), row) in lines.zip(area.rows()) {
        line.spans.insert(
            0,
            if is_chosen { POINTER } else { "  " }.set_style(theme.accent),
        );
        frame.render_widget(line, row);
        if is_chosen {
            frame.buffer_mut().set_style(row, theme.selected);
        }
    }
}
