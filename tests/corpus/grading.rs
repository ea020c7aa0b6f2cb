//! Corpus checks of grading.
