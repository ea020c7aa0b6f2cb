//! A short bar within a line of text.

use ratatui::style::Style;
use ratatui::text::Span;

/// `share` runs from 0 to 1.
pub fn gauge(share: f64, width: usize, full: Style, empty: Style) -> [Span<'static>; 2] {
    let filled = ((share * width as f64).round() as usize).min(width);
    [
        Span::styled("━".repeat(filled), full),
        Span::styled("┄".repeat(width - filled), empty),
    ]
}
