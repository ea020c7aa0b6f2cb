//! What opens over a screen, one at a time, and takes every key.

mod help;
mod log_form;
mod menu;
mod picker;
mod prompt;

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::Frame;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::Styled;
use ratatui::text::Line;
use ratatui::widgets::{Clear, Paragraph, Wrap};

pub use log_form::LogForm;
pub use menu::Menu;
pub use picker::Picker;
pub use prompt::Prompt;

use super::action::{Action, Screen};
use super::app::App;
use super::theme::Theme;
use super::widgets::panel;
use crate::practice::{LatencyMeter, RangeLearner};
use crate::score::{KeyRange, Pitch};

const WIDTH: u16 = 72;

pub enum Dialog {
    /// With how far it is scrolled.
    Help(usize),
    Menu(Menu),
    Prompt(Prompt),
    Picker(Picker),
    Log(Box<LogForm>),
    Range(RangeLearner),
    Latency(LatencyMeter),
}

impl App {
    pub(in crate::tui) fn show(&mut self, dialog: impl Into<Dialog>) {
        self.dialog = Some(dialog.into());
    }

    /// Each dialog puts itself back if it stays open.
    pub(in crate::tui) fn press_in_dialog(&mut self, dialog: Dialog, key: KeyEvent) {
        match (dialog, key.code) {
            (Dialog::Latency(_), KeyCode::Esc) => self.effects.push(super::Effect::Metronome(None)),
            (_, KeyCode::Esc) => {}
            (Dialog::Help(scroll), _) => self.press_in_help(scroll, key),
            (Dialog::Menu(menu), _) => menu.press(key, self),
            (Dialog::Prompt(prompt), _) => prompt.press(key, self),
            (Dialog::Picker(picker), _) => picker.press(key, self),
            (Dialog::Log(form), _) => form.press(key, self),
            (Dialog::Range(_), KeyCode::Enter) => self.set_range(KeyRange::PIANO),
            (waits_for_the_piano, _) => self.dialog = Some(waits_for_the_piano),
        }
    }

    /// Pasted text goes only where text is being typed, and is never taken for commands.
    pub(in crate::tui) fn paste(&mut self, text: &str) {
        for letter in text
            .trim_end_matches(['\r', '\n'])
            .chars()
            .take(4096)
            .map(|letter| if letter.is_control() { ' ' } else { letter })
        {
            let key = KeyCode::Char(letter).into();
            match self.dialog.take_if(|dialog| dialog.takes_text()) {
                Some(dialog) => self.press_in_dialog(dialog, key),
                None => drop(self.dialog.is_none() && self.press_in_search(key)),
            }
        }
    }

    pub(in crate::tui) fn is_typing(&self) -> bool {
        matches!(
            self.dialog,
            Some(Dialog::Prompt(_) | Dialog::Picker(_) | Dialog::Log(_))
        ) || self.is_searching()
    }

    /// What `key` does in a list.
    pub(in crate::tui) fn movement(&self, key: KeyEvent) -> Option<Action> {
        self.look.keymap.action(Screen::Log, key)
    }

    pub(in crate::tui) fn draw_dialog(&self, dialog: &Dialog, frame: &mut Frame, area: Rect) {
        let theme = &self.look.theme;
        match dialog {
            Dialog::Help(scroll) => self.draw_help(*scroll, frame, area),
            Dialog::Menu(menu) => menu.draw(theme, frame, area),
            Dialog::Prompt(prompt) => prompt.draw(theme, frame, area),
            Dialog::Picker(picker) => picker.draw(self, frame, area),
            Dialog::Log(form) => form.draw(theme, frame, area),
            Dialog::Latency(meter) => {
                let inner = open(frame, area, theme, "Latency", 1);
                frame.render_widget(
                    format!(
                        "Press one piano key with each click: {} to go.",
                        meter.presses_left()
                    ),
                    inner,
                );
            }
            Dialog::Range(learner) => {
                let words = learner.first().map_or(
                    "Press its lowest key, and then its highest.".into(),
                    |key| format!("{}, and now the other end.", Pitch::spelled(key, 0)),
                );
                let inner = open(frame, area, theme, "Your keyboard's range", 1);
                frame.render_widget(words, inner);
            }
        }
    }
}

impl Dialog {
    fn takes_text(&self) -> bool {
        matches!(self, Self::Prompt(_) | Self::Picker(_))
            || matches!(self, Self::Log(form) if form.takes_text())
    }

    /// Its keys, for the footer.
    pub fn hints(&self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Help(_) => &[("↑↓", "scroll"), ("Esc", "close")],
            Self::Menu(menu) if menu.is_empty() => &[("Esc", "close")],
            Self::Menu(menu) if menu.is_fleeting => &[
                ("↑↓", "move"),
                ("Enter", "choose"),
                ("Esc", "no thanks"),
                ("♪", "or just play"),
            ],
            Self::Menu(_) | Self::Picker(_) => {
                &[("↑↓", "move"), ("Enter", "choose"), ("Esc", "cancel")]
            }
            Self::Prompt(prompt) if prompt.takes_path => {
                &[("Tab", "complete"), ("Enter", "done"), ("Esc", "cancel")]
            }
            Self::Prompt(_) => &[("Enter", "done"), ("Esc", "cancel")],
            Self::Log(_) => &[("Enter", "save"), ("Tab", "next field"), ("Esc", "cancel")],
            Self::Latency(_) => &[("Esc", "cancel")],
            Self::Range(_) => &[("Enter", "it has all 88 keys"), ("Esc", "later")],
        }
    }
}

/// Clears and frames the middle of `area`, and returns the `rows` inside.
fn open(frame: &mut Frame, area: Rect, theme: &Theme, title: &str, rows: usize) -> Rect {
    let area = area.centered(
        Constraint::Length(WIDTH),
        Constraint::Length(rows.min(500) as u16 + 2),
    );
    let block = panel(theme, title)
        .border_style(theme.accent)
        .style(theme.text);
    let inner = block.inner(area);
    frame.render_widget(Clear, area);
    frame.render_widget(block, area);
    inner
}

/// Quiet text, and the rows that it needs in a dialog.
fn wrapped<'a>(text: &'a str, theme: &Theme, area: Rect) -> (Paragraph<'a>, usize) {
    let paragraph = Paragraph::new(
        text.lines()
            .map(|line| Line::from(line).set_style(theme.quiet))
            .collect::<Vec<_>>(),
    )
    .wrap(Wrap { trim: true });
    let rows = paragraph.line_count(WIDTH.min(area.width).saturating_sub(4));
    (paragraph, rows)
}
