//! What is written as MIDI or kern is read back. MusicXML's turn is beside its writer.

use etude::formats::{read_performance, write_midi, write_performance};
use etude::score::{
    Hand, Key, KeyEvent, Measure, Metre, Micros, Note, Performance, Pitch, Quarters, Score,
    TempoMap,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::piano;

/// The keys of one hand, each with its length as a fraction of a whole note.
type Line = Vec<(u8, i64)>;

fn line() -> impl Strategy<Value = Line> {
    let fractions = prop::sample::select(vec![1, 2, 3, 4, 6, 8, 12, 16, 20, 28, 32]);
    prop::collection::vec((21..=108u8, fractions), 1..40)
}

fn notes(line: &Line, hand: Hand, fifths: i8) -> impl Iterator<Item = Note> {
    line.iter()
        .scan(Quarters::ZERO, move |now, &(key, fraction)| {
            let note = Note::new(
                *now,
                Quarters::ratio(4, fraction),
                Pitch::spelled(key, fifths),
                hand,
            );
            *now = note.end();
            Some(note)
        })
}

fn kern_token(note: &Note) -> String {
    let Pitch {
        letter,
        alter,
        octave,
    } = note.pitch;
    let letters = match octave {
        4.. => format!("{letter:?}")
            .to_lowercase()
            .repeat(octave as usize - 3),
        _ => format!("{letter:?}").repeat((4 - octave) as usize),
    };
    let signs = if alter < 0 { "-" } else { "#" }.repeat(alter.unsigned_abs().into());
    format!("{}{letters}{signs}", Quarters::whole(4).0 / note.duration.0)
}

fn kern(score: &Score) -> String {
    let row = |moment: &[Note]| {
        let token = |hand| {
            moment
                .iter()
                .find(|note| note.hand == hand)
                .map_or(".".into(), kern_token)
        };
        format!("{}\t{}\n", token(Hand::Left), token(Hand::Right))
    };
    let rows: String = score
        .notes
        .chunk_by(|a, b| a.onset == b.onset)
        .map(row)
        .collect();
    format!("**kern\t**kern\n{rows}*-\t*-\n")
}

prop_compose! {
    fn two_hands()(right in line(), fifths in -7..=7i8, beats in 2..=9u16, bpm in 30..240u8) -> Score {
        // Backwards and upside down, so that the hands differ but end together.
        let left = right.iter().rev().map(|&(key, fraction)| (129 - key, fraction)).collect();
        let notes: Vec<_> = notes(&right, Hand::Right, fifths).chain(notes(&left, Hand::Left, fifths)).collect();
        let end = notes.iter().map(Note::end).max().unwrap();
        let bars = Measure::covering(end, Metre { beats, unit: 4 }, Key { fifths, minor: true });
        Score::new(notes, bars, TempoMap::steady(bpm.into()))
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(128) })]

    #[test]
    fn a_score_survives_midi(score in two_hands()) {
        let back = piano(&write_midi(&score));
        let notes = |score: &Score| -> Vec<_> {
            score.notes.iter().map(|note| (note.onset, note.duration, note.key(), note.hand)).collect()
        };
        prop_assert_eq!(notes(&back), notes(&score));
        prop_assert!((back.seconds() / score.seconds() - 1.0).abs() < 1e-5);
        prop_assert_eq!(back.measures, score.measures);
    }

    #[test]
    fn a_score_survives_kern(score in two_hands()) {
        prop_assert_eq!(piano(kern(&score).as_bytes()).notes, score.notes);
    }

    #[test]
    fn a_take_survives_midi(steps in prop::collection::vec((1..900i64, 0..3usize, 60..70u8, 0..128u8), 0..200)) {
        let mut now = Micros::ZERO;
        let take = Performance::from_events(steps.into_iter().filter_map(|(wait, kind, number, value)| {
            // A whole number of the file's ticks.
            now += Micros(3125) * wait;
            Some((now, KeyEvent::from_midi(&[[0x80, 0x90, 0xb0][kind], number, value])?))
        }));
        prop_assert_eq!(read_performance(&write_performance(&take)).unwrap(), (take, Vec::new()));
    }
}
