//! MIDI ports and sound.
