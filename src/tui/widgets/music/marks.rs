//! How each note has gone, and the shapes and styles that say so.

use ratatui::style::Style;

use crate::practice::NoteMark;
use crate::score::Hand;

/// A key that matched no note.
pub const WRONG_KEY: char = '×';

impl NoteMark {
    /// Differs for every mark, since a theme may have no colours.
    pub(crate) const fn head(self, hollow: bool) -> char {
        match (self, hollow) {
            (Self::Waiting, false) => '●',
            (Self::Waiting, true) => '○',
            (Self::Right, false) => '◆',
            (Self::Right, true) => '◇',
            (Self::Wrong, _) => '✗',
            (Self::Missed, _) => 'Ø',
            (Self::NotYours, false) => '•',
            (Self::NotYours, true) => '◦',
        }
    }
}

/// The theme's styles for music. Any of them may be empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MusicStyles {
    pub staff_line: Style,
    pub note: Style,
    pub note_right_hand: Style,
    pub note_left_hand: Style,
    pub note_correct: Style,
    pub note_wrong: Style,
    pub note_missed: Style,
    pub note_muted: Style,
    pub cursor: Style,
    pub label: Style,
    /// The background is the key, and the foreground its edges and name.
    pub key_white: Style,
    /// The foreground is the key.
    pub key_black: Style,
    /// Lights the key in its background colour or, if it has none, its foreground colour.
    pub key_held: Style,
    /// As `key_held`.
    pub key_expected: Style,
}

impl MusicStyles {
    /// `waiting` is the style of a note that is still to be played.
    pub(super) const fn of_mark(&self, mark: NoteMark, waiting: Style) -> Style {
        match mark {
            NoteMark::Waiting => waiting,
            NoteMark::Right => self.note_correct,
            NoteMark::Wrong => self.note_wrong,
            NoteMark::Missed => self.note_missed,
            NoteMark::NotYours => self.note_muted,
        }
    }

    pub(super) const fn of_hand(&self, hand: Hand) -> Style {
        match hand {
            Hand::Right => self.note_right_hand,
            Hand::Left => self.note_left_hand,
        }
    }
}
