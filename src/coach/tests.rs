//! The coach's behaviour on a small shelf: ten pieces a level, `p35` being level 3.5.

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use super::*;
use crate::practice::Mode;
use crate::records::{Estimate, LogEntry, Measured, Mood, Origin, Piece, Take};
use crate::score::{BarRange, Demand, KeyRange};

struct Student {
    pieces: Vec<Piece>,
    history: History,
    now: Timestamp,
}

impl Student {
    fn at_level(level: f32) -> Self {
        let piece = |tenths: u16| {
            let level = f32::from(tenths) / 10.0;
            let mut demands = [0.0; 6];
            demands[Demand::Leaps as usize] = if tenths.is_multiple_of(2) { 1.0 } else { -1.0 };
            let estimate = Some(Estimate {
                level,
                embedding: vec![level, f32::from(tenths % 3)],
                demands,
            });
            let id = format!("p{tenths}");
            Piece {
                title: id.clone(),
                work: id.clone(),
                id,
                origin: Origin::File,
                estimate,
                ..Piece::default()
            }
        };
        let mut history = History::default();
        history.preferences.starting_level = Some(level);
        Self {
            pieces: (0..100).map(piece).collect(),
            history,
            now: "2027-03-01T12:00:00Z".parse().unwrap(),
        }
    }

    fn wait_days(&mut self, days: i64) -> &mut Self {
        self.now += SignedDuration::from_hours(24 * days);
        self
    }

    fn logs(&mut self, piece: &str, rating: u8, mood: Option<Mood>) -> &mut Self {
        self.now += SignedDuration::from_mins(1);
        self.history.log.push(LogEntry {
            at: self.now,
            piece: Some(piece.into()),
            minutes: 10.0,
            rating: Some(rating),
            mood,
            ..LogEntry::default()
        });
        self
    }

    fn plays(&mut self, piece: &str, mode: Mode, accuracy: f32, coverage: f32) -> &mut Self {
        self.now += SignedDuration::from_mins(1);
        let measured = Some(Measured {
            accuracy,
            coverage,
            worst_passage: Some(BarRange { first: 3, last: 4 }),
            ..Measured::default()
        });
        self.history.takes.push(Take {
            at: self.now,
            piece: Some(piece.into()),
            mode,
            notes: 100,
            measured,
            ..Take::default()
        });
        self
    }

    fn ask<T>(&self, question: impl FnOnce(&Coach) -> T) -> T {
        question(&Coach::new(
            &Shelf::new(self.pieces.clone()),
            &self.history,
            &Calendar::new(TimeZone::UTC, 4),
            self.now,
        ))
    }

    fn level(&self) -> f32 {
        self.ask(|coach| coach.learner.prepared.level)
    }

    /// The role and level of each.
    fn suggestions(&self) -> Vec<(Role, f32)> {
        let suggestions = self.ask(|coach| {
            coach.suggest(Request {
                count: 3,
                ..Request::default()
            })
        });
        suggestions
            .iter()
            .map(|suggestion| {
                (
                    suggestion.role,
                    suggestion.piece[1..].parse::<f32>().unwrap() / 10.0,
                )
            })
            .collect()
    }

    fn settled() -> Self {
        let mut student = Self::at_level(4.0);
        for _ in 0..4 {
            student.wait_days(1).logs("p40", 3, None);
        }
        student
    }
}

#[test]
fn one_bad_day_or_a_week_off_demotes_nobody_but_two_bad_days_count() {
    let mut student = Student::settled();
    let before = student.level();
    assert_eq!(student.wait_days(8).level(), before);
    assert_eq!(
        student.logs("p40", 1, None).logs("p38", 1, None).level(),
        before
    );
    assert!(student.wait_days(1).logs("p40", 1, None).level() < before - 0.2);
}

#[test]
fn a_bad_first_day_leaves_the_stated_level_but_a_placement_test_moves_it() {
    let mut student = Student::at_level(3.0);
    assert_eq!(student.logs("p31", 1, Some(Mood::Frustrated)).level(), 3.0);
    student.pieces[15].origin = Origin::SightReading;
    assert!(student.logs("p15", 1, None).level() < 2.5);
}

#[test]
fn wait_mode_is_never_mastery() {
    let mut student = Student::at_level(2.0);
    student
        .plays("p80", Mode::Wait, 1.0, 1.0)
        .wait_days(1)
        .plays("p80", Mode::Wait, 1.0, 1.0);
    assert_eq!(
        (student.level(), student.ask(|coach| coach.stages()["p80"])),
        (2.0, Stage::Learning)
    );
    student
        .plays("p80", Mode::Follow, 1.0, 1.0)
        .wait_days(1)
        .plays("p80", Mode::Follow, 1.0, 1.0);
    assert_eq!(student.ask(|coach| coach.stages()["p80"]), Stage::Learned);
}

#[test]
fn frustration_steps_down_and_successes_step_back_up() {
    let mut student = Student::settled();
    let levels = |student: &Student| {
        student
            .suggestions()
            .into_iter()
            .filter(|(role, _)| *role == Role::Easier)
            .map(|(_, level)| level)
            .collect::<Vec<_>>()
    };
    let first = levels(student.logs("p40", 2, Some(Mood::Frustrated)));
    assert!(
        first.len() == 3 && first.iter().all(|level| (1.9..=2.5).contains(level)),
        "{first:?}"
    );
    let second = levels(student.logs("p22", 4, None));
    assert!(
        second.len() == 3 && second.iter().all(|level| (2.8..=3.4).contains(level)),
        "{second:?}"
    );
    assert!(levels(student.logs("p31", 4, None)).is_empty());
}

#[test]
fn the_bottom_of_the_scale_still_has_something() {
    let offered = Student::at_level(0.0)
        .logs("p0", 1, Some(Mood::Frustrated))
        .suggestions();
    assert!(
        offered.len() == 3 && offered.iter().all(|(_, level)| *level < 0.7),
        "{offered:?}"
    );
}

#[test]
fn a_tired_learner_gets_another_piece_of_the_same_level() {
    let offered = Student::settled()
        .logs("p55", 3, Some(Mood::Tired))
        .suggestions();
    assert!(
        offered.iter().all(|(role, level)| *role == Role::Change
            && *level != 5.5
            && (level - 5.5).abs() < 0.35),
        "{offered:?}"
    );
}

#[test]
fn the_assignment_leads_and_what_cannot_or_should_not_be_played_stays_out() {
    let mut student = Student::settled();
    student.pieces[70].marks.assigned = true;
    student.history.preferences.instrument = Some(KeyRange {
        lowest: 36,
        highest: 96,
    });
    student.pieces[41].range = Some(KeyRange::PIANO);
    student.pieces[42].work = "p40".into();
    student.pieces[43].marks.dismissed = Some(student.now);
    student.pieces[39].for_children = true;
    let offered = student.suggestions();
    assert_eq!(offered[0], (Role::Assigned, 7.0));
    assert!(
        offered
            .iter()
            .all(|(_, level)| !(3.85..4.35).contains(level)),
        "{offered:?}"
    );
}

#[test]
fn something_is_playable_even_when_the_level_is_all_downloads() {
    let mut student = Student::at_level(9.0);
    student.pieces[30..]
        .iter_mut()
        .for_each(|piece| piece.origin = Origin::Catalogue);
    assert_eq!(
        student
            .suggestions()
            .iter()
            .filter(|(_, level)| *level < 3.0)
            .count(),
        1
    );
}

#[test]
fn hard_days_and_abandoned_takes_are_noticed() {
    let mut student = Student::at_level(4.0);
    let noticed = |student: &mut Student| student.ask(|coach| coach.trouble().is_some());
    assert!(!noticed(
        student
            .logs("p40", 2, None)
            .wait_days(1)
            .logs("p40", 2, None)
    ));
    assert!(noticed(student.wait_days(1).logs("p40", 1, None)));
    for (accuracies, expected) in [([0.7, 0.7, 0.6, 0.7], true), ([0.5, 0.6, 0.7, 0.79], false)] {
        let mut student = Student::at_level(4.0);
        for accuracy in accuracies {
            student.plays("p40", Mode::Follow, accuracy, 0.2);
        }
        assert_eq!(noticed(&mut student), expected);
    }
}

#[test]
fn trouble_with_leaps_shows_as_a_weakness() {
    let mut student = Student::settled();
    for (piece, rating) in [("p38", 2), ("p39", 4), ("p42", 2), ("p41", 4)] {
        student.logs(piece, rating, None);
    }
    assert_eq!(
        student.ask(|coach| coach.learner.weakest()),
        Some(Demand::Leaps)
    );
}

#[test]
fn the_plan_fills_the_minutes_and_brings_back_what_is_due() {
    let mut student = Student::at_level(4.0);
    student.pieces[20].origin = Origin::Drill;
    student
        .logs("p30", 4, None)
        .wait_days(30)
        .plays("p40", Mode::Follow, 0.85, 1.0);
    for minutes in 1..90 {
        assert_eq!(
            student
                .ask(|coach| coach.plan(minutes, &[]))
                .iter()
                .map(|step| step.minutes)
                .sum::<u32>(),
            minutes
        );
    }
    let plan = student.ask(|coach| coach.plan(30, &[]));
    let steps: Vec<_> = plan
        .iter()
        .map(|step| (step.task, step.piece.as_deref().unwrap_or_default()))
        .collect();
    assert_eq!(
        steps,
        [
            (Task::WarmUp, "p20"),
            (Task::WeakBars, "p40"),
            (Task::Current, "p40"),
            (Task::Review, "p30"),
            (Task::SightReading, "")
        ]
    );
}

#[test]
fn a_piece_that_proved_far_too_hard_is_not_offered_as_the_next_step() {
    let mut student = Student::settled();
    let next_step = |student: &Student| student.suggestions()[0];
    let (role, level) = next_step(student.wait_days(2));
    assert_eq!(role, Role::NextStep);
    let piece = format!("p{:.0}", level * 10.0);
    student
        .logs(&piece, 1, None)
        .wait_days(1)
        .logs("p40", 3, None);
    assert_ne!(next_step(student.wait_days(2)).1, level);
}
