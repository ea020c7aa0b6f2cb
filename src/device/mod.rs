//! MIDI ports and sound.
//!
//! [`MidiIn`] and [`Replay`] report what is played, and [`Sound`] plays notes and clicks. Each has
//! its own thread, starts at once and stops when dropped. Missing hardware is a state to describe,
//! never an error. All times are on one [`Clock`].

mod check;
mod clock;
mod computer_keys;
mod held;
mod input;
mod ports;
mod replay;
mod sound;
mod worker;

pub use crate::practice::Metronome;
pub use check::{Finding, check};
pub use clock::Clock;
pub use computer_keys::computer_key;
pub use input::{InputEvent, InputStatus, MidiIn};
pub use ports::output_ports;
pub use replay::Replay;
pub use sound::{Mixer, MixerCommand, Sound, SoundSettings, load_soundfont};
