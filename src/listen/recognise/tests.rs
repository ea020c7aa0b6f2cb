use super::*;
use crate::listen::fixtures::{Player, piece};
use crate::score::{Hands, Score};

/// The piece comes second, between a transposition and its own bars in another order.
fn library() -> Recogniser {
    let scores = [
        piece().transposed(3),
        piece(),
        piece().with_bars(&[7, 5, 3, 1, 6, 4, 2, 0]),
    ];
    Recogniser::new(scores.iter().map(Fingerprint::of).collect())
}

fn named(player: &Player) -> Option<(usize, u32)> {
    library()
        .identify(&player.notes)
        .map(|found| (found.piece, found.bar))
}

fn excerpt(score: &Score) -> Player {
    Player::default().bars(score, 4..=7)
}

#[test]
fn names_the_piece_and_the_bar_at_any_tempo() {
    for speed in [0.3, 1.0, 2.0] {
        assert_eq!(named(&excerpt(&piece().at_speed(speed))), Some((1, 4)));
    }
}

#[test]
fn wrong_notes_and_one_hand_alone_do_not_hide_it() {
    assert_eq!(
        named(&excerpt(&piece()).slipping(1).slipping(9).slipping(17)),
        Some((1, 4))
    );
    for hands in [Hands::Right, Hands::Left] {
        assert_eq!(named(&excerpt(&piece().for_hands(hands))), Some((1, 4)));
    }
}

#[test]
fn other_music_and_too_few_notes_are_not_claimed() {
    assert_eq!(named(&excerpt(&piece().transposed(1))), None);
    for count in 0..FEWEST_NOTES {
        assert_eq!(
            library().identify(&Player::of(&piece()).notes[..count]),
            None
        );
    }
    assert_eq!(
        Recogniser::new(Vec::new()).identify(&Player::of(&piece()).notes),
        None
    );
}

#[test]
fn a_fingerprint_survives_storage_and_a_truncated_one_is_refused() {
    let print = Fingerprint::of(&piece());
    let bytes = print.to_bytes();
    assert_eq!(Fingerprint::from_bytes(&bytes), Some(print));
    assert!((0..bytes.len()).all(|length| Fingerprint::from_bytes(&bytes[..length]).is_none()));
}
