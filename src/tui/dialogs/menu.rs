//! A few choices, each with a key of its own.

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Styled;
use ratatui::text::Line;

use super::{Dialog, open, wrapped};
use crate::tui::app::App;
use crate::tui::theme::Theme;
use crate::tui::widgets::{Cursor, draw_rows};

type Choice = Box<dyn FnOnce(&mut App)>;

#[derive(Default)]
pub struct Menu {
    title: String,
    text: String,
    items: Vec<(char, String, Choice)>,
    cursor: Cursor,
    /// Whether playing the piano closes it.
    pub is_fleeting: bool,
}

impl From<Menu> for Dialog {
    fn from(menu: Menu) -> Self {
        Self::Menu(menu)
    }
}

impl Menu {
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            ..Self::default()
        }
    }

    pub fn text(self, text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..self
        }
    }

    pub fn fleeting(self) -> Self {
        Self {
            is_fleeting: true,
            ..self
        }
    }

    pub fn starting_at(self, place: usize) -> Self {
        Self {
            cursor: Cursor(place),
            ..self
        }
    }

    pub fn item(
        mut self,
        key: char,
        words: impl Into<String>,
        choice: impl FnOnce(&mut App) + 'static,
    ) -> Self {
        self.items.push((key, words.into(), Box::new(choice)));
        self
    }

    pub fn item_if(
        self,
        applies: bool,
        key: char,
        words: impl Into<String>,
        choice: impl FnOnce(&mut App) + 'static,
    ) -> Self {
        if applies {
            self.item(key, words, choice)
        } else {
            self
        }
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub(super) fn press(mut self, key: KeyEvent, app: &mut App) {
        let chosen = self
            .items
            .iter()
            .position(|(letter, ..)| key.code == KeyCode::Char(*letter));
        match chosen.or((key.code == KeyCode::Enter).then_some(self.cursor.0)) {
            Some(place) => self
                .items
                .into_iter()
                .nth(place)
                .map_or((), |(.., choice)| choice(app)),
            None if key.code == KeyCode::Char('q') => {}
            None => {
                app.movement(key)
                    .map(|action| self.cursor.step(action, self.items.len()));
                app.show(self);
            }
        }
    }

    pub(super) fn draw(&self, theme: &Theme, frame: &mut Frame, area: Rect) {
        let (text, rows) = wrapped(&self.text, theme, area);
        let rows = rows + usize::from(rows > 0 && !self.is_empty());
        let inner = open(frame, area, theme, &self.title, rows + self.items.len());
        let [above, list] = inner.layout(&Layout::vertical([
            Constraint::Fill(1),
            Constraint::Length(self.items.len() as u16),
        ]));
        frame.render_widget(text, above);
        draw_rows(
            frame,
            list,
            theme,
            self.cursor,
            &self.items,
            |(key, words, _), _| {
                [Line::from(vec![
                    format!("{key}  ").set_style(theme.key),
                    words.as_str().into(),
                ])]
            },
        );
    }
}
