//! Every key of the screen underneath.

use crossterm::event::KeyEvent;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Styled;
use ratatui::text::Line;
use ratatui::widgets::Paragraph;

use super::{Dialog, open};
use crate::text::padded;
use crate::tui::app::App;
use crate::tui::widgets::Cursor;

impl App {
    fn help_lines(&self) -> Vec<Line<'_>> {
        let theme = &self.look.theme;
        let bindings: Vec<_> = self.look.keymap.on(self.screen()).collect();
        let mut lines = Vec::new();
        for group in bindings.chunk_by(|a, b| a.context == b.context) {
            lines.push(
                Line::from(group[0].context.to_string().to_uppercase()).set_style(theme.quiet),
            );
            let keys = |binding: &crate::tui::keymap::Binding| {
                padded(&binding.key_names().collect::<Vec<_>>().join(" "), 17)
            };
            lines.extend(group.iter().map(|binding| {
                Line::from(vec![
                    " ".into(),
                    keys(binding).set_style(theme.key),
                    binding.help.into(),
                ])
            }));
        }
        lines
    }

    pub(super) fn press_in_help(&mut self, scroll: usize, key: KeyEvent) {
        let mut cursor = Cursor(scroll);
        if self.movement(key).is_some_and(|action| {
            cursor.step(action, self.help_lines().len().saturating_sub(Cursor::PAGE))
        }) {
            self.dialog = Some(Dialog::Help(cursor.0));
        }
    }

    pub(super) fn draw_help(&self, scroll: usize, frame: &mut Frame, area: Rect) {
        let lines = self.help_lines();
        let hidden = (lines.len() + 2).saturating_sub(area.height.into());
        let title = format!(
            "Keys: {}{}",
            self.screen(),
            if scroll < hidden { " (more below)" } else { "" }
        );
        let inner = open(frame, area, &self.look.theme, &title, lines.len());
        frame.render_widget(
            Paragraph::new(lines).scroll((scroll.min(hidden) as u16, 0)),
            inner,
        );
    }
}
