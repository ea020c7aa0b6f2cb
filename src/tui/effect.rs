//! What the app asks to have done. It does no input or output itself.

use super::app::App;
use super::event::Source;
use crate::library::{Library, LibraryError, Progress};
use crate::practice::{Cue, Metronome};
use crate::score::{KeyEvent, Performance};

pub enum Effect {
    Job(Lane, Job),
    CancelLongJob,
    /// Opens the audio device ahead of the first note.
    WarmSound,
    SoundKey(KeyEvent),
    Schedule(Vec<Cue>),
    Hush,
    Metronome(Option<Metronome>),
    PreferPort(Option<String>),
    /// Starts playing a performance in, or stops it.
    Replay(Option<(Source, Performance)>),
}

/// Each lane has a thread, and does its jobs in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumCount, strum::VariantArray)]
pub enum Lane {
    /// Quick writes, which nothing slow may hold up. One that finds the disk full is tried again.
    Save,
    /// What the learner is waiting to see.
    Think,
    /// Scans, downloads and chores.
    Long,
}

pub type Job = Box<dyn FnMut(&Library, Progress) -> Result<Reply, LibraryError> + Send>;

/// What is to be done with a job's result.
pub type Reply = Box<dyn FnOnce(&mut App) + Send>;
