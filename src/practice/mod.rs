//! The ways of practising a passage.
