use super::*;

/// When the music begins after [`Room::start`] at zero and four counts.
const ENTRY: i64 = 4_120;

fn counted_in(score: Score, setup: Setup) -> Bench {
    let mut bench = Bench::new(score, setup);
    bench.act(Room::start);
    bench.rest(ENTRY);
    bench
}

/// A pickup of so many eighths and one full bar.
fn with_pickup(beats: u16, unit: u16, eighths: i64) -> Score {
    let metre = Metre::new(beats, unit).unwrap();
    let length = Quarters::ratio(eighths, 2);
    let bar = |number, start| Measure::new(number, start, metre, Key::default());
    let bars = vec![
        Measure {
            length,
            ..bar(0, Quarters::ZERO)
        },
        bar(1, length),
    ];
    Score::new(vec![note(0, 1, 60)], bars, TempoMap::steady(60.0))
}

#[test]
fn the_count_in_respects_pickups() {
    for (score, accents, entry, beat) in [
        (with_pickup(4, 4, 2), "X...X...", 3_000, 1_000),
        (with_pickup(3, 4, 2), "X..X..X..", 5_000, 1_000),
        (with_pickup(4, 4, 1), "X...X...", 3_500, 1_000),
        (with_pickup(6, 8, 1), "X.X.X.", 5_500, 1_500),
    ] {
        let mut bench = Bench::new(
            score,
            Setup {
                metronome: true,
                ..mode(Mode::InTime)
            },
        );
        bench.act(Room::start);
        bench.rest(120 + entry - 1);
        assert!(bench.room.counting_in());
        bench.rest(1);
        assert!(!bench.room.counting_in());
        bench.play(&[60], 9_000);
        let clicks = (0..).zip(accents.chars());
        let clicks: Vec<_> = clicks
            .map(|(n, sign)| (120 + n * beat, sign == 'X'))
            .collect();
        assert_eq!((bench.clicks(), bench.cleans()), (clicks, vec![true]));
    }
}

#[test]
fn the_beat_shows_through_the_count_in_and_the_music() {
    let mut bench = Bench::new(tune(), mode(Mode::InTime));
    bench.act(Room::start);
    bench.rest(120);
    for beat in [1, 2, 3, 4, 1, 2] {
        assert_eq!(bench.room.beat(), Some((beat, 4)));
        bench.rest(1_000);
    }
    assert_eq!(bench.clicks().len(), 4);
}

#[test]
fn the_first_note_starts_the_clock_and_another_key_does_not() {
    let mut bench = Bench::new(tune(), mode(Mode::InTime));
    bench.play(&[50], 700);
    assert!(!bench.room.is_running());
    bench.play(&TUNE, 1_000);
    assert_eq!(bench.cleans(), [true]);
    assert!(bench.has_finished() && !bench.room.needs_ticks());
}

#[test]
fn wrong_missed_and_mistimed_notes_are_told_apart() {
    let mut bench = counted_in(tune(), looped(Mode::InTime, 1, 1));
    bench.play(&[60], 1_000);
    bench.play(&[63], 1_500);
    bench.play(&[64], 600);
    bench.play(&[65], 1_000);
    assert_eq!(bench.marks(), "ox-o");
    assert_eq!(bench.room.wrong_keys(), [(Quarters::ONE, 63)]);
    assert_eq!(bench.passes()[0].accuracy, 0.5);
}

#[test]
fn the_latency_offset_is_taken_off() {
    for (latency, clean) in [(0, false), (350, true)] {
        let latency = Micros::from_millis(latency);
        let mut bench = counted_in(
            tune(),
            Setup {
                latency,
                ..mode(Mode::InTime)
            },
        );
        bench.rest(400);
        bench.play(&TUNE, 1_000);
        assert_eq!(bench.cleans(), [clean]);
    }
}

#[test]
fn only_the_other_hand_is_played_and_only_if_wanted() {
    for (accompany, notes) in [(true, 24), (false, 0)] {
        let mut bench = counted_in(
            duet(),
            Setup {
                accompany,
                ..right_hand(mode(Mode::InTime))
            },
        );
        bench.play(&TUNE, 1_000);
        let bass = (0..notes).map(|n| (ENTRY + n * 500, if n % 2 == 0 { 48 } else { 55 }));
        assert_eq!(bench.sounded(), bass.collect::<Vec<_>>());
        assert_eq!(bench.cleans(), [true]);
    }
}

#[test]
fn a_loop_counts_in_again_at_the_ramped_tempo_and_stops_when_deserted() {
    let setup = Setup {
        ramp: true,
        speed: 0.75,
        ..looped(Mode::InTime, 2, 2)
    };
    let mut bench = Bench::new(tune(), setup);
    bench.play(&TUNE[4..8], 1_333);
    assert!(bench.events.contains(&RoomEvent::SpeedChanged(0.8)));
    bench.rest(5_000);
    assert_eq!(
        bench.clicks(),
        [
            (5_333, true),
            (6_583, false),
            (7_833, false),
            (9_083, false)
        ]
    );
    assert_eq!(bench.room.bpm(), 48.0);
    bench.play(&TUNE[4..8], 1_250);
    bench.rest(60_000);
    assert_eq!(
        (bench.cleans(), bench.room.setup().speed),
        (vec![true; 2], 0.85)
    );
    assert!(!bench.room.is_running() && !bench.room.needs_ticks());
}

#[test]
fn a_listened_loop_is_seamless_and_leaks_no_note() {
    let notes = [
        note(6, 4, 50),
        note(8, 2, 60),
        note(14, 6, 62),
        note(16, 2, 70),
    ];
    let mut bench = Bench::new(score(notes), looped(Mode::Listen, 2, 2));
    bench.act(Room::start);
    bench.rest(7_500);
    assert_eq!(
        bench.sounded(),
        [(120, 60), (3_120, 62), (4_120, 60), (7_120, 62)]
    );
    let cut = (4_120, CueSound::Key(KeyEvent::Release { key: 62 }));
    assert!(bench.cues().any(|cue| cue == cut));
    assert!(bench.passes().is_empty());
}

#[test]
fn listening_follows_tempo_changes_and_finishes() {
    let mut score = tune();
    let changes = [(Quarters::ZERO, 60.0), (Quarters::whole(2), 120.0)];
    score.tempo = TempoMap::new(changes, score.tempo.source.clone());
    let mut bench = Bench::new(score, mode(Mode::Listen));
    bench.act(Room::start);
    bench.rest(2_700);
    assert_eq!(bench.room.expected(), [65]);
    bench.rest(5_000);
    assert_eq!(
        bench.sounded()[2..5],
        [(2_120, 64), (2_620, 65), (3_120, 67)]
    );
    assert!(bench.has_finished());
}

#[test]
fn stopping_hushes_and_a_new_speed_plays_on_from_the_bar() {
    let mut bench = Bench::new(tune(), mode(Mode::Listen));
    bench.act(Room::start);
    bench.rest(5_500);
    bench.events.clear();
    bench.act(|room, _| {
        room.set_up(Setup {
            speed: 2.0,
            ..mode(Mode::Listen)
        })
    });
    bench.rest(500);
    assert_eq!(bench.events[0], RoomEvent::Hush);
    assert_eq!(bench.sounded(), [(5_620, 67), (6_120, 69)]);
    assert_eq!(bench.room.stop(), [RoomEvent::Hush]);
    assert_eq!(bench.room.position(), Quarters::whole(4));
    assert!(!bench.room.needs_ticks());
}
