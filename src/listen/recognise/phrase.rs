//! A few played notes, and how well they fit one place in the library.
//!
//! The fit is a log-likelihood ratio in nats: of the notes being that passage, against their being
//! any other music.

use super::index::Index;
use crate::listen::costs;
use crate::score::{Hand, KeyRange, PlayedNote};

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
/// How much less an unwritten and an unplayed note cost as a pair, being one wrong note.
const WRONG_REFUND: f32 = 1.2;
/// A match tells this much less for each other key that would have matched as well.
const CHOICE: f32 = 0.2;
/// The most that the timing of one note costs.
const MISTIMED: f32 = 3.0;
/// A played note that is not written, and one that may belong to a trill.
const UNWRITTEN: f32 = 2.5;
const UNWRITTEN_TRILL: f32 = 0.2;
/// A written note that is not played, and one hand not playing at all.
const UNPLAYED: f32 = 1.8;
const ONE_HAND: f32 = 3.0;
/// The weights of timing within a chord, between chords, and of the tempo against the written one.
const CHORD_WEIGHT: f32 = 0.7;
const RHYTHM_WEIGHT: f32 = 0.8;
const TEMPO_WEIGHT: f32 = 0.7;
/// A reading that falls this far behind its own best is given up.
const HOPELESS: f32 = 12.0;
/// Notes within this many seconds are taken to be one chord.
const CHORD_SECONDS: f32 = 0.06;
/// Readings kept after each note.
const WIDTH: usize = 3;
/// How many chords on a note may be, which is far when only the slower hand plays.
const FURTHEST: usize = 24;

/// A played note.
pub struct Cue {
    pub key: u8,
    /// Seconds since the first cue, and since the one before.
    time: f32,
    pub gap: f32,
    /// It alternates quickly with a neighbour, which a score may or may not write out.
    pub trill: bool,
    /// The gain if it is matched.
    worth: f32,
    /// The loss if it joins the last cue's chord, by whether that is spread.
    joining: [f32; 2],
}

impl Cue {
    fn unwritten(&self) -> f32 {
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
            .map(|spread| (CHORD_WEIGHT * costs::in_chord(gap, spread)).min(2.0 * MISTIMED));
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
            .windows(2)
            .any(|pair| (pair[0].key, pair[1].key) == (last.key, cue.key))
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

/// Where the phrase begins, given that `cue` is `chord`: the earliest cue that fits, and its chord.
pub fn beginning(index: &Index, cues: &[Cue], mut cue: usize, mut chord: usize) -> (usize, usize) {
    for earlier in (0..cue).rev().filter(|&earlier| !cues[earlier].trill) {
        let (key, close) = (
            cues[earlier].key,
            cues[cue].time - cues[earlier].time < CHORD_SECONDS,
        );
        let hand = index.shapes[chord].hand_of(cues[cue].key);
        let before = || {
            (0..chord)
                .rev()
                .take(FURTHEST)
                .take_while(|&other| index.shapes[other].total() > 0)
        };
        let same_hand = before().find(|&other| index.shapes[other].size(hand) > 0);
        let (here, previous) = ((key != cues[cue].key).then_some(chord), before().next());
        let choices = if close || index.shapes[chord].is_spread() {
            [here, previous, same_hand, None]
        } else {
            [previous, same_hand, here, before().nth(1)]
        };
        if let Some(found) = choices
            .into_iter()
            .flatten()
            .find(|&other| index.has(other, key))
        {
            (cue, chord) = (earlier, found);
        }
    }
    (cue, chord)
}

#[derive(Clone, Copy)]
struct Reading {
    /// The fit before unplayed notes are paid for.
    gain: f32,
    chord: usize,
    /// When that chord began.
    time: f32,
    /// By hand: notes of that chord still to come, notes passed over, and notes matched.
    waiting: [u8; 2],
    unplayed: [u16; 2],
    matched: [u16; 2],
    unwritten: u16,
    /// Seconds played and written over the steps so far, and how many those are.
    taken: f32,
    written: f32,
    steps: u8,
}

impl Reading {
    fn omissions(&self) -> f32 {
        let [right, left] = self.unplayed.map(|count| f32::from(count) * UNPLAYED);
        let silent = |hand: usize, cost: f32| {
            if self.matched[hand] == 0 {
                cost.min(ONE_HAND)
            } else {
                cost
            }
        };
        silent(0, right) + silent(1, left)
    }

    fn fit(&self) -> f32 {
        let omissions = self.omissions();
        self.gain - omissions + WRONG_REFUND * f32::from(self.unwritten).min(omissions / UNPLAYED)
    }

    fn with(mut self, cue: &Cue, hand: Hand) -> Self {
        let hand = if self.waiting[hand as usize] > 0 {
            hand as usize
        } else {
            1 - hand as usize
        };
        self.waiting[hand] = self.waiting[hand].saturating_sub(1);
        self.matched[hand] += 1;
        self.gain += cue.worth - CHOICE * f32::from(self.waiting[0] + self.waiting[1]);
        self
    }

    /// Offers each way of reading `cue` after this one.
    fn extend(&self, index: &Index, cue: &Cue, offer: &mut impl FnMut(Self)) {
        offer(Self {
            gain: self.gain - cue.unwritten(),
            unwritten: self.unwritten + u16::from(!cue.trill),
            ..*self
        });
        if self.waiting != [0, 0] && index.has(self.chord, cue.key) {
            let shape = index.shapes[self.chord];
            let joined = Self {
                gain: self.gain - cue.joining[usize::from(shape.is_spread())],
                ..*self
            };
            offer(joined.with(cue, shape.hand_of(cue.key)));
        } else if self.unplayed != [0, 0] && index.has(self.chord - 1, cue.key) {
            let hand = index.shapes[self.chord - 1].hand_of(cue.key) as usize;
            let mut overtaken = Self {
                gain: self.gain - cue.joining[1],
                ..*self
            };
            overtaken.unplayed[hand] = overtaken.unplayed[hand].saturating_sub(1);
            offer(overtaken);
        }
        let (mut next, mut written) = (*self, 0.0);
        let affordable = self.omissions() + 3.0 * UNPLAYED;
        for chord in (self.chord + 1..).take(FURTHEST) {
            let shape = index.shapes[chord];
            // The phrase may have begun in the middle of its first chord.
            if self.steps > 0 || chord > self.chord + 1 {
                next.unplayed =
                    [0, 1].map(|hand| next.unplayed[hand] + u16::from(next.waiting[hand]));
            }
            if shape.total() == 0 || next.omissions() > affordable {
                break;
            }
            next.waiting = Hand::BOTH.map(|hand| shape.size(hand));
            written += index.gap_seconds[shape.gap()];
            if index.has(chord, cue.key) {
                offer(
                    next.stepped(chord, cue.time, written)
                        .with(cue, shape.hand_of(cue.key)),
                );
            }
        }
    }

    fn stepped(mut self, chord: usize, time: f32, written: f32) -> Self {
        let taken = (time - self.time).max(0.0);
        let pace = if self.steps == 0 {
            1.0
        } else {
            self.taken / self.written
        };
        self.gain -= (RHYTHM_WEIGHT
            * costs::step(costs::stretch(taken, written * pace), self.steps))
        .min(MISTIMED);
        // A stop says nothing about the tempo.
        let taken = if self.steps > 1 {
            taken.min(2.0 * written * pace)
        } else {
            taken
        };
        Self {
            chord,
            time,
            taken: self.taken + taken,
            written: self.written + written,
            steps: self.steps + 1,
            ..self
        }
    }
}

/// The fit of all of `cues`, if the one at `first` is `chord`. `None` if it is hopeless.
pub fn fit(index: &Index, cues: &[Cue], first: usize, chord: usize) -> Option<f32> {
    let shape = index.shapes[chord];
    let start = Reading {
        gain: -cues[..first].iter().map(Cue::unwritten).sum::<f32>(),
        chord,
        time: cues[first].time,
        waiting: Hand::BOTH.map(|hand| shape.size(hand)),
        unplayed: [0; 2],
        matched: [0; 2],
        unwritten: 0,
        taken: 0.0,
        written: 0.0,
        steps: 0,
    };
    let start = start.with(&cues[first], shape.hand_of(cues[first].key));
    let (mut readings, mut peak) = ([(f32::MIN, start); WIDTH], start.fit());
    readings[0].0 = peak;
    for cue in &cues[first + 1..] {
        let mut next = [(f32::MIN, start); WIDTH];
        for (_, reading) in readings
            .iter()
            .filter(|(fit, _)| *fit > readings[0].0 - HOPELESS / 2.0)
        {
            reading.extend(index, cue, &mut |reading| {
                let fit = reading.fit();
                if let Some(rank) = next.iter().position(|(other, _)| fit > *other) {
                    next.copy_within(rank..WIDTH - 1, rank + 1);
                    next[rank] = (fit, reading);
                }
            });
        }
        readings = next;
        peak = peak.max(readings[0].0);
        if readings[0].0 < peak - HOPELESS {
            return None;
        }
    }
    let (fit, best) = readings[0];
    let pace = (best.taken + 0.1) / (best.written + 0.1);
    Some(fit - TEMPO_WEIGHT * pace.ln().abs())
}
