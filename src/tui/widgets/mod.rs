//! Parts that screens are drawn from.

mod calendar;
mod gauge;
mod heat_map;
mod input;
pub mod music;
mod rows;

use ratatui::style::Styled;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Padding};

pub use calendar::practice_calendar;
pub use gauge::gauge;
pub use heat_map::{heat_cell, heat_legend, heat_map};
pub use input::{Search, draw_input};
pub use rows::{Cursor, draw_pairs, draw_rows};

use super::theme::Theme;

pub fn panel(theme: &Theme, title: &str) -> Block<'static> {
    let block = Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(theme.border)
        .padding(Padding::horizontal(1));
    block.title(format!(" {title} ").set_style(theme.title))
}

/// Keys, each followed by what it does. An action that has no key is left out.
pub fn key_hints<K: Into<String>, W: Into<String>>(
    theme: &Theme,
    hints: impl IntoIterator<Item = (K, W)>,
) -> Line<'static> {
    let hints = hints
        .into_iter()
        .map(|(key, words)| (key.into(), words.into()))
        .filter(|(key, _)| !key.is_empty());
    hints
        .flat_map(|(key, words)| {
            [
                Span::styled(format!(" {key} "), theme.key),
                Span::styled(words + " ", theme.quiet),
            ]
        })
        .collect()
}
