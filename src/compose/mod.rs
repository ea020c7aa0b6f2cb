//! Music that Etude makes itself: arrangements of well-known tunes, drills, sight-reading, and easier
//! versions of any score.
//!
//! A tune is a melody with chord symbols, read from `tunes/` or invented for sight-reading. `arrange`
//! sets either kind for the piano. Nothing here grades: the caller brings the model.

mod arrange;
mod built_in;
mod drills;
mod harmony;
mod passage;
mod path;
mod reduce;
mod sight_reading;
mod songbook;
mod spelling;
mod staves;
mod tune;

pub use built_in::{BuiltIn, Kind, built_in_pieces, built_in_score};
pub use passage::easiest_passage;
pub use reduce::{Reduction, reductions};
pub use sight_reading::sight_reading;
