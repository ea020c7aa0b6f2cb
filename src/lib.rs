//! Etude, a practice companion for piano students. `docs/architecture.md` has the map.

pub mod cli;
pub mod coach;
pub mod compose;
pub mod config;
pub mod device;
pub mod difficulty;
pub mod formats;
pub mod library;
pub mod listen;
pub mod notation;
pub mod practice;
pub mod records;
pub mod report;
pub mod score;
pub mod store;
pub mod text;
pub mod tui;
