//! Parts that screens are drawn from.

pub mod music;
