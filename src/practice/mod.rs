//! The ways of practising a passage.
//!
//! A [`Room`] is the whole practice screen without the screen: keys and times go in, and marks and
//! [`Cue`]s come out. Nothing here reads a clock.

mod beats;
mod cue;
mod latency_meter;
mod metronome;
mod passage;
mod pulse;
mod ramp;
mod range_learner;
mod room;
mod setup;
mod sheet;

pub use cue::{Cue, CueSound};
pub use latency_meter::LatencyMeter;
pub use metronome::Metronome;
pub use ramp::Pass;
pub use range_learner::RangeLearner;
pub use room::{Room, RoomEvent};
pub use setup::{Mode, Setup, Switch, View};
pub use sheet::NoteMark;
