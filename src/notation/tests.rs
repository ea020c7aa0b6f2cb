//! The whole way from notes to bars and pages.

use super::fixtures::{random_played, random_written, score};
use super::*;
use crate::score::{Clef, ClefChange, Hand, HandSource, Quarters, Repeats, Route, Score};

/// The right hand's first voice: `4.` is a dotted quarter, `r8` a rest, `g` a grace note, `~` a
/// tie, `[ ]` a beam and `3( )` a triplet.
fn rhythm(score: &Score) -> String {
    let word = |event: &Event| {
        let when = |holds: bool, sign: &str| {
            if holds {
                sign.to_owned()
            } else {
                String::new()
            }
        };
        let opens = event.tuplet.filter(|tuplet| tuplet.link.first);
        [
            opens.map_or(String::new(), |tuplet| format!("{}(", tuplet.actual)),
            when(event.beam.is_some_and(|link| link.first), "["),
            when(event.is_rest(), "r"),
            when(event.grace > 0, "g"),
            (1 << event.value.halvings).to_string(),
            ".".repeat(event.value.dots.into()),
            when(event.heads.iter().any(|head| head.tied_on), "~"),
            when(event.beam.is_some_and(|link| link.last), "]"),
            when(event.tuplet.is_some_and(|tuplet| tuplet.link.last), ")"),
        ]
        .concat()
    };
    let bar = |bar: &Bar| {
        bar[0].voices[0]
            .iter()
            .map(word)
            .collect::<Vec<_>>()
            .join(" ")
    };
    write_out(score, Medium::Screen)
        .iter()
        .map(bar)
        .collect::<Vec<_>>()
        .join(" | ")
}

fn heads(score: &Score, hand: Hand) -> Vec<Head> {
    let bars = write_out(score, Medium::Screen);
    bars.iter()
        .flat_map(|bar| bar[hand as usize].events())
        .flat_map(|event| event.heads.clone())
        .collect()
}

#[test]
fn values_show_the_beat() {
    for (metre, line, written) in [
        ((4, 4), "C5:3/2 C5:1/2 C5:2", "4. 8 2"),
        ((4, 4), "C5:1 C5:2 C5:1", "4 2 4"),
        ((4, 4), "C5:1/2 C5:1 C5 C5 C5:1/2", "8 4 8~ 8 4 8"),
        ((4, 4), "C5:1 r:3 r:4 C5:5", "4 r4 r2 | r1 | 1~ | 4 r4 r2"),
        ((3, 4), "C5:1 r:2 C5:3", "4 r4 r4 | 2."),
        ((3, 4), "C5:3/4 C5:1/4 C5:1/2 C5 C5:1", "[8. 16] [8 8] 4"),
        (
            (6, 8),
            "C5:1/2 C5 C5 C5:1 C5:1/2 C5:2 r:1",
            "[8 8 8] 4 8 | 4.~ 8 r8 r8",
        ),
        ((2, 4), "C5:1/3 C5 C5 C5:2/3 C5:1/3", "3([8 8 8]) 3(4 8)"),
        ((2, 4), "C5:2/3 C5 C5", "3(4 4 4)"),
        (
            (2, 4),
            "C5:1/5 C5 C5 C5 C5 D5:0 C5:1",
            "5([16 16 16 16 16]) g8 4",
        ),
        ((2, 4), "C5:1/3 r:5/3", "3(8 r4) r4"),
    ] {
        assert_eq!(rhythm(&score(metre, 0, &[line], &[])), written, "{line}");
    }
}

#[test]
fn a_pickup_is_counted_from_the_end_of_its_bar() {
    let mut tune = score((3, 4), 0, &["C5:1/4 C5 C5 C5 C5 C5 C5:3"], &[]);
    tune.measures[0].length = Quarters::ratio(3, 2);
    tune.measures[1].start = Quarters::ratio(3, 2);
    assert_eq!(rhythm(&tune), "[16 16] [16 16 16 16] | 2.");
}

#[test]
fn uneven_detached_midi_reads_as_what_was_meant() {
    let meant = score(
        (4, 4),
        0,
        &["C5+E5:1 D5:1/2 E5 F5:1/3 G5 A5 G5:1/4 F5 E5 D5 E5:2 C5"],
        &[],
    );
    let slips = [0.02, 0.04, -0.03, 0.03, 0.0, -0.02].into_iter().cycle();
    let mut played = meant.clone();
    for (note, slip) in played.notes.iter_mut().zip(slips) {
        note.onset += Quarters::from_f64(slip);
        note.duration = note.duration * 87 / 100;
    }
    played.hand_source = HandSource::Track;
    assert_eq!(rhythm(&played), rhythm(&meant));
}

#[test]
fn the_cursor_stands_on_a_note_that_was_played_off_the_grid() {
    for score in (0..20).map(random_played) {
        let engraving = Engraving::of(&score);
        let columns = &engraving.spacing(false).columns;
        for note in &score.notes {
            let written = engraving.written_time(&score, note.onset);
            assert!(columns.iter().any(|column| column.time == written));
        }
    }
}

#[test]
fn accidentals_last_a_bar_and_are_then_recalled_once() {
    let tune = score((4, 4), 1, &["F#4:1 F4 F4 F5 F#4 F#4 Bb4:3 Bb4:1"], &[]);
    let signs: Vec<_> = heads(&tune, Hand::Right)
        .iter()
        .map(|head| head.accidental)
        .collect();
    let (natural, sharp, flat) = (Some(0), Some(1), Some(-1));
    assert_eq!(
        signs,
        [None, natural, None, natural, sharp, None, flat, None, flat]
    );
}

fn left_clefs(score: &Score) -> Vec<Clef> {
    write_out(score, Medium::Screen)
        .iter()
        .map(|bar| bar[1].clef)
        .collect()
}

#[test]
fn the_clef_changes_for_a_high_passage_but_not_for_one_note() {
    use Clef::{Bass, Treble};
    let tune = score((1, 4), 0, &[], &["C3 F4 C3 C5 E5 G4 C3 G2"]);
    assert_eq!(
        left_clefs(&tune),
        [Bass, Bass, Bass, Treble, Treble, Treble, Bass, Bass]
    );
}

#[test]
fn a_repeat_goes_back_to_the_earlier_clef() {
    use Clef::{Bass, Treble};
    let mut tune = score((1, 4), 0, &[], &["C4 C4 C4"]);
    for (bar, clef) in [(0, Treble), (2, Bass)] {
        tune.measures[bar].clefs = vec![ClefChange {
            offset: Quarters::ZERO,
            hand: Hand::Left,
            clef,
        }];
    }
    tune.route = Some(Route {
        with_repeats: vec![0, 1, 2, 1, 2],
        without_repeats: vec![0, 1, 2],
    });
    assert_eq!(
        left_clefs(&tune.unfolded(Repeats::Taken)),
        [Treble, Treble, Bass, Treble, Bass]
    );
}

#[test]
fn stems_point_to_the_middle_alone_and_apart_in_two_voices() {
    let stems = |lines: &[&str]| -> Vec<_> {
        let bars = write_out(&score((2, 4), 0, lines, &[]), Medium::Screen);
        bars[0][0].events().map(|event| event.stem).collect()
    };
    assert_eq!(stems(&["A4:1 B4"]), [Stem::Up, Stem::Down]);
    assert_eq!(
        stems(&["E5:1 F5", "E4:2"]),
        [Stem::Up, Stem::Up, Stem::Down]
    );
}

#[test]
fn every_note_is_struck_once_and_every_voice_fills_its_bar() {
    for score in (0..60).flat_map(|seed| [random_written(seed), random_played(seed)]) {
        for medium in [Medium::Screen, Medium::Print] {
            let mut struck = vec![0; score.notes.len()];
            for (measure, bar) in score.measures.iter().zip(write_out(&score, medium)) {
                for voice in bar.iter().flat_map(|staff| &staff.voices) {
                    assert!(voice.array_windows().all(|[a, b]| a.end() == b.offset));
                    assert_eq!(
                        voice.iter().map(|event| event.duration).sum::<Quarters>(),
                        measure.length
                    );
                    for head in voice.iter().flat_map(|event| &event.heads) {
                        struck[head.note] += u32::from(!head.tied_back);
                    }
                }
            }
            assert!(struck.iter().all(|count| *count == 1));
        }
    }
}

#[test]
fn written_values_add_up_to_the_real_lengths() {
    for seed in 0..100 {
        let mut score = random_written(seed);
        score.notes.retain(|note| note.voice == 0);
        for bar in write_out(&score, Medium::Print) {
            for event in bar
                .iter()
                .flat_map(Staff::events)
                .filter(|event| event.grace == 0 && !event.is_rest())
            {
                let (actual, normal) = event
                    .tuplet
                    .map_or((1, 1), |tuplet| (tuplet.actual, tuplet.normal));
                assert_eq!(
                    event.value.length() * normal.into(),
                    event.duration * actual.into(),
                    "seed {seed}"
                );
            }
        }
    }
}

#[test]
fn pages_turn_forwards_only_and_before_the_music_runs_out() {
    let tune = score((4, 4), 0, &[&"C5:1 D5:1/4 E5 F5 G5 A5:2 ".repeat(150)], &[]);
    let engraving = Engraving::of(&tune);
    let spacing = engraving.spacing(false);
    for width in [20, 68, 108] {
        let page_of = |column: &Column| spacing.page(column.x, width, 0..tune.measures.len());
        let mut pages: Vec<_> = spacing.columns.iter().map(page_of).collect();
        for (column, page) in spacing.columns.iter().zip(&pages) {
            assert!(
                page.left <= column.x && (column.x + width / 5).min(spacing.end()) < page.right
            );
        }
        pages.dedup();
        assert!(pages.is_sorted_by_key(|page| page.left));
        assert!(pages.len() as i32 <= 3 * spacing.end() / width);
    }
}
