//! Humdrum `**kern`.

mod bars;
mod read;
mod spines;
mod token;

pub use read::read;
