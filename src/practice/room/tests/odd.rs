//! Any score, any setup and any actions.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::score::KeyRange;

fn any_score() -> impl Strategy<Value = Score> {
    let keys = prop_oneof![55..66_u8, 0..=127_u8];
    let note = (0..24_i64, 0..6_i64, keys).prop_map(|(onset, length, key)| Note {
        grace: u8::from(length == 0),
        ..note(onset, length, key)
    });
    let metres = prop::sample::select(vec![(4, 4), (6, 8), (1, 1), (7, 16), (1024, 1024)]);
    let tempos = prop::sample::select(vec![0.01, 60.0, 200.0, 1e7]);
    (prop::collection::vec(note, 0..30), metres, tempos).prop_map(|(notes, (beats, unit), bpm)| {
        let bars = Measure::covering(Quarters::whole(12), Metre { beats, unit }, Key::default());
        Score::new(notes, bars, TempoMap::steady(bpm))
    })
}

fn any_setup() -> impl Strategy<Value = Setup> {
    let hands = prop::sample::select(vec![Hands::Both, Hands::Right, Hands::Left]);
    let passage = prop::option::of((0..4_u32, 0..5_u32));
    let speed = prop::sample::select(vec![f64::NAN, 0.0, 0.7, 99.0]);
    (
        0..4_usize,
        hands,
        passage,
        speed,
        any::<[bool; 3]>(),
        0..62_u8,
    )
        .prop_map(
            |(mode, hands, passage, speed, [ramp, metronome, accompany], lowest)| Setup {
                mode: Mode::ALL[mode],
                hands,
                passage: passage.map(|(first, last)| BarRange { first, last }),
                speed,
                ramp,
                metronome,
                accompany,
                range: KeyRange {
                    lowest,
                    highest: 100,
                },
                ..Setup::default()
            },
        )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1_000,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn nothing_panics_hangs_a_note_or_asks_for_a_missing_key(
        score in any_score(),
        setups in [any_setup(), any_setup()],
        actions in prop::collection::vec((0..20_u8, any::<u8>(), 0..900_i64), 0..60),
    ) {
        let mut bench = Bench::new(score, setups[0].clone());
        for (action, number, rest) in actions {
            match action {
                0 => bench.act(Room::start),
                1 => bench.act(Room::skip),
                2 => bench.act(|room, _| room.stop()),
                3 => bench.act(|room, _| room.restart()),
                4 => bench.act(|room, _| room.seek_bars(i32::from(number % 5) - 2)),
                5 => bench.act(|room, _| room.set_up(setups[usize::from(number % 2)].clone())),
                6 => bench.play(&[number], 0),
                7..10 => bench.play(&[55 + number % 11], 0),
                _ => bench.play(&Vec::from(bench.room.expected()), 5),
            }
            bench.rest(rest);
            let room = &bench.room;
            prop_assert!(room.expected().iter().all(|key| room.setup().range.contains(*key)));
            prop_assert!(room.is_timed() || !room.expected().is_empty());
            prop_assert!(room.position() <= room.score().length() && room.bpm() > 0.0);
            prop_assert!(room.beat().is_none_or(|(beat, beats)| (1..=beats).contains(&beat)));
        }
        let keys = bench.cues().filter(|(_, sound)| matches!(sound, CueSound::Key(_)));
        prop_assert_eq!(keys.count(), 2 * bench.sounded().len());
        prop_assert!(bench.passes().iter().all(|pass| (0.0..=1.0).contains(&pass.accuracy)));
    }
}
