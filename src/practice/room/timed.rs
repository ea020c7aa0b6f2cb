//! In time and listen modes: the clock leads.

use super::{Room, RoomEvent};
use crate::practice::beats::{Beat, Clicks};
use crate::practice::pulse::{Backing, Pulse};
use crate::practice::{Cue, Mode};
use crate::score::{Micros, Quarters};

/// How far ahead cues are handed out, and so how long the screen may stall unheard.
const HORIZON: Micros = Micros::from_millis(400);
/// A note is on time within this part of a quarter note, kept within these limits.
const WINDOW_QUARTERS: f64 = 0.4;
const NARROWEST: Micros = Micros::from_millis(120);
const WIDEST: Micros = Micros::from_millis(300);
/// Within this many windows, a right key is mistimed rather than wrong.
const MISTIMED: i64 = 3;
/// Clicks any closer are a buzz.
const CLOSEST_CLICKS: Micros = Micros::from_millis(100);

/// One pass against the clock.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub pulse: Pulse,
    /// The next moment that may have a click.
    next_beat: Quarters,
    last_click: Option<Micros>,
}

impl Room {
    /// Begins a pass at `start`: with a count-in, if there is a player to count in.
    pub(super) fn count_in(&mut self, start: Micros) {
        let bpm = self.score.tempo.bpm_at(self.begin) * self.setup.speed;
        let beat = Beat::at(&self.score, self.begin);
        self.clicks = (self.is_played()).then(|| Clicks::counting_in(start, beat, bpm));
        self.run_from(self.begin, self.clicks.map_or(start, |clicks| clicks.entry));
    }

    fn is_played(&self) -> bool {
        self.setup.mode == Mode::InTime && !self.passage.steps.is_empty()
    }

    fn run_from(&mut self, time: Quarters, at: Micros) {
        let pulse = Pulse::new(&self.score, time, at, self.setup.speed);
        self.backing = Some(Backing::new(
            &self.score,
            pulse,
            time..self.passage.span.end,
        ));
        self.running = true;
        self.run = Some(Run {
            pulse,
            next_beat: time,
            last_click: None,
        });
    }

    /// When `step` is to be played, and by how much it may be missed.
    fn window(&self, pulse: Pulse, step: usize) -> (Micros, Micros) {
        let onset = self.passage.onset_of(step);
        let quarter = 60.0 / (self.score.tempo.bpm_at(onset) * self.setup.speed);
        let width = Micros::from_seconds(WINDOW_QUARTERS * quarter).clamp(NARROWEST, WIDEST);
        let rolled = self.passage.steps.get(step).is_some_and(|step| step.rolled);
        let moment = pulse.moment_of(&self.score, onset) + self.setup.latency;
        (moment, if rolled { width * 2 } else { width })
    }

    pub(super) fn hear_timed(&mut self, at: Micros, key: u8) {
        if self.is_played() && self.run.is_none() && self.passage.asks_for(self.cursor, key) {
            self.run_from(self.passage.onset_of(self.cursor), at - self.setup.latency);
        }
        let Some(Run { pulse, .. }) = self.run.filter(|_| self.is_played()) else {
            return self.excuse(at, key);
        };
        let (first, width) = self.window(pulse, self.cursor);
        if self.attempt.is_none() && at < first - width {
            return self.excuse(at, key);
        }
        self.open_pass().keys += 1;
        let step_at = |moment| {
            let time = pulse.time_at(&self.score, moment - self.setup.latency);
            self.passage.step_from(time.max(self.begin))
        };
        let near = step_at(at - WIDEST * MISTIMED)..step_at(at + WIDEST * MISTIMED);
        // In windows, so that 1 is the edge of being on time.
        let error = |step: usize| {
            let (moment, width) = self.window(pulse, step);
            (at - moment).0.abs() as f64 / width.0 as f64
        };
        let owed = |step| {
            Some((
                step,
                self.sheet.owed(&self.score, &self.passage, step, key)?,
            ))
        };
        let best = (near.filter_map(owed)).min_by(|a, b| error(a.0).total_cmp(&error(b.0)));
        let next = step_at(at).min(self.passage.steps.len() - 1);
        let before = next
            .saturating_sub(1)
            .max(self.passage.step_from(self.begin))
            .min(next);
        let nearest = if error(before) < error(next) {
            before
        } else {
            next
        };
        match best.map(|(step, note)| (step, note, error(step))) {
            Some((step, note, error)) if error <= 1.0 => self.judge(at, key, step, Some(note)),
            _ if self.passage.allows(next, key) => self.excuse(at, key),
            Some((step, _, error)) if error <= MISTIMED as f64 => self.judge(at, key, step, None),
            _ => {
                self.sheet.add_stray(&self.passage, nearest, key);
                self.judge(at, key, nearest, None);
            }
        }
        self.move_cursor(pulse);
    }

    /// Leaves behind the steps that are played or past saving.
    fn move_cursor(&mut self, pulse: Pulse) {
        while self.cursor < self.passage.steps.len() {
            let (moment, width) = self.window(pulse, self.cursor);
            if self.now >= moment - width {
                self.open_pass();
            }
            let played = self.sheet.is_complete(&self.passage, self.cursor);
            if self.attempt.is_none() || (!played && self.now <= moment + width) {
                return;
            }
            self.sheet.settle(&self.passage, self.cursor);
            self.cursor += 1;
        }
    }

    pub(super) fn keep_time(&mut self) {
        let Some(Run { pulse, .. }) = self.run else {
            return;
        };
        if self.is_played() {
            self.move_cursor(pulse);
        } else {
            self.cursor = self.passage.step_by(self.playhead()).unwrap_or(0);
        }
        let end = pulse.moment_of(&self.score, self.passage.span.end);
        let is_loop = self.setup.passage.is_some();
        // A count-in has to be cued ahead, so the pass before it is judged as early as can be.
        let early = match (is_loop, self.is_played()) {
            (false, _) => Micros::ZERO,
            (true, true) => HORIZON,
            (true, false) => super::LEAD_IN,
        };
        let awaited = self.is_played() && self.cursor < self.passage.steps.len();
        if awaited || self.now < end - early {
            return;
        }
        let mut cues = Vec::new();
        self.cue_timed(&mut cues);
        self.post(cues);
        let deserted = self.is_played() && self.attempt.is_none_or(|attempt| attempt.keys == 0);
        (self.run, self.backing, self.clicks) = (None, None, None);
        self.end_pass();
        if is_loop && deserted {
            self.running = false;
            self.events.push(RoomEvent::Hush);
        } else if is_loop {
            // After a long stall, start afresh rather than race to catch up.
            self.count_in(if self.now - end > HORIZON {
                self.now
            } else {
                end
            });
        }
    }

    pub(super) fn cue_timed(&mut self, cues: &mut Vec<Cue>) {
        let until = self.now + HORIZON;
        if let Some(clicks) = &mut self.clicks {
            clicks.take_until(until, cues);
        }
        if let Some(backing) = &mut self.backing {
            backing.take_until(until, (&self.score, &self.passage, self.setup.mode), cues);
        }
        let clicking = self.setup.metronome && self.setup.mode != Mode::Wait;
        let Some(run) = self.run.as_mut().filter(|_| clicking) else {
            return;
        };
        while run.next_beat < self.passage.span.end
            && let at = run.pulse.moment_of(&self.score, run.next_beat)
            && at <= until
        {
            let beat = Beat::at(&self.score, run.next_beat);
            let spaced = run
                .last_click
                .is_none_or(|last| at - last >= CLOSEST_CLICKS);
            if let Some(accent) = beat.accent().filter(|_| spaced) {
                cues.push(Cue::click(at, accent));
                run.last_click = Some(at);
            }
            run.next_beat += beat.until_next();
        }
    }
}
