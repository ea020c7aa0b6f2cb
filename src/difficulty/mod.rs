//! How hard music is, and why. This is the only part of Etude that uses libtorch.
//!
//! [`Features`] measures a score or a recording in plain Rust, and a [`Model`] turns batches of them
//! into grades. `models/README.md` describes the design and `docs/grading.md` has the figures.

mod archive;
mod error;
pub mod evaluation;
mod explain;
mod features;
mod model;
mod network;
mod norms;
pub mod paper;
mod reasons;
mod scaling;
#[cfg(test)]
mod tests;
pub mod training;

pub use error::{GradeError, ModelError};
pub use features::Features;
pub use model::{Model, model_version};
