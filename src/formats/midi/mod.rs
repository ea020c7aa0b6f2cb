//! Standard MIDI files: types 0, 1 and 2, RMID and SMPTE time.

mod bars;
mod events;
mod read;
mod sequence;
mod write;

pub use read::{read_document, read_performance};
pub use write::{write_performance, write_score};
