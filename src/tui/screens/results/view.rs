//! Draws the results of a take.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::Styled;
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Wrap};

use super::Results;
use crate::listen::Assessment;
use crate::practice::Mode;
use crate::records::{RATINGS, Take, spoken_minutes};
use crate::text::{counted, listed};
use crate::tui::action::Action;
use crate::tui::app::App;
use crate::tui::widgets::{draw_pairs, heat_legend, heat_map, panel};

impl App {
    pub(in crate::tui) fn draw_results(&self, frame: &mut Frame, area: Rect) {
        let Some(results) = &self.results else { return };
        let (theme, width) = (&self.look.theme, area.width.saturating_sub(4));
        let assessment = results
            .review
            .assessment
            .as_ref()
            .filter(|assessment| !assessment.bars.is_empty());
        let headline = Paragraph::new(assessment.map_or_else(
            || self.free_play_lines(results),
            |assessment| self.assessment_lines(results, assessment),
        ))
        .wrap(Wrap { trim: true });
        let headline_rows = headline.line_count(width) as u16;
        let map_rows = usize::from(area.height.saturating_sub(headline_rows + 12)).clamp(2, 16);
        let map = assessment
            .map(|assessment| heat_map(&assessment.bars, width.into(), map_rows, theme))
            .unwrap_or_default();
        let rows = [
            Constraint::Length(headline_rows),
            Constraint::Length(if map.is_empty() {
                1
            } else {
                map.len() as u16 + 2
            }),
            Constraint::Length(3),
            Constraint::Fill(1),
        ];
        let [top, bars, felt, next] = area.layout(&Layout::vertical(rows));
        frame.render_widget(headline, top.inner(Margin::new(2, 0)));
        if let Some(assessment) = assessment {
            let worst = if assessment.worst_bars.is_empty() {
                "Bar by bar".into()
            } else {
                format!("Bar by bar: look at {}", listed(&assessment.worst_bars))
            };
            frame.render_widget(
                Paragraph::new(map)
                    .block(panel(theme, &worst).title_bottom(heat_legend(theme).right_aligned())),
                bars,
            );
        }
        let keys = [
            Action::Rate1,
            Action::Rate2,
            Action::Rate3,
            Action::Rate4,
            Action::Rate5,
        ]
        .map(|action| self.key_for(action));
        let ratings = keys
            .into_iter()
            .zip(RATINGS)
            .zip(1..)
            .flat_map(
                |((key, words), rating)| match results.entry.rating == Some(rating) {
                    true => vec![
                        format!("[{key} {words}]").set_style(theme.selected),
                        " ".into(),
                    ],
                    false => vec![
                        format!(" {key}").set_style(theme.key),
                        format!(" {words}  ").into(),
                    ],
                },
            );
        frame.render_widget(
            Paragraph::new(ratings.collect::<Line>()).block(panel(theme, "How did it feel?")),
            felt,
        );
        let block = panel(
            theme,
            if self.data.is_easier {
                "Something easier"
            } else {
                "Play next"
            },
        );
        draw_pairs(
            frame,
            block.inner(next),
            theme,
            results.cursor,
            &self.data.suggestions,
            |suggestion, width| self.suggestion_lines(suggestion, width),
        );
        frame.render_widget(block, next);
    }

    fn assessment_lines(&self, results: &Results, assessment: &Assessment) -> Vec<Line<'static>> {
        let (theme, take) = (&self.look.theme, &results.review.take);
        let level = results.piece.as_ref().map_or(0.0, |piece| piece.level());
        let mark = match take.mode {
            Mode::Wait => "    No mark: wait mode is for learning the notes".set_style(theme.quiet),
            _ => format!(
                "    Mark {:.0}, at level {level:.1}",
                assessment.mark(level)
            )
            .set_style(theme.title),
        };
        // Rounding must not turn a slip into a clean take.
        let accuracy = format!("{:.0}% right", (100.0 * assessment.accuracy).floor())
            .set_style(theme.of_accuracy(assessment.accuracy).bold());
        let earlier = self.data.history.last_like(&Take {
            id: results.id.get(),
            ..take.clone()
        });
        let comparison = earlier.and_then(|earlier| {
            let gain = 100.0 * (assessment.accuracy - earlier.measured.as_ref()?.accuracy);
            let change = if gain.abs() < 1.0 {
                "as good now".into()
            } else {
                format!("now {gain:+.0} points")
            };
            Some(format!(
                "Last like it, {}: {}; {change}",
                self.calendar.spoken(earlier.at, self.now.wall),
                earlier.verdict()
            ))
        });
        vec![
            Line::from(vec![accuracy, mark]),
            Line::from(assessment.counts_in_words()),
            Line::from(assessment.playing_in_words()),
            Line::styled(
                comparison
                    .unwrap_or("The first take like this. The next is compared with it.".into()),
                theme.quiet,
            ),
        ]
    }

    fn free_play_lines(&self, results: &Results) -> Vec<Line<'static>> {
        let (theme, take) = (&self.look.theme, &results.review.take);
        let mut lines = vec![Line::styled(
            format!(
                "{} in {}",
                counted(take.notes as usize, "note"),
                spoken_minutes(take.seconds / 60.0)
            ),
            theme.title,
        )];
        match &results.review.grade {
            Some(grade) => lines.extend(
                [format!("About level {}", grade.in_words())]
                    .into_iter()
                    .chain(
                        grade
                            .reasons
                            .iter()
                            .map(|reason| format!("· {}", reason.text)),
                    )
                    .map(Line::from),
            ),
            None if results.review.assessment.is_some() => {
                lines.push(Line::styled("None of it matched this piece.", theme.quiet))
            }
            None => lines.push(Line::styled("Too little to tell its level.", theme.quiet)),
        }
        lines
    }
}
