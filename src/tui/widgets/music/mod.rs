//! Views of the music being played.
