//! Hears what is played: which piece, where in it, and how well. `docs/following.md` has the
//! methods and figures.
//!
//! A [`Recogniser`] names the piece. A [`Follower`] keeps the place note by note, and a
//! [`StruggleWatch`] reads what it hears. Afterwards [`align`] settles which note was which, and
//! [`assess`] judges the take.
//!
//! Every score given here is already unfolded. Bars with equal numbers are the same written bar.

mod align;
mod assess;
mod chart;
mod costs;
#[cfg(test)]
mod fixtures;
mod follower;
mod recognise;
mod rematch;
mod search;
mod struggle;

pub use align::{AlignedRow, Alignment, Label, align};
pub use assess::{Assessment, BarResult, NoteVerdict, Verdict, assess};
pub use chart::Scope;
pub use follower::{Follower, Heard};
pub use recognise::{FINGERPRINT_VERSION, Fingerprint, Recogniser, Recognition};
pub use struggle::{Struggle, StruggleKind, StruggleWatch};

/// The middle value, or the mean of the middle two.
fn median(values: &mut [f64]) -> Option<f64> {
    values.sort_unstable_by(f64::total_cmp);
    let upper = *values.get(values.len() / 2)?;
    Some(upper.midpoint(values[(values.len() - 1) / 2]))
}
