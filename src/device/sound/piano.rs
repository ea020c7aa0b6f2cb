//! The piano in the mixer: sampled if there is a SoundFont, and synthesised if not.

use std::sync::Arc;

use rustysynth::{SoundFont, Synthesizer, SynthesizerSettings};

use super::strings::Strings;
use crate::score::KeyEvent;

/// Samples by which a sampled note can be late, since rustysynth renders whole blocks.
const BLOCK: usize = 32;
/// Brings a General MIDI piano up to the level of the built-in one.
const SAMPLED_GAIN: f32 = 2.0;

/// Each has its own keys and pedals, so that hushing the music leaves the player's notes alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pianist {
    Player,
    Computer,
}

pub enum Piano {
    Sampled(Box<Synthesizer>),
    BuiltIn(Strings),
}

impl Piano {
    pub fn new(sample_rate: u32, font: Option<&Arc<SoundFont>>) -> Self {
        let mut settings = SynthesizerSettings::new(sample_rate as i32);
        settings.block_size = BLOCK;
        match font.and_then(|font| Synthesizer::new(font, &settings).ok()) {
            Some(mut synthesizer) => {
                synthesizer.set_master_volume(SAMPLED_GAIN);
                Self::Sampled(Box::new(synthesizer))
            }
            None => Self::BuiltIn(Strings::new(sample_rate as f32)),
        }
    }

    pub fn play(&mut self, pianist: Pianist, event: KeyEvent) {
        match self {
            Self::Sampled(synthesizer) => {
                let [command, number, value] = event.to_midi().map(i32::from);
                synthesizer.process_midi_message(pianist as i32, command, number, value);
            }
            Self::BuiltIn(strings) => strings.play(pianist, event),
        }
    }

    /// Overwrites two buffers of one length.
    pub fn render(&mut self, left: &mut [f32], right: &mut [f32]) {
        match self {
            Self::Sampled(synthesizer) => synthesizer.render(left, right),
            Self::BuiltIn(strings) => strings.render(left, right),
        }
    }
}
