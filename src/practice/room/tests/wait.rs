use super::*;
use crate::score::{KeyRange, Ornament, Pedal, Repeats, Route, Timing};

fn chords() -> Score {
    let chord = |onset| [60, 64, 67].map(|key| note(onset, 2, key));
    score(chord(0).into_iter().chain(chord(2)))
}

#[test]
fn an_early_note_is_not_credited_later() {
    let mut bench = Bench::new(tune(), mode(Mode::Wait));
    bench.play(&[62, 60], 300);
    assert_eq!(bench.room.expected(), [62]);
    assert_eq!(bench.marks(), "o...........");
    assert_eq!(bench.room.wrong_keys(), [(Quarters::ZERO, 62)]);
}

#[test]
fn a_chord_comes_in_any_order_and_the_pedal_satisfies_nothing() {
    let mut bench = Bench::new(chords(), mode(Mode::Wait));
    let (pedal, down) = (Pedal::Sustain, true);
    bench.act(|room, now| room.key(now, KeyEvent::Pedal { pedal, down }));
    bench.play(&[67, 60, 64], 400);
    assert_eq!(bench.marks(), "ooo...");
    bench.play(&[64], 10);
    assert_eq!(bench.room.expected(), [60, 67]);
}

#[test]
fn a_chord_tried_again_does_not_spill_into_the_next() {
    let mut bench = Bench::new(chords(), mode(Mode::Wait));
    bench.play(&[60, 64, 65], 10);
    bench.rest(700);
    bench.play(&[67, 60, 64], 10);
    assert_eq!(bench.marks(), "ooo...");
    assert_eq!(bench.room.wrong_keys().len(), 1);
}

#[test]
fn a_unison_takes_one_press_and_is_not_doubled() {
    let hand = Hand::Left;
    let notes = [
        note(0, 2, 60),
        Note {
            hand,
            ..note(0, 2, 60)
        },
    ];
    for setup in [mode(Mode::Wait), right_hand(mode(Mode::Wait))] {
        let mut bench = Bench::new(score(notes), setup);
        bench.play(&[60], 100);
        assert_eq!((bench.cleans(), bench.sounded()), (vec![true], vec![]));
        assert!(!bench.marks().contains('.'));
    }
}

#[test]
fn grace_notes_and_trills_are_neither_awaited_nor_wrong() {
    let grace = Note {
        grace: 1,
        ..note(0, 0, 71)
    };
    let ornament = Some(Ornament::Trill);
    let notes = [
        grace,
        Note {
            ornament,
            ..note(0, 4, 72)
        },
        note(4, 2, 67),
    ];
    for keys in [&[72, 67][..], &[71, 72, 74, 72, 74, 72, 67]] {
        let mut bench = Bench::new(score(notes), mode(Mode::Wait));
        bench.play(keys, 100);
        assert_eq!(bench.cleans(), [true]);
    }
}

#[test]
fn a_recorded_chord_is_one_step() {
    let onset = Quarters::ratio(1, 50);
    let mut score = score([
        note(0, 2, 60),
        Note {
            onset,
            ..note(0, 2, 64)
        },
    ]);
    score.timing = Timing::Recorded;
    assert_eq!(
        Bench::new(score, mode(Mode::Wait)).room.expected(),
        [60, 64]
    );
}

#[test]
fn it_is_silent_and_idle_while_waiting_and_can_skip() {
    let setup = Setup {
        metronome: true,
        ..mode(Mode::Wait)
    };
    let mut bench = Bench::new(tune(), setup);
    bench.act(Room::start);
    bench.play(&[60], 5_000);
    assert!(bench.clicks().is_empty() && !bench.room.needs_ticks());
    bench.act(Room::skip);
    assert_eq!(
        (&bench.marks()[..3], bench.room.expected()),
        ("o-.", &[64][..])
    );
}

#[test]
fn cursor_and_expected_keys_agree_through_repeats_and_seeking() {
    let mut score = tune();
    score.route = Some(Route {
        with_repeats: vec![0, 1, 0, 1, 2],
        without_repeats: vec![0, 1, 2],
    });
    let mut bench = Bench::new(score.unfolded(Repeats::Taken), mode(Mode::Wait));
    bench.play(&TUNE[..8], 200);
    for (delta, quarter, key) in [(0, 8, 60), (1, 12, 67), (99, 16, 74), (-99, 0, 60)] {
        bench.act(|room, _| room.seek_bars(delta));
        assert_eq!(bench.room.position(), Quarters::whole(quarter));
        assert_eq!(bench.room.expected(), [key]);
    }
}

#[test]
fn keys_that_the_instrument_lacks_are_played_and_not_awaited() {
    let setup = Setup {
        range: KeyRange::spanning([36, 96]).unwrap(),
        accompany: false,
        ..mode(Mode::Wait)
    };
    let mut bench = Bench::new(
        score([note(0, 2, 60), note(2, 2, 24), note(4, 2, 62)]),
        setup,
    );
    bench.play(&[60, 62], 2_000);
    assert_eq!(
        (bench.sounded(), bench.cleans()),
        (vec![(1_000, 24)], vec![true])
    );
}

#[test]
fn the_other_hand_stops_where_the_player_does() {
    let mut bench = Bench::new(duet(), right_hand(mode(Mode::Wait)));
    bench.play(&[60], 9_000);
    assert_eq!(bench.sounded(), [(0, 48), (500, 55)]);
}

#[test]
fn the_other_hand_leads_back_into_a_loop_that_opens_with_it() {
    let notes = [note(0, 4, 48), note(4, 4, 72)];
    let mut bench = Bench::new(score(notes), right_hand(looped(Mode::Wait, 1, 1)));
    bench.act(Room::start);
    bench.rest(3_000);
    bench.play(&[72], 9_000);
    assert_eq!(bench.sounded(), [(120, 48), (5_000, 48)]);
}

#[test]
fn a_loop_has_exact_edges_and_never_ramps() {
    let setup = Setup {
        ramp: true,
        speed: 0.5,
        ..looped(Mode::Wait, 2, 2)
    };
    let mut bench = Bench::new(tune(), setup);
    bench.play(&TUNE[4..8].repeat(2), 300);
    assert_eq!(
        (bench.cleans(), bench.marks()),
        (vec![true; 2], "oooo".into())
    );
    assert_eq!(
        (bench.room.expected(), bench.room.setup().speed),
        (&[67][..], 0.5)
    );
    assert!(!bench.has_finished());
}

#[test]
fn a_spare_pedal_or_key_restarts_but_a_written_key_does_not() {
    let press = |key| KeyEvent::Press { key, velocity: 64 };
    let (pedal, down) = (Pedal::Soft, true);
    for (switch, event, next) in [
        (Some(Switch::SoftPedal), KeyEvent::Pedal { pedal, down }, 60),
        (None, KeyEvent::Pedal { pedal, down }, 64),
        (Some(Switch::Key(21)), press(21), 60),
        (Some(Switch::Key(64)), press(64), 65),
    ] {
        let setup = Setup {
            restart_by: switch,
            ..mode(Mode::Wait)
        };
        let mut bench = Bench::new(tune(), setup);
        bench.play(&[60, 62], 300);
        bench.act(|room, now| room.key(now, event));
        assert_eq!(bench.room.expected(), [next]);
    }
}

#[test]
fn changing_hands_keeps_the_bar_and_a_missing_passage_is_dropped() {
    let mut bench = Bench::new(duet(), right_hand(mode(Mode::Wait)));
    bench.play(&TUNE[..6], 300);
    bench.act(|room, _| room.set_up(looped(Mode::Wait, 40, 50)));
    assert_eq!(bench.room.expected(), [48, 67]);
    assert_eq!(bench.room.setup().passage, None);
}
