//! From a score to written symbols.
