//! Notation, the staff view and MusicXML export.

use std::collections::BTreeMap;

use etude::compose::{built_in_pieces, built_in_score};
use etude::formats::{read, read_score_file, write_musicxml};
use etude::notation::Engraving;
use etude::score::{HandSource, Hands, KeyRange, Note, Repeats, Score};
use etude::tui::widgets::music::{MusicStyles, MusicView, View};
use ratatui::prelude::{Buffer, Rect, Widget};
use rayon::prelude::*;

use crate::{repertoire, repertoire_scores, table};

fn built_in() -> Vec<Score> {
    built_in_pieces()
        .iter()
        .map(|piece| built_in_score(&piece.id).unwrap().unfolded(Repeats::Taken))
        .collect()
}

/// How many of the notes come back from MusicXML within a hundredth of a quarter of their onset.
/// Every key must come back.
fn onsets_kept(score: &Score) -> Result<usize, String> {
    let back = read(write_musicxml(score).as_bytes())
        .and_then(|document| document.piano_score(&[]))
        .map_err(|error| error.to_string())?;
    let [before, after] = [score, &back].map(|score| {
        let mut notes: Vec<_> = score
            .notes
            .iter()
            .map(|note: &Note| (note.key(), note.onset))
            .collect();
        notes.sort_unstable();
        notes
    });
    if !before
        .iter()
        .map(|note| note.0)
        .eq(after.iter().map(|note| note.0))
    {
        return Err(format!("{} notes became {}", before.len(), after.len()));
    }
    Ok(before
        .iter()
        .zip(after)
        .filter(|(a, b)| (a.1 - b.1).as_f64().abs() < 0.01)
        .count())
}

#[test]
#[ignore = "needs the corpus"]
fn exports_come_back_with_their_notes() {
    for score in built_in() {
        assert_eq!(
            onsets_kept(&score),
            Ok(score.notes.len()),
            "{}",
            score.title
        );
    }
    let export = |(row, file): &(crate::Row, std::path::PathBuf)| {
        let score = read_score_file(file).unwrap().unfolded(Repeats::Taken);
        let kept = onsets_kept(&score).map_err(|problem| format!("{}: {problem}", row["id"]));
        (
            score.hand_source == HandSource::Staff,
            score.notes.len(),
            kept,
        )
    };
    let exports: Vec<_> = repertoire_scores().par_iter().map(export).collect();
    let problems: Vec<_> = exports
        .iter()
        .filter_map(|(.., kept)| kept.as_ref().err())
        .collect();
    for (name, from_notation, least) in [("notation", true, 0.999), ("MIDI", false, 0.9)] {
        let group = || exports.iter().filter(|export| export.0 == from_notation);
        let notes: usize = group().map(|export| export.1).sum();
        let kept: usize = group().flat_map(|export| &export.2).sum();
        let share = kept as f64 / notes as f64;
        println!(
            "{} pieces from {name}: {:.3}% of {notes} onsets kept",
            group().count(),
            100.0 * share
        );
        assert!(share >= least, "{problems:#?}");
    }
    assert!(problems.is_empty(), "{problems:#?}");
}

/// In how many of its bars `score` is on both staves, and not shown as falling notes.
fn bars_on_the_staff(score: &Score, area: Rect) -> usize {
    let (engraving, styles) = (Engraving::of(score), MusicStyles::default());
    let fits = |position| {
        let mut buffer = Buffer::empty(area);
        let view = MusicView {
            view: View::Staff,
            score,
            engraving: &engraving,
            position,
            marks: &[],
            wrong_keys: &[],
            held: &[],
            expected: &[],
            range: KeyRange::PIANO,
            hands: Hands::Both,
            passage: None,
            note_names: false,
            styles: &styles,
        };
        view.render(area, &mut buffer);
        buffer.content.iter().all(|cell| cell.symbol() != "█")
    };
    score.measures.iter().filter(|bar| fits(bar.start)).count()
}

#[test]
#[ignore = "needs the corpus"]
fn easy_music_fits_the_staff_in_a_small_window() {
    let mut groups = BTreeMap::from([("built in", built_in())]);
    for row in table("repertoire/labels.csv") {
        let group = match row["syllabus_level"].parse::<u8>() {
            Ok(..=2) => "levels 0-2",
            Ok(3..=4) => "levels 3-4",
            Ok(5..=6) => "levels 5-6",
            _ => continue,
        };
        let score = read_score_file(&repertoire(&row["file"])).unwrap();
        groups
            .entry(group)
            .or_default()
            .push(score.unfolded(Repeats::Skipped));
    }
    for (name, scores) in groups {
        for area in [Rect::new(0, 0, 80, 19), Rect::new(0, 0, 120, 31)] {
            let shares: Vec<_> = scores
                .iter()
                .map(|score| bars_on_the_staff(score, area) as f64 / score.measures.len() as f64)
                .collect();
            let mean = shares.iter().sum::<f64>() / shares.len() as f64;
            let whole = shares.iter().filter(|share| **share == 1.0).count();
            println!(
                "{name}, {area}: {:.1}% of bars; {whole} of {} pieces throughout",
                100.0 * mean,
                shares.len()
            );
            assert!(mean >= if area.height > 30 { 0.99 } else { 0.8 });
        }
    }
}
