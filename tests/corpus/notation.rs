//! Corpus checks of notation.
