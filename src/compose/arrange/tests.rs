//! What a teacher would check in every arrangement of every tune.

use std::collections::BTreeSet;

use super::Texture;
use crate::compose::songbook::songs;
use crate::compose::spelling::Name;
use crate::score::{Hand, Hands, KeyRange, Note, Quarters, Score};

/// Fails with every arrangement in one of `textures` (any, if empty) in which `fault` finds a time.
fn assert_none(textures: &[&str], fault: impl Fn(&Score) -> Option<Quarters>) {
    let (mut checked, mut faults) = (0, Vec::new());
    for song in songs() {
        let tune = song.tune().unwrap();
        let wanted = |texture: &&Texture| textures.is_empty() || textures.contains(&texture.id);
        for texture in Texture::suiting(&tune).filter(wanted) {
            let score = texture.arrange(&tune);
            let place = |time| format!("{}-{} bar {}", song.id, texture.id, score.bar_at(time));
            faults.extend(fault(&score).map(place));
            checked += 1;
        }
    }
    assert!(checked > 0 && faults.is_empty(), "{faults:#?}");
}

fn sounding(score: &Score, hand: Hand, time: Quarters) -> Option<KeyRange> {
    let held = |note: &&Note| note.hand == hand && note.onset <= time && time < note.end();
    KeyRange::spanning(score.notes.iter().filter(held).map(Note::key))
}

fn first_onset(score: &Score, faulty: impl Fn(&Note) -> bool) -> Option<Quarters> {
    score
        .notes
        .iter()
        .find(|note| faulty(note))
        .map(|note| note.onset)
}

/// The rhythm and the intervals of the highest notes of one hand.
fn shape(score: &Score, hands: Hands) -> Vec<(Quarters, i32)> {
    let notes = score.for_hands(hands).notes;
    let tops: Vec<_> = notes
        .chunk_by(|a, b| a.onset == b.onset)
        .flat_map(<[_]>::last)
        .collect();
    let interval = |note: &Note| i32::from(note.key()) - i32::from(tops[0].key());
    tops.iter()
        .map(|note| (note.duration, interval(note)))
        .collect()
}

#[test]
fn the_whole_tune_is_on_top() {
    for song in songs() {
        let tune = song.tune().unwrap();
        let written = shape(&tune.signature.score(tune.melody.clone()), Hands::Right);
        for texture in Texture::suiting(&tune) {
            let hands = if texture.id == "left-hand" {
                Hands::Left
            } else {
                Hands::Right
            };
            let score = texture.arrange(&tune);
            assert_eq!(shape(&score, hands), written, "{}-{}", song.id, texture.id);
            assert_eq!(score.length(), tune.end());
        }
    }
}

#[test]
fn hands_span_an_octave_at_most_and_never_meet() {
    assert_none(&[], |score| {
        first_onset(score, |note| {
            let [right, left] = Hand::BOTH.map(|hand| sounding(score, hand, note.onset));
            let stretched = [right, left]
                .iter()
                .flatten()
                .any(|keys| keys.highest - keys.lowest > 12);
            stretched
                || right
                    .zip(left)
                    .is_some_and(|(right, left)| left.highest >= right.lowest)
        })
    });
}

#[test]
fn everything_fits_a_49_key_keyboard() {
    assert_none(&[], |score| {
        first_onset(score, |note| !(36..=84).contains(&note.key()))
    });
}

#[test]
fn every_bar_is_accompanied_and_the_last_bass_is_the_tonic() {
    let accompanied = [
        "bass",
        "chords",
        "broken-chords",
        "harmony",
        "flowing",
        "recital",
    ];
    assert_none(&accompanied, |score| {
        let bass = |time| sounding(score, Hand::Left, time).map(|keys| keys.lowest);
        let bare = score
            .measures
            .iter()
            .find(|bar| bar.number > 0 && bass(bar.start).is_none());
        let (end, key) = (score.length() - Quarters(1), score.measures[0].key);
        let home = bass(end).is_some_and(|bass| Name::tonic(key).sounds_as(bass));
        bare.map(|bar| bar.start).or((!home).then_some(end))
    });
}

#[test]
fn melody_and_bass_make_no_consecutive_fifths_or_octaves() {
    assert_none(&["bass", "chords", "harmony"], |score| {
        let outer = |time| {
            let top = sounding(score, Hand::Right, time)?.highest;
            let bass = sounding(score, Hand::Left, time)?.lowest;
            Some((bass % 12, (top - bass) % 12))
        };
        first_onset(score, |note| {
            let pair = outer(note.onset - Quarters(1)).zip(outer(note.onset));
            pair.is_some_and(|(from, to)| from.0 != to.0 && from.1 == to.1 && matches!(to.1, 0 | 7))
        })
    });
}

#[test]
fn plain_textures_keep_to_easy_keys_and_a_quiet_left_hand() {
    assert_none(
        &["melody", "left-hand", "bass", "chords", "broken-chords"],
        |score| (score.measures[0].key.fifths.abs() > 1).then_some(Quarters::ZERO),
    );
    assert_none(&["bass", "chords"], |score| {
        first_onset(score, |note| {
            note.hand == Hand::Left && note.duration < Quarters::ONE
        })
    });
    assert_none(&["chords", "broken-chords"], |score| {
        first_onset(score, |note| note.hand == Hand::Left && note.key() < 43)
    });
}

#[test]
fn one_hand_textures_are_fingered_and_five_notes_take_one_position() {
    assert_none(&["melody", "left-hand"], |score| {
        let placings: BTreeSet<_> = score
            .notes
            .iter()
            .map(|note| (note.key(), note.finger))
            .collect();
        let range = score.key_range().unwrap();
        let moves_needlessly = range.highest - range.lowest <= 7 && placings.len() > 5;
        first_onset(score, |note| {
            moves_needlessly || note.finger.is_none() || note.hand != score.notes[0].hand
        })
    });
}
