//! Scores for the tests of notation and of all that draws or writes it.

use rand::prelude::*;
use rand_pcg::Pcg64;

use crate::score::{
    Hand, HandSource, Key, Letter, Measure, Metre, Note, Pitch, Quarters, Score, TempoMap, Timing,
};

/// A score from one line of text for each voice.
///
/// A word is `r` or pitches joined by `+`, then `:` and a length in quarters unless that stays the
/// same. A pitch may end in `^` and a finger, and a length of 0 makes a grace note: `F#4^2+A4:1/2`.
pub fn score(metre: (u16, u16), fifths: i8, right: &[&str], left: &[&str]) -> Score {
    let mut notes = Vec::new();
    let mut end = Quarters::ZERO;
    for (hand, lines) in [(Hand::Right, right), (Hand::Left, left)] {
        for (voice, line) in (0..).zip(lines) {
            let (mut now, mut length) = (Quarters::ZERO, Quarters::ONE);
            for word in line.split_whitespace() {
                let (pitches, fraction) = word.split_once(':').unwrap_or((word, ""));
                if !fraction.is_empty() {
                    let (count, parts) = fraction.split_once('/').unwrap_or((fraction, "1"));
                    length = Quarters::ratio(count.parse().unwrap(), parts.parse().unwrap());
                }
                for written in pitches.split('+').filter(|pitch| *pitch != "r") {
                    let (name, finger) = written.split_once('^').unwrap_or((written, ""));
                    let (finger, grace) = (Note::finger_in(finger), u8::from(length.0 == 0));
                    notes.push(Note {
                        voice,
                        finger,
                        grace,
                        ..Note::new(now, length, pitch(name), hand)
                    });
                }
                now += length;
            }
            end = end.max(now);
        }
    }
    let (metre, key) = (
        Metre::new(metre.0, metre.1).unwrap(),
        Key {
            fifths,
            minor: false,
        },
    );
    Score::new(
        notes,
        Measure::covering(end, metre, key),
        TempoMap::steady(100.0),
    )
}

fn pitch(name: &str) -> Pitch {
    let alter = name.matches('#').count() as i8 - name.matches('b').count() as i8;
    let letter = Letter::from_char(name.chars().next().unwrap()).unwrap();
    Pitch::new(letter, alter, name[name.len() - 1..].parse().unwrap())
}

/// Chords, ties, grace notes and tuplets in up to three voices a hand, in any key and metre.
pub fn random_written(seed: u64) -> Score {
    let random = &mut Pcg64::seed_from_u64(seed);
    let metres = [(4, 4), (3, 4), (2, 2), (6, 8), (3, 8), (5, 8), (12, 16)];
    let (beats, unit) = *metres.choose(random).unwrap();
    let key = Key {
        fifths: random.random_range(-7..=7),
        minor: random.random(),
    };
    let measures = Measure::covering(Quarters::whole(14), Metre::new(beats, unit).unwrap(), key);
    // Tuplets fill whole beats, as they do in print.
    let beat = Quarters::ratio(if beats == 6 { 3 } else { 2 }, 2);
    let mut notes = Vec::new();
    for hand in Hand::BOTH {
        for voice in 0..random.random_range(1..=3) {
            let mut now = Quarters::ZERO;
            while now < Quarters::whole(12) {
                let span = beat * random.random_range(1..=2);
                let parts = *[1, 2, 3, 3, 4, 5, 6, 7, 8].choose(random).unwrap();
                let mut left = parts;
                while left > 0 {
                    let taken = random.random_range(1..=left.min(3));
                    // Each voice keeps to its own keys, so that every tie has one reading.
                    let lowest = 84 - 36 * hand as u8 - 12 * voice + random.random_range(0..4);
                    let note = |key| Note {
                        voice,
                        ..Note::new(now, span * taken / parts, Pitch::spelled(key, 0), hand)
                    };
                    for rank in 0..random.random_range(0..=3) {
                        let finger = random.random_bool(0.3).then(|| random.random_range(1..=5));
                        notes.push(Note {
                            finger,
                            ..note(lowest + 3 * rank)
                        });
                    }
                    if random.random_bool(0.05) {
                        notes.push(Note {
                            grace: 1,
                            duration: Quarters::ZERO,
                            ..note(lowest + 1)
                        });
                    }
                    now += span * taken / parts;
                    left -= taken;
                }
            }
        }
    }
    Score::new(
        notes,
        measures,
        TempoMap::steady(f64::from(random.random_range(40..200))),
    )
}

/// Any keys at any times, as MIDI may hold them.
pub fn random_played(seed: u64) -> Score {
    let random = &mut Pcg64::seed_from_u64(seed);
    let notes = (0..random.random_range(0..120)).map(|_| {
        let (onset, length) = (
            random.random_range(0.0..12.0),
            random.random_range(0.0..1.5f64).powi(4),
        );
        let pitch = Pitch::spelled(random.random_range(0..=127), 0);
        Note::new(
            Quarters::from_f64(onset),
            Quarters::from_f64(length),
            pitch,
            *Hand::BOTH.choose(random).unwrap(),
        )
    });
    let mut score = random_written(seed).with_notes(notes.collect());
    score.hand_source = *[HandSource::Track, HandSource::Staff]
        .choose(random)
        .unwrap();
    score.timing = *[Timing::Notated, Timing::Recorded].choose(random).unwrap();
    score
}
