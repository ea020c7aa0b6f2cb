//! MusicXML and kern.

use std::io::{Cursor, Write};

use etude::formats::{read, read_file, read_score_file};
use etude::score::{Quarters, Repeats, Score, TempoSource};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::{fixture, piano, played, refusal};

fn score(name: &str) -> Score {
    read_score_file(&fixture(name)).unwrap()
}

fn in_both_formats(quirk: &str) -> [Score; 2] {
    ["musicxml", "krn"].map(|ending| score(&format!("{quirk}.{ending}")))
}

fn text(name: &str) -> String {
    std::fs::read_to_string(fixture(name)).unwrap()
}

pub fn zipped(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        archive
            .start_file(*name, SimpleFileOptions::default())
            .unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn both_formats_give_the_same_notes() {
    for (quirk, notes) in [
        ("two-staves", "L:G2@0+2 L:D3@0+2 G4@0+1 F♯4@1+1"),
        ("ties", "C5@0+1 D5@1+4 D5@5+1"),
        (
            "tuplets",
            "C5@0+0.33 D5@0.33+0.33 E5@0.67+0.33 F5@1+0.5 G5@1.5+0.5",
        ),
        ("grace-notes", "C5@0+1 D5@1+0 E5@1+0 F5@1+1"),
        ("voices", "E5@0+2 C5@1+1"),
        ("pickup", "G4@0+1 C5@1+3"),
        ("voltas", "C5@0+2 C5@2+2 E5@4+1"),
        ("da-capo", "C5@0+1 C5@1+1 D5@2+1 E5@3+1 C5@4+1 D5@5+1"),
        ("song", "L:C3@0+2 E4@0+2"),
    ] {
        assert_eq!(
            in_both_formats(quirk).each_ref().map(played),
            [notes; 2],
            "{quirk}"
        );
    }
}

#[test]
fn each_format_has_quirks_of_its_own() {
    for (name, notes) in [
        ("dal-segno.musicxml", "C5@0+1 D5@1+1 E5@2+1 D5@3+1 F5@4+1"),
        ("timewise.musicxml", "L:C3@0+2 C5@0+2 L:G2@2+2 D5@2+2"),
        ("transposing.musicxml", "C5@0+2"),
        ("swapped-spines.krn", "L:C3@0+1 C5@0+1 L:D3@1+1 D5@1+1"),
    ] {
        assert_eq!(played(&score(name)), notes, "{name}");
    }
}

#[test]
fn headings_signatures_and_fingering_are_read() {
    for score in in_both_formats("two-staves") {
        assert_eq!([score.title, score.composer], ["Étude für Élise", "Dvořák"]);
        assert_eq!(
            (score.measures[0].key.fifths, score.measures[0].metre.beats),
            (1, 2)
        );
        assert_eq!(score.tempo.bpm_at(Quarters::ZERO), 90.0);
        assert_eq!(score.notes[2].finger, Some(2));
    }
}

#[test]
fn a_pickup_is_a_short_bar_zero() {
    for score in in_both_formats("pickup") {
        let bars: Vec<_> = score
            .measures
            .iter()
            .map(|bar| (bar.number, bar.length.as_f64()))
            .collect();
        assert_eq!(bars, [(0, 1.0), (1, 3.0)]);
    }
}

#[test]
fn grace_notes_count_back_from_their_main_note() {
    for score in in_both_formats("grace-notes") {
        assert!(score.notes.iter().map(|note| note.grace).eq([0, 2, 1, 0]));
    }
}

#[test]
fn skipping_repeats_takes_the_last_ending() {
    for score in in_both_formats("voltas") {
        let once = score.unfolded(Repeats::Skipped);
        assert!(once.measures.iter().map(|bar| bar.number).eq([1, 3, 4]));
        assert_eq!(played(&once), "C5@0+2 E5@2+1");
    }
}

#[test]
fn a_tempo_from_a_word_says_so_and_a_file_name_stands_in_for_a_title() {
    for score in in_both_formats("tempo-word") {
        assert_eq!(score.tempo.source, TempoSource::Inferred("Andante".into()));
        assert_eq!(score.title, "tempo-word");
    }
}

#[test]
fn any_part_can_be_chosen() {
    let song = read_file(&fixture("song.musicxml")).unwrap();
    assert_eq!(played(&song.piano_score(&[0]).unwrap()), "A5@0+2");
    assert!(
        song.piano_score(&[2])
            .unwrap_err()
            .to_string()
            .contains("no part 3")
    );
}

#[test]
fn encodings_and_line_ends_make_no_difference() {
    for name in ["two-staves.musicxml", "two-staves.krn"] {
        let plain = text(name).replace("Dvořák", "Müller");
        let marked = format!("\u{feff}{}", plain.replace('\n', "\r\n"));
        let forms = [
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            marked.into_bytes(),
            plain.replace('\n', "\r").into_bytes(),
            plain.replace('É', "E\u{301}").into_bytes(),
            format!("\n\n{plain}\n\n").into_bytes(),
            encoding_rs::WINDOWS_1252.encode(&plain).0.into_owned(),
        ];
        for (index, form) in forms.iter().enumerate() {
            assert_eq!(piano(form), piano(plain.as_bytes()), "{name}, form {index}");
        }
    }
}

#[test]
fn an_archive_is_read_with_or_without_its_index() {
    let (ties, pickup) = (text("ties.musicxml"), text("pickup.musicxml"));
    let index = br#"<container><rootfiles><rootfile full-path="b.xml"/></rootfiles></container>"#;
    let entries: [(_, &[u8]); 4] = [
        ("__MACOSX/._a.xml", b"\0"),
        ("a.xml", ties.as_bytes()),
        ("b.xml", pickup.as_bytes()),
        ("META-INF/container.xml", index),
    ];
    assert_eq!(piano(&zipped(&entries)), piano(pickup.as_bytes()));
    assert_eq!(piano(&zipped(&entries[..3])), piano(ties.as_bytes()));
    assert!(refusal(&zipped(&entries[..1])).contains("holds no MusicXML"));
}

#[test]
fn tags_in_comments_are_not_nesting() {
    let plain = text("ties.musicxml");
    let commented = plain.replace("<note>", &("<!-- <note> -->".repeat(60) + "<note>"));
    assert_eq!(piano(commented.as_bytes()), piano(plain.as_bytes()));
}

#[test]
fn a_broken_file_is_named_with_the_place_and_the_cause() {
    for (name, problem) in [
        (
            "no-duration.musicxml",
            "bar 2: a note or rest has no <duration>",
        ),
        (
            "missing-field.krn",
            "line 4: it has 1 tab-separated fields, but 2 spines are open",
        ),
    ] {
        let message = read_file(&fixture(name)).unwrap_err().to_string();
        assert!(
            message.ends_with(&format!("{name}: {problem}")),
            "{message}"
        );
    }
    for (bytes, cause) in [
        (&b""[..], "is empty"),
        (b"%PDF-1.7", "not a MIDI, MusicXML or **kern file"),
        (b"<html></html>", "holds <html>"),
        (b"<score-partwise><part>", "broken XML"),
        (b"<score-partwise>\n  <part>\n  </measure>", "at 3:3"),
        (b"**kern\n4r\n*-", "no notes"),
        (b"**kern\n\x1b[32m! bad\n*-", "line 2: it has control codes"),
    ] {
        assert!(refusal(bytes).contains(cause), "{cause}");
    }
}

#[test]
fn kern_that_is_cut_short_or_garbled_is_read_with_a_warning() {
    let document = read(b"**kern\n4cc\n??\n4dd").unwrap();
    assert_eq!(played(&document.full_score()), "C5@0+1 D5@1+1");
    assert!(document.warnings[0].starts_with("line 3"));
    assert!(document.warnings[1].contains("later notes may be missing"));
}
