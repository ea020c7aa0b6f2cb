//! The grand staff: one page of the engraving, one row for each line and space.
//!
//! `layout` picks the page and its `rows`; `signs` draws lines, clefs and signatures, `notes` the
//! heads and rests, `stems` the stems and beams, and `guides` the cursor and bar numbers.

mod guides;
mod layout;
mod notes;
mod rows;
mod signs;
mod stems;

pub use layout::Layout;
