//! What music is, whatever file or keyboard it came from.
//!
//! A [`Score`] is written music in exact [`Quarters`]. A [`Performance`] is what somebody played, in
//! [`Micros`]. Nothing here imports another part of Etude.

mod grade;
mod hand_split;
mod measure;
mod note;
mod performance;
mod piece;
mod pitch;
mod signature;
mod tempo_map;
mod time;
mod transform;
mod unfold;

pub use grade::{Class, Demand, Grade, Reason};
pub use hand_split::split_hands;
pub use measure::{BarRange, Clef, ClefChange, Key, Measure, Metre};
pub use note::{Hand, Hands, Note, Ornament};
pub use performance::{KeyEvent, Pedal, PedalChange, Performance, PlayedNote};
pub use piece::{HandSource, Score, Timing};
pub use pitch::{KeyRange, Letter, Pitch};
pub use signature::Signature;
pub use tempo_map::{TempoMap, TempoSource};
pub use time::{Micros, Quarters};
pub use unfold::{Repeats, Route};
