//! Corpus checks of composing.
