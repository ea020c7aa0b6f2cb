//! Simulated learners, whose success depends on the human labels and never on the model.

use etude::coach::Request;
use etude::records::{History, LogEntry, Measured, Mood, Piece, Take};
use jiff::{SignedDuration, Timestamp};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::Fold;

const LEARNERS: u64 = 120;
const DAYS: i64 = 30;
const CHOICES: usize = 3;
/// A piece this many levels from the learner is far too hard or too easy.
const FAR: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Adviser {
    Coach,
    CoachOnRatingsAlone,
    /// The nearest to the last piece, and among the easier ones after frustration.
    Algorithm1,
    Random,
}

struct Learner {
    level: f32,
    /// Levels gained a day.
    speed: f32,
    /// Log-odds of a right note at their own level, and their change with each level.
    par: f32,
    slope: f32,
    random: Pcg64,
}

impl Learner {
    fn new(seed: u64) -> Self {
        let mut random = Pcg64::seed_from_u64(seed);
        Self {
            level: random.random_range(2.0..9.0),
            speed: random.random_range(0.0..0.04),
            par: random.random_range(1.7..2.3),
            slope: random.random_range(0.6..1.1),
            random,
        }
    }

    /// Nearly normal, with a standard deviation of 1.
    fn noise(&mut self) -> f32 {
        (0..3).map(|_| self.random.random_range(-1.0..1.0)).sum()
    }

    fn practise(
        &mut self,
        piece: &str,
        human: f32,
        at: Timestamp,
        is_heard: bool,
        history: &mut History,
    ) {
        let ease = self.level - human + 0.6 * self.noise();
        let accuracy = 1.0 / (1.0 + (-self.par - self.slope * ease).exp());
        let (id, piece) = (history.log.len() as i64 + 1, Some(piece.to_owned()));
        let measured = Some(Measured {
            accuracy,
            coverage: 1.0,
            ..Measured::default()
        });
        history.takes.extend(is_heard.then(|| Take {
            id,
            at,
            piece: piece.clone(),
            notes: 300,
            measured,
            ..Take::default()
        }));
        let rating = Some((3.0 + ease + 0.5 * self.noise()).round().clamp(1.0, 5.0) as u8);
        history.log.push(LogEntry {
            at,
            piece,
            rating,
            mood: (ease < -FAR).then_some(Mood::Frustrated),
            take: is_heard.then_some(id),
            ..LogEntry::default()
        });
        self.level += self.speed;
    }
}

fn advise(
    adviser: Adviser,
    fold: &Fold,
    history: &History,
    now: Timestamp,
    random: &mut Pcg64,
) -> Vec<String> {
    let last = history.log.last().unwrap();
    let from = fold.shelf.get(last.piece.as_ref().unwrap()).unwrap();
    let mut others: Vec<&Piece> = fold
        .shelf
        .listed()
        .filter(|piece| {
            history
                .log
                .iter()
                .rev()
                .take(2)
                .all(|entry| entry.piece.as_ref() != Some(&piece.id))
        })
        .collect();
    match adviser {
        Adviser::Random => others = others.sample(random, CHOICES).copied().collect(),
        Adviser::Algorithm1 => {
            let rank = |piece: &Piece| {
                (
                    last.mood.is_some() && piece.level() >= from.level(),
                    piece
                        .estimate
                        .as_ref()
                        .unwrap()
                        .distance(from.estimate.as_ref().unwrap()),
                )
            };
            others.sort_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap());
        }
        _ => {
            return fold
                .ask(history, now, |coach| {
                    coach.suggest(Request {
                        count: CHOICES,
                        ..Request::default()
                    })
                })
                .into_iter()
                .map(|suggestion| suggestion.piece)
                .collect();
        }
    }
    others
        .iter()
        .take(CHOICES)
        .map(|piece| piece.id.clone())
        .collect()
}

/// The share of suggestions that were far off, and the error in the level after ten takes.
fn live(adviser: Adviser, fold: &Fold, seed: u64) -> (f32, f32) {
    let (mut learner, mut history) = (Learner::new(seed), History::default());
    // They begin with a piece that they guess will suit them, and never say their level.
    let guess = learner.level + 1.5 * learner.noise();
    let mut piece = fold
        .shelf
        .listed()
        .min_by_key(|piece| {
            ((fold.human[&piece.id] - guess).abs() * 100.0) as u32 * 1000
                + learner.random.random_range(0..1000)
        })
        .unwrap()
        .id
        .clone();
    let (mut far, mut error) = (0, 0.0);
    for day in 1..=DAYS {
        let now = Timestamp::UNIX_EPOCH + SignedDuration::from_hours(24 * day + 12);
        learner.practise(
            &piece,
            fold.human[&piece],
            now,
            adviser != Adviser::CoachOnRatingsAlone,
            &mut history,
        );
        if day == 10 {
            error = (fold.ask(&history, now, |coach| coach.learner.prepared.level) - learner.level)
                .abs();
        }
        let choices = advise(adviser, fold, &history, now, &mut learner.random);
        far += choices
            .iter()
            .filter(|id| (fold.human[*id] - learner.level).abs() > FAR)
            .count();
        piece = choices.choose(&mut learner.random).unwrap().clone();
    }
    (far as f32 / (DAYS as usize * CHOICES) as f32, error)
}

pub fn report(folds: &[Fold]) {
    for adviser in [
        Adviser::Coach,
        Adviser::CoachOnRatingsAlone,
        Adviser::Algorithm1,
        Adviser::Random,
    ] {
        let lives: Vec<_> = folds
            .iter()
            .zip(0..)
            .flat_map(|(fold, index)| {
                (0..LEARNERS).map(move |seed| live(adviser, fold, index * LEARNERS + seed))
            })
            .collect();
        let mean =
            |of: fn(&(f32, f32)) -> f32| lives.iter().map(of).sum::<f32>() / lives.len() as f32;
        print!(
            "  {adviser:?}, {} learners: {:.1}% of suggestions far off",
            lives.len(),
            100.0 * mean(|life| life.0)
        );
        if matches!(adviser, Adviser::Coach | Adviser::CoachOnRatingsAlone) {
            print!(
                "; after ten days the level is off by {:.2}, and within 0.75 for {:.0}%",
                mean(|life| life.1),
                100.0 * mean(|life| f32::from(life.1 <= 0.75))
            );
        }
        println!();
    }
}
