//! The ways of practising a passage.

mod cue;

pub use cue::{Cue, CueSound};
