//! The music on the practice screen: a grand staff, falling notes, or a bar counter for paper.
//!
//! [`MusicView`] keeps no state. What it draws follows from the cursor's position alone, and costs
//! the same anywhere in a piece of any length.

mod big_text;
mod canvas;
mod keyboard;
mod marks;
mod paper;
mod roll;
mod staff;
#[cfg(test)]
mod tests;
mod view;

pub use big_text::BigText;
pub use keyboard::Keyboard;
pub use marks::MusicStyles;
pub use view::MusicView;

pub use crate::practice::{NoteMark, View};
