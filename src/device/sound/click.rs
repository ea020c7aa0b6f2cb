//! The metronome's sound: a short ring like a woodblock's, higher and louder on an accent.

use std::f32::consts::TAU;

/// Seconds to fall to 37%.
const DECAY: f32 = 0.008;
const INAUDIBLE: f32 = 1e-5;

#[derive(Default)]
pub struct Click {
    level: f32,
    fade: f32,
    phase: f32,
    step: f32,
}

impl Click {
    pub fn new(accent: bool, sample_rate: f32) -> Self {
        let (hertz, level) = if accent {
            (1_900.0, 0.65)
        } else {
            (1_300.0, 0.42)
        };
        Self {
            level,
            fade: (-1.0 / (DECAY * sample_rate)).exp(),
            phase: 0.0,
            step: TAU * hertz / sample_rate,
        }
    }

    pub fn add_to(&mut self, left: &mut [f32], right: &mut [f32]) {
        for (left, right) in left.iter_mut().zip(right) {
            if self.level < INAUDIBLE {
                return;
            }
            let sample = self.level * self.phase.cos();
            (*left, *right) = (*left + sample, *right + sample);
            self.level *= self.fade;
            self.phase += self.step;
        }
    }
}
