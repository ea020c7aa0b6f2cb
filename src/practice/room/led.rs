//! What follow and wait modes share, and wait mode itself: the player leads, and the backing
//! keeps to their pace and never runs past their next note.

use super::Room;
use crate::practice::beats::{Beat, Clicks};
use crate::practice::passage::bit;
use crate::practice::pulse::{Backing, Pulse};
use crate::practice::{Cue, Mode, Setup};
use crate::score::{Micros, Quarters};

/// How far ahead cues are handed out: two ticks. Any more would sound on after the player has
/// moved on.
const HORIZON: Micros = Micros::from_millis(70);
/// Keys this close to the first of them are one movement of the hands.
const ONE_GESTURE: Micros = Micros::from_millis(80);
/// This soon after a pass, a key that does not open the next one still belongs to the last.
const AFTERMATH: Micros = Micros::from_millis(500);
/// The metronome stops when the player has been silent for this long.
const GONE_AWAY: Micros = Micros::from_millis(12_000);
/// How much of a change of pace is believed at once in wait mode, and the most that one step shows.
const PACE_GAIN: f64 = 0.4;
const PACE_MOST_CHANGE: f64 = 2.0;

/// The keys that went down together most lately.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gesture {
    pub began: Option<Micros>,
    keys: u128,
    /// The step that they have played or completed.
    pub step: Option<usize>,
}

impl Room {
    /// Plays whatever leads up to the player's next note, after a count-in if the click is on.
    pub(super) fn invite(&mut self, start: Micros) {
        let from = self.playhead();
        let (beat, bpm) = self.beat_and_bpm(from);
        let count_in = || Clicks::counting_in(start, beat, bpm).endless();
        self.clicks = self.wants_clicks().then(count_in);
        self.play_up_to_cursor(from, self.clicks.map_or(start, |clicks| clicks.entry));
        self.running = true;
    }

    fn play_up_to_cursor(&mut self, from: Quarters, at: Micros) {
        let pulse = Pulse::new(&self.score, from, at, self.pace);
        self.backing = Some(Backing::new(&self.score, pulse, from..self.position()));
    }

    fn wants_clicks(&self) -> bool {
        self.setup.metronome && self.setup.mode == Mode::Follow
    }

    fn beat_and_bpm(&self, time: Quarters) -> (Beat, f64) {
        let bpm = self.score.tempo.bpm_at(time) * self.setup.speed;
        (Beat::at(&self.score, time), bpm)
    }

    pub(super) fn hear_led(&mut self, at: Micros, key: u8) {
        let silence = self.gesture.began.map(|began| at - began);
        let last = self.passage.steps.len() - 1;
        let rings_on = silence.is_some_and(|silence| silence < AFTERMATH)
            && self.attempt.is_none()
            && !self.passage.asks_for(self.cursor, key)
            && (self.passage.allows(last + 1, key) || self.passage.asks_for(last, key));
        if silence.is_none_or(|silence| silence > ONE_GESTURE) {
            self.gesture = Gesture {
                began: Some(at),
                ..Gesture::default()
            };
        }
        // A chord that is tried again is complete before all of its keys are down again.
        let retried = self.setup.mode == Mode::Wait
            && self.gesture.keys & bit(key) == 0
            && (self.gesture.step).is_some_and(|step| self.passage.asks_for(step, key));
        self.gesture.keys |= bit(key);
        if rings_on || retried {
            self.excuse(at, key);
        } else if self.setup.mode == Mode::Wait {
            self.hear_waiting(at, key);
        } else {
            self.hear_following(at, key);
        }
    }

    fn hear_waiting(&mut self, at: Micros, key: u8) {
        self.open_pass().keys += 1;
        let step = self.cursor;
        let note = self.sheet.owed(&self.score, &self.passage, step, key);
        if note.is_none() {
            if self.passage.asks_for(step, key) || self.passage.allows(step, key) {
                return self.excuse(at, key);
            }
            let spoilt = self.gesture.step.filter(|done| *done < step);
            (self.sheet).add_stray(&self.passage, spoilt.unwrap_or(step), key);
        }
        self.judge(at, key, step, note);
        if self.sheet.is_complete(&self.passage, step) {
            self.gesture.step = Some(step);
            self.leave_awaited_step(at);
        }
    }

    pub(super) fn leave_awaited_step(&mut self, at: Micros) {
        self.sheet.settle(&self.passage, self.cursor);
        if let Some((written, taken)) = self.lengths_up_to(self.cursor, at) {
            let change = written / taken / self.pace;
            let believed = change.clamp(PACE_MOST_CHANGE.recip(), PACE_MOST_CHANGE);
            self.set_pace(self.pace * believed.powf(PACE_GAIN));
        }
        self.reach(self.cursor, at);
        self.cursor += 1;
        if self.cursor == self.passage.steps.len() {
            self.end_pass();
        }
    }

    pub(super) fn set_pace(&mut self, pace: f64) {
        if pace.is_finite() {
            self.pace = pace.clamp(*Setup::SPEEDS.start(), *Setup::SPEEDS.end());
        }
    }

    /// Seconds from the step last reached to `step`, as written and as played.
    fn lengths_up_to(&self, step: usize, at: Micros) -> Option<(f64, f64)> {
        let (before, then) = self.attempt?.reached?;
        let seconds = |step| self.score.tempo.seconds_at(self.passage.onset_of(step));
        (before < step && then < at)
            .then(|| (seconds(step) - seconds(before), (at - then).as_seconds()))
    }

    /// The player is at `step`, so the backing goes on from there to just before the next.
    pub(super) fn reach(&mut self, step: usize, at: Micros) {
        let (written, taken) = self.lengths_up_to(step, at).unwrap_or_default();
        let attempt = self.open_pass();
        attempt.reached = Some((step, at));
        attempt.written += written;
        attempt.taken += taken;
        let span = self.passage.onset_of(step)..self.passage.onset_of(step + 1);
        if self.wants_clicks() && self.clicks.is_none() {
            let (beat, bpm) = self.beat_and_bpm(span.start);
            self.clicks = Some(Clicks::joining(at, beat, bpm));
        }
        let pulse = Pulse::new(&self.score, span.start, at, self.pace);
        let mut backing = Backing::new(&self.score, pulse, span);
        backing.wraps = self.setup.passage.is_some() && step + 1 == self.passage.steps.len();
        self.backing = Some(backing);
    }

    pub(super) fn cue_led(&mut self, cues: &mut Vec<Cue>) {
        let until = self.now + HORIZON;
        while let Some(backing) = &mut self.backing {
            backing.take_until(until, (&self.score, &self.passage, self.setup.mode), cues);
            let Some(spent) = self.backing.take_if(|backing| backing.is_spent()) else {
                break;
            };
            if spent.wraps && self.attempt.is_none() {
                let top = spent.pulse.moment_of(&self.score, self.passage.span.end);
                self.play_up_to_cursor(self.begin, top);
            }
        }
        let gone = |clicks: &mut Clicks| {
            let last_sign = clicks.entry.max(self.gesture.began.unwrap_or(clicks.entry));
            self.backing.is_none() && self.now - last_sign > GONE_AWAY
        };
        self.clicks.take_if(gone);
        if let Some(clicks) = &mut self.clicks {
            clicks.take_until(until, cues);
        }
    }
}
