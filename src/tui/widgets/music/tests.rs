//! The views as a player sees them, with no colours.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;
use unicode_width::UnicodeWidthStr;

use super::*;
use crate::notation::Engraving;
use crate::notation::fixtures::{random_played, random_written, score};
use crate::score::{BarRange, Clef, ClefChange, Hand, Hands, KeyRange, Metre, Quarters, Score};

/// What the practice screen leaves for the music in 80x24 and 120x36 terminals.
const SIZES: [(u16, u16); 2] = [(80, 19), (120, 31)];
const VIEWS: [View; 3] = [View::Staff, View::Roll, View::Paper];

fn text(widget: impl Widget, (width, height): (u16, u16)) -> String {
    let mut buffer = Buffer::empty(Rect::new(3, 2, width, height));
    widget.render(buffer.area, &mut buffer);
    assert!(buffer.content.iter().all(|cell| cell.symbol().width() == 1));
    let line = |row: &[ratatui::buffer::Cell]| {
        row.iter()
            .map(|cell| cell.symbol())
            .collect::<String>()
            .trim_end()
            .to_owned()
    };
    buffer
        .content
        .chunks(usize::from(width).max(1))
        .map(line)
        .collect::<Vec<_>>()
        .join("\n")
}

struct Scene {
    score: Score,
    engraving: Engraving,
    styles: MusicStyles,
}

impl Scene {
    fn of(score: Score) -> Self {
        Self {
            engraving: Engraving::of(&score),
            score,
            styles: MusicStyles::default(),
        }
    }

    fn at(&self, view: View, quarters: f64) -> MusicView<'_> {
        MusicView {
            view,
            score: &self.score,
            engraving: &self.engraving,
            position: Quarters::from_f64(quarters),
            marks: &[],
            wrong_keys: &[],
            held: &[],
            expected: &[],
            range: KeyRange::PIANO,
            hands: Hands::Both,
            passage: None,
            note_names: false,
            styles: &self.styles,
        }
    }
}

fn first_piece() -> Scene {
    let right = "G4^1:1 A4 B4 C5:1/2 B4 A4:1 D5^5 B4:3/2 A4:1/2 G4:1 A4:4 r:1 F#4^2 G4:3 ";
    let left = "G3^1:3 F#3:2 r:1 E3:3 D3:1 C#3 D3 D3+F#3:3 B2+G3 ";
    Scene::of(score((3, 4), 1, &[&right.repeat(4)], &[&left.repeat(4)]))
}

#[test]
fn each_view_at_each_size() {
    use NoteMark::{Missed, Right, Wrong};
    let scene = first_piece();
    for (view, size) in VIEWS
        .into_iter()
        .flat_map(|view| SIZES.map(|size| (view, size)))
    {
        let playing = MusicView {
            marks: &[Right, Right, Right, Right, Missed, Wrong, Right],
            wrong_keys: &[(Quarters::whole(4), 65)],
            held: &[65],
            expected: &[69],
            ..scene.at(view, 4.0)
        };
        insta::assert_snapshot!(
            format!("{view:?}_{}x{}", size.0, size.1).to_lowercase(),
            text(playing, size)
        );
    }
}

#[test]
fn voices_tuplets_ornaments_and_changes() {
    let upper = "D5:1/3 Eb5 F5 G5:3/4 F5:1/4 E5:0 F5:1 r:1/2 C5 Bb4:1/4 r A4:1/2 Bb4:1 F6:1 Bb6";
    let mut study = score(
        (2, 4),
        -2,
        &[upper, "F4:2"],
        &["Bb2+F3:2 A2:2/3 C3 F3 Bb2:1 F4 D4+F4:2"],
    );
    study.measures[2].clefs = vec![ClefChange {
        offset: Quarters::ONE,
        hand: Hand::Left,
        clef: Clef::Treble,
    }];
    (study.measures[3].metre, study.measures[3].key.fifths) = (Metre::new(4, 8).unwrap(), -1);
    insta::assert_snapshot!(text(Scene::of(study).at(View::Staff, 0.0), SIZES[1]));
}

#[test]
fn a_short_window_shows_the_practised_hand_with_its_loop_and_names() {
    let scene = first_piece();
    let looping = MusicView {
        hands: Hands::Left,
        passage: Some(BarRange { first: 3, last: 4 }),
        note_names: true,
        ..scene.at(View::Staff, 9.0)
    };
    insta::assert_snapshot!(text(looping, (80, 11)));
}

#[test]
fn a_short_window_shows_both_hands_as_falling_notes() {
    let shown = text(first_piece().at(View::Staff, 0.0), (80, 11));
    assert!(shown.contains("needs a larger window") && shown.contains('█'));
}

#[test]
fn a_page_with_too_many_pitches_is_shortened_before_the_staff_is_given_up() {
    let scene = Scene::of(score(
        (4, 4),
        0,
        &["G4:4 A4 B4 G4 A3+C6"],
        &["D3:4 C3 E3 D3 C2+E4"],
    ));
    let shown = |size| text(scene.at(View::Staff, 0.0), size);
    assert_eq!(shown((100, 40)).matches('○').count(), 12);
    let short = shown((100, 19));
    assert!((4..=8).contains(&short.matches('○').count()) && !short.contains('█'));
}

#[test]
fn a_bar_number_never_runs_into_a_finger() {
    let tune = "C5:1 D5:1/2 E5:3/4 F5:1/4 E5^4:1/2 ";
    let song = score((6, 8), 0, &[&tune.repeat(3)], &["A2+C3+E3:3 B2+D3+G3 G#2"]);
    let shown = text(Scene::of(song).at(View::Staff, 0.0), SIZES[0]);
    let glyphs: Vec<_> = shown.chars().collect();
    assert!(shown.contains('2'), "{shown}");
    assert!(
        !glyphs
            .windows(2)
            .any(|pair| pair.iter().all(char::is_ascii_digit)),
        "{shown}"
    );
}

#[test]
fn only_the_cursor_moves_within_a_page() {
    let scene = first_piece();
    let (first, later) = (
        text(scene.at(View::Staff, 0.0), SIZES[0]),
        text(scene.at(View::Staff, 7.7), SIZES[0]),
    );
    let heads = |page: &str| -> Vec<_> {
        let in_line = |line: &str| {
            line.chars()
                .enumerate()
                .filter(|(_, glyph)| "●○".contains(*glyph))
                .collect::<Vec<_>>()
        };
        page.lines().map(in_line).collect()
    };
    assert_ne!(first, later);
    assert_eq!(heads(&first), heads(&later));
}

#[test]
fn every_mark_has_its_own_shape_in_every_view() {
    use NoteMark::{Missed, NotYours, Right, Waiting, Wrong};
    let scene = Scene::of(score((4, 4), 0, &["C5:4"], &[]));
    for view in VIEWS {
        // The bar map has nothing to say about the other hand.
        let marks = [Waiting, Right, Wrong, Missed, NotYours];
        let marks = &marks[..if view == View::Paper { 4 } else { 5 }];
        let shown = |mark: &NoteMark| {
            text(
                MusicView {
                    marks: &[*mark],
                    ..scene.at(view, 2.0)
                },
                SIZES[0],
            )
        };
        assert_eq!(
            marks
                .iter()
                .map(shown)
                .collect::<std::collections::HashSet<_>>()
                .len(),
            marks.len()
        );
    }
}

#[test]
fn nothing_panics_at_any_size_or_position() {
    let sizes = [
        (0, 0),
        (1, 1),
        (0, 9),
        (9, 0),
        (2, 40),
        (30, 7),
        (45, 15),
        (80, 20),
        (200, 90),
    ];
    let scores = (0..6).flat_map(|seed| [random_written(seed), random_played(seed)]);
    for (round, scene) in scores
        .chain([score((4, 4), 0, &[], &[])])
        .map(Scene::of)
        .enumerate()
    {
        for (view, size) in VIEWS
            .into_iter()
            .flat_map(|view| sizes.map(|size| (view, size)))
        {
            for quarters in [-9.0, 5.3, 1e6] {
                let odd = MusicView {
                    wrong_keys: &[(Quarters::from_f64(quarters), 0), (Quarters::ONE, 127)],
                    held: &[0, 127],
                    range: [
                        KeyRange::PIANO,
                        KeyRange {
                            lowest: 0,
                            highest: 127,
                        },
                        KeyRange {
                            lowest: 61,
                            highest: 61,
                        },
                    ][round % 3],
                    hands: [Hands::Both, Hands::Left][round / 2 % 2],
                    passage: Some(BarRange { first: 2, last: 2 }),
                    note_names: round % 3 == 0,
                    ..scene.at(view, quarters)
                };
                assert!(text(odd, size).lines().count() <= size.1.into());
                text(
                    Keyboard {
                        held: odd.held,
                        expected: &[],
                        range: odd.range,
                        styles: odd.styles,
                    },
                    size,
                );
            }
        }
    }
}

#[test]
fn a_keyboard_and_a_timer() {
    let (range, styles) = (
        KeyRange {
            lowest: 48,
            highest: 72,
        },
        &MusicStyles::default(),
    );
    let keyboard = text(
        Keyboard {
            held: &[52, 54],
            expected: &[61, 67],
            range,
            styles,
        },
        (76, 3),
    );
    let timer = |size| {
        text(
            BigText {
                text: "19:07",
                style: styles.label,
            },
            size,
        )
    };
    insta::assert_snapshot!(
        [keyboard, timer((40, 5)), timer((20, 3)), timer((20, 1))].join("\n\n")
    );
}

#[test]
fn a_keyboard_that_is_too_wide_moves_to_the_held_key() {
    for key in 21..=108 {
        let keyboard = Keyboard {
            held: &[key],
            expected: &[],
            range: KeyRange::PIANO,
            styles: &MusicStyles::default(),
        };
        assert!(text(keyboard, (50, 3)).contains('●'), "key {key}");
    }
}
