//! Today: where the learner stands, what to play next, and the plan.

use jiff::ToSpan;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::Styled;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Wrap};

use super::piece_view::demand_lines;
use crate::coach::Suggestion;
use crate::records::{Calendar, spoken_minutes};
use crate::text::padded;
use crate::tui::action::Action;
use crate::tui::app::App;
use crate::tui::widgets::{Cursor, draw_pairs, gauge, key_hints, panel};

const PLAN_STEP: u32 = 5;

#[derive(Default)]
pub struct Today {
    pub cursor: Cursor,
    /// A piece's name and those like it, shown in place of the suggestions.
    pub similar: Option<(String, Vec<Suggestion>)>,
}

pub struct Offer<'a> {
    pub piece: &'a str,
    /// `None` for the piece in hand.
    suggestion: Option<&'a Suggestion>,
}

impl App {
    pub(super) fn offers_today(&self) -> Vec<Offer<'_>> {
        let suggestions = self
            .today
            .similar
            .as_ref()
            .map_or(&self.data.suggestions, |(_, similar)| similar);
        let shows_current = self.today.similar.is_none() && !self.data.is_easier;
        let current = self.data.current_piece.as_deref().filter(|id| {
            shows_current && suggestions.iter().all(|suggestion| suggestion.piece != *id)
        });
        let assigned = suggestions
            .iter()
            .take_while(|suggestion| suggestion.role == crate::coach::Role::Assigned)
            .count();
        let mut offers: Vec<_> = suggestions
            .iter()
            .map(|suggestion| Offer {
                piece: &suggestion.piece,
                suggestion: Some(suggestion),
            })
            .collect();
        offers.splice(
            assigned..assigned,
            current.map(|piece| Offer {
                piece,
                suggestion: None,
            }),
        );

        offers
    }

    pub(in crate::tui) fn act_on_today(&mut self, action: Action) {
        let (minutes, offers) = (self.preferences.plan_minutes, self.offers_today().len());
        match action {
            Action::Back => self.today = Today::default(),
            Action::StartPlan => self.start_programme(self.data.plan.clone()),
            Action::SightRead => self.sight_read(None),
            Action::More => self.prefer(move |preferences| {
                preferences.plan_minutes = (minutes + PLAN_STEP).min(240)
            }),
            Action::Less => self.prefer(move |preferences| {
                preferences.plan_minutes = minutes.saturating_sub(PLAN_STEP).max(PLAN_STEP)
            }),
            Action::Dismiss if self.today.similar.is_some() => {
                let dismissed = self.chosen_piece().map(|piece| piece.id.clone());
                self.act_on_piece(action);
                self.today.similar.iter_mut().for_each(|(_, similar)| {
                    similar.retain(|other| Some(&other.piece) != dismissed.as_ref())
                });
            }
            _ if self.today.cursor.step(action, offers) => {}
            _ => self.act_on_piece(action),
        }
    }

    pub(in crate::tui) fn draw_today(&self, frame: &mut Frame, area: Rect) {
        let theme = &self.look.theme;
        let is_roomy = area.height >= 30 && area.width >= 100;
        let plan_rows = if is_roomy {
            11
        } else {
            self.data.plan.len() as u16 + 2
        };
        let [standing, offers, below] = area.layout(&Layout::vertical([
            Constraint::Length(2 + u16::from(is_roomy)),
            Constraint::Fill(1),
            Constraint::Length(plan_rows),
        ]));
        frame.render_widget(
            Paragraph::new(vec![self.standing_line(), self.advice_line()]),
            standing
                .inner(Margin::new(1, 0))
                .offset(ratatui::layout::Offset::new(0, is_roomy.into()))
                .intersection(standing),
        );
        let title = match &self.today.similar {
            Some((name, _)) => format!("Like {name}"),
            None if self.data.is_easier => "Something easier".into(),
            None => "Play next".into(),
        };
        let switch = key_hints(
            theme,
            [
                (
                    self.key_for(Action::Easier),
                    if self.data.is_easier {
                        "easier: on"
                    } else {
                        "easier: off"
                    },
                ),
                (self.key_for(Action::Frustrated), "frustrated?"),
            ],
        );
        let block = panel(theme, &title).title(switch.right_aligned());
        let rows = self.offers_today();
        let lines = |offer: &Offer, width| {
            offer.suggestion.map_or_else(
                || self.offer_lines("Carry on", offer.piece, &self.last_time(offer.piece), width),
                |suggestion| self.suggestion_lines(suggestion, width),
            )
        };
        draw_pairs(
            frame,
            block.inner(offers),
            theme,
            self.today.cursor,
            &rows,
            lines,
        );
        frame.render_widget(block, offers);
        let [plan, about] = below.layout(&Layout::horizontal([
            Constraint::Fill(1),
            Constraint::Fill(is_roomy.into()),
        ]));
        self.draw_plan(frame, plan, is_roomy);
        if let Some(piece) = self.chosen_piece().filter(|_| is_roomy) {
            let lines = [self.piece_facts(piece), demand_lines(piece, theme)].concat();
            frame.render_widget(
                Paragraph::new(lines)
                    .wrap(Wrap { trim: true })
                    .block(panel(theme, &piece.name())),
                about,
            );
        }
    }

    fn draw_plan(&self, frame: &mut Frame, area: Rect, is_roomy: bool) {
        let theme = &self.look.theme;
        let keys = key_hints(
            theme,
            [
                (self.key_for(Action::StartPlan), "start"),
                (
                    format!(
                        "{} {}",
                        self.key_for(Action::More),
                        self.key_for(Action::Less)
                    ),
                    "minutes",
                ),
            ],
        );
        let width = usize::from(area.width).saturating_sub(26);
        let step = |step: &crate::coach::Step| {
            let line = Line::from(vec![
                format!("{:>3} min ", step.minutes).set_style(theme.accent),
                padded(&step.task.to_string(), 14).set_style(theme.quiet),
                padded(&step.what(&self.data.shelf), width).into(),
            ]);
            [line].into_iter().chain(is_roomy.then(Line::default))
        };
        let block = panel(
            theme,
            &format!("Today's plan: {} min", self.preferences.plan_minutes),
        )
        .title(keys.right_aligned());
        frame.render_widget(
            Paragraph::new(self.data.plan.iter().flat_map(step).collect::<Vec<_>>()).block(block),
            area,
        );
    }

    fn last_time(&self, id: &str) -> String {
        let history = &self.data.history;
        let heard = history
            .takes
            .iter()
            .rev()
            .find(|take| take.piece.as_deref() == Some(id))
            .map(|take| (take.at, take.verdict()));
        let logged = history
            .log
            .iter()
            .rev()
            .find(|entry| entry.piece.as_deref() == Some(id))
            .map(|entry| (entry.at, entry.verdict()));
        let latest = heard.into_iter().chain(logged).max();
        latest
            .map(|(at, verdict)| format!("{}  {verdict}", self.calendar.spoken(at, self.now.wall)))
            .unwrap_or_default()
    }

    /// The level, and the week so far.
    fn standing_line(&self) -> Line<'_> {
        let (theme, learner) = (&self.look.theme, &self.data.learner);
        let is_known = !learner.over_time.is_empty() || self.preferences.starting_level.is_some();
        let level = if is_known {
            format!("Level {:.1}", learner.prepared.level)
        } else {
            "Welcome".into()
        };
        let mut spans = vec![level.set_style(theme.title), "    ".into()];
        spans.extend(self.week_spans());
        Line::from(spans)
    }

    pub(super) fn week_spans(&self) -> Vec<Span<'static>> {
        let theme = &self.look.theme;
        let today = self.calendar.day_of(self.now.wall);
        let minutes: f64 = Calendar::monday_of(today)
            .series(1.day())
            .take(7)
            .map(|day| self.data.minutes_on(day))
            .sum();
        let goal = f64::from(self.preferences.weekly_goal_minutes);
        let mut spans = vec![
            "Today ".set_style(theme.quiet),
            spoken_minutes(self.data.minutes_on(today)).into(),
            "    This week ".set_style(theme.quiet),
            spoken_minutes(minutes).into(),
        ];
        if goal > 0.0 {
            spans.push(" ".into());
            spans.extend(gauge(minutes / goal, 12, theme.good, theme.border));
            spans.push(if minutes >= goal {
                " goal met".set_style(theme.good)
            } else {
                format!(" of {}", spoken_minutes(goal)).set_style(theme.quiet)
            });
        }
        spans
    }

    fn advice_line(&self) -> Line<'_> {
        let theme = &self.look.theme;
        match &self.data.trouble {
            Some(trouble) => Line::styled(
                format!(
                    "{}. {} has ways to make it easier.",
                    trouble.words,
                    self.key_for(Action::Frustrated)
                ),
                theme.warning,
            ),
            None if !self.preferences.listening
                || self.ear.recording.is_some()
                || self.ear.computer_piano.is_some() =>
            {
                Line::default()
            }
            None if self.ear.status.ports.is_empty() => Line::styled(
                "No MIDI keyboard, so Etude cannot hear you. The timer and the log still work.",
                theme.quiet,
            ),
            None => Line::styled(
                "Just play: Etude finds the piece and follows you.",
                theme.quiet,
            ),
        }
    }
}
