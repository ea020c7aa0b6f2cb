//! Everything that can happen, on one channel.

use jiff::Timestamp;

use super::effect::{Lane, Reply};
use crate::device::InputEvent;
use crate::library::LibraryError;
use crate::score::Micros;

pub enum Event {
    Terminal(crossterm::event::Event),
    Input(Source, InputEvent),
    /// The moment that the app asked to be woken at has come.
    Wake,
    Done(Lane, Result<Reply, LibraryError>),
    /// How many of how many the long job has done.
    Progress(usize, usize),
    /// A save has failed, and is kept to be tried again.
    SaveWaiting(String),
    /// Another process or thread has changed the database.
    Outdated,
    NoSound(String),
    /// A signal, or the end of the terminal.
    Terminate,
}

/// Where notes come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Keyboard,
    /// The computer's keys, or `--replay`: as the keyboard, but with no sound of its own.
    StandIn,
    /// An old take, which is shown and heard but not recorded again.
    Playback,
}

/// One moment on both clocks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Now {
    pub wall: Timestamp,
    pub clock: Micros,
}
