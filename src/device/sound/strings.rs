//! The built-in piano: each note is a pair of stiff strings, as a sum of dying partials.
//!
//! One string of the pair fades fast and the other slowly, a hair out of tune with it. That gives
//! a piano's quick first decay, its long aftersound and its gentle beating.

use std::f32::consts::{PI, TAU};

use super::piano::Pianist;
use crate::score::{KeyEvent, Pedal};

const POLYPHONY: usize = 48;
const PARTIALS: usize = 12;
/// Oscillators that are stepped together, as a vector register holds.
const LANES: usize = 8;
/// Of each string: its share of the level, its tuning, and its decay against the slow string's.
const PAIR: [(f32, f32, f32); 2] = [(0.7, 0.9998, 4.0), (0.3, 1.0003, 1.0)];
/// Where the hammer strikes, as a part of the string's length. Partials with a node there are weak.
const HAMMER: f32 = 0.12;
/// Seconds for the hammer to set the string going, and for the damper to bring it down to 37%.
const ATTACK: f32 = 0.002;
const DAMPING: f32 = 0.05;
/// Of one fortissimo note, leaving room for chords.
const LEVEL: f32 = 0.28;
const INAUDIBLE: f32 = 2e-5;

/// Points that spiral in to zero, each turned by a complex multiplication every sample.
#[derive(Clone, Copy, Default)]
struct Oscillators {
    x: [f32; LANES],
    y: [f32; LANES],
    cos: [f32; LANES],
    sin: [f32; LANES],
}

struct Voice {
    pianist: Pianist,
    key: u8,
    down: bool,
    damped: bool,
    oscillators: [Oscillators; PARTIALS * PAIR.len() / LANES],
    /// Rises to 1 in the attack, and falls under the damper.
    envelope: f32,
    /// The most that the voice can still contribute.
    loudness: f32,
}

impl Voice {
    fn strike(pianist: Pianist, key: u8, velocity: u8, sample_rate: f32) -> Self {
        let octaves = (f32::from(key) - 60.0) / 12.0;
        let hertz = 440.0 * (octaves - 0.75).exp2();
        let force = f32::from(velocity.min(127)) / 127.0;
        // Short strings are stiffer and die sooner; harder blows are brighter.
        let stiffness = 3e-4 * (1.2 * octaves).exp2();
        let decay = 0.4 * (0.6 * octaves).exp2();
        let brightness = (600.0 + 2_400.0 * force * force) * (0.35 * octaves).exp2();
        let mut oscillators = [Oscillators::default(); PARTIALS * PAIR.len() / LANES];
        let mut power = f32::MIN_POSITIVE;
        for index in 0..PARTIALS * PAIR.len() {
            let (share, tuning, haste) = PAIR[index % PAIR.len()];
            let number = (index / PAIR.len() + 1) as f32;
            let stretch = ((1.0 + stiffness * number * number) / (1.0 + stiffness)).sqrt();
            let partial = hertz * number * stretch * tuning;
            if partial > 0.45 * sample_rate {
                break;
            }
            let level = share * (PI * number * HAMMER).sin()
                / number.powf(1.3)
                / (1.0 + (partial / brightness).powi(2));
            let fade = (-(decay * haste + 2.5e-7 * partial * partial) / sample_rate).exp();
            let (sin, cos) = (TAU * partial / sample_rate).sin_cos();
            let (group, lane) = (&mut oscillators[index / LANES], index % LANES);
            // Scattered phases keep the partials from adding up to a spike.
            let (y, x) = (number * number).sin_cos();
            (group.x[lane], group.y[lane]) = (level * x, level * y);
            (group.cos[lane], group.sin[lane]) = (fade * cos, fade * sin);
            power += level * level;
        }
        let loudness = LEVEL * force.powf(1.7);
        let scale = 0.5 * loudness / power.sqrt();
        for group in &mut oscillators {
            group.x = group.x.map(|x| x * scale);
            group.y = group.y.map(|y| y * scale);
        }
        Self {
            pianist,
            key,
            down: true,
            damped: false,
            oscillators,
            envelope: 0.0,
            loudness,
        }
    }

    fn add_to(&mut self, left: &mut [f32], right: &mut [f32], sample_rate: f32) {
        let (target, seconds) = if self.damped {
            (0.0, DAMPING)
        } else {
            (1.0, ATTACK)
        };
        let pull = (seconds * sample_rate).recip().min(1.0);
        // The bass is on the left, as from the bench.
        let pan = (f32::from(self.key) - 64.0) / 200.0;
        for (left, right) in left.iter_mut().zip(right) {
            let mut sums = [0.0; LANES];
            for group in &mut self.oscillators {
                for (lane, sum) in sums.iter_mut().enumerate() {
                    let (x, y) = (group.x[lane], group.y[lane]);
                    group.x[lane] = x * group.cos[lane] - y * group.sin[lane];
                    group.y[lane] = x * group.sin[lane] + y * group.cos[lane];
                    *sum += y;
                }
            }
            self.envelope += (target - self.envelope) * pull;
            let sample = self.envelope * sums.iter().sum::<f32>();
            *left += sample * (1.0 - pan);
            *right += sample * (1.0 + pan);
        }
        self.loudness = 0.0;
        for group in &mut self.oscillators {
            for (x, y) in group.x.iter_mut().zip(&mut group.y) {
                // Left alone, a dead partial would become denormal, which is slow.
                if x.abs() + y.abs() < 1e-9 {
                    (*x, *y) = (0.0, 0.0);
                }
                self.loudness += x.abs() + y.abs();
            }
        }
        if self.damped {
            self.loudness *= self.envelope;
        }
    }
}

pub struct Strings {
    sample_rate: f32,
    /// Never grows past its first capacity.
    voices: Vec<Voice>,
    /// By pianist.
    sustained: [bool; 2],
}

impl Strings {
    pub fn new(sample_rate: f32) -> Self {
        Self {
            sample_rate,
            voices: Vec::with_capacity(POLYPHONY),
            sustained: [false; 2],
        }
    }

    pub fn play(&mut self, pianist: Pianist, event: KeyEvent) {
        let sustained = &mut self.sustained[pianist as usize];
        if let KeyEvent::Pedal {
            pedal: Pedal::Sustain,
            down,
        } = event
        {
            *sustained = down;
        }
        for voice in self.voices.iter_mut().filter(|v| v.pianist == pianist) {
            match event {
                KeyEvent::Press { key, .. } if key == voice.key => voice.damped = true,
                KeyEvent::Release { key } if key == voice.key => voice.down = false,
                _ => {}
            }
            voice.damped |= !voice.down && !*sustained;
        }
        if let KeyEvent::Press { key, velocity } = event {
            let voice = Voice::strike(pianist, key, velocity, self.sample_rate);
            if self.voices.len() < POLYPHONY {
                self.voices.push(voice);
            } else if let Some(faintest) =
                (self.voices.iter_mut()).min_by(|a, b| a.loudness.total_cmp(&b.loudness))
            {
                *faintest = voice;
            }
        }
    }

    pub fn render(&mut self, left: &mut [f32], right: &mut [f32]) {
        left.fill(0.0);
        right.fill(0.0);
        self.voices.retain_mut(|voice| {
            voice.add_to(left, right, self.sample_rate);
            voice.loudness > INAUDIBLE
        });
    }
}
