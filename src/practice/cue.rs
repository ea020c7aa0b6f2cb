//! Sounds that are to be made at a given moment.

use crate::score::{KeyEvent, Micros, Performance};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CueSound {
    Key(KeyEvent),
    Click { accent: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cue {
    pub at: Micros,
    pub sound: CueSound,
}

impl Cue {
    pub const fn key(at: Micros, event: KeyEvent) -> Self {
        let sound = CueSound::Key(event);
        Self { at, sound }
    }

    pub const fn click(at: Micros, accent: bool) -> Self {
        let sound = CueSound::Click { accent };
        Self { at, sound }
    }

    /// A whole performance, with its first event at `start`.
    pub fn playing(performance: &Performance, start: Micros) -> Vec<Self> {
        let events = performance.events();
        let first = events.first().map_or(Micros::ZERO, |(at, _)| *at);
        events
            .into_iter()
            .map(|(at, event)| Self::key(start + at - first, event))
            .collect()
    }
}
