//! Plays a recording in as if from the keyboard.

use std::convert::Infallible;
use std::sync::mpsc::RecvTimeoutError;

use super::held::Held;
use super::worker::Worker;
use super::{Clock, InputEvent};
use crate::practice::{Cue, CueSound};
use crate::score::{Micros, Performance};

/// Stops when dropped, releasing whatever it held.
pub struct Replay {
    _player: Worker<Infallible>,
}

impl Replay {
    /// The first event comes at once. A `speed` of 2 takes half the time, and the timestamps say so.
    pub fn start(
        clock: Clock,
        performance: &Performance,
        speed: f64,
        on_event: impl Fn(InputEvent) + Send + 'static,
    ) -> Self {
        let cues = Cue::playing(performance, Micros::ZERO);
        let speed = if speed > 0.0 { speed.max(0.01) } else { 1.0 };
        let player = Worker::spawn("replay", move |owner| {
            let (start, mut held) = (clock.now(), Held::default());
            for cue in cues {
                let at = start + Micros::from_seconds(cue.at.as_seconds() / speed);
                if owner.recv_timeout(clock.until(at)) != Err(RecvTimeoutError::Timeout) {
                    held.release_all()
                        .for_each(|event| on_event(InputEvent::Key(clock.now(), event)));
                    return;
                }
                if let CueSound::Key(event) = cue.sound {
                    held.play(event, |event| on_event(InputEvent::Key(at, event)));
                }
            }
            on_event(InputEvent::ReplayEnded);
        });
        Self { _player: player }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::{self, Receiver};

    use super::*;
    use crate::score::KeyEvent;

    const PRESS: KeyEvent = KeyEvent::Press {
        key: 60,
        velocity: 70,
    };
    const RELEASE: KeyEvent = KeyEvent::Release { key: 60 };

    fn one_note(clock: Clock, seconds: f64, speed: f64) -> (Replay, Receiver<InputEvent>) {
        let at = |seconds| Micros::from_seconds(3600.0 + seconds);
        let take = Performance::from_events([(at(0.0), PRESS), (at(seconds), RELEASE)]);
        let (sender, events) = mpsc::channel();
        let replay = Replay::start(clock, &take, speed, move |event| {
            sender.send(event).unwrap()
        });
        (replay, events)
    }

    #[test]
    fn events_keep_their_spacing_and_never_come_early() {
        let clock = Clock::start();
        let (_replay, events) = one_note(clock, 1.0, 50.0);
        let events: Vec<_> = events.iter().collect();
        let [
            InputEvent::Key(down, PRESS),
            InputEvent::Key(up, RELEASE),
            InputEvent::ReplayEnded,
        ] = events[..]
        else {
            panic!("{events:?}");
        };
        assert_eq!(up - down, Micros::from_millis(20));
        assert!(clock.now() >= up);
    }

    #[test]
    fn dropping_it_releases_the_keys() {
        let (replay, events) = one_note(Clock::start(), 3600.0, 1.0);
        assert!(matches!(events.recv(), Ok(InputEvent::Key(_, PRESS))));
        drop(replay);
        let rest: Vec<_> = events.iter().collect();
        assert!(matches!(rest[..], [InputEvent::Key(_, RELEASE)]));
    }
}
