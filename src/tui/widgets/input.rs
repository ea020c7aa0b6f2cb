//! A line of text being typed.

use crossterm::event::{Event, KeyCode, KeyEvent};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::Line;
use ratatui::widgets::Paragraph;
use tui_input::Input;
use tui_input::backend::crossterm::EventHandler;

use crate::tui::theme::Theme;

/// The search box of a list.
#[derive(Default)]
pub struct Search {
    pub input: Input,
    pub is_active: bool,
}

impl Search {
    /// False for a key that the list should have.
    pub fn press(&mut self, key: KeyEvent) -> bool {
        match key.code {
            _ if !self.is_active => return false,
            KeyCode::Up | KeyCode::Down | KeyCode::PageUp | KeyCode::PageDown => return false,
            KeyCode::Enter | KeyCode::Tab => self.is_active = false,
            KeyCode::Esc => *self = Self::default(),
            _ => drop(self.input.handle_event(&Event::Key(key))),
        }
        true
    }

    pub fn is_shown(&self) -> bool {
        self.is_active || !self.input.value().is_empty()
    }

    /// Takes the first row of `area` if there is anything to show, and returns the rest.
    pub fn draw(&self, frame: &mut Frame, area: Rect, theme: &Theme) -> Rect {
        let [line, rest] = area.layout(&Layout::vertical([
            Constraint::Length(self.is_shown().into()),
            Constraint::Fill(1),
        ]));
        draw_input(frame, line, "Search: ", &self.input, theme, self.is_active);
        rest
    }
}

pub fn draw_input(
    frame: &mut Frame,
    area: Rect,
    label: &str,
    input: &Input,
    theme: &Theme,
    has_focus: bool,
) {
    let label = Line::styled(label, if has_focus { theme.key } else { theme.quiet });
    let [left, right] = area.layout(&Layout::horizontal([
        Constraint::Length(label.width() as u16),
        Constraint::Fill(1),
    ]));
    let scroll = input.visual_scroll(usize::from(right.width.max(2)) - 1);
    frame.render_widget(label, left);
    frame.render_widget(
        Paragraph::new(input.value()).scroll((0, scroll as u16)),
        right,
    );
    if has_focus && !right.is_empty() {
        frame.set_cursor_position((
            right.x + (input.visual_cursor().saturating_sub(scroll) as u16).min(right.width - 1),
            right.y,
        ));
    }
}
