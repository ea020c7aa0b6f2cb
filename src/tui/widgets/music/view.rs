//! The widget that shows a score in any of the three views.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;

use super::canvas::Canvas;
use super::{MusicStyles, NoteMark, paper, roll, staff};
use crate::notation::Engraving;
use crate::practice::View;
use crate::score::{BarRange, Hands, KeyRange, Pitch, Quarters, Score};

#[derive(Clone, Copy)]
pub struct MusicView<'a> {
    pub view: View,
    /// Unfolded, or an excerpt.
    pub score: &'a Score,
    /// Of `score`.
    pub engraving: &'a Engraving,
    /// The cursor: what is to be played next.
    pub position: Quarters,
    /// One for each of the score's notes.
    pub marks: &'a [NoteMark],
    /// Recent keys that matched nothing, and where.
    pub wrong_keys: &'a [(Quarters, u8)],
    pub held: &'a [u8],
    pub expected: &'a [u8],
    /// The instrument's keys.
    pub range: KeyRange,
    pub hands: Hands,
    /// The loop.
    pub passage: Option<BarRange>,
    pub note_names: bool,
    pub styles: &'a MusicStyles,
}

impl MusicView<'_> {
    pub(super) fn mark(&self, note: usize) -> NoteMark {
        self.marks.get(note).copied().unwrap_or_default()
    }

    /// Index of the cursor's bar.
    pub(super) fn bar(&self) -> usize {
        self.score.measure_index_at(self.position)
    }

    pub(super) fn in_passage(&self, bar: usize) -> bool {
        self.passage
            .zip(self.score.measures.get(bar))
            .is_some_and(|(passage, bar)| passage.contains(bar.number))
    }

    /// The printed number of bar `bar`, with a sign if it is looped.
    pub(super) fn bar_label(&self, bar: usize) -> String {
        let looped = if self.in_passage(bar) { "↻" } else { "" };
        format!("{}{looped}", self.score.measures[bar].number)
    }

    /// Spells a key that is not in the score by the signature at `time`.
    pub(super) fn spelled(&self, key: u8, time: Quarters) -> Pitch {
        Pitch::spelled(
            key,
            self.score.measures[self.score.measure_index_at(time)]
                .key
                .fifths,
        )
    }
}

impl Widget for MusicView<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        if self.score.measures.is_empty() || self.score.measures.len() != self.engraving.bars.len()
        {
            return;
        }
        let canvas = &mut Canvas::new(area, buffer);
        match self.view {
            View::Roll => roll::draw(&self, canvas),
            View::Paper => paper::draw(&self, canvas),
            View::Staff => match staff::Layout::new(&self, canvas.width(), canvas.height()) {
                Some(layout) => layout.draw(canvas),
                None => {
                    roll::draw(&self, canvas);
                    canvas.centred(
                        0,
                        " The staff needs a larger window here ",
                        self.styles.label,
                    );
                }
            },
        }
    }
}
