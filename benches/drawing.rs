//! What it costs to engrave a piece once, and to draw one frame of each view.

use std::hint::black_box;
use std::time::Instant;

use etude::notation::Engraving;
use etude::score::{
    Hand, Hands, Key, KeyRange, Measure, Metre, Note, Pitch, Quarters, Score, TempoMap,
};
use etude::tui::widgets::music::{MusicStyles, MusicView, NoteMark, View};
use ratatui::prelude::{Buffer, Rect, Widget};

const FRAMES: i64 = 2000;

/// Both hands play `notes_a_beat` notes in each beat, within a sixth so that the staff fits.
fn piece(notes: i64, notes_a_beat: i64) -> Score {
    let step = Quarters::ratio(1, notes_a_beat);
    let note = |index: i64| {
        let (hand, lowest) = [(Hand::Right, 65), (Hand::Left, 47)][index as usize % 2];
        Note::new(
            step * (index / 2),
            step,
            Pitch::spelled(lowest + (index * 7 % 9) as u8, 0),
            hand,
        )
    };
    let bars = Measure::covering(step * (notes / 2), Metre::COMMON, Key::default());
    Score::new(
        (0..notes).map(note).collect(),
        bars,
        TempoMap::steady(100.0),
    )
}

fn main() {
    for score in [
        piece(128, 1),
        piece(320, 4),
        piece(20_000, 4),
        piece(500_000, 4),
    ] {
        let start = Instant::now();
        let engraving = Engraving::of(&score);
        println!(
            "{} notes: engraved in {:.1?}",
            score.notes.len(),
            start.elapsed()
        );
        let (marks, styles) = (
            vec![NoteMark::Right; score.notes.len()],
            MusicStyles::default(),
        );
        for view in [View::Staff, View::Roll, View::Paper] {
            for area in [Rect::new(0, 0, 80, 19), Rect::new(0, 0, 120, 31)] {
                let mut buffer = Buffer::empty(area);
                let frame = |index: i64| {
                    buffer.reset();
                    let start = Instant::now();
                    MusicView {
                        view,
                        score: &score,
                        engraving: &engraving,
                        position: score.length() / FRAMES * index,
                        marks: &marks,
                        wrong_keys: &[],
                        held: &[60],
                        expected: &[64],
                        range: KeyRange::PIANO,
                        hands: Hands::Both,
                        passage: None,
                        note_names: false,
                        styles: &styles,
                    }
                    .render(area, black_box(&mut buffer));
                    start.elapsed()
                };
                let mut times: Vec<_> = (0..FRAMES).map(frame).collect();
                times.sort_unstable();
                let (median, slow) = (times[times.len() / 2], times[times.len() * 99 / 100]);
                println!(
                    "  {view:?} {}x{}: median {median:.0?}, 99th percentile {slow:.0?}",
                    area.width, area.height
                );
            }
        }
    }
}
