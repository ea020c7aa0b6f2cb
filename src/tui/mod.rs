//! The terminal interface.

pub mod action;
pub mod keymap;
mod keys;
pub mod look;
pub mod terminal;
pub mod theme;
pub mod widgets;

pub use look::Look;
pub use terminal::check_terminal;

use crate::config::Settings;
use crate::device::SoundSettings;

pub fn sound_settings(settings: &Settings) -> SoundSettings {
    let sound = &settings.sound;
    let soundfont = sound.soundfont.as_ref().map(|path| {
        shellexpand::tilde(&path.to_string_lossy())
            .into_owned()
            .into()
    });
    SoundSettings {
        soundfont,
        volume: sound.volume as f32 / 100.0,
        midi_out: sound.midi_out.clone(),
    }
}
