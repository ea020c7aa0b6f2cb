//! Etude, a practice companion for piano students.

pub mod compose;
pub mod device;
pub mod difficulty;
pub mod formats;
pub mod listen;
pub mod notation;
pub mod practice;
pub mod score;
pub mod text;
pub mod tui;
