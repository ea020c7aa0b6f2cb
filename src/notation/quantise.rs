//! Moves notes onto a grid that can be written down, choosing a division for each beat.

use rustc_hash::FxHashMap;

use super::Medium;
use super::rhythm::{common_unit, missing_start};
use crate::score::{Hand, HandSource, Note, Quarters, Score, Timing};

/// Nearer to the grid than this is rounding in the file, not playing.
const ROUNDING: Quarters = Quarters::ratio(1, 150);
/// The finest division of a beat that is taken at its word.
const FINEST: i64 = 96;
/// Divisions of a beat, each with the timing error in seconds that it must save to be chosen.
const SIMPLE: [(i64, f64); 8] = [
    (1, 0.0),
    (2, 0.01),
    (4, 0.03),
    (3, 0.05),
    (6, 0.09),
    (8, 0.1),
    (12, 0.2),
    (16, 0.25),
];
const COMPOUND: [(i64, f64); 6] = [
    (1, 0.0),
    (3, 0.01),
    (6, 0.04),
    (2, 0.06),
    (12, 0.12),
    (24, 0.3),
];
/// A recording's bars are arbitrary, so tuplets would only mislead.
const RECORDED: [(i64, f64); 4] = [(1, 0.0), (2, 0.02), (4, 0.06), (8, 0.2)];
/// Keys struck closer together than this many seconds are a chord.
const CHORD_SPREAD: f64 = 0.035;
/// The cost in seconds of writing two separate notes at one moment.
const MERGING: f64 = 0.07;
/// How many later onsets a release is compared with.
const RELEASE_REACH: usize = 64;

/// A note as it will be written.
#[derive(Clone, Copy, Debug)]
pub struct Timed {
    /// Index into the score's notes.
    pub note: usize,
    pub onset: Quarters,
    /// Later than `onset`, except for a grace note.
    pub end: Quarters,
    pub grace: u8,
}

/// The notes of one hand, in no particular order, all within the score's bars.
pub fn quantise(score: &Score, hand: Hand, medium: Medium) -> Vec<Timed> {
    let notes: Vec<_> = score
        .notes
        .iter()
        .enumerate()
        .filter(|(_, note)| note.hand == hand)
        .collect();
    let from_page = score.timing == Timing::Notated && score.hand_source == HandSource::Staff;
    let mut timed = if from_page {
        written(score, &notes)
    } else {
        played(score, &notes, medium)
    };
    let length = score.length();
    for note in &mut timed {
        note.onset = note.onset.clamp(Quarters::ZERO, length);
        note.end = note.end.min(length);
        if note.grace > 0 || note.end <= note.onset {
            (note.end, note.grace) = (note.onset, note.grace.max(1));
        }
    }
    timed
}

/// A beat, and the bar that it may be cut short by.
#[derive(Clone, Copy, PartialEq)]
struct Beat {
    start: Quarters,
    length: Quarters,
    bar: (Quarters, Quarters),
}

impl Beat {
    fn at(score: &Score, time: Quarters) -> Self {
        let index = score.measure_index_at(time);
        let bar = &score.measures[index];
        let felt = bar.metre.beat_length();
        let length = if felt == Quarters::ratio(3, 2) {
            felt
        } else {
            Quarters::ONE
        };
        let origin = bar.start - missing_start(&score.measures, index);
        Self {
            start: origin + length * (time - origin).0.div_euclid(length.0),
            length,
            bar: (bar.start, bar.end()),
        }
    }

    fn snap(self, time: Quarters, parts: i64) -> Quarters {
        let step = ((time - self.start) * parts + self.length / 2).0 / self.length.0;
        let snapped = self.start + self.length * step / parts;
        if snapped + ROUNDING >= self.bar.1 {
            self.bar.1
        } else {
            snapped.max(self.bar.0)
        }
    }

    fn fits(self, times: &[Quarters], parts: i64) -> bool {
        times
            .iter()
            .all(|&time| (self.snap(time, parts) - time).0.abs() <= ROUNDING.0)
    }

    /// The division that `times` lie on exactly, if a reader could count it.
    fn exact_parts(self, times: &[Quarters]) -> Option<i64> {
        let unit = times.iter().fold(self.length, |unit, &time| {
            common_unit(unit, time - self.start)
        });
        Some(self.length.0 / unit.0).filter(|parts| *parts <= FINEST)
    }
}

/// The division of each beat that has notes, by the beat's start.
struct Grid<'a> {
    score: &'a Score,
    parts: FxHashMap<(Quarters, Quarters), i64>,
}

impl<'a> Grid<'a> {
    fn new(
        score: &'a Score,
        mut times: Vec<Quarters>,
        divide: impl Fn(Beat, &[Quarters]) -> i64,
    ) -> Self {
        times.sort_unstable();
        times.dedup();
        let mut parts = FxHashMap::default();
        let mut later = &times[..];
        while let Some(&first) = later.first() {
            let beat = Beat::at(score, first);
            let end = beat.bar.1.min(beat.start + beat.length);
            let (within, rest) = later.split_at(later.partition_point(|time| *time < end).max(1));
            parts.insert((beat.bar.0, beat.start), divide(beat, within));
            later = rest;
        }
        Self { score, parts }
    }

    fn beat_at(&self, time: Quarters) -> (Beat, i64) {
        let beat = Beat::at(self.score, time);
        (
            beat,
            self.parts
                .get(&(beat.bar.0, beat.start))
                .copied()
                .unwrap_or(1),
        )
    }

    fn snap(&self, time: Quarters) -> Quarters {
        let (beat, parts) = self.beat_at(time);
        beat.snap(time, parts)
    }

    /// As [`Self::beat_at`], divided at least into eighth notes.
    fn fine_beat_at(&self, time: Quarters) -> (Beat, i64) {
        match self.beat_at(time) {
            (beat, 1) => (beat, beat.length.0 * 2 / Quarters::ONE.0),
            divided => divided,
        }
    }

    /// The first point of the grid after `time`, which is itself on the grid.
    fn after(&self, time: Quarters) -> Quarters {
        let (beat, parts) = self.fine_beat_at(time);
        beat.snap(time + beat.length / parts, parts)
    }
}

/// Notation keeps its times, but for tuplets that the file could only round.
fn written(score: &Score, notes: &[(usize, &Note)]) -> Vec<Timed> {
    let mut times = FxHashMap::<u8, Vec<_>>::default();
    for (_, note) in notes {
        times
            .entry(note.voice)
            .or_default()
            .extend([note.onset, note.end()]);
    }
    let divide = |beat: Beat, times: &[Quarters]| {
        let rounded =
            || (1..=48).find(|&parts| beat.length.0 % parts == 0 && beat.fits(times, parts));
        beat.exact_parts(times).or_else(rounded).unwrap_or(48)
    };
    let grids: FxHashMap<_, _> = times
        .into_iter()
        .map(|(voice, times)| (voice, Grid::new(score, times, divide)))
        .collect();
    let timed = |&(index, note): &(usize, &Note)| {
        let grid = &grids[&note.voice];
        let (onset, end) = (grid.snap(note.onset), grid.snap(note.end()));
        Timed {
            note: index,
            onset,
            end: if end > onset { end } else { grid.after(onset) },
            grace: note.grace,
        }
    };
    notes.iter().map(timed).collect()
}

/// MIDI gets the simplest division that is near enough, and releases that make sense on paper.
fn played(score: &Score, notes: &[(usize, &Note)], medium: Medium) -> Vec<Timed> {
    let starts = chord_starts(score, notes);
    let grid = Grid::new(score, starts.clone(), |beat, times| {
        likeliest_parts(score, beat, times)
    });
    let mut timed: Vec<_> = notes
        .iter()
        .zip(&starts)
        .map(|(&(index, note), &start)| Timed {
            note: index,
            onset: grid.snap(start),
            end: note.end(),
            grace: note.grace,
        })
        .collect();
    let mut onsets: Vec<_> = timed.iter().map(|note| note.onset).collect();
    onsets.sort_unstable();
    onsets.dedup();
    for moment in timed.chunk_by_mut(|a, b| a.onset == b.onset) {
        mark_graces(score, moment);
        let later = &onsets[onsets.partition_point(|onset| *onset <= moment[0].onset)..];
        for note in moment {
            note.end = release(
                &grid,
                note,
                &later[..later.len().min(RELEASE_REACH)],
                medium,
            );
        }
    }
    timed
}

/// For each note, when its chord began.
fn chord_starts(score: &Score, notes: &[(usize, &Note)]) -> Vec<Quarters> {
    let (mut start, mut start_seconds, mut first_release) =
        (Quarters::ZERO, f64::NEG_INFINITY, Quarters::ZERO);
    let start_of = |(_, note): &(usize, &Note)| {
        let seconds = score.tempo.seconds_at(note.onset);
        // However fast a run is, its notes are not held together.
        if seconds - start_seconds > CHORD_SPREAD || note.onset + ROUNDING >= first_release {
            (start, start_seconds, first_release) = (note.onset, seconds, note.end());
        }
        start
    };
    notes.iter().map(start_of).collect()
}

fn likeliest_parts(score: &Score, beat: Beat, times: &[Quarters]) -> i64 {
    let choices = match score.timing {
        Timing::Recorded => &RECORDED[..],
        Timing::Notated if beat.length == Quarters::ONE => &SIMPLE,
        Timing::Notated => &COMPOUND,
    };
    if score.timing == Timing::Notated {
        // Beyond sixteenths, a grid that is mostly empty is a grace note or a slip.
        let plausible = (2 * times.len() as i64).clamp(8, FINEST);
        let exact = (1..=plausible).find(|&parts| {
            let usual = choices.iter().any(|(usual, _)| *usual == parts);
            (usual || times.len() as i64 + 1 >= parts.max(4))
                && beat.length.0 % parts == 0
                && beat.fits(times, parts)
        });
        if let Some(parts) = exact {
            return parts;
        }
    }
    // Slow music is divided no more finely than music at 90 beats a minute.
    let seconds_a_quarter = 60.0 / score.tempo.bpm_at(beat.start).max(90.0);
    let cost = |&(parts, price): &(i64, f64)| {
        let snapped = || times.iter().map(|&time| beat.snap(time, parts));
        let error: f64 = snapped()
            .zip(times)
            .map(|(at, &time)| (at - time).as_f64().abs())
            .sum();
        let merged = snapped()
            .zip(snapped().skip(1))
            .filter(|(a, b)| a == b)
            .count();
        price + error * seconds_a_quarter + MERGING * merged as f64
    };
    choices
        .iter()
        .map(|choice| (cost(choice), choice.0))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(1, |(_, parts)| parts)
}

/// Of notes that fell on one moment, those let go as a later one begins lead into it.
fn mark_graces(score: &Score, moment: &mut [Timed]) {
    let (mut next, mut steps) = (Quarters(i64::MIN), 0u8);
    for timed in moment.iter_mut().rev() {
        let note = &score.notes[timed.note];
        if note.onset < next && note.end() <= next + (next - note.onset) / 2 {
            steps = steps.saturating_add(1);
        } else if note.onset != next && steps > 0 {
            continue;
        }
        timed.grace = timed.grace.max(steps);
        next = note.onset;
    }
}

/// Where a played note ends on paper. `later` are the hand's next onsets.
fn release(grid: &Grid, note: &Timed, later: &[Quarters], medium: Medium) -> Quarters {
    let (beat, parts) = grid.fine_beat_at(note.end);
    let held = note.end - note.onset;
    let exact = [parts, 4, 8]
        .into_iter()
        .filter(|finer| finer % parts == 0)
        .find(|&finer| beat.fits(&[note.end], finer));
    let exact = exact
        .map(|parts| beat.snap(note.end, parts))
        .filter(|end| *end > note.onset && grid.score.timing == Timing::Notated);
    if let (Some(end), Medium::Print) = (exact, medium) {
        return end;
    }
    let (before, after) = later.split_at(later.partition_point(|onset| *onset < note.end));
    // Legato overlaps the next note a little, and detached playing stops short of it.
    let overlap = before.last().map(|&onset| (note.end - onset, onset));
    let overlap =
        overlap.filter(|(by, _)| exact.is_none() && *by * 3 <= held.min(Quarters::ratio(3, 2)));
    let gap = after
        .first()
        .map(|&onset| (onset - note.end, onset))
        .filter(|&(gap, onset)| {
            let short_step = onset - note.onset <= Quarters::ONE / 2 + ROUNDING;
            let detached = gap <= held * 3 && gap < Quarters::ratio(4, 5);
            short_step
                || if exact.is_some() {
                    gap < Quarters::ONE / 2 && gap * 3 <= held
                } else {
                    detached
                }
        });
    let nearest = overlap.into_iter().chain(gap).min().map(|(_, onset)| onset);
    // A staccato sixteenth with silence after it reads better as an eighth.
    let eighth = note.onset + Quarters::ONE / 2;
    let clipped = |end: &Quarters| {
        *end < eighth
            && parts <= 3
            && note.onset.0 % (Quarters::ONE.0 / 2) == 0
            && later.first().is_none_or(|next| *next >= eighth)
    };
    let exact = exact.map(|end| if clipped(&end) { eighth } else { end });
    nearest.or(exact).unwrap_or_else(|| {
        // Keys come up early, so round towards the longer value.
        let late = note.end + (held / 4).min(beat.length / parts / 3);
        let (beat, parts) = grid.fine_beat_at(late);
        beat.snap(late, parts).max(grid.after(note.onset))
    })
}
