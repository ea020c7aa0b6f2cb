use super::*;
use crate::listen::fixtures::{Player, piece};

fn struggles(attempts: impl IntoIterator<Item = Player>) -> Vec<Struggle> {
    let player = attempts
        .into_iter()
        .fold(Player::default(), |player, attempt| player.then(&attempt));
    let (score, mut watch) = (piece(), StruggleWatch::new());
    let notes = player.notes.iter().zip(player.followed(&score));
    let mut found: Vec<_> = notes
        .filter_map(|(note, heard)| watch.observe(&score, note.onset, note.key, &heard))
        .collect();
    found.extend(watch.take_ended(player.performance().end()));
    found
}

fn kinds(attempts: impl IntoIterator<Item = Player>) -> Vec<StruggleKind> {
    struggles(attempts)
        .iter()
        .map(|struggle| struggle.kind)
        .collect()
}

fn third_bar(slips: &[usize]) -> Player {
    let bar = Player::default().bars(&piece(), 3..=3);
    slips
        .iter()
        .fold(bar, |player, &note| player.slipping(note))
}

#[test]
fn six_misses_of_one_bar_name_it_whichever_note_is_wrong() {
    let stuck = Struggle {
        kind: StruggleKind::StuckBar,
        bars: Some(BarRange { first: 3, last: 3 }),
    };
    for note in 0..7 {
        assert_eq!(
            struggles(vec![third_bar(&[note]); 6]),
            [stuck],
            "note {note}"
        );
    }
}

#[test]
fn a_loop_that_was_set_is_watched_though_nobody_jumps() {
    let score = piece();
    let watched = |wrong: Option<usize>| {
        let mut watch = StruggleWatch::new();
        let mut notes = (14..21).cycle().take(7 * 7).zip(0..);
        notes.find_map(|(index, step)| {
            let note = score.notes[index];
            let heard = Heard {
                position: note.onset,
                note: (wrong != Some(index)).then_some(index),
                ..Heard::default()
            };
            watch.observe(&score, Micros::from_millis(400 * step), note.key(), &heard)
        })
    };
    assert_eq!(watched(None), None);
    assert_eq!(
        watched(Some(17)).map(|struggle| struggle.kind),
        Some(StruggleKind::StuckBar)
    );
}

#[test]
fn clean_or_improving_repetition_is_good_practice() {
    assert_eq!(kinds(vec![third_bar(&[]); 20]), []);
    let slips = [3, 3, 2, 2, 1, 1, 0, 1, 0];
    assert_eq!(kinds(slips.map(|count| third_bar(&[3, 5, 2][..count]))), []);
}

#[test]
fn breaking_off_at_a_mistake_again_and_again_is_noticed() {
    let attempts = [24, 10, 17, 31, 12, 19].map(|wrong| {
        let mut player = Player::of(&piece()).slipping(wrong);
        player.notes.truncate(wrong + 1);
        player
    });
    assert_eq!(kinds(attempts), [StruggleKind::Restarts]);
}

#[test]
fn accuracy_that_falls_and_stays_down_is_noticed() {
    let clean = Player::of(&piece());
    let rough = (3..52).step_by(4).fold(clean.clone(), Player::slipping);
    let attempts = [vec![clean; 3], vec![rough; 3]].concat();
    assert_eq!(kinds(attempts), [StruggleKind::FallingAccuracy]);
}

#[test]
fn mashing_is_noticed_once_and_then_let_be() {
    let keys = (0..12).flat_map(|blow| (56..62).map(move |key| (400 * blow, key)));
    let mashing = keys.fold(Player::default(), |player, (at, key)| {
        player.adding(at, key)
    });
    assert_eq!(kinds([mashing]), [StruggleKind::Mashing]);
}
