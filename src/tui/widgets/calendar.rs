//! Minutes a day, with a column for each week.

use jiff::ToSpan;
use jiff::civil::Date;
use ratatui::style::Styled;
use ratatui::text::Line;

use crate::records::Calendar;
use crate::tui::theme::Theme;

/// The months, and then the days from Monday to Sunday, for as many weeks as fit `width`.
pub fn practice_calendar(
    today: Date,
    width: usize,
    minutes_on: impl Fn(Date) -> f64,
    theme: &Theme,
) -> Vec<Line<'static>> {
    let weeks = (width.saturating_sub(2) / 2).clamp(1, 53) as i64;
    let mondays: Vec<_> = (0..weeks)
        .rev()
        .map(|back| Calendar::monday_of(today).saturating_sub(back.weeks()))
        .collect();
    let month = |weeks: &[Date]| {
        format!(
            "{:1$}",
            if weeks.len() > 1 {
                weeks[0].strftime("%b").to_string()
            } else {
                String::new()
            },
            2 * weeks.len()
        )
    };
    let months: String = mondays
        .chunk_by(|a, b| a.month() == b.month())
        .map(month)
        .collect();
    let cell = |day: Date| match minutes_on(day) {
        _ if day > today => "  ".into(),
        45.0.. => "▇ ".set_style(theme.good),
        20.0.. => "▄ ".set_style(theme.good),
        minutes if minutes > 0.0 => "▂ ".set_style(theme.good),
        _ => "· ".set_style(theme.border),
    };
    let row = |(letter, offset): (char, i64)| {
        [format!("{letter} ").set_style(theme.quiet)]
            .into_iter()
            .chain(
                mondays
                    .iter()
                    .map(|monday| cell(monday.saturating_add(offset.days()))),
            )
            .collect()
    };
    [Line::styled(format!("  {months}"), theme.quiet)]
        .into_iter()
        .chain("MTWTFSS".chars().zip(0..).map(row))
        .collect()
}
