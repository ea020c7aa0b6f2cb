//! The terminal interface.
//!
//! [`run`] feeds each [`Event`] to [`App::update`], which changes state and returns [`Effect`]s, and
//! then has [`App::draw`] show the state. Jobs run on worker threads and answer with events.

mod action;
mod app;
mod dialogs;
mod ear;
mod effect;
mod event;
mod frame;
mod jobs;
mod keymap;
mod keys;
mod ladder;
mod latency;
mod look;
mod options;
mod programme;
mod recognition;
mod recording;
mod run;
mod screens;
mod snapshot;
mod terminal;
mod theme;
pub mod widgets;
mod worker;

pub use app::{App, Exit, Launch};
pub use effect::{Effect, Lane};
pub use event::{Event, Now, Source};
pub use look::Look;
pub use run::{TuiError, run};
pub use snapshot::Snapshot;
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
