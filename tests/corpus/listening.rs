//! Corpus checks of listening.
