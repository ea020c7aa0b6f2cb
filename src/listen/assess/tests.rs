use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::compose::{built_in_pieces, built_in_score};
use crate::listen::fixtures::{BAR_NOTES, Player, piece};
use crate::score::{KeyRange, Micros, Ornament, Repeats};

/// Wrong, missed and extra notes.
fn faults(result: &Assessment) -> [u32; 3] {
    [result.wrong, result.missed, result.extra]
}

#[test]
fn exact_playing_at_half_speed_is_flawless_and_its_tempo_is_measured() {
    let result = Player::of(&piece().at_speed(0.5)).assessed(&piece());
    assert_eq!((result.correct, faults(&result)), (8 * BAR_NOTES, [0; 3]));
    assert_eq!((result.bpm, result.speed), (Some(60.0), Some(0.5)));
    assert_eq!((result.early, result.late, result.coverage), (0, 0, 1.0));
    assert!(result.worst_bars.is_empty() && result.mark(3.0) > 99.9);
}

#[test]
fn wrong_missed_and_extra_notes_are_told_apart_and_placed() {
    let mut player = Player::of(&piece()).slipping(10).adding(12_750, 90);
    player.notes.remove(4 * BAR_NOTES as usize);
    let result = player.assessed(&piece());
    let placed = |verdict| {
        result
            .notes
            .iter()
            .find(|note| note.verdict == verdict)
            .map(|note| (note.bar, note.hand))
    };
    assert_eq!(faults(&result), [1; 3]);
    assert_eq!(placed(Verdict::Wrong), Some((2, Hand::Right)));
    assert_eq!(placed(Verdict::Missed), Some((5, Hand::Left)));
    assert_eq!(placed(Verdict::Extra), Some((7, Hand::Right)));
    assert_eq!(result.worst_bars, [2, 5, 7]);
    assert!(result.mark(8.0) > result.mark(1.0));
}

#[test]
fn going_back_is_a_restart_and_no_mistake() {
    let score = piece();
    for (stop, again) in [(3, 1), (5, 4), (4, 4)] {
        let result = Player::default()
            .bars(&score, 1..=stop)
            .bars(&score, again..=8)
            .assessed(&score);
        assert_eq!((faults(&result), result.restarts), ([0; 3], 1));
        assert_eq!(result.bars[stop - 1].attempts, 2);
    }
}

#[test]
fn bars_that_were_not_attempted_are_not_judged() {
    let score = piece();
    let result = Player::default()
        .bars(&score, 2..=3)
        .bars(&score, 6..=7)
        .assessed(&score);
    assert_eq!((faults(&result), result.coverage), ([0; 3], 0.5));
    assert_eq!(result.covered, Some(BarRange { first: 2, last: 7 }));
}

#[test]
fn a_skipped_repeat_is_neither_a_mistake_nor_a_jump() {
    let repeated = piece().with_bars(&[0, 1, 2, 3, 0, 1, 2, 4, 5, 6, 7]);
    let player = Player::of(&piece().with_bars(&[0, 1, 2, 4, 5, 6, 7]));
    let result = player.assessed(&repeated);
    assert_eq!((faults(&result), result.restarts), ([0; 3], 0));
    assert!(
        player
            .followed(&repeated)
            .iter()
            .all(|heard| heard.note.is_some() && !heard.jumped)
    );
}

#[test]
fn a_written_trill_is_no_mistake_whether_played_or_not() {
    let mut score = piece();
    let trilled = score.notes.iter_mut().find(|note| note.key() == 81);
    trilled.expect("the third bar's first note").ornament = Some(Ornament::Trill);
    let plain = Player::of(&score);
    let trilling = (1..6).fold(plain.clone(), |player, step| {
        player.adding(4000 + 80 * step, 81 + 2 * (step % 2) as u8)
    });
    for player in [plain, trilling] {
        let result = player.assessed(&score);
        assert_eq!((result.correct, faults(&result)), (8 * BAR_NOTES, [0; 3]));
    }
}

#[test]
fn one_hand_alone_is_no_mistake() {
    for hands in [Hands::Right, Hands::Left] {
        let result = Player::of(&piece().for_hands(hands)).assessed(&piece());
        assert_eq!((faults(&result), result.hands), ([0; 3], hands));
    }
}

#[test]
fn keys_that_the_instrument_lacks_are_not_missed() {
    let range = KeyRange {
        lowest: 48,
        highest: 84,
    };
    let mut player = Player::of(&piece());
    player.notes.retain(|note| range.contains(note.key));
    let scope = Scope {
        range,
        ..Scope::default()
    };
    assert_eq!(
        faults(&assess(&piece(), &player.performance(), scope)),
        [0; 3]
    );
    assert!(player.assessed(&piece()).missed > 0);
}

#[test]
fn a_stop_is_a_hesitation_and_a_dragged_note_is_late() {
    let score = piece();
    let mut player = Player::default().bars(&score, 1..=4).bars(&score, 5..=8);
    player.notes[10].onset += Micros::from_millis(200);
    let result = player.assessed(&score);
    assert_eq!((faults(&result), result.restarts), ([0; 3], 0));
    assert_eq!((result.hesitations, result.worst_bars), (1, vec![5]));
    assert_eq!(result.notes[10].verdict, Verdict::Late);
    assert_eq!(result.bpm, Some(120.0));
}

#[test]
fn a_take_longer_than_the_search_remembers_is_judged_as_one() {
    let (score, once) = (piece(), Player::of(&piece()).slipping(10));
    let result = (0..100)
        .fold(Player::default(), |player, _| player.then(&once))
        .assessed(&score);
    assert_eq!((faults(&result), result.restarts), ([100, 0, 0], 99));
}

#[test]
fn built_in_pieces_played_exactly_are_flawless() {
    for piece in built_in_pieces().iter().step_by(7) {
        let written = built_in_score(&piece.id).expect("a listed piece");
        let score = written.unfolded(Repeats::Taken);
        let player = Player::of(&score.at_speed(0.7));
        assert_eq!(faults(&player.assessed(&score)), [0; 3], "{}", piece.id);
        let is_right = |heard: &crate::listen::Heard| heard.note.is_some() && !heard.jumped;
        assert!(player.followed(&score).iter().all(is_right), "{}", piece.id);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(4), ..ProptestConfig::default() })]

    #[test]
    fn a_right_note_is_never_marked_wrong(
        speed in 0.3..1.6,
        jitters in prop::collection::vec(0..70i64, 56),
        slips in prop::collection::btree_set(0..56usize, 0..5),
    ) {
        let mut notes: Vec<_> = Player::of(&piece().at_speed(speed)).notes.into_iter().zip(0..).collect();
        for (note, index) in &mut notes {
            note.onset += Micros::from_millis(jitters[*index]);
            // Every written key is white, so a black one is surely wrong.
            if slips.contains(index) {
                note.key = if matches!(note.key % 12, 4 | 11) { note.key - 1 } else { note.key + 1 };
            }
        }
        notes.sort_by_key(|(note, _)| (note.onset, note.key));
        let player = Player { notes: notes.iter().map(|(note, _)| *note).collect() };
        let live = player.followed(&piece());
        for judged in player.assessed(&piece()).notes {
            if let Some(played) = judged.played {
                let right = !slips.contains(&notes[played].1);
                prop_assert_eq!(judged.verdict.is_correct(), right);
                prop_assert_eq!(live[played].note.is_some(), right);
            }
        }
    }

    #[test]
    fn any_playing_of_any_part_gets_one_verdict_a_note(
        presses in prop::collection::vec((0..20_000i64, prop_oneof![0..128u8, 40..85u8]), 0..120),
        written in 0..57usize,
    ) {
        let score = piece().with_notes(piece().notes[..written].to_vec());
        let player = presses.iter().fold(Player::default(), |player, &(at, key)| player.adding(at, key));
        let result = player.assessed(&score);
        let mut judged: Vec<_> = result.notes.iter().filter_map(|note| note.played).collect();
        judged.sort_unstable();
        prop_assert_eq!(judged, (0..presses.len()).collect::<Vec<_>>());
        prop_assert!((0.0..=100.0).contains(&result.mark(5.0)));
    }
}

#[test]
fn exact_playing_from_any_bar_of_a_repetitive_tune_is_faultless() {
    let mut faulted = Vec::new();
    let pieces = crate::compose::built_in_pieces();
    for piece in pieces.iter().step_by(7) {
        let score = crate::compose::built_in_score(&piece.id).expect("it is built in");
        for first in 1..score.measures.len().saturating_sub(4) {
            let player = Player::default().bars(&score, first..=first + 5);
            if player.assessed(&score).accuracy < 1.0 {
                faulted.push((&piece.id, first));
            }
        }
    }
    assert_eq!(faulted, []);
}
