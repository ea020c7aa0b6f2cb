//! A few played notes, and how much each would tell if it were found in a score.

use crate::listen::costs;
use crate::score::{KeyRange, PlayedNote};

/// What a matched key tells: one not heard before, one heard before, and one that also follows the
/// same key as before, as in a trill or an Alberti bass.
const NEW_KEY: f32 = 3.0;
const KNOWN_KEY: f32 = 2.0;
const KNOWN_PAIR: f32 = 1.2;
/// The same for an octave doubling within a chord.
const DOUBLING: f32 = 1.8;
/// The same for a new key whose other octave was heard, and for the next step of a scale.
const KNOWN_CLASS: f32 = 2.5;
const SCALE_STEP: f32 = 1.5;
/// Besides, for each octave from the middle of the keyboard, and for a change of rhythm.
const REMOTE_OCTAVE: f32 = 0.2;
const NEW_RHYTHM: f32 = 0.6;
const MIDDLE_KEY: u8 = 66;
/// The notes of a trill come within this many seconds of the last but one.
const TRILL_SECONDS: f32 = 0.3;
/// What matching one of them tells.
const TRILL_KEY: f32 = 0.6;
/// A played note that is not written, and one that may belong to a trill.
const UNWRITTEN: f32 = 2.5;
const UNWRITTEN_TRILL: f32 = 0.2;
/// The weight of timing within a chord, and the most that it costs.
const CHORD_WEIGHT: f32 = 0.7;
const TORN_CHORD: f32 = 6.0;
/// Notes within this many seconds are taken to be one chord.
const CHORD_SECONDS: f32 = 0.06;
/// Points from which a phrase is looked for, and the fewest cues worth looking for.
const MOST_STARTS: usize = 6;
const FEWEST_CUES: usize = 3;

/// A played note.
pub struct Cue {
    pub key: u8,
    /// Seconds since the first cue, and since the one before.
    pub time: f32,
    pub gap: f32,
    /// It alternates quickly with a neighbour, which a score may or may not write out.
    pub trill: bool,
    /// The gain if it is matched.
    pub worth: f32,
    /// The loss if it joins the last cue's chord, by whether that is spread.
    pub joining: [f32; 2],
}

impl Cue {
    pub fn unwritten(&self) -> f32 {
        if self.trill {
            UNWRITTEN_TRILL
        } else {
            UNWRITTEN
        }
    }
}

pub fn cues(notes: &[PlayedNote]) -> Vec<Cue> {
    let mut cues: Vec<Cue> = Vec::with_capacity(notes.len());
    for note in notes
        .iter()
        .filter(|note| KeyRange::PIANO.contains(note.key))
    {
        let (key, time) = (
            note.key,
            (note.onset.as_seconds() - notes[0].onset.as_seconds()) as f32,
        );
        let gap = cues.last().map_or(0.0, |last| (time - last.time).max(0.0));
        let joining = [false, true]
            .map(|spread| (CHORD_WEIGHT * costs::in_chord(gap, spread)).min(TORN_CHORD));
        cues.push(Cue {
            key,
            time,
            gap,
            trill: false,
            worth: 0.0,
            joining,
        });
        mark_trill(&mut cues);
    }
    for index in 0..cues.len() {
        cues[index].worth = worth(&cues[index], &cues[..index]);
    }
    cues
}

/// If the last cue comes back quickly from a neighbour, marks both.
fn mark_trill(cues: &mut [Cue]) {
    let [earlier @ .., cue] = cues else {
        return;
    };
    let mut lately = earlier
        .iter_mut()
        .rev()
        .take_while(|other| cue.time - other.time < TRILL_SECONDS);
    if let Some(neighbour) = lately.find(|other| (1..=2).contains(&other.key.abs_diff(cue.key)))
        && lately.any(|other| other.key == cue.key)
    {
        (neighbour.trill, cue.trill) = (true, true);
    }
}

/// How unlikely other music is to go on with `cue`.
fn worth(cue: &Cue, earlier: &[Cue]) -> f32 {
    let follows = |last: &Cue| {
        earlier
            .array_windows()
            .any(|[a, b]| (a.key, b.key) == (last.key, cue.key))
    };
    let step_to = |key: u8, before: usize| {
        let mut nearby = earlier[..before].iter().enumerate().rev().take(2);
        nearby
            .find(|(_, other)| (1..=2).contains(&other.key.abs_diff(key)))
            .map(|(index, other)| (index, other.key < key))
    };
    let in_scale = step_to(cue.key, earlier.len()).is_some_and(|(last, rising)| {
        step_to(earlier[last].key, last).is_some_and(|step| step.1 == rising)
    });
    let together = |other: &&Cue| cue.time - other.time < CHORD_SECONDS;
    let key = if cue.trill {
        return TRILL_KEY;
    } else if earlier.last().is_some_and(follows) {
        KNOWN_PAIR
    } else if in_scale {
        SCALE_STEP
    } else if earlier
        .iter()
        .filter(together)
        .any(|other| other.key.abs_diff(cue.key) == 12)
    {
        DOUBLING
    } else if earlier.iter().any(|other| other.key == cue.key) {
        KNOWN_KEY
    } else if earlier.iter().any(|other| other.key % 12 == cue.key % 12) {
        KNOWN_CLASS
    } else {
        NEW_KEY
    };
    let last_step = earlier
        .iter()
        .rev()
        .find(|other| other.gap >= CHORD_SECONDS)
        .filter(|_| cue.gap >= CHORD_SECONDS);
    let change = last_step.map_or(0.0, |last| costs::stretch(cue.gap, last.gap).abs().min(1.0));
    key + REMOTE_OCTAVE * f32::from(cue.key.abs_diff(MIDDLE_KEY)) / 12.0 + NEW_RHYTHM * change
}

/// The fit of a flawless reading.
pub fn best_possible(cues: &[Cue]) -> f32 {
    cues.iter().map(|cue| cue.worth).sum()
}

/// Runs of cues to look for, likeliest first: from several points on, to get past wrong notes, and
/// then without the inner notes of chords, which are the most often wrong.
pub fn threads(cues: &[Cue]) -> impl Iterator<Item = Vec<usize>> {
    let stride = cues.len().div_ceil(MOST_STARTS + 1).max(1);
    let whole = (0..cues.len())
        .step_by(stride)
        .take(MOST_STARTS)
        .map(|first| (first..cues.len()).collect());
    let all: Vec<_> = (0..cues.len()).collect();
    let (mut outer, mut top) = (Vec::new(), Vec::new());
    for chord in all.chunk_by(|_, &next| cues[next].gap < CHORD_SECONDS) {
        let by_key = |cue: &&usize| cues[**cue].key;
        let ends = [
            chord.iter().min_by_key(by_key),
            chord.iter().max_by_key(by_key),
        ];
        outer.extend(chord.iter().filter(|cue| ends.contains(&Some(cue))));
        top.extend(ends[1]);
    }
    let thinned = [outer, top]
        .into_iter()
        .filter(|thread: &Vec<usize>| thread.len() < cues.len());
    whole.chain(thinned).filter_map(|mut thread: Vec<usize>| {
        thread.drain(..thread.iter().position(|&cue| !cues[cue].trill).unwrap_or(0));
        (thread.len() >= FEWEST_CUES).then_some(thread)
    })
}
