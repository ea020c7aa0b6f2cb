//! Chooses a piece by typing part of its name.

use crossterm::event::{Event, KeyCode, KeyEvent};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::Line;
use tui_input::Input;
use tui_input::backend::crossterm::EventHandler;

use super::{Dialog, open};
use crate::records::{Piece, Query};
use crate::tui::app::App;
use crate::tui::screens::piece_line;
use crate::tui::widgets::{Cursor, draw_input, draw_rows};

const ROWS: usize = 10;

type Choice = Box<dyn FnOnce(&mut App, Option<Piece>)>;

pub struct Picker {
    title: &'static str,
    input: Input,
    /// What is offered before anything is typed. `None` is free play.
    likely: Vec<Option<String>>,
    rows: Vec<Option<String>>,
    cursor: Cursor,
    choice: Choice,
}

impl From<Picker> for Dialog {
    fn from(picker: Picker) -> Self {
        Self::Picker(picker)
    }
}

impl Picker {
    pub fn new(
        title: &'static str,
        likely: impl IntoIterator<Item = String>,
        choice: impl FnOnce(&mut App, Option<Piece>) + 'static,
    ) -> Self {
        let likely: Vec<_> = likely
            .into_iter()
            .take(ROWS - 1)
            .map(Some)
            .chain([None])
            .collect();
        Self {
            title,
            input: Input::default(),
            rows: likely.clone(),
            likely,
            cursor: Cursor::default(),
            choice: Box::new(choice),
        }
    }

    pub(super) fn press(mut self, key: KeyEvent, app: &mut App) {
        if let (KeyCode::Enter, Some(id)) = (key.code, self.rows.get(self.cursor.0)) {
            let piece = id.as_deref().and_then(|id| app.data.shelf.get(id)).cloned();
            return (self.choice)(app, piece);
        }
        match self.input.handle_event(&Event::Key(key)) {
            Some(change) if change.value => {
                let query = Query {
                    text: self.input.value().into(),
                    ..Query::default()
                };
                let found = || {
                    app.data
                        .shelf
                        .search(&query)
                        .into_iter()
                        .take(100)
                        .map(|piece| Some(piece.id.clone()))
                        .collect()
                };
                (self.rows, self.cursor) = (
                    if query.text.trim().is_empty() {
                        self.likely.clone()
                    } else {
                        found()
                    },
                    Cursor::default(),
                );
            }
            _ => drop(
                app.movement(key)
                    .map(|action| self.cursor.step(action, self.rows.len())),
            ),
        }
        app.show(self);
    }

    pub(super) fn draw(&self, app: &App, frame: &mut Frame, area: Rect) {
        let theme = &app.look.theme;
        let inner = open(frame, area, theme, self.title, ROWS + 2);
        let [line, list] = inner
            .layout(&Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).spacing(1));
        draw_input(frame, line, "Search: ", &self.input, theme, true);
        draw_rows(frame, list, theme, self.cursor, &self.rows, |id, width| {
            [id.as_deref()
                .and_then(|id| app.data.shelf.get(id))
                .map_or(Line::from("       Free play"), |piece| {
                    piece_line(piece, theme, width)
                })]
        });
    }
}
