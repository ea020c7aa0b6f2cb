//! What surrounds every screen: the heading, the notice line and the footer.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Styled;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, Paragraph, Wrap};

use super::action::{Action, Screen};
use super::app::App;
use super::screens::clock_face;
use super::widgets::music::Keyboard;
use super::widgets::{gauge, key_hints};
use crate::score::KeyRange;
use crate::text::{harmless, padded};

impl App {
    pub fn draw(&self, frame: &mut Frame) {
        let (theme, whole) = (&self.look.theme, frame.area());
        frame.buffer_mut().set_style(whole, theme.text);
        let shows_keys = self.screen() != Screen::Practice
            && (self.ear.recording.is_some()
                || self.ear.computer_piano.is_some()
                || self.ear.is_playing_back);
        let rows = [
            Constraint::Length(1),
            Constraint::Fill(1),
            Constraint::Length(3 * u16::from(shows_keys)),
            Constraint::Length(1),
            Constraint::Length(1),
        ];
        let [heading, body, keys, notice, footer] = whole.layout(&Layout::vertical(rows));
        self.draw_heading(frame, heading);
        match self.screen() {
            Screen::Today => self.draw_today(frame, body),
            Screen::Library => self.draw_library(frame, body),
            Screen::Log => self.draw_journal(frame, body),
            Screen::Progress => self.draw_progress(frame, body),
            Screen::Details => self.draw_details(frame, body),
            Screen::Practice => self.draw_practice(frame, body),
            Screen::Timer => self.draw_timer(frame, body),
            Screen::Results => self.draw_results(frame, body),
        }
        if !keys.is_empty() {
            frame.render_widget(
                Keyboard {
                    held: &self.ear.held,
                    expected: &[],
                    range: self.preferences.instrument.unwrap_or(KeyRange::PIANO),
                    styles: &theme.music,
                },
                keys,
            );
        }
        self.draw_notice(frame, notice);
        if let Some(dialog) = &self.dialog {
            frame.buffer_mut().set_style(
                body,
                theme.text.patch(theme.border).not_bold().not_reversed(),
            );
            self.draw_dialog(dialog, frame, body);
        }
        frame.render_widget(self.footer(footer.width.into()), footer);
    }

    fn draw_heading(&self, frame: &mut Frame, area: Rect) {
        let theme = &self.look.theme;
        let status = self.status();
        let [left, right] = area.layout(&Layout::horizontal([
            Constraint::Fill(1),
            Constraint::Length(status.width() as u16),
        ]));
        let mut spans = vec![" ♪ ".set_style(theme.accent)];
        match self.page_title() {
            Some(title) => spans.push(
                padded(&title, usize::from(left.width).saturating_sub(4)).set_style(theme.title),
            ),
            None => {
                spans.push("Etude ".set_style(theme.title));
                for (tab, action) in Screen::TABS {
                    let key = self.key_for(action);
                    spans.push(if tab == self.tab {
                        format!("[{key} {tab}]").set_style(theme.selected)
                    } else {
                        format!(" {key} {tab} ").set_style(theme.quiet)
                    });
                }
            }
        }
        frame.render_widget(Line::from(spans), left);
        frame.render_widget(status, right);
    }

    fn page_title(&self) -> Option<String> {
        let piece = match self.screen() {
            Screen::Details => self.detailed_piece(),
            Screen::Practice => self.practice.as_ref().map(|practice| &practice.piece),
            Screen::Timer => self.timed_piece(),
            Screen::Results => self.results.as_ref()?.piece.as_ref(),
            _ => return None,
        };
        Some(piece.map_or("Free play".into(), |piece| {
            format!("{}  {}", piece.name(), piece.surname())
        }))
    }

    /// The profile, easier mode, the timer and the ear.
    fn status(&self) -> Line<'_> {
        let theme = &self.look.theme;
        let timer = self
            .preferences
            .timer
            .as_ref()
            .filter(|_| self.timer.is_none())
            .map(|timer| clock_face(timer.seconds(self.now.wall)));
        let ear = match (&self.ear.recording, &self.ear.status.connected) {
            _ if self.ear.is_playing_back => "▸ replay".set_style(theme.accent),
            _ if !self.preferences.listening => "○ recording off".set_style(theme.warning),
            (Some(_), _) => "● recording".set_style(theme.bad),
            _ if !self.ear.status.ports.is_empty() || self.ear.computer_piano.is_some() => {
                "● listening".set_style(theme.good)
            }
            _ => "○ no keyboard".set_style(theme.quiet),
        };
        let parts = [
            self.profile
                .as_deref()
                .map(|name| name.set_style(theme.quiet)),
            self.data
                .is_easier
                .then(|| "▼ easier".set_style(theme.accent)),
            timer.map(|face| face.set_style(theme.accent)),
            Some(ear),
        ];
        parts
            .into_iter()
            .flatten()
            .flat_map(|part| [" ".into(), part, " ".into()])
            .collect()
    }

    /// A long notice grows upwards over the screen.
    fn draw_notice(&self, frame: &mut Frame, row: Rect) {
        let theme = &self.look.theme;
        let problem = |text: &str| Line::styled(format!("! {}", harmless(text)), theme.bad);
        let line = match (&self.jobs.save_problem, &self.notice, &self.jobs.busy) {
            (Some(why), ..) => problem(&format!("Not saved yet, but kept until it can be: {why}")),
            (_, Some(notice), _) if notice.is_problem => problem(&notice.text),
            (_, Some(notice), _) => Line::styled(harmless(&notice.text), theme.accent),
            (.., Some(busy)) => {
                let bar = busy.progress.into_iter().flat_map(|(done, total)| {
                    gauge(
                        done as f64 / total.max(1) as f64,
                        24,
                        theme.accent,
                        theme.border,
                    )
                    .into_iter()
                    .chain([Span::from(format!(" {done} of {total}"))])
                });
                [Span::from(format!("{}… ", busy.label))]
                    .into_iter()
                    .chain(bar)
                    .collect()
            }
            _ => Line::styled(self.goings_on(), theme.quiet),
        };
        let paragraph = Paragraph::new(line)
            .wrap(Wrap { trim: true })
            .style(theme.text);
        let height = (paragraph.line_count(row.width.saturating_sub(2)) as u16)
            .clamp(1, 4)
            .min(row.bottom());
        let area = Rect {
            y: row.bottom() - height,
            height,
            ..row
        };
        frame.render_widget(Clear, area);
        frame.buffer_mut().set_style(area, theme.text);
        frame.render_widget(paragraph, area.inner(ratatui::layout::Margin::new(1, 0)));
    }

    fn goings_on(&self) -> String {
        match (&self.ear.recording, self.screen()) {
            (_, Screen::Practice) => self.practice_line(),
            (Some(recording), _) => {
                let level = recording
                    .level
                    .map(|level| format!(", about level {level:.1}"))
                    .unwrap_or_default();
                format!(
                    "{}: {}{level}",
                    self.data.shelf.name_of(recording.take.piece.as_deref()),
                    crate::text::counted(recording.take.notes as usize, "note")
                )
            }
            (None, Screen::Results) => self.programme_line().unwrap_or_default(),
            _ => String::new(),
        }
    }

    /// As many of the screen's keys as fit, and always the one for help.
    fn footer(&self, width: usize) -> Line<'static> {
        let theme = &self.look.theme;
        if let Some(dialog) = &self.dialog {
            return key_hints(theme, dialog.hints().iter().copied());
        } else if self.is_searching() {
            return key_hints(theme, [("↑↓", "move"), ("Enter", "done"), ("Esc", "clear")]);
        } else if self.ear.computer_piano.is_some() {
            return key_hints(
                theme,
                [
                    ("a-;", "white keys"),
                    ("w-p", "black keys"),
                    ("z x", "octave"),
                    ("Esc", "back to commands"),
                ],
            );
        }
        let is_page = self.screen() != self.tab;
        let last = key_hints(
            theme,
            [
                (
                    if is_page { Action::Back } else { Action::Quit },
                    if is_page { "back" } else { "quit" },
                ),
                (Action::Help, "help"),
            ]
            .map(|(action, words)| (self.key_for(action), words)),
        );
        let mut line = Line::default();
        for binding in self
            .look
            .keymap
            .on(self.screen())
            .filter(|binding| !binding.footer.is_empty() && self.offers(binding.action))
        {
            let hint = key_hints(theme, [(self.key_for(binding.action), binding.footer)]);
            if line.width() + hint.width() + last.width() > width {
                break;
            }
            line.spans.extend(hint.spans);
        }
        line.spans.extend(last.spans);
        line
    }

    /// Whether `action` would do anything just now.
    fn offers(&self, action: Action) -> bool {
        let piece = self.chosen_piece();
        let results = self.results.as_ref();
        match action {
            Action::NextStep => self.programme.is_some(),
            Action::Skip => self
                .practice
                .as_ref()
                .is_some_and(|practice| practice.room.setup().mode == crate::practice::Mode::Wait),
            Action::Download => piece.is_some_and(|piece| !piece.playable()),
            Action::Timer | Action::Log => piece.is_none_or(|piece| piece.playable()),
            Action::Dismiss => self.screen() == Screen::Today,
            Action::Details => self.screen() != Screen::Details,
            Action::SetLevel | Action::Versions => self.screen() == Screen::Details,
            Action::MoreLike | Action::Preview => self.screen() != Screen::Library,
            Action::LoopWorst => results
                .and_then(|results| results.review.assessment.as_ref()?.worst_passage())
                .is_some(),
            Action::Keep => results.is_some_and(|results| results.piece.is_none()),
            Action::Restart => results.is_none_or(|results| results.piece.is_some()),
            _ => true,
        }
    }
}
