//! The history for other people and programs: a page for the teacher, and CSV or JSON. Pure.

mod charts;
mod page;
mod rows;

pub use page::{Options, page};
pub use rows::{Row, csv, rows};
