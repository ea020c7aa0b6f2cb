//! Following through jumps and with one hand, on labelled takes that are cut up for the purpose.

use etude::listen::{Scope, assess};
use etude::score::{Hand, Hands, Micros, Performance, PlayedNote, Quarters, Score};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::following::positions;
use super::takes::{Take, labelled};
use super::{mean, percent};

/// Notes played before and after a jump. Not catching up within them counts as this many.
const LEAD_NOTES: usize = 40;
/// The follower has caught up at the first of this many right positions on end.
const RUN: usize = 3;
/// Two places are the same music if this many written notes from each are alike.
const SAME_NOTES: usize = 32;
/// A landing is distinct if the keys of this many written notes from it come nowhere else.
const DISTINCT_NOTES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Jump {
    /// To this bar or one of the three before.
    Back,
    /// One bar five times.
    Loop,
    /// Two to eight bars on.
    Ahead,
    Anywhere,
    /// The take begins in the middle.
    Start,
}

pub const JUMPS: [Jump; 5] = [
    Jump::Back,
    Jump::Loop,
    Jump::Ahead,
    Jump::Anywhere,
    Jump::Start,
];

#[derive(Default)]
pub struct Spliced {
    pub performance: Performance,
    /// Where the follower is told that the take begins.
    pub start: Quarters,
    pub truth: Vec<Option<Quarters>>,
    /// The notes that follow each jump.
    pub landings: Vec<std::ops::Range<usize>>,
}

impl Spliced {
    fn append(
        &mut self,
        take: &Take,
        truth: &[Option<Quarters>],
        notes: std::ops::Range<usize>,
        rest: f64,
    ) {
        let (played, first) = (&take.performance.notes[notes.clone()], self.truth.len());
        let end = self
            .performance
            .notes
            .last()
            .map_or(Micros::ZERO, |note| note.onset);
        let shift = end + Micros::from_seconds(rest) - played[0].onset;
        let moved = |note: &PlayedNote| PlayedNote {
            onset: note.onset + shift,
            release: note.release + shift,
            ..*note
        };
        self.performance.notes.extend(played.iter().map(moved));
        self.truth.extend(&truth[notes]);
        self.landings.push(first..self.truth.len());
    }
}

/// A third of the jumps land in mid-bar, and a quarter come with no break.
pub fn splice(take: &Take, jump: Jump, random: &mut Pcg32) -> Option<Spliced> {
    let (truth, score) = (take.true_positions(), &take.score);
    let first_from = |time: Quarters| {
        truth
            .iter()
            .position(|onset| onset.is_some_and(|onset| onset >= time))
    };
    let bar_start = |bar: usize| first_from(score.measures.get(bar)?.start);
    let onset = truth[random.random_range(truth.len() / 8..truth.len())]?;
    let (bar, cut) = (score.measure_index_at(onset), first_from(onset)?);
    let target = match jump {
        Jump::Back => bar.saturating_sub(random.random_range(0..4)),
        Jump::Loop => bar,
        Jump::Ahead => bar + random.random_range(2..=8),
        Jump::Anywhere | Jump::Start => random.random_range(0..score.measures.len()),
    };
    let (mut landing, bar_end) = (bar_start(target)?, bar_start(target + 1)?);
    if jump != Jump::Loop && random.random_ratio(1, 3) && landing < bar_end {
        landing = first_from(truth[random.random_range(landing..bar_end)]?)?;
    }
    let cut = if jump == Jump::Loop { bar_end } else { cut };
    if landing == cut
        || cut == 0
        || (jump == Jump::Back && landing > cut)
        || landing + LEAD_NOTES > truth.len()
    {
        return None;
    }
    let mut rest = || {
        if random.random_ratio(1, 4) {
            0.25
        } else {
            random.random_range(0.6..3.0)
        }
    };
    let mut spliced = Spliced::default();
    if jump != Jump::Start {
        spliced.start = truth[cut.saturating_sub(LEAD_NOTES)]?;
        let first = first_from(spliced.start).filter(|&first| first < cut)?;
        spliced.append(take, &truth, first..cut, 0.0);
        spliced.landings.clear();
    }
    for _ in 0..if jump == Jump::Loop { 3 } else { 0 } {
        spliced.append(take, &truth, landing..cut, rest());
    }
    spliced.append(take, &truth, landing..landing + LEAD_NOTES, rest());
    Some(spliced)
}

fn same_music(score: &Score, a: Quarters, b: Quarters) -> bool {
    let passage = |from: Quarters| {
        let notes = score.notes[score.notes_between(from, score.length())]
            .iter()
            .take(SAME_NOTES);
        notes.map(move |note| (note.onset - from, note.key()))
    };
    a == b || passage(a).eq(passage(b))
}

/// For each jump, whether its first notes tell where it landed.
fn distinct(score: &Score, spliced: &Spliced) -> Vec<bool> {
    let keys: Vec<_> = score.notes.iter().map(|note| note.key()).collect();
    let is_distinct = |notes: &std::ops::Range<usize>| {
        let onset = *spliced.truth[notes.clone()].iter().flatten().next()?;
        let first = score.notes_between(onset, onset).start;
        let opening = keys.get(first..first + DISTINCT_NOTES)?;
        Some(
            keys.windows(DISTINCT_NOTES)
                .filter(|run| *run == opening)
                .count()
                == 1,
        )
    };
    spliced
        .landings
        .iter()
        .map(|notes| is_distinct(notes) == Some(true))
        .collect()
}

/// For each jump, the notes up to and including the first that is placed right: at the very place,
/// and at any place with the same music.
pub fn catching_up(score: &Score, spliced: &Spliced) -> Vec<[f64; 2]> {
    let heard = positions(score, &spliced.performance, spliced.start);
    let count = |notes: &std::ops::Range<usize>, strict: bool| {
        let judged = notes.clone().filter_map(|note| {
            let truth = spliced.truth[note]?;
            Some((
                note,
                truth == heard[note] || (!strict && same_music(score, truth, heard[note])),
            ))
        });
        let judged: Vec<_> = judged.collect();
        let caught = judged
            .windows(RUN.min(judged.len()).max(1))
            .find(|run| run.iter().all(|note| note.1));
        caught.map_or(notes.len(), |run| run[0].0 + 1 - notes.start) as f64
    };
    spliced
        .landings
        .iter()
        .map(|notes| [count(notes, true), count(notes, false)])
        .collect()
}

#[test]
#[ignore = "needs the corpus"]
fn catches_up_after_jumps() {
    let mut random = Pcg32::seed_from_u64(1);
    let mut means = Vec::new();
    println!("mean notes to the very place, to the same music, and to a distinct landing");
    for jump in JUMPS {
        let mut counts = Vec::new();
        for take in labelled() {
            for spliced in (0..40)
                .filter_map(|_| splice(take, jump, &mut random))
                .take(3)
            {
                let jumps = catching_up(&take.score, &spliced)
                    .into_iter()
                    .zip(distinct(&take.score, &spliced));
                counts.extend(jumps.map(|([place, music], distinct)| {
                    (
                        take.held_out,
                        [Some(place), Some(music), distinct.then_some(place)],
                    )
                }));
            }
        }
        let figures = [false, true].map(|only_held_out| {
            let chosen = || counts.iter().filter(|count| count.0 || !only_held_out);
            [0, 1, 2].map(|kind| mean(chosen().filter_map(|count| count.1[kind])))
        });
        let share = percent(counts.iter().map(|count| count.1[2].is_some()));
        println!(
            "{jump:?}: {} jumps, {share:.0}% distinct: {:.2?}, held out {:.2?}",
            counts.len(),
            figures[0],
            figures[1]
        );
        if jump != Jump::Start {
            means.push(figures);
        }
    }
    let [all, held_out] = [0, 1]
        .map(|part| [0, 1, 2].map(|kind| mean(means.iter().map(|figures| figures[part][kind]))));
    println!("the four kinds of jump: {all:.2?}, held out {held_out:.2?}");
    assert!(all[1] <= 5.0 && all[2] <= 3.5);
}

/// The matched notes of one hand, with their true onsets.
pub fn one_hand(take: &Take, hand: Hand) -> (Performance, Vec<Quarters>) {
    let in_hand = |onset: Quarters, key: u8| {
        let chord = &take.score.notes[take.score.notes_between(onset, onset + Quarters(1))];
        chord
            .iter()
            .any(|note| note.key() == key && note.hand == hand)
    };
    let notes = take.performance.notes.iter().zip(take.true_positions());
    let (notes, truth) = notes
        .filter_map(|(note, onset)| Some((*note, onset.filter(|&onset| in_hand(onset, note.key))?)))
        .unzip();
    (
        Performance {
            notes,
            pedals: Vec::new(),
        },
        truth,
    )
}

#[test]
#[ignore = "needs the corpus"]
fn follows_one_hand_alone() {
    for (hand, hands) in [(Hand::Right, Hands::Right), (Hand::Left, Hands::Left)] {
        let (mut placed, mut accuracies, mut named) = (Vec::new(), Vec::new(), Vec::new());
        for take in labelled() {
            let (performance, truth) = one_hand(take, hand);
            placed.push(percent(
                positions(&take.score, &performance, Quarters::ZERO)
                    .iter()
                    .zip(&truth)
                    .map(|(a, b)| a == b),
            ));
            let assessment = assess(&take.score, &performance, Scope::default());
            accuracies.push(100.0 * f64::from(assessment.accuracy));
            named.push(assessment.hands == hands);
        }
        let (placed, accuracy, named) = (mean(placed), mean(accuracies), percent(named));
        println!(
            "{hand:?} hand alone: pos_exact {placed:.2}, accuracy {accuracy:.1}, hand named in {named:.1}% of takes"
        );
        assert!(placed >= 90.0 && accuracy >= 90.0 && named >= 90.0);
    }
}
