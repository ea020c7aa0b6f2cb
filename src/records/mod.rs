//! What Etude knows about pieces and about one learner's practice. Pure data.

mod calendar;
mod history;
mod log_entry;
mod piece;
mod preferences;
mod shelf;
mod take;
pub mod typed;

pub use calendar::{Calendar, spoken_minutes};
pub use history::{History, Minutes};
pub use log_entry::{LogEntry, Mood, RATINGS};
pub use piece::{Estimate, Marks, Origin, Piece};
pub use preferences::{EasierSwitch, Preferences, RunningTimer};
pub use shelf::{Query, Shelf, Sort};
pub use take::{Measured, Take};
