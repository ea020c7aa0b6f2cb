//! The built-in model on music made for the purpose.

use std::sync::LazyLock;

use super::*;
use crate::compose::{Kind, built_in_pieces, built_in_score};
use crate::score::{
    Demand, Grade, Hand, Hands, Key, Measure, Metre, Micros, Note, Pitch, Quarters, Score, TempoMap,
};

static MODEL: LazyLock<Model> = LazyLock::new(|| Model::built_in().expect("the weights load"));

fn grade(score: &Score) -> Grade {
    MODEL.grade(score).expect("there is enough to grade")
}

fn built_in(id: &str) -> Score {
    built_in_score(id).expect("it is built in")
}

/// One hand's keys, each lasting `length`, from `start`.
fn line(
    hand: Hand,
    start: Quarters,
    length: Quarters,
    keys: impl IntoIterator<Item = u8>,
) -> Vec<Note> {
    let note =
        |(index, key)| Note::new(start + length * index, length, Pitch::spelled(key, 0), hand);
    (0_i64..).zip(keys).map(note).collect()
}

fn score_of(notes: Vec<Note>, bpm: f64) -> Score {
    let length = notes.iter().map(Note::end).max().unwrap_or_default();
    let bars = Measure::covering(length, Metre::COMMON, Key::default());
    Score::new(notes, bars, TempoMap::steady(bpm))
}

/// `count` of `keys` in an order that does not soon repeat.
fn wandering(keys: &[u8], count: usize) -> impl Iterator<Item = u8> {
    use rand::{SeedableRng, seq::IndexedRandom};
    let mut random = rand_pcg::Pcg64::seed_from_u64(count as u64);
    (0..count).filter_map(move |_| keys.choose(&mut random).copied())
}

const FIVE_FINGERS: [u8; 5] = [72, 74, 76, 77, 79];

#[test]
fn a_five_finger_tune_is_below_level_1() {
    for id in ["mary-had-a-little-lamb-melody", "lightly-row-melody"] {
        let grade = grade(&built_in(id));
        assert!(
            grade.level < 1.0 && grade.henle == 1,
            "{id}: {}",
            grade.in_words()
        );
        assert!(!grade.reasons.is_empty());
    }
}

#[test]
fn ten_minutes_of_scales_in_every_key_are_not_a_diploma_piece() {
    let rising =
        (0..=28).map(|degree| 12 * (degree / 7) + [0, 2, 4, 5, 7, 9, 11][usize::from(degree % 7)]);
    let scale = rising.clone().chain(rising.rev().skip(1).take(27));
    let keys = (36..48)
        .flat_map(|tonic| scale.clone().map(move |step| tonic + step))
        .cycle()
        .take(4800);
    let sixteenth = Quarters::ONE / 4;
    let mut notes = line(Hand::Left, Quarters::ZERO, sixteenth, keys.clone());
    notes.extend(line(
        Hand::Right,
        Quarters::ZERO,
        sixteenth,
        keys.map(|key| key + 12),
    ));
    let level = grade(&score_of(notes, 120.0)).level;
    assert!((2.0..6.5).contains(&level), "{level}");
}

#[test]
fn a_few_notes_are_too_little_to_tell() {
    let score = score_of(
        line(Hand::Right, Quarters::ZERO, Quarters::ONE, FIVE_FINGERS),
        80.0,
    );
    assert!(matches!(MODEL.grade(&score), Err(GradeError::TooLittle)));
}

#[test]
fn beginners_arrangements_are_no_harder_slower_or_with_one_hand() {
    let pieces = built_in_pieces();
    let two_handed = |id: &str| {
        ["-bass", "-chords", "-flowing"]
            .iter()
            .any(|end| id.ends_with(end))
    };
    let pieces = pieces
        .iter()
        .filter(|p| p.kind == Kind::Arrangement && two_handed(&p.id));
    let scores: Vec<_> = pieces.step_by(3).map(|piece| built_in(&piece.id)).collect();
    let changes: [fn(&Score) -> Score; 2] = [|s| s.at_speed(0.7), |s| s.for_hands(Hands::Right)];
    for change in changes {
        for score in &scores {
            // Levels are shown to a tenth. A few tunes over block chords do rise by less than that.
            let rise = grade(&change(score)).level - grade(score).level;
            assert!(rise < 0.1, "{}: {rise}", score.title);
        }
    }
}

#[test]
fn repeats_hands_and_a_late_start_change_nothing() {
    let score = built_in("minuet-in-g-flowing");
    let twice = score.with_bars(&Vec::from_iter(0..score.measures.len()).repeat(2));
    let merged = score.notes.iter().map(|note| Note {
        hand: Hand::Right,
        velocity: 20,
        ..*note
    });
    let mut late = score.performed();
    for note in &mut late.notes {
        (note.onset, note.release) = (
            note.onset + Micros(1_234_567),
            note.release + Micros(1_234_567),
        );
    }
    let late = MODEL.grade_performance(&late).expect("it grades");
    assert!(late.curve.is_empty());
    for other in [
        grade(&twice),
        grade(&score.with_notes(merged.collect())),
        late,
    ] {
        assert!((other.level - grade(&score).level).abs() < 0.05);
    }
}

#[test]
fn the_hard_bars_are_found_and_named() {
    let bar = Quarters::whole(4);
    let near = [48, 50, 52, 53, 55];
    let mut notes = line(
        Hand::Right,
        Quarters::ZERO,
        Quarters::ONE,
        wandering(&FIVE_FINGERS, 128),
    );
    notes.extend(line(
        Hand::Left,
        Quarters::ZERO,
        bar / 2,
        wandering(&near, 32),
    ));
    let leaps = wandering(&[36, 38, 40, 41, 43], 32).zip(wandering(&[52, 53, 55, 57, 59], 33));
    notes.extend(line(
        Hand::Left,
        bar * 16,
        Quarters::ONE / 2,
        leaps.flat_map(<[u8; 2]>::from),
    ));
    notes.extend(line(Hand::Left, bar * 24, bar / 2, wandering(&near, 16)));

    let grade = grade(&score_of(notes, 120.0));
    let within = |bars: crate::score::BarRange| bars.first >= 16 && bars.last <= 25;
    assert!(within(grade.hardest_bars[0]), "{:?}", grade.hardest_bars);
    assert!(
        grade.curve[19].1 > grade.curve[3].1 + 0.5,
        "{:?}",
        grade.curve
    );
    let leaps = grade
        .reasons
        .iter()
        .find(|reason| reason.demand == Demand::Leaps);
    let leaps = leaps.expect("leaps are a reason");
    assert!(
        leaps.text.starts_with("left-hand ") && leaps.bars.is_some_and(within),
        "{leaps:?}"
    );
}

#[test]
fn a_batch_grades_each_piece_as_if_alone() {
    let scores = ["minuet-in-g-recital", "lightly-row-bass"].map(built_in);
    let features = scores
        .each_ref()
        .map(|score| Features::of_score(score).expect("it is long enough"));
    let levels = MODEL.levels(&features).expect("it runs");
    for ((score, batched), level) in scores
        .iter()
        .zip(MODEL.grade_all(&features).expect("it runs"))
        .zip(levels)
    {
        assert!(
            (grade(score).level - batched.level).abs() < 1e-3
                && (batched.level - level).abs() < 1e-3
        );
        assert_eq!(grade(score).reasons, batched.reasons);
    }
}

#[test]
fn extreme_music_gets_a_grade_on_the_scale() {
    let every_key = (0..40).flat_map(|beat| {
        (0..128).flat_map(move |key| line(Hand::Right, Quarters::whole(beat), Quarters::ONE, [key]))
    });
    let one_key = line(Hand::Left, Quarters::ZERO, Quarters::ONE, [0; 500]);
    let graces = line(
        Hand::Right,
        Quarters::ZERO,
        Quarters::ONE,
        wandering(&FIVE_FINGERS, 30),
    );
    let graces = graces.iter().map(|note| Note {
        duration: Quarters::ZERO,
        ..*note
    });
    for notes in [every_key.collect(), one_key, graces.collect()] {
        for bpm in [1.0, 120.0, 900.0] {
            let grade = grade(&score_of(Vec::clone(&notes), bpm));
            assert!([0.0, grade.level_low, grade.level, grade.level_high, 10.0].is_sorted());
            assert!(grade.embedding.iter().all(|value| value.is_finite()));
        }
    }
}

#[test]
fn a_training_learns_its_labels_and_survives_saving() {
    let sample = |(id, level): (&str, f32)| {
        let mut entry = training::corpus::Entry {
            is_sound: true,
            ..Default::default()
        };
        entry.labels.syllabus = Some(level);
        let mut music = training::views::Music::default();
        music.append(&built_in(id));
        training::Sample::new(entry, &music, 0).expect("it is long enough")
    };
    let samples = [("lightly-row-chords", 1.0), ("minuet-in-g-recital", 8.0)].map(sample);
    let recipe = training::Recipe { steps: 60, seed: 1 };
    let model = training::fit(&samples.each_ref(), recipe, &|_, _| ()).expect("it trains");
    let model = Model::from_bytes(&model.to_bytes().expect("it saves")).expect("it loads");
    let levels = model
        .levels(&samples.map(|sample| sample.features))
        .expect("it runs");
    assert!(levels[1] > levels[0] + 2.0, "{levels:?}");
    assert!(Model::from_bytes(b"not weights").is_err());
}
