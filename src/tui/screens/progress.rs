//! Progress: the level over time, the days of practice, and each piece's trend.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::Styled;
use ratatui::symbols::Marker;
use ratatui::text::Line;
use ratatui::widgets::{Axis, Chart, Dataset, GraphType, Paragraph, Wrap};

use crate::coach::PieceSummary;
use crate::library::write_file;
use crate::records::{Calendar, RATINGS, spoken_minutes, typed};
use crate::text::{listed, padded, sparkline};
use crate::tui::action::Action;
use crate::tui::app::App;
use crate::tui::dialogs::{Menu, Prompt};
use crate::tui::widgets::{draw_rows, panel, practice_calendar};

const TREND: usize = 8;

impl App {
    pub(in crate::tui) fn act_on_progress(&mut self, action: Action) {
        let pieces = &self.data.summary.pieces;
        match action {
            Action::Open => self
                .progress
                .on(pieces)
                .and_then(|summary| self.data.shelf.get(summary.piece.as_deref()?))
                .cloned()
                .map_or((), |piece| self.show_details(piece)),
            Action::Goal => self.show(Prompt::new(
                "Weekly goal",
                "Such as 100 min or 3h. With 0 there is none.",
                |app, text| {
                    let minutes = typed::minutes(text)?.round() as u32;
                    app.prefer(move |preferences| preferences.weekly_goal_minutes = minutes);
                    Ok(())
                },
            )),
            Action::Report => {
                let menu = Menu::new("Report for the teacher")
                    .item('1', "The last week", |app| app.report(7, false))
                    .item('2', "The last four weeks", |app| app.report(28, false));
                self.show(menu.item(
                    '3',
                    "The last week, with my moods and private notes",
                    |app| app.report(7, true),
                ));
            }
            _ => drop(self.progress.step(action, pieces.len())),
        }
    }

    fn report(&mut self, days: u16, with_notes: bool) {
        let now = self.now.wall;
        self.write_out("Writing", move |library| {
            let (name, page) = library.report(days, with_notes, now)?;
            let path = library.export_path(&name)?;
            write_file(&path, page.as_bytes()).map(|()| path)
        });
    }

    pub(in crate::tui) fn draw_progress(&self, frame: &mut Frame, area: Rect) {
        let theme = &self.look.theme;
        let words = self.learner_lines();
        let rows = [
            Constraint::Length(words.len() as u16),
            Constraint::Length(if area.height >= 30 { 13 } else { 10 }),
            Constraint::Fill(1),
        ];
        let [top, charts, pieces] = area.layout(&Layout::vertical(rows));
        frame.render_widget(Paragraph::new(words), top.inner(Margin::new(1, 0)));
        let [level, days] = charts.layout(&Layout::horizontal([Constraint::Fill(1); 2]));
        self.draw_level_chart(frame, level);
        let mut calendar = practice_calendar(
            self.calendar.day_of(self.now.wall),
            usize::from(days.width).saturating_sub(4),
            |day| self.data.minutes_on(day),
            theme,
        );
        calendar.splice(0..0, (days.height > 10).then(Line::default));
        let legend = Line::styled(" ▂ some  ▄ 20 min  ▇ 45 ", theme.quiet).right_aligned();
        frame.render_widget(
            Paragraph::new(calendar).block(panel(theme, "Minutes a day").title_bottom(legend)),
            days,
        );
        let block = panel(theme, "Pieces").title(
            Line::styled(
                format!(" {:10}{:14}{:13}", "time", "right notes", "tempo"),
                theme.quiet,
            )
            .right_aligned(),
        );
        draw_rows(
            frame,
            block.inner(pieces),
            theme,
            self.progress,
            &self.data.summary.pieces,
            |summary, width| [self.trend_line(summary, width)],
        );
        frame.render_widget(block, pieces);
    }

    fn learner_lines(&self) -> Vec<Line<'_>> {
        let (theme, learner) = (&self.look.theme, &self.data.learner);
        let (low, high) = learner.prepared.range();
        let source = if learner.measured {
            ""
        } else {
            ", self-reported"
        };
        let mut level = vec![
            format!("Level {:.1}", learner.prepared.level).set_style(theme.title),
            format!(" (likely {low:.1} to {high:.1}{source})").set_style(theme.quiet),
        ];
        level.extend(learner.reading.into_iter().flat_map(|reading| {
            [
                "    Sight-reading ".set_style(theme.quiet),
                format!("{:.1}", reading.level).into(),
            ]
        }));
        let demands = [
            ("Strong in ", learner.strongest()),
            ("To work on: ", learner.weakest()),
        ]
        .into_iter()
        .filter_map(|(words, demand)| {
            Some([
                words.set_style(theme.quiet),
                format!("{}    ", demand?.words()).into(),
            ])
        });
        let felt = RATINGS
            .iter()
            .zip(self.data.summary.accuracy_by_rating)
            .filter(|(_, (_, takes))| *takes > 0)
            .map(|(words, (accuracy, _))| format!("{words} {:.0}%", 100.0 * accuracy));
        let felt = Some(listed(felt))
            .filter(|felt| !felt.is_empty())
            .map(|felt| {
                Line::from(vec![
                    "Felt, and measured: ".set_style(theme.quiet),
                    felt.into(),
                ])
            });
        let level = if learner.over_time.is_empty() {
            Line::styled(
                "Your level shows here once you have played or logged something.",
                theme.quiet,
            )
        } else {
            level.into()
        };
        [level, self.week_spans().into(), demands.flatten().collect()]
            .into_iter()
            .chain(felt)
            .filter(|line| line.width() > 0)
            .collect()
    }

    fn draw_level_chart(&self, frame: &mut Frame, area: Rect) {
        let theme = &self.look.theme;
        let (levels, block) = (&self.data.learner.over_time, panel(theme, "Level"));
        let [(first, _), .., (last, _)] = levels[..] else {
            return frame.render_widget(
                Paragraph::new("The line begins with your second day of practice.")
                    .style(theme.quiet)
                    .wrap(Wrap { trim: true })
                    .block(block),
                area,
            );
        };
        let points: Vec<_> = levels
            .iter()
            .map(|(day, level)| {
                (
                    Calendar::days_between(first, *day) as f64,
                    f64::from(*level),
                )
            })
            .collect();
        let (low, high) = points
            .iter()
            .fold((10.0, 0.0), |(low, high): (f64, f64), (_, level)| {
                (low.min(level.floor()), high.max(level.floor() + 1.0))
            });
        let format = if first.year() == last.year() {
            "%-d %b"
        } else {
            "%b %Y"
        };
        let days = Axis::default()
            .bounds([0.0, Calendar::days_between(first, last) as f64])
            .labels([first, last].map(|day| day.strftime(format).to_string()));
        let line = Dataset::default()
            .marker(Marker::Braille)
            .graph_type(GraphType::Line)
            .style(theme.accent)
            .data(&points);
        let chart = Chart::new(vec![line])
            .x_axis(days.style(theme.border))
            .y_axis(
                Axis::default()
                    .bounds([low, high])
                    .labels([low, high].map(|level| level.to_string()))
                    .style(theme.border),
            );
        frame.render_widget(chart.style(theme.text).block(block), area);
    }

    fn trend_line(&self, summary: &PieceSummary, width: usize) -> Line<'static> {
        let theme = &self.look.theme;
        let lately = |values: &[f32], least_span| {
            padded(
                &sparkline(
                    &values[values.len().saturating_sub(TREND)..],
                    TREND,
                    least_span,
                ),
                TREND,
            )
        };
        let mut spans = vec![
            padded(
                &self.data.shelf.name_of(summary.piece.as_deref()),
                width.saturating_sub(39),
            )
            .into(),
            format!("{:>8}    ", spoken_minutes(summary.minutes.total())).set_style(theme.quiet),
        ];
        match (summary.accuracies.last(), summary.ratings.last()) {
            (Some(&accuracy), _) => spans.push(
                format!(
                    "{:>3.0}% {} ",
                    100.0 * accuracy,
                    lately(&summary.accuracies, 0.1)
                )
                .set_style(theme.of_accuracy(accuracy)),
            ),
            (None, Some(&rating)) => spans.push(
                format!("you said: {}", RATINGS[usize::from(rating) - 1]).set_style(theme.quiet),
            ),
            _ => {}
        }
        spans.extend(summary.tempos.last().map(|bpm| {
            format!("{bpm:>3.0} {}", lately(&summary.tempos, 10.0)).set_style(theme.accent)
        }));
        Line::from(spans)
    }
}
