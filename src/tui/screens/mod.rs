//! The four tabs, and the pages that open over them. Each has its state, its keys and its view.

mod details;
mod journal;
mod library;
mod piece;
mod piece_view;
mod practice;
mod progress;
mod results;
mod timer;
mod today;

pub use details::Details;
pub use journal::Journal;
pub use library::LibraryTab;
pub use piece_view::piece_line;
pub use practice::Practice;
pub use results::Results;
pub use timer::{TimerPage, clock_face};
pub use today::Today;

use crossterm::event::KeyEvent;

use super::action::Screen;
use super::app::App;

impl App {
    pub(super) fn is_searching(&self) -> bool {
        match self.screen() {
            Screen::Library => self.library.search.is_active,
            Screen::Log => self.journal.search.is_active,
            _ => false,
        }
    }

    /// False if no search box wants the key.
    pub(super) fn press_in_search(&mut self, key: KeyEvent) -> bool {
        let (search, cursor) = match self.screen() {
            Screen::Library => (&mut self.library.search, &mut self.library.cursor),
            Screen::Log => (&mut self.journal.search, &mut self.journal.cursor),
            _ => return false,
        };
        let before = search.input.value().to_owned();
        let is_taken = search.press(key);
        if search.input.value() != before {
            *cursor = Default::default();
            self.library.rows.clear();
            self.list_rows();
        }
        is_taken
    }
}
