//! Recognises, follows and assesses playing.
