//! From a score to written symbols, with no regard to what draws them.
//!
//! [`write_out`] turns notes into [`Bar`]s in five steps: `quantise` puts them on a grid, `voices`
//! sorts them into lines, `rhythm` spells each line as values, rests, ties and tuplets, `clefs` and
//! `accidentals` place the heads, and `beams` gives stems and beams. An [`Engraving`] adds the
//! `spacing` of those bars along one endless system, which `pages` cuts to a window's width.

mod accidentals;
mod bars;
mod beams;
mod clefs;
mod engraving;
#[cfg(test)]
pub(crate) mod fixtures;
mod pages;
mod quantise;
mod rhythm;
mod spacing;
mod symbols;
#[cfg(test)]
mod tests;
mod voices;

pub use accidentals::signature;
pub use bars::{Medium, write_out};
pub use clefs::place_of;
pub use engraving::Engraving;
pub use pages::Page;
pub use rhythm::{common_unit, missing_start};
pub use spacing::{CLEF_WIDTH, Column, Spacing, metre_width};
pub use symbols::{Bar, Event, Head, Link, Places, Staff, Stem, Tuplet, Value};
