//! Standard MIDI. The files are spelled out here: a delta time, then an event.

use etude::formats::{read, read_performance};
use etude::score::{HandSource, Micros, Pedal, Quarters, Timing};

use crate::{piano, played, refusal};

pub const TICKS: [u8; 2] = [0, 96];
const END: [u8; 4] = [0, 0xff, 0x2f, 0];
const HIGH_C: [u8; 8] = [0, 0x90, 72, 64, 96, 0x80, 72, 0];
const LOW_C: [u8; 8] = [0, 0x91, 48, 64, 96, 0x81, 48, 0];

pub fn file(format: u8, division: [u8; 2], tracks: &[&[u8]]) -> Vec<u8> {
    let count = (tracks.len() as u16).to_be_bytes();
    let mut bytes = [&b"MThd\0\0\0\x06\0"[..], &[format], &count, &division].concat();
    for track in tracks {
        let length = ((track.len() + END.len()) as u32).to_be_bytes();
        bytes.extend([b"MTrk", &length, *track, &END].concat());
    }
    bytes
}

fn one_track(events: &[&[u8]]) -> Vec<u8> {
    file(0, TICKS, &[&events.concat()])
}

fn named(name: &str, events: &[u8]) -> Vec<u8> {
    [&[0, 0xff, 3, name.len() as u8], name.as_bytes(), events].concat()
}

#[test]
fn tracks_play_together_in_type_1_and_in_turn_in_type_2() {
    let notes = |format| played(&piano(&file(format, TICKS, &[&LOW_C, &HIGH_C])));
    assert_eq!(notes(1), "L:C3@0+1 C5@0+1");
    assert_eq!(notes(2), "L:C3@0+1 C5@1+1");
}

#[test]
fn hands_come_from_names_then_channels_then_the_splitter() {
    let crossed = piano(&file(
        1,
        TICKS,
        &[&named("Left hand", &HIGH_C), &named("RH", &LOW_C)],
    ));
    assert_eq!(
        (played(&crossed).as_str(), crossed.hand_source),
        ("C3@0+1 L:C5@0+1", HandSource::Track)
    );
    assert_eq!(
        piano(&one_track(&[&HIGH_C, &LOW_C])).hand_source,
        HandSource::Channel
    );
    let merged = piano(&one_track(&[&[
        0, 0x90, 43, 64, 0, 74, 64, 96, 43, 0, 0, 74, 0,
    ]]));
    assert_eq!(
        (played(&merged).as_str(), merged.hand_source),
        ("L:G2@0+1 D5@0+1", HandSource::Guessed)
    );
}

#[test]
fn running_status_carries_on_past_meta_and_system_events() {
    let events: [&[u8]; 5] = [
        &[0, 0x90, 72, 64],
        &[0, 0xff, 1, 1, b'x'],
        &[96, 72, 0, 0, 74, 64],
        &[0, 0xf0, 2, 0x7e, 0xf7],
        &[96, 74, 0],
    ];
    let document = read(&one_track(&events)).unwrap();
    assert_eq!(played(&document.full_score()), "C5@0+1 D5@1+1");
    assert!(document.warnings.is_empty());
}

#[test]
fn overlapping_and_unreleased_notes_all_end() {
    let bytes = one_track(&[&[0, 0x90, 72, 64, 48, 72, 64, 48, 72, 0, 0, 76, 64, 48, 72, 0]]);
    assert_eq!(
        played(&read(&bytes).unwrap().full_score()),
        "C5@0+1 C5@0.5+1 E5@1+0.5"
    );
}

#[test]
fn drums_and_other_instruments_are_left_out() {
    let (drum, violin) = (
        [0, 0x99, 36, 64, 96, 36, 0],
        [&[0, 0xc1, 40][..], &LOW_C].concat(),
    );
    let document = read(&file(1, TICKS, &[&drum, &violin, &HIGH_C])).unwrap();
    assert_eq!(document.full_score().notes.len(), 2);
    assert_eq!(played(&document.piano_score(&[]).unwrap()), "C5@0+1");
    assert!(refusal(&one_track(&[&drum])).contains("no notes"));
}

#[test]
fn a_riff_wrapper_makes_no_difference() {
    let plain = one_track(&[&HIGH_C]);
    let length = |extra: u32| (plain.len() as u32 + extra).to_le_bytes();
    let wrapped = [&b"RIFF"[..], &length(12), b"RMIDdata", &length(0), &plain].concat();
    assert_eq!(piano(&wrapped), piano(&plain));
}

#[test]
fn smpte_time_is_in_seconds_whatever_the_tempo() {
    let slow = [&[0, 0xff, 0x51, 3, 0x0f, 0x42, 0x40][..], &HIGH_C].concat();
    assert_eq!(piano(&file(0, TICKS, &[&slow])).seconds(), 1.0);
    let frames = [-24i8 as u8, 2];
    assert_eq!(piano(&file(0, frames, &[&slow])).seconds(), 2.0);
}

#[test]
fn a_tempo_change_on_one_track_times_all() {
    let conductor = [48, 0xff, 0x51, 3, 0x0f, 0x42, 0x40];
    let pedalled = [&HIGH_C[..], &[0, 0xb0, 64, 127]].concat();
    let (take, _) = read_performance(&file(1, TICKS, &[&pedalled, &conductor])).unwrap();
    let end = Micros::from_millis(750);
    assert_eq!(
        (
            take.notes[0].release,
            take.pedals[0].at,
            take.pedals[0].pedal
        ),
        (end, end, Pedal::Sustain)
    );
}

#[test]
fn a_short_first_bar_is_a_pickup() {
    let metre = |beats| [0, 0xff, 0x58, 4, beats, 2, 24, 8];
    let score = piano(&one_track(&[&metre(1), &HIGH_C, &metre(3), &HIGH_C]));
    let first = &score.measures[0];
    assert_eq!(
        (first.number, first.length, first.metre.beats),
        (0, Quarters::ONE, 3)
    );
}

#[test]
fn playing_is_told_from_written_music() {
    let late = [3, 0x90, 72, 64, 93, 72, 0];
    assert_eq!(piano(&one_track(&[&late, &late])).timing, Timing::Recorded);
    assert_eq!(
        piano(&one_track(&[&HIGH_C, &HIGH_C])).timing,
        Timing::Notated
    );
}

#[test]
fn a_file_cut_off_anywhere_is_refused_or_warned_of() {
    let whole = file(1, TICKS, &[&HIGH_C.repeat(2), &LOW_C.repeat(2)]);
    for length in 0..whole.len() - 1 {
        let warned = |document: etude::formats::Document| !document.warnings.is_empty();
        assert!(
            read(&whole[..length]).map_or(true, warned),
            "{length} bytes"
        );
    }
}

#[test]
fn notes_after_the_damage_in_a_track_are_not_lost_silently() {
    for damage in [&[0, 0xf4][..], &[0, 0xf8], &[0, 0xff, 0x2f, 0, 0, 0xf4]] {
        let document = read(&one_track(&[&HIGH_C, damage, &HIGH_C, &HIGH_C])).unwrap();
        assert!(
            document.parts[0].note_count() == 3 || document.warnings[0].contains("damaged"),
            "{damage:x?}"
        );
    }
}

#[test]
fn padding_after_the_end_of_a_track_is_no_damage() {
    let mut padded = one_track(&[&HIGH_C, &END, &[0; 12]]);
    let length = padded.len();
    padded[length - END.len()..].fill(0);
    assert_eq!(read(&padded).unwrap().warnings, [""; 0]);
}

#[test]
fn impossible_clocks_are_refused() {
    assert!(refusal(&file(0, [0, 0], &[&HIGH_C])).contains("zero ticks"));
    assert!(refusal(&file(0, [0x80, 0], &[&HIGH_C])).contains("frame rate"));
}
