//! One piece: why it has its level, and how it has gone.

use jiff::Timestamp;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Styled;
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Wrap};

use super::piece_view::demand_lines;
use crate::library::{Library, LibraryError, grades_of};
use crate::listen::{BarResult, Scope, assess};
use crate::records::{Piece, RATINGS, spoken_minutes};
use crate::score::{BarRange, Grade, HandSource, Repeats, TempoSource};
use crate::text::{listed, sparkline};
use crate::tui::action::Action;
use crate::tui::app::App;
use crate::tui::widgets::{heat_cell, heat_legend, panel};

const TAKES_MAPPED: usize = 8;

pub struct Details {
    id: String,
    /// `None` until it has been worked out, and for a piece with no notes.
    study: Option<Study>,
}

struct Study {
    grade: Option<Grade>,
    bars: BarRange,
    /// Such as "32 bars, 1 min, 96 BPM".
    facts: String,
    /// Newest first.
    takes: Vec<(Timestamp, Vec<BarResult>)>,
}

fn study(
    library: &Library,
    piece: &Piece,
    takes: &[(i64, Timestamp)],
    scope: Scope,
) -> Result<Study, LibraryError> {
    let score = library.score(piece)?;
    let unfolded = score.unfolded(Repeats::Taken);
    let tempo = format!("{:.0} BPM", score.beats_a_minute(Default::default()));
    let tempo = if score.tempo.source == TempoSource::Marked {
        tempo
    } else {
        format!("{tempo} ({})", score.tempo.source)
    };
    let facts = [
        score.bar_range().to_string(),
        spoken_minutes(unfolded.seconds() / 60.0),
        tempo,
    ];
    let guessed = (score.hand_source == HandSource::Guessed).then(|| "hands guessed".into());
    let takes = takes.iter().map(|&(id, at)| {
        Ok((
            at,
            assess(&unfolded, &library.store.performance(id)?, scope).bars,
        ))
    });
    Ok(Study {
        grade: grades_of(&[&score])?.pop().flatten(),
        bars: score.bar_range(),
        facts: listed(facts.into_iter().chain(guessed)),
        takes: takes.collect::<Result<_, LibraryError>>()?,
    })
}

impl App {
    pub(super) fn show_details(&mut self, piece: Piece) {
        self.details = Some(Details {
            id: piece.id.clone(),
            study: None,
        });
        let takes = self
            .data
            .history
            .takes
            .iter()
            .rev()
            .filter(|take| take.piece.as_ref() == Some(&piece.id) && take.earned().is_some());
        let takes: Vec<_> = takes
            .take(TAKES_MAPPED)
            .map(|take| (take.id, take.at))
            .collect();
        let scope = self.preferences.scope();
        if piece.has_score() {
            self.ask(
                move |library| study(library, &piece, &takes, scope),
                |app, study| {
                    app.details
                        .iter_mut()
                        .zip([study])
                        .for_each(|(details, study)| details.study = Some(study))
                },
            );
        }
    }

    pub(in crate::tui) fn detailed_piece(&self) -> Option<&Piece> {
        self.data.shelf.get(&self.details.as_ref()?.id)
    }

    pub(in crate::tui) fn act_on_details(&mut self, action: Action) {
        if matches!(action, Action::Back | Action::Details) {
            self.details = None
        } else {
            self.act_on_piece(action)
        }
    }

    pub(in crate::tui) fn draw_details(&self, frame: &mut Frame, area: Rect) {
        let Some((details, piece)) = self.details.as_ref().zip(self.detailed_piece()) else {
            return;
        };
        let (theme, study) = (&self.look.theme, details.study.as_ref());
        let demands = demand_lines(piece, theme);
        let width = area.width.saturating_sub(4);
        let mut facts = self.piece_facts(piece);
        facts.extend(study.map(|study| Line::styled(study.facts.clone(), theme.quiet)));
        let facts = Paragraph::new(facts).wrap(Wrap { trim: true });
        let reasons = study
            .and_then(|study| study.grade.as_ref())
            .map(|grade| self.grade_lines(grade, usize::from(width).saturating_sub(34)))
            .unwrap_or_default();
        let why_rows = if demands.is_empty() {
            0
        } else {
            reasons.len().max(demands.len()) as u16 + 2
        };
        let [top, why, history] = area.layout(&Layout::vertical([
            Constraint::Length(facts.line_count(width) as u16),
            Constraint::Length(why_rows),
            Constraint::Fill(1),
        ]));
        frame.render_widget(facts, top.inner(ratatui::layout::Margin::new(2, 0)));
        let block = panel(theme, "Why this level")
            .title(Line::styled(" beside others of its level ", theme.quiet).right_aligned());
        let [left, right] = block
            .inner(why)
            .layout(&Layout::horizontal([Constraint::Fill(1), Constraint::Length(30)]).spacing(1));
        frame.render_widget(block, why);
        frame.render_widget(Paragraph::new(reasons).wrap(Wrap { trim: true }), left);
        frame.render_widget(Paragraph::new(demands), right);
        let block = panel(theme, "How it has gone");
        let block = if study.is_some_and(|study| !study.takes.is_empty()) {
            block.title_bottom(heat_legend(theme).right_aligned())
        } else {
            block
        };
        frame.render_widget(
            Paragraph::new(self.history_lines(piece, study, width.into())).block(block),
            history,
        );
    }

    fn grade_lines(&self, grade: &Grade, width: usize) -> Vec<Line<'static>> {
        let theme = &self.look.theme;
        let mut lines = vec![Line::from(grade.in_words())];
        if let Some(((first, _), (last, _))) = grade.curve.first().zip(grade.curve.last()) {
            let curve = sparkline(
                &grade
                    .curve
                    .iter()
                    .map(|(_, level)| *level)
                    .collect::<Vec<_>>(),
                width.saturating_sub(10),
                2.0,
            );
            lines.push(Line::from(vec![
                format!("bar {first} ").set_style(theme.quiet),
                curve.set_style(theme.accent),
                format!(" {last}").set_style(theme.quiet),
            ]));
        }
        lines.extend((!grade.hardest_bars.is_empty()).then(|| {
            Line::from(vec![
                "Hardest: ".set_style(theme.quiet),
                listed(&grade.hardest_bars).into(),
            ])
        }));
        lines.extend(
            grade
                .reasons
                .iter()
                .map(|reason| Line::from(format!("· {}", reason.text))),
        );
        lines
    }

    fn history_lines(
        &self,
        piece: &Piece,
        study: Option<&Study>,
        width: usize,
    ) -> Vec<Line<'static>> {
        const LABEL: usize = 13;
        let theme = &self.look.theme;
        let Some(summary) = self
            .data
            .summary
            .pieces
            .iter()
            .find(|summary| summary.piece.as_ref() == Some(&piece.id))
        else {
            return vec![Line::styled("Not played yet.", theme.quiet)];
        };
        let label = |words: &str| format!("{words:LABEL$}").set_style(theme.quiet);
        let trend = |words, values: &[f32], scale: f32, unit| {
            let (first, last) = (values.first()? * scale, values.last()? * scale);
            Some(Line::from(vec![
                label(words),
                sparkline(values, width / 2, 10.0 / scale).set_style(theme.accent),
                if values.len() > 1 {
                    format!("  {first:.0} → {last:.0}{unit}")
                } else {
                    format!("  {last:.0}{unit}")
                }
                .into(),
            ]))
        };
        let felt = summary
            .ratings
            .last()
            .map(|rating| {
                format!(
                    "; last time you said: {}",
                    RATINGS[usize::from(*rating) - 1]
                )
            })
            .unwrap_or_default();
        let mut lines = vec![Line::from(vec![
            label("Practised"),
            format!("{}{felt}", spoken_minutes(summary.minutes.total())).into(),
        ])];
        lines.extend(
            [
                trend("Right notes", &summary.accuracies, 100.0, "%"),
                trend("Tempo", &summary.tempos, 1.0, " BPM"),
            ]
            .into_iter()
            .flatten(),
        );
        lines.extend(
            summary
                .gains
                .iter()
                .rev()
                .take(2)
                .map(|gain| Line::from(vec![label(""), gain.to_string().into()])),
        );
        let Some(Study { bars, takes, .. }) = study.filter(|study| !study.takes.is_empty()) else {
            return lines;
        };
        let (count, room) = (
            (bars.last - bars.first) as usize + 1,
            width.saturating_sub(LABEL).max(1),
        );
        let (merged, cell) = (count.div_ceil(room), (room / count).clamp(1, 3));
        let columns = || (bars.first..=bars.last).step_by(merged);
        let every = 4_usize.div_ceil(cell);
        lines.push(Line::from(vec![
            label("Bar"),
            columns()
                .step_by(every)
                .map(|bar| format!("{bar:<0$}", every * cell))
                .collect::<String>()
                .set_style(theme.quiet),
        ]));
        lines.extend(takes.iter().map(|(at, results)| {
            let worst = |first: u32| {
                results
                    .iter()
                    .filter(|bar| (first..first + merged as u32).contains(&bar.number))
                    .map(|bar| bar.accuracy)
                    .reduce(f32::min)
            };
            [label(&self.calendar.spoken(*at, self.now.wall))]
                .into_iter()
                .chain(columns().map(|first| heat_cell(worst(first), cell, theme)))
                .collect::<Line>()
        }));
        lines
    }
}
