//! Piano notes and clicks, on the computer or on the player's instrument.
//!
//! [`Sound`] posts to the conductor thread, which holds everything scheduled. The conductor sends
//! MIDI on time, and feeds the [`Mixer`] in the audio callback a little ahead through a ring buffer.

mod click;
mod conductor;
mod midi_out;
mod mixer;
mod piano;
mod soundfont;
mod speaker;
mod strings;
#[cfg(test)]
mod tests;
mod timeline;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use self::conductor::{Conductor, Request};
pub(super) use self::midi_out::MidiOut;
pub use self::mixer::{Mixer, MixerCommand};
pub use self::soundfont::load_soundfont;
pub(super) use self::speaker::Speaker;
use super::worker::Worker;
use super::{Clock, Metronome};
use crate::practice::Cue;
use crate::score::KeyEvent;

#[derive(Clone, Debug, PartialEq)]
pub struct SoundSettings {
    /// An SF2 file. Without one, the system's is used, or else the built-in piano.
    pub soundfont: Option<PathBuf>,
    /// Of the computer's sound, from 0 to 1.
    pub volume: f32,
    /// The name of the port that scheduled notes go to instead of the computer, or a part of it.
    pub midi_out: Option<String>,
}

impl Default for SoundSettings {
    fn default() -> Self {
        Self {
            soundfont: None,
            volume: 0.8,
            midi_out: None,
        }
    }
}

/// No method waits. Dropping it silences everything, also while a panic unwinds.
pub struct Sound {
    clock: Clock,
    conductor: Worker<Request>,
    problem: Arc<Mutex<Option<String>>>,
}

impl Sound {
    pub fn start(clock: Clock, settings: SoundSettings) -> Self {
        let problem = Arc::default();
        let shared = Arc::clone(&problem);
        let conductor = Worker::spawn("sound", move |requests| {
            Conductor::new(clock, settings).serve(&requests, &shared);
        });
        Self {
            clock,
            conductor,
            problem,
        }
    }

    /// Sounds the player's own key now. It never goes to MIDI out, which would double it.
    pub fn key(&self, event: KeyEvent) {
        self.conductor.send(Request::Key(self.clock.now(), event));
    }

    /// Adds to what is scheduled. Notes go to MIDI out if there is one, and clicks to the computer.
    pub fn schedule(&self, cues: &[Cue]) {
        self.conductor.send(Request::Schedule(cues.to_vec()));
    }

    /// Starts, changes or stops the free-running click.
    pub fn metronome(&self, metronome: Option<Metronome>) {
        self.conductor.send(Request::Metronome(metronome));
    }

    /// Drops all that is scheduled and releases its notes. The metronome and the player's own
    /// notes carry on.
    pub fn hush(&self) {
        self.conductor.send(Request::Hush);
    }

    /// Why something cannot be heard, and what to do. Known a moment after starting.
    pub fn problem(&self) -> Option<String> {
        self.problem.lock().ok()?.clone()
    }
}
