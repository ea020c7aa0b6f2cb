//! Scripted struggles and scripted good practice, cut from real takes.

use std::ops::Range;

use etude::listen::{Follower, Scope, Struggle, StruggleWatch};
use etude::score::{Micros, PlayedNote, Quarters, Score};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::takes::{Take, labelled};
use super::{mean, percent};

/// A silence this long ends a take.
const TAKE_GAP: Micros = Micros::from_millis(5000);

pub fn struggles(score: &Score, notes: &[PlayedNote]) -> Vec<Struggle> {
    let (mut follower, mut watch) = (Follower::new(score, Scope::default()), StruggleWatch::new());
    let mut found = Vec::new();
    for take in notes.chunk_by(|a, b| b.onset - a.onset < TAKE_GAP) {
        for note in take {
            let heard = follower.hear(note.onset, note.key);
            found.extend(watch.observe(score, note.onset, note.key, &heard));
        }
        found.extend(watch.take_ended(take[take.len() - 1].onset));
    }
    found
}

pub struct Session<'a> {
    take: &'a Take,
    random: &'a mut Pcg32,
    /// The played notes of four bars on end. The trouble is in the third.
    bars: [Range<usize>; 4],
    slowness: f64,
    pub notes: Vec<PlayedNote>,
    /// The true onset of each note, or `None` for a wrong one.
    pub truth: Vec<Option<Quarters>>,
}

impl<'a> Session<'a> {
    /// Begins by playing up to the end of the third bar. `None` if the chosen bars are thin.
    pub fn new(take: &'a Take, random: &'a mut Pcg32) -> Option<Self> {
        let bar_start = |bar: usize| {
            let start = take.score.measures.get(bar)?.start;
            take.truth
                .iter()
                .position(|onset| onset.is_some_and(|onset| onset >= start))
        };
        let first = random.random_range(0..take.score.measures.len().min(24));
        let starts: Vec<_> = (first..first + 5).map(bar_start).collect::<Option<_>>()?;
        let bars: [_; 4] = std::array::from_fn(|bar| starts[bar]..starts[bar + 1]);
        let slowness = random.random_range(1.0..1.8);
        let mut session = Self {
            take,
            random,
            bars,
            slowness,
            notes: Vec::new(),
            truth: Vec::new(),
        };
        session.play(0..starts[3], &[]);
        session
            .bars
            .iter()
            .all(|bar| bar.len() >= 3)
            .then_some(session)
    }

    /// After a pause, with the notes that `wrong` names a step or two out.
    fn play(&mut self, notes: Range<usize>, wrong: &[usize]) {
        let (played, mut pass) = (&self.take.performance.notes, Vec::new());
        let start = self.end() + Micros::from_seconds(self.random.random_range(0.6..6.0));
        for index in notes.clone() {
            let mut note = played[index];
            let seconds = (note.onset - played[notes.start].onset).as_seconds();
            note.onset = start + Micros::from_seconds(seconds * self.slowness);
            if wrong.contains(&index) {
                note.key = note
                    .key
                    .saturating_add_signed(*[-2, -1, 1, 2].choose(self.random).unwrap());
            }
            // The take's own slips are left out, so that the script has all the mistakes.
            if let Some(onset) = self.take.truth[index] {
                pass.push((note, (!wrong.contains(&index)).then_some(onset)));
            }
        }
        pass.sort_by_key(|(note, _)| (note.onset, note.key));
        for (note, onset) in pass {
            self.notes.push(note);
            self.truth.push(onset);
        }
    }

    fn end(&self) -> Micros {
        self.notes.last().map_or(Micros::ZERO, |note| note.onset)
    }

    fn some_of(&mut self, notes: Range<usize>, count: usize) -> Vec<usize> {
        let written: Vec<_> = notes
            .filter(|&note| self.take.truth[note].is_some())
            .collect();
        written.sample(self.random, count).copied().collect()
    }

    fn span(&self, first: usize, last: usize) -> Range<usize> {
        self.bars[first].start..self.bars[last].end
    }

    fn repeat_with_one_slip(&mut self, first: usize, last: usize) {
        let wrong = self.some_of(self.span(2, 2), 1);
        for _ in 0..6 {
            self.play(self.span(first, last), &wrong);
        }
    }

    fn repeat_with_slips(&mut self, notes: Range<usize>, slips: impl IntoIterator<Item = usize>) {
        for count in slips {
            let wrong = self.some_of(self.span(2, 2), count);
            self.play(notes.clone(), &wrong);
        }
    }

    /// Plays the four bars over and over for these seconds, with this share of the notes wrong.
    fn run_through(&mut self, seconds: f64, share: f64) {
        let (until, notes) = (self.end() + Micros::from_seconds(seconds), self.span(0, 3));
        while self.end() < until {
            let wrong = self.some_of(notes.clone(), (share * notes.len() as f64).round() as usize);
            self.play(notes.clone(), &wrong);
        }
    }

    fn mash(&mut self) {
        for _ in 0..self.random.random_range(4..8) {
            let at = self.end() + Micros::from_millis(self.random.random_range(200..900));
            let mut note = PlayedNote {
                onset: at,
                release: at,
                key: self.random.random_range(36..84),
                velocity: 110,
            };
            for _ in 0..self.random.random_range(4..9) {
                self.notes.push(note);
                note.key += self.random.random_range(1..=2);
                note.onset += Micros::from_millis(self.random.random_range(0..12));
            }
        }
    }
}

pub type Script = (&'static str, fn(&mut Session));

pub const STRUGGLES: [Script; 8] = [
    ("six misses of one bar, alone", |session| {
        session.repeat_with_one_slip(2, 2)
    }),
    ("six misses of one bar, in a passage", |session| {
        session.repeat_with_one_slip(1, 3)
    }),
    ("six misses of one bar, each different", |session| {
        session.repeat_with_slips(session.span(1, 2), [2; 6])
    }),
    ("six misses of one bar, half of it wrong", |session| {
        session.repeat_with_slips(session.span(1, 2), [session.bars[2].len() / 2; 6]);
    }),
    ("breaking off at the same wrong note", |session| {
        let wrong = session.some_of(session.span(2, 2), 1);
        for _ in 0..7 {
            session.play(session.bars[0].start..wrong[0] + 1, &wrong);
        }
    }),
    ("breaking off anywhere", |session| {
        for _ in 0..8 {
            let wrong = session.some_of(session.span(1, 3), 1);
            session.play(session.bars[0].start..wrong[0] + 1, &wrong);
        }
    }),
    ("falling accuracy", |session| {
        for share in [0.0, 0.1, 0.2, 0.3] {
            session.run_through(40.0, share);
        }
    }),
    ("mashing", |session| session.mash()),
];

pub const GOOD_PRACTICE: [Script; 3] = [
    ("twelve clean repetitions", |session| {
        session.repeat_with_slips(session.span(1, 2), [0; 12])
    }),
    ("improving repetition", |session| {
        session.repeat_with_slips(session.span(1, 2), [3, 3, 2, 2, 1, 1, 0, 1, 0, 0])
    }),
    ("a slip every other time", |session| {
        session.repeat_with_slips(session.span(1, 2), [1, 0].repeat(6))
    }),
];

/// The percentages of right notes that are shown as right, of those placed exactly, and of wrong
/// notes that are shown as wrong.
pub fn marking(score: &Score, session: &Session) -> [f64; 3] {
    let mut follower = Follower::new(score, Scope::default());
    let heard = session
        .notes
        .iter()
        .map(|note| follower.hear(note.onset, note.key));
    let (right, wrong): (Vec<_>, Vec<_>) =
        heard.zip(&session.truth).partition(|note| note.1.is_some());
    [
        percent(
            right
                .iter()
                .map(|(heard, _)| heard.note.is_some() || heard.excused),
        ),
        percent(
            right
                .iter()
                .map(|(heard, truth)| **truth == Some(heard.position)),
        ),
        percent(
            wrong
                .iter()
                .map(|(heard, _)| heard.note.is_none() && !heard.excused),
        ),
    ]
}

#[test]
#[ignore = "needs the corpus"]
fn follows_a_passage_that_is_repeated_with_slips() {
    let mut random = Pcg32::seed_from_u64(3);
    let mut results = Vec::new();
    for take in labelled().filter(|take| take.is_sampled()) {
        for (_, script) in &STRUGGLES[..3] {
            if let Some(mut session) = Session::new(take, &mut random) {
                script(&mut session);
                results.push(marking(&take.score, &session));
            }
        }
    }
    let [shown, placed, caught] =
        [0, 1, 2].map(|kind| mean(results.iter().map(|result| result[kind])));
    println!(
        "right notes: {shown:.1}% shown right, {placed:.1}% placed exactly; wrong notes: {caught:.1}% shown wrong"
    );
    assert!(shown >= 99.0 && placed >= 93.0 && caught >= 85.0);
}

/// The percentage of sessions in which the watch speaks.
fn noticed((name, script): Script) -> f64 {
    let mut random = Pcg32::seed_from_u64(2);
    let mut outcomes = Vec::new();
    for take in labelled().filter(|take| take.is_sampled()) {
        for _ in 0..3 {
            if let Some(mut session) = Session::new(take, &mut random) {
                script(&mut session);
                outcomes.push(!struggles(&take.score, &session.notes).is_empty());
            }
        }
    }
    let (sessions, share) = (outcomes.len(), percent(outcomes));
    println!("{name}: noticed in {share:.1}% of {sessions} sessions");
    share
}

#[test]
#[ignore = "needs the corpus"]
fn notices_scripted_struggles_and_lets_good_practice_be() {
    let (struggles, good) = (STRUGGLES.map(noticed), GOOD_PRACTICE.map(noticed));
    println!("all struggles: {:.1}%", mean(struggles));
    assert!(mean(struggles) >= 90.0 && struggles.iter().all(|share| *share >= 70.0));
    assert!(good.iter().all(|share| *share < 8.0));
}
