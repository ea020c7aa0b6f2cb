//! Sets a tune for the piano.
//!
//! The right hand is written first. The left is then voiced over the whole tune at once, always below it.

mod fingering;
mod left_hand;
mod right_hand;
#[cfg(test)]
mod tests;
mod texture;
mod voicing;

pub use left_hand::LeftHand;
pub use right_hand::RightHand;
pub use texture::Texture;

use super::tune::Tune;
use crate::score::Score;

/// The tune as it stands, in its own key, register and tempo.
pub fn arrange(tune: &Tune, right: RightHand, left: LeftHand) -> Score {
    let mut notes = right.play(tune);
    notes.extend(left.play(tune, &notes));
    tune.signature.score(notes)
}
