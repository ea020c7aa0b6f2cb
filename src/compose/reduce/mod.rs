//! Easier versions of any score, which keep its tune, its bass, its bars and its tempo.

mod bass;
mod voices;

use crate::score::{Hand, Note, Score};
use bass::{Pace, bass_line};
use voices::{chords, lowest_line, on_the_pulse, thinned, top_line, top_voice};

#[derive(Clone, Debug, PartialEq)]
pub struct Reduction {
    /// Stable and lower-case, for ids.
    pub name: &'static str,
    pub description: &'static str,
    pub score: Score,
}

/// Fullest first. A version that would change nothing is left out, so an easy piece has few or none.
pub fn reductions(score: &Score) -> Vec<Reduction> {
    let [right, left] = Hand::BOTH.map(|hand| chords(score, hand));
    let (upper, lower) = (top_line(&right), lowest_line(&left));
    let tune = top_voice(&right);
    let outline = on_the_pulse(&tune, score);
    let over_bass = |tune: &[Note], pace| [tune, &bass_line(score, &lower, tune, pace)].concat();
    let versions = [
        (
            "lighter",
            "Thinner chords, without doublings or ornaments",
            [thinned(&right, Hand::Right), thinned(&left, Hand::Left)].concat(),
        ),
        (
            "two-voices",
            "One note at a time in each hand",
            [&upper[..], &lower].concat(),
        ),
        (
            "steady-bass",
            "The tune over a bass that moves on the beat",
            over_bass(&tune, Pace::Beat),
        ),
        (
            "held-bass",
            "The tune over a held bass",
            over_bass(&tune, Pace::Harmony),
        ),
        (
            "tune-and-bass",
            "The tune over one bass note a bar",
            over_bass(&tune, Pace::Bar),
        ),
        (
            "outline",
            "The tune's main notes over one bass note a bar",
            over_bass(&outline, Pace::Bar),
        ),
    ];
    let mut kept: Vec<Reduction> = Vec::new();
    for (name, description, notes) in versions {
        let reduced = score.with_notes(notes);
        let fuller = kept.last().map_or(score, |fuller| &fuller.score);
        if !reduced.notes.is_empty() && !asks_the_same(&reduced, fuller) {
            kept.push(Reduction {
                name,
                description,
                score: reduced,
            });
        }
    }
    kept
}

fn asks_the_same(a: &Score, b: &Score) -> bool {
    let asked = |note: &Note| (note.onset, note.key(), note.ornament);
    a.notes.iter().map(asked).eq(b.notes.iter().map(asked))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::compose::tune::Tune;
    use crate::score::{Hands, Key, Measure, Metre, Ornament, Pitch, Quarters, Route, TempoMap};

    /// Lines for the right hand and for the left, which sounds an octave below its text.
    fn score(right: &[&str], left: &[&str]) -> Score {
        let line = |music: &&str| Tune::read("C; 4/4; 120", music).unwrap();
        let mut notes: Vec<_> = right.iter().flat_map(|music| line(music).melody).collect();
        for mut note in left.iter().flat_map(|music| line(music).melody) {
            (note.hand, note.pitch.octave) = (Hand::Left, note.pitch.octave - 1);
            notes.push(note);
        }
        line(&right[0]).signature.score(notes)
    }

    fn played(score: &Score, name: &str, hands: Hands) -> String {
        let version = reductions(score)
            .into_iter()
            .find(|version| version.name == name);
        let notes = version.unwrap().score.for_hands(hands).notes;
        notes
            .iter()
            .map(|note| format!("{}:{} ", note.pitch, note.duration.as_f64()))
            .collect()
    }

    #[test]
    fn an_alberti_bass_slows_down_step_by_step() {
        let score = score(&["e2 d2 |"], &["C/ G/ E/ G/ B,/ G/ D/ G/ |"]);
        assert_eq!(
            played(&score, "steady-bass", Hands::Left),
            "C3:1 E3:1 B2:1 D3:1 "
        );
        assert_eq!(played(&score, "held-bass", Hands::Left), "C3:2 B2:2 ");
        assert_eq!(
            played(&score, "tune-and-bass", Hands::Both),
            "C3:2 E5:2 D5:2 "
        );
    }

    #[test]
    fn doublings_ornaments_and_then_inner_notes_go() {
        let mut score = score(&["e2 g2 |", "c2 z B |", "E2 z2 |"], &["C4 |", "C,4 |"]);
        score.notes[4].ornament = Some(Ornament::Trill);
        assert_eq!(
            played(&score, "lighter", Hands::Both),
            "C2:4 C5:2 E5:2 G5:2 B4:1 "
        );
        assert_eq!(
            played(&score, "steady-bass", Hands::Both),
            "C3:4 E5:2 G5:2 "
        );
        let notes = reductions(&score)
            .into_iter()
            .flat_map(|version| version.score.notes);
        assert_eq!(notes.filter_map(|note| note.ornament).count(), 0);
    }

    #[test]
    fn an_outline_keeps_the_notes_on_the_beat() {
        let score = score(&["c// d// e// f// g/ a/ g2 |"], &["C4 |"]);
        assert_eq!(played(&score, "outline", Hands::Right), "C5:1 G5:1 G5:2 ");
    }

    #[test]
    fn what_is_already_bare_has_no_reductions() {
        assert_eq!(reductions(&score(&["c d e f |"], &["C4 |"])), []);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(128) })]

        #[test]
        fn any_score_keeps_its_frame_and_gains_no_notes(
            notes in prop::collection::vec((0..48i64, 0..20i64, 0..=127u8, any::<bool>()), 0..80),
            (beats, unit) in (1..13u16, 1..17u16),
        ) {
            let note = |(onset, length, key, right)| {
                let hand = if right { Hand::Right } else { Hand::Left };
                Note::new(Quarters::ratio(onset, 6), Quarters::ratio(length, 6), Pitch::spelled(key, 0), hand)
            };
            let bars = Measure::covering(Quarters::whole(8), Metre { beats, unit }, Key::default());
            let mut score = Score::new(notes.into_iter().map(note).collect(), bars, TempoMap::steady(90.0));
            score.route = Some(Route { with_repeats: vec![0, 0], without_repeats: vec![0] });
            let mut count = score.notes.len();
            for Reduction { score: reduced, .. } in reductions(&score) {
                prop_assert_eq!(&reduced, &score.with_notes(reduced.notes.clone()));
                prop_assert!(reduced.notes.len() <= count);
                prop_assert!(reduced.notes.iter().all(|note| note.duration >= Quarters::ZERO));
                count = reduced.notes.len();
            }
        }
    }
}
