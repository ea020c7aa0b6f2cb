//! The room as a player meets it.

mod follow;
mod odd;
mod timed;
mod wait;

use super::*;
use crate::practice::{CueSound, NoteMark};
use crate::score::{BarRange, Hand, Hands, Key, Measure, Metre, Note, Pitch, TempoMap};

/// Three bars of quarter notes.
const TUNE: [u8; 12] = [60, 62, 64, 65, 67, 69, 71, 72, 74, 76, 77, 79];

/// `onset` and `length` are in eighth notes.
fn note(onset: i64, length: i64, key: u8) -> Note {
    let hand = if key < 60 { Hand::Left } else { Hand::Right };
    let eighths = |count| Quarters::ratio(count, 2);
    Note::new(
        eighths(onset),
        eighths(length),
        Pitch::spelled(key, 0),
        hand,
    )
}

/// In 4/4, a quarter note to the second.
fn score(notes: impl IntoIterator<Item = Note>) -> Score {
    let notes: Vec<_> = notes.into_iter().collect();
    let length = notes.iter().map(Note::end).max().unwrap_or_default();
    let bars = Measure::covering(length, Metre::COMMON, Key::default());
    Score::new(notes, bars, TempoMap::steady(60.0))
}

fn tune() -> Score {
    score((0..).zip(TUNE).map(|(beat, key)| note(2 * beat, 2, key)))
}

/// The tune over eighth notes that alternate between keys 48 and 55.
fn duet() -> Score {
    let bass = (0..24).map(|eighth| note(eighth, 1, if eighth % 2 == 0 { 48 } else { 55 }));
    score(tune().notes.into_iter().chain(bass))
}

fn mode(mode: Mode) -> Setup {
    Setup {
        mode,
        ..Setup::default()
    }
}

fn looped(mode: Mode, first: u32, last: u32) -> Setup {
    Setup {
        passage: Some(BarRange { first, last }),
        ..self::mode(mode)
    }
}

fn right_hand(setup: Setup) -> Setup {
    let hands = Hands::Right;
    Setup { hands, ..setup }
}

/// Drives a room as the screen does. Times are in milliseconds.
struct Bench {
    room: Room,
    now: i64,
    events: Vec<RoomEvent>,
}

impl Bench {
    fn new(score: Score, setup: Setup) -> Self {
        Self {
            room: Room::new(Arc::new(score), setup),
            now: 0,
            events: Vec::new(),
        }
    }

    fn act(&mut self, action: impl FnOnce(&mut Room, Micros) -> Vec<RoomEvent>) {
        let events = action(&mut self.room, Micros::from_millis(self.now));
        self.events.extend(events);
    }

    fn rest(&mut self, millis: i64) {
        let end = self.now + millis;
        while self.now < end {
            self.now = end.min(self.now + 30);
            if self.room.needs_ticks() {
                self.act(Room::tick);
            }
        }
    }

    /// Presses each key, and rests for `gap` after it.
    fn play(&mut self, keys: &[u8], gap: i64) {
        for &key in keys {
            self.act(|room, now| room.key(now, KeyEvent::Press { key, velocity: 64 }));
            self.rest(gap);
        }
    }

    /// The player's notes, one character each.
    fn marks(&self) -> String {
        let sign = |mark: &NoteMark| match mark {
            NoteMark::Waiting => Some('.'),
            NoteMark::Right => Some('o'),
            NoteMark::Wrong => Some('x'),
            NoteMark::Missed => Some('-'),
            NoteMark::NotYours => None,
        };
        self.room.marks().iter().filter_map(sign).collect()
    }

    fn cues(&self) -> impl Iterator<Item = (i64, CueSound)> {
        let cues = self.events.iter().flat_map(|event| match event {
            RoomEvent::Cues(cues) => &cues[..],
            _ => &[],
        });
        cues.map(|cue| ((cue.at.0 + 500).div_euclid(1_000), cue.sound))
    }

    fn sounded(&self) -> Vec<(i64, u8)> {
        let press = |(at, sound)| match sound {
            CueSound::Key(KeyEvent::Press { key, .. }) => Some((at, key)),
            _ => None,
        };
        self.cues().filter_map(press).collect()
    }

    fn clicks(&self) -> Vec<(i64, bool)> {
        let click = |(at, sound)| match sound {
            CueSound::Click { accent } => Some((at, accent)),
            CueSound::Key(_) => None,
        };
        self.cues().filter_map(click).collect()
    }

    fn passes(&self) -> Vec<Pass> {
        let pass = |event: &RoomEvent| match event {
            RoomEvent::PassEnded(pass) => Some(*pass),
            _ => None,
        };
        self.events.iter().filter_map(pass).collect()
    }

    fn cleans(&self) -> Vec<bool> {
        self.passes().iter().map(|pass| pass.clean).collect()
    }

    fn has_finished(&self) -> bool {
        self.events.contains(&RoomEvent::Finished)
    }
}
