//! How each bar went, by shape as well as colour.

use ratatui::style::Styled;
use ratatui::text::{Line, Span};

use crate::listen::BarResult;
use crate::tui::theme::Theme;

const LABEL: usize = 6;

/// `None` is a bar that was not played.
pub fn heat_cell(accuracy: Option<f32>, width: usize, theme: &Theme) -> Span<'static> {
    let glyph = match accuracy {
        None => "·",
        Some(0.95..) => "▇",
        Some(0.8..) => "▄",
        Some(_) => "×",
    };
    glyph
        .repeat(width)
        .set_style(accuracy.map_or(theme.border, |accuracy| theme.of_accuracy(accuracy)))
}

pub fn heat_legend(theme: &Theme) -> Line<'static> {
    let kinds = [(1.0, "clean"), (0.9, "slips"), (0.0, "trouble")];
    kinds
        .into_iter()
        .flat_map(|(accuracy, words)| {
            [
                " ".into(),
                heat_cell(Some(accuracy), 1, theme),
                format!(" {words} ").set_style(theme.quiet),
            ]
        })
        .collect()
}

/// Bar numbers, each hand and the stops, in as much detail as fits `height` lines.
pub fn heat_map(
    bars: &[BarResult],
    width: usize,
    height: usize,
    theme: &Theme,
) -> Vec<Line<'static>> {
    let room = width.saturating_sub(LABEL).max(4);
    let fits = |(cell, rows): &(usize, usize)| bars.len().div_ceil(room / cell) * rows <= height;
    let (cell, rows) = [(4, 4), (3, 4), (2, 4), (1, 4), (1, 2)]
        .into_iter()
        .find(fits)
        .unwrap_or((1, 2));
    // A very long take shows the worst of each few bars.
    let merged = bars
        .len()
        .div_ceil(room / cell * (height / rows).max(1))
        .max(1);
    let columns: Vec<_> = bars
        .chunks(merged)
        .filter_map(|group| {
            group
                .iter()
                .min_by(|a, b| a.accuracy.total_cmp(&b.accuracy))
        })
        .collect();
    let mut lines = Vec::new();
    for system in columns.chunks(room / cell) {
        let label = |words: &str| format!("{words:LABEL$}").set_style(theme.quiet);
        let strip = |words, accuracy: fn(&BarResult) -> Option<f32>| {
            let cells = system.iter().flat_map(|bar| {
                [
                    heat_cell(accuracy(bar), (cell - 1).max(1), theme),
                    " ".repeat(usize::from(cell > 1)).into(),
                ]
            });
            [label(words)].into_iter().chain(cells).collect::<Line>()
        };
        let every = 4_usize.div_ceil(cell).max(1)
            - usize::from(cell == 3 && bars.iter().all(|bar| bar.number < 100));
        let numbers: String = system
            .iter()
            .step_by(every)
            .map(|bar| format!("{:<1$}", bar.number, every * cell))
            .collect();
        lines.push(Line::from(vec![
            label("bar"),
            numbers.set_style(theme.quiet),
        ]));
        if rows == 2 {
            lines.push(strip("", |bar| Some(bar.accuracy)));
            continue;
        }
        let stop = |bar: &&BarResult| {
            format!(
                "{:cell$}",
                if bar.restarts > 0 {
                    "↺"
                } else if bar.hesitations > 0 {
                    "…"
                } else {
                    ""
                }
            )
        };
        let stops: String = system.iter().map(stop).collect();
        let stops = if stops.trim().is_empty() {
            Line::default()
        } else {
            Line::from(vec![label("stops"), stops.set_style(theme.warning)])
        };
        lines.extend([
            strip("right", |bar| bar.right),
            strip("left", |bar| bar.left),
            stops,
        ]);
    }
    lines
}
