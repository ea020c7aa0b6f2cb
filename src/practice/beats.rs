//! Where the beats fall in a score, pickups included, and how to count somebody in.

use super::{Cue, Metronome};
use crate::score::{Metre, Micros, Quarters, Score};

/// Two clicks give a tempo, and the third confirms it.
const FEWEST_COUNTS: i64 = 3;

/// A moment of the score, among the beats of its bar.
#[derive(Clone, Copy, Debug)]
pub struct Beat {
    /// Since the downbeat, which for a pickup is before the music.
    into_bar: Quarters,
    /// Until the barline.
    left: Quarters,
    metre: Metre,
}

impl Beat {
    pub fn at(score: &Score, time: Quarters) -> Self {
        let index = score.measure_index_at(time);
        let Some(bar) = score.measures.get(index) else {
            return Self {
                into_bar: time,
                left: Quarters::ONE,
                metre: Metre::COMMON,
            };
        };
        let lacking = (bar.metre.bar_length() - bar.length).max(Quarters::ZERO);
        // The second half of a bar that a repeat sign splits is a pickup too.
        let is_pickup = match index.checked_sub(1) {
            None => score.measures.len() > 1,
            Some(before) => score.measures[before].length == lacking,
        };
        Self {
            into_bar: time - bar.start + lacking * i64::from(is_pickup),
            left: bar.end() - time,
            metre: bar.metre,
        }
    }

    pub fn length(self) -> Quarters {
        self.metre.beat_length()
    }

    fn in_bar(self) -> u16 {
        (self.metre.bar_length().0 / self.length().0).max(1) as u16
    }

    /// Which beat it is, from 1, and how many the bar has.
    pub fn count(self) -> (u16, u16) {
        let beat = self.into_bar.0.div_euclid(self.length().0);
        (
            beat.rem_euclid(self.in_bar().into()) as u16 + 1,
            self.in_bar(),
        )
    }

    /// `Some` exactly on a beat: whether it is accented.
    pub fn accent(self) -> Option<bool> {
        let (beat, beats) = self.count();
        (self.into_bar.0 % self.length().0 == 0).then_some(beat == 1 && beats > 1)
    }

    /// How long until the next beat or barline. Always positive.
    pub fn until_next(self) -> Quarters {
        let beat = self.length() - Quarters(self.into_bar.0.rem_euclid(self.length().0));
        if self.left > Quarters::ZERO {
            beat.min(self.left)
        } else {
            beat
        }
    }
}

/// Steady clicks, handed out a little ahead of their time.
#[derive(Clone, Copy, Debug)]
pub struct Clicks {
    metronome: Metronome,
    /// Counted from the metronome's start, as are `count_in` and `end`.
    next: u64,
    count_in: u64,
    end: u64,
    /// When the music comes in.
    pub entry: Micros,
}

impl Clicks {
    /// Clicks from a downbeat at `start` up to `beat`, at `bpm` quarter notes a minute.
    pub fn counting_in(start: Micros, beat: Beat, bpm: f64) -> Self {
        let mut lead = beat.into_bar;
        while lead <= beat.length() * (FEWEST_COUNTS - 1) {
            lead += beat.metre.bar_length();
        }
        let metronome = Metronome {
            start,
            bpm: bpm / beat.length().as_f64(),
            beats: beat.in_bar(),
        };
        let beats = lead.0 as f64 / beat.length().0 as f64;
        Self {
            metronome,
            next: 0,
            count_in: beats.ceil() as u64,
            end: beats.ceil() as u64,
            entry: start + Micros((beats * metronome.period()).round() as i64),
        }
    }

    /// Clicks without end for a player who has just played `beat` at `now`.
    pub fn joining(now: Micros, beat: Beat, bpm: f64) -> Self {
        let lead = Self::counting_in(Micros::ZERO, beat, bpm).entry;
        let clicks = Self::counting_in(now - lead, beat, bpm);
        Self {
            next: clicks.count_in,
            ..clicks.endless()
        }
    }

    pub fn endless(self) -> Self {
        let end = u64::MAX;
        Self { end, ..self }
    }

    /// Changes the tempo by `factor` from the next click on, keeping the place in the bar.
    pub fn hasten(&mut self, factor: f64) {
        let due = self.metronome.time_of(self.next);
        self.metronome.bpm *= factor;
        self.metronome.start += due - self.metronome.time_of(self.next);
    }

    pub fn take_until(&mut self, until: Micros, cues: &mut Vec<Cue>) {
        let end = self.end.min(self.metronome.clicks_by(until));
        let click = |n| Cue::click(self.metronome.time_of(n), self.metronome.accents(n));
        cues.extend((self.next..end).map(click));
        self.next = self.next.max(end);
    }

    pub fn count_at(&self, now: Micros) -> Option<(u16, u16)> {
        Some((self.metronome.beat_at(now)?, self.metronome.beats))
    }
}
