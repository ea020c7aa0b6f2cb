use super::*;

#[test]
fn any_tempo_and_a_long_pause_are_no_mistake() {
    let mut bench = Bench::new(tune(), Setup::default());
    bench.play(&TUNE[..5], 400);
    assert_eq!(bench.room.position(), Quarters::whole(5));
    assert!(
        (bench.room.bpm() - 150.0).abs() < 15.0,
        "{}",
        bench.room.bpm()
    );
    assert!(!bench.room.needs_ticks());
    bench.rest(20_000);
    bench.play(&TUNE[5..], 1_500);
    assert_eq!(bench.cleans(), [true]);
    assert!(bench.has_finished());
}

#[test]
fn one_slip_does_not_spoil_the_rest() {
    let mut bench = Bench::new(tune(), Setup::default());
    bench.play(&[60, 62, 64, 66, 67, 69], 500);
    bench.rest(500);
    bench.play(&TUNE[7..], 500);
    assert_eq!(bench.marks(), "oooxoo-ooooo");
    assert_eq!(bench.room.wrong_keys(), [(Quarters::whole(3), 66)]);
    assert_eq!(bench.passes()[0].accuracy, 10.0 / 12.0);
}

#[test]
fn a_rolled_chord_is_right() {
    let chord = [48, 55, 64, 72].map(|key| note(0, 4, key));
    let mut bench = Bench::new(
        score(chord.into_iter().chain([note(4, 4, 74)])),
        Setup::default(),
    );
    bench.play(&[48, 55, 64, 72], 110);
    bench.rest(1_500);
    bench.play(&[74], 10);
    assert_eq!(bench.cleans(), [true]);
}

#[test]
fn going_back_wipes_the_marks_and_blames_nothing() {
    let mut bench = Bench::new(tune(), Setup::default());
    bench.play(&TUNE[..10], 500);
    bench.play(&TUNE[4..8], 500);
    assert_eq!(bench.marks(), "oooooooo....");
    assert_eq!(
        (bench.room.wrong_keys(), bench.room.expected()),
        (&[][..], &[74][..])
    );
}

#[test]
fn starting_in_the_middle_misses_nothing() {
    let mut bench = Bench::new(tune(), Setup::default());
    bench.play(&TUNE[8..11], 500);
    assert_eq!(bench.marks(), "........ooo.");
}

#[test]
fn a_loop_goes_round_by_itself_whatever_becomes_of_its_last_note() {
    let mut bench = Bench::new(tune(), looped(Mode::Follow, 2, 3));
    let most = &TUNE[4..11];
    bench.play(&[most, &[79], most, &[80], most, most, &[79]].concat(), 500);
    assert_eq!(bench.cleans(), [true, false, false, true]);
    assert_eq!(bench.room.position(), Quarters::whole(4));
}

#[test]
fn an_unfinished_last_chord_still_ends_the_piece() {
    let notes = tune().notes.into_iter().chain([note(22, 2, 84)]);
    let mut bench = Bench::new(score(notes), Setup::default());
    bench.play(&TUNE, 500);
    assert!(!bench.has_finished());
    bench.rest(2_000);
    assert!(bench.has_finished() && bench.marks().ends_with("o-"));
}

#[test]
fn the_other_hand_keeps_to_the_players_pace() {
    let mut bench = Bench::new(duet(), right_hand(Setup::default()));
    bench.play(&TUNE, 600);
    let sounded = bench.sounded();
    let [.., (on_beat, 48), (off_beat, 55)] = sounded[..] else {
        panic!("{sounded:?}");
    };
    assert_eq!(on_beat, 11 * 600);
    assert!((off_beat - on_beat - 300).abs() < 25, "{sounded:?}");
    assert_eq!(bench.cleans(), [true]);
}

#[test]
fn the_ramp_rises_only_for_a_pass_that_was_up_to_speed() {
    let setup = Setup {
        ramp: true,
        speed: 0.8,
        ..looped(Mode::Follow, 1, 1)
    };
    let mut bench = Bench::new(tune(), setup);
    bench.play(&TUNE[..4], 2_000);
    assert_eq!(
        (bench.passes()[0].speed, bench.room.setup().speed),
        (0.5, 0.8)
    );
    bench.play(&TUNE[..4], 1_250);
    assert_eq!(bench.room.setup().speed, 0.85);
}

#[test]
fn the_metronome_joins_the_first_note_stays_steady_and_gives_up() {
    let mut bench = Bench::new(
        tune(),
        Setup {
            metronome: true,
            ..Setup::default()
        },
    );
    bench.rest(250);
    bench.play(&TUNE[..5], 930);
    let steady: Vec<_> = (0..5).map(|n| (250 + n * 1_000, n % 4 == 0)).collect();
    assert_eq!(bench.clicks(), steady);
    bench.rest(20_000);
    assert!(!bench.room.needs_ticks());
}

#[test]
fn heard_notes_index_the_whole_score_in_every_mode() {
    for mode in Mode::ALL {
        let mut bench = Bench::new(tune(), looped(mode, 2, 2));
        bench.play(&[67], 10);
        let note = (mode != Mode::Listen).then_some(4);
        assert!(matches!(bench.events[..], [RoomEvent::Heard(_, 67, heard)] if heard.note == note));
    }
}
