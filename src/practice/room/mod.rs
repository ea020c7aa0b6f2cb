//! The state of the practice screen.
//!
//! In follow and wait modes the player leads (`led`), and in the others the clock does (`timed`).

mod follow;
mod led;
#[cfg(test)]
mod tests;
mod timed;
mod view;

use std::sync::Arc;

use self::follow::Following;
use self::led::Gesture;
use self::timed::Run;
use super::beats::Clicks;
use super::passage::Passage;
use super::pulse::Backing;
use super::ramp::Ramp;
use super::sheet::Sheet;
use super::{Cue, Mode, Pass, Setup, Switch};
use crate::listen::Heard;
use crate::score::{KeyEvent, Micros, Quarters, Score};

/// Allows one slip in fifty notes, and so none in a short loop.
const CLEAN: f32 = 0.98;
/// Between a command and its first sound, so that the sound can be placed exactly.
const LEAD_IN: Micros = Micros::from_millis(120);

#[derive(Clone, Debug, PartialEq)]
pub enum RoomEvent {
    /// To be scheduled.
    Cues(Vec<Cue>),
    /// Drop what was scheduled before.
    Hush,
    /// What was made of a key press, in every mode.
    Heard(Micros, u8, Heard),
    PassEnded(Pass),
    /// The ramp has changed [`Setup::speed`].
    SpeedChanged(f64),
    /// The end was reached, and there is no loop.
    Finished,
}

/// A pass that is under way.
#[derive(Clone, Copy, Debug, Default)]
struct Attempt {
    keys: usize,
    /// Whether the player has gone back within it.
    stumbled: bool,
    /// The latest step that the player has led the music to, and when.
    reached: Option<(usize, Micros)>,
    /// Seconds from step to step, as written and as played.
    written: f64,
    taken: f64,
}

pub struct Room {
    score: Arc<Score>,
    setup: Setup,
    passage: Passage,
    /// Between passes it still shows the last one.
    sheet: Sheet,
    ramp: Ramp,
    /// Where the pass begins: the top of the passage, or a bar that was sought.
    begin: Quarters,
    /// The first step that is neither played nor left behind.
    cursor: usize,
    expected: Vec<u8>,
    attempt: Option<Attempt>,
    running: bool,
    run: Option<Run>,
    following: Option<Following>,
    backing: Option<Backing>,
    clicks: Option<Clicks>,
    /// The player's own speed when leading. 1 is as marked.
    pace: f64,
    gesture: Gesture,
    now: Micros,
    events: Vec<RoomEvent>,
}

impl Room {
    /// `score` is unfolded. A passage that it does not have is dropped from the setup.
    pub fn new(score: Arc<Score>, setup: Setup) -> Self {
        let mut setup = setup.tamed();
        setup
            .passage
            .take_if(|bars| score.find_bars(*bars).is_none());
        let passage = Passage::new(&score, &setup);
        let follows = setup.mode == Mode::Follow;
        let mut room = Self {
            sheet: Sheet::new(&passage),
            ramp: Ramp::default(),
            begin: passage.span.start,
            cursor: 0,
            expected: Vec::new(),
            attempt: None,
            running: false,
            run: None,
            following: follows.then(|| Following::new(&score, &passage, setup.scope())),
            backing: None,
            clicks: None,
            pace: setup.speed,
            gesture: Gesture::default(),
            now: Micros::ZERO,
            events: Vec::new(),
            score,
            setup,
            passage,
        };
        room.go_to(room.begin);
        room.update_expected();
        room
    }

    /// Keeps the place unless the passage changes. Music that the clock leads plays on from its bar.
    pub fn set_up(&mut self, setup: Setup) -> Vec<RoomEvent> {
        let (old, new) = (self.setup.clone(), setup.tamed());
        let music = |setup: &Setup| (setup.mode, setup.scope(), setup.passage, setup.accompany);
        let retimed = (old.speed, old.metronome) != (new.speed, new.metronome);
        let plays_on = self.run.is_some() && old.mode == new.mode;
        if music(&old) != music(&new) {
            self.halt();
            let bar = self.bar_start(0);
            *self = Self {
                now: self.now,
                events: std::mem::take(&mut self.events),
                ..Self::new(Arc::clone(&self.score), new)
            };
            if old.passage == self.setup.passage {
                self.go_to(bar);
            }
        } else {
            if retimed && self.run.is_some() {
                self.halt();
            }
            self.set_speed(new.speed);
            self.clicks.take_if(|_| retimed && !new.metronome);
            self.setup = new;
        }
        if plays_on && self.run.is_none() {
            self.set_going();
        }
        self.finish_turn()
    }

    /// Takes what was done at the instrument. Only presses count: a pedal satisfies nothing.
    pub fn key(&mut self, at: Micros, event: KeyEvent) -> Vec<RoomEvent> {
        self.now = self.now.max(at);
        let is_spare = |switch| !matches!(switch, Switch::Key(key) if self.passage.has_key(key));
        let switch = self.setup.restart_by.filter(|switch| is_spare(*switch));
        if switch.is_some_and(|switch| switch.is_worked_by(event)) {
            self.move_to(self.passage.span.start, self.is_timed());
        } else if let KeyEvent::Press { key, .. } = event {
            if self.is_timed() {
                self.hear_timed(at, key);
            } else {
                self.hear_led(at, key);
            }
        }
        self.finish_turn()
    }

    /// Call it at least 30 times a second while [`Room::needs_ticks`].
    pub fn tick(&mut self, now: Micros) -> Vec<RoomEvent> {
        self.now = self.now.max(now);
        self.keep_time();
        self.end_pass_if_left_hanging();
        self.finish_turn()
    }

    /// Counts in, or begins to play. Without it, the first note starts the pass.
    pub fn start(&mut self, now: Micros) -> Vec<RoomEvent> {
        self.now = self.now.max(now);
        if !self.running {
            self.set_going();
        }
        self.finish_turn()
    }

    /// Pauses, keeping the place and the marks.
    pub fn stop(&mut self) -> Vec<RoomEvent> {
        self.halt();
        self.finish_turn()
    }

    /// Goes back to the top of the passage, with a clean sheet.
    pub fn restart(&mut self) -> Vec<RoomEvent> {
        self.move_to(self.passage.span.start, self.run.is_some());
        self.finish_turn()
    }

    /// In wait mode, gives up the chord that is awaited.
    pub fn skip(&mut self, now: Micros) -> Vec<RoomEvent> {
        self.now = self.now.max(now);
        if self.setup.mode == Mode::Wait && !self.is_timed() {
            self.open_pass();
            self.leave_awaited_step(now);
        }
        self.finish_turn()
    }

    /// Moves to the start of another bar, within the passage.
    pub fn seek_bars(&mut self, delta: i32) -> Vec<RoomEvent> {
        self.move_to(self.bar_start(delta), self.run.is_some());
        self.finish_turn()
    }

    /// With nothing for the player in the passage, every mode simply plays it.
    fn is_timed(&self) -> bool {
        matches!(self.setup.mode, Mode::InTime | Mode::Listen) || self.passage.steps.is_empty()
    }

    fn bar_start(&self, delta: i32) -> Quarters {
        let bars = &self.passage.bars;
        let here = self.score.measure_index_at(self.playhead());
        let index = here.saturating_add_signed(delta as isize);
        let index = index.min(bars.end.saturating_sub(1)).max(bars.start);
        (self.score.measures.get(index)).map_or(Quarters::ZERO, |bar| bar.start)
    }

    fn set_going(&mut self) {
        if self.is_timed() {
            self.count_in(self.now + LEAD_IN);
        } else {
            self.invite(self.now + LEAD_IN);
        }
    }

    fn halt(&mut self) {
        if self.run.is_some() {
            self.go_to(self.bar_start(0));
        }
        (self.running, self.run, self.backing, self.clicks) = (false, None, None, None);
        self.events.push(RoomEvent::Hush);
    }

    fn move_to(&mut self, time: Quarters, play_on: bool) {
        self.halt();
        self.go_to(time);
        self.sheet.clear_from(&self.passage, self.cursor);
        self.gesture = Gesture::default();
        if play_on {
            self.set_going();
        }
    }

    /// Makes ready for a pass from `time`.
    fn go_to(&mut self, time: Quarters) {
        let last = self.passage.steps.last().filter(|_| !self.is_timed());
        // A player who leads cannot begin after their last note.
        self.begin = last.map_or(time, |last| time.min(last.onset));
        self.cursor = self.passage.step_from(self.begin);
        self.attempt = None;
        if let Some(following) = &mut self.following {
            following.start_at(self.begin);
        }
    }

    fn open_pass(&mut self) -> &mut Attempt {
        self.running = true;
        self.attempt.get_or_insert_with(|| {
            self.sheet.clear_from(&self.passage, 0);
            Attempt::default()
        })
    }

    /// Judges the pass, and makes ready for the next.
    fn end_pass(&mut self) {
        let is_loop = self.setup.passage.is_some();
        if let Some(attempt) = self.attempt.filter(|attempt| attempt.keys > 0) {
            let tally = self.sheet.tally(&self.passage);
            let accuracy = tally.right as f32 / (tally.right + tally.mistakes).max(1) as f32;
            // Outside a loop, bars that were never tried may be a repeat that was left out.
            let whole = tally.untried == 0 || !is_loop;
            let pass = Pass {
                accuracy,
                clean: accuracy >= CLEAN && whole && !attempt.stumbled,
                speed: Some(attempt.written / attempt.taken)
                    .filter(|speed| speed.is_normal())
                    .unwrap_or(self.setup.speed),
            };
            self.events.push(RoomEvent::PassEnded(pass));
            if self.setup.ramp && self.setup.mode.shows_mastery() {
                let speed = self.ramp.after(pass, self.setup.speed);
                if speed != self.setup.speed {
                    self.set_speed(speed);
                    self.events.push(RoomEvent::SpeedChanged(speed));
                }
            }
        }
        if !is_loop {
            (self.running, self.clicks) = (false, None);
            self.events.push(RoomEvent::Finished);
        }
        self.go_to(self.passage.span.start);
    }

    fn set_speed(&mut self, speed: f64) {
        if speed != self.setup.speed {
            if let Some(clicks) = &mut self.clicks {
                clicks.hasten(speed / self.setup.speed);
            }
            (self.setup.speed, self.pace) = (speed, speed);
        }
    }

    fn report(&mut self, at: Micros, key: u8, heard: Heard) {
        self.events.push(RoomEvent::Heard(at, key, heard));
    }

    /// Reports a key that is neither right nor wrong.
    fn excuse(&mut self, at: Micros, key: u8) {
        let heard = Heard {
            position: self.position(),
            excused: true,
            ..Heard::default()
        };
        self.report(at, key, heard);
    }

    /// Reports a key at `step`, and marks it right if it is `note`.
    fn judge(&mut self, at: Micros, key: u8, step: usize, note: Option<usize>) {
        if let Some(note) = note {
            let chord = self.passage.steps[step].notes.clone();
            self.sheet.credit(&self.score, chord, note);
        }
        let heard = Heard {
            position: self.passage.onset_of(step),
            note,
            ..Heard::default()
        };
        self.report(at, key, heard);
    }

    /// Hands out the sounds that are near, and all that has happened.
    fn finish_turn(&mut self) -> Vec<RoomEvent> {
        let mut cues = Vec::new();
        if self.is_timed() {
            self.cue_timed(&mut cues);
        } else {
            self.cue_led(&mut cues);
        }
        self.post(cues);
        self.update_expected();
        std::mem::take(&mut self.events)
    }

    fn post(&mut self, cues: Vec<Cue>) {
        if !cues.is_empty() {
            self.events.push(RoomEvent::Cues(cues));
        }
    }
}
