//! All that runs in the audio callback. It never allocates, locks or waits.

use std::collections::VecDeque;
use std::sync::Arc;

use cpal::{FromSample, Sample};
use rtrb::{Consumer, Producer, RingBuffer};
use rustysynth::SoundFont;

use super::click::Click;
use super::piano::{Pianist, Piano};
use super::timeline::Timeline;
use crate::device::Metronome;
use crate::device::held::Held;
use crate::practice::{Cue, CueSound};
use crate::score::{KeyEvent, Micros};

/// Of the ring buffer and of the waiting cues: far more than any half second of music.
const CAPACITY: usize = 2_048;
/// The most frames that are rendered in one go.
const CHUNK: usize = 256;
/// A metronome that is started "now" is already late by the output's delay. Its first click still
/// sounds if it is no later than this.
const LATE_CLICK: Micros = Micros::from_millis(80);
/// Once the piano has stayed under `SILENCE` for this many seconds, it is no longer computed.
const SLEEP_AFTER: f64 = 0.5;
const SILENCE: f32 = 1e-5;
/// Above this level, peaks are rounded off instead of clipped.
const KNEE: f32 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MixerCommand {
    /// The player's own key, sounded at once.
    Key(KeyEvent),
    Cue(Cue),
    Metronome(Option<Metronome>),
    Hush,
}

/// Turns commands into samples, for a sound device or for a buffer.
pub struct Mixer {
    commands: Consumer<MixerCommand>,
    sample_rate: f64,
    volume: f32,
    timeline: Timeline,
    /// In time order. Never grows past its first capacity.
    waiting: VecDeque<Cue>,
    held: Held,
    /// With the number of its next click.
    metronome: Option<(Metronome, u64)>,
    piano: Piano,
    silent_frames: usize,
    click: Click,
}

impl Mixer {
    /// Without a `font`, the built-in piano plays. `volume` is from 0 to 1.
    pub fn new(
        sample_rate: u32,
        font: Option<&Arc<SoundFont>>,
        volume: f32,
    ) -> (Producer<MixerCommand>, Self) {
        let (producer, commands) = RingBuffer::new(CAPACITY);
        let mixer = Self {
            commands,
            sample_rate: sample_rate.max(1).into(),
            volume: if volume > 0.0 { volume.min(1.0) } else { 0.0 },
            timeline: Timeline::default(),
            waiting: VecDeque::with_capacity(CAPACITY),
            held: Held::default(),
            metronome: None,
            piano: Piano::new(sample_rate, font),
            silent_frames: usize::MAX,
            click: Click::default(),
        };
        (producer, mixer)
    }

    /// Fills interleaved `samples`, the first of which will be heard at about `heard_at`.
    pub fn render<Out>(&mut self, samples: &mut [Out], channels: usize, heard_at: Micros)
    where
        Out: Sample + FromSample<f32>,
    {
        let (channels, rate) = (channels.max(1), self.sample_rate);
        let frames = samples.len() / channels;
        let start = self.timeline.advance(heard_at, frames as f64 / rate);
        let frame_of = |at: Micros| ((at.as_seconds() - start) * rate).round() as usize;
        while let Ok(command) = self.commands.pop() {
            self.obey(command);
        }
        if let Some((metronome, next)) = &mut self.metronome {
            *next = (*next).max(metronome.clicks_by(Micros::from_seconds(start) - LATE_CLICK));
        }
        let mut done = 0;
        while done < frames {
            let next = self.sound_all_due(|at| frame_of(at) <= done);
            let until = next.map_or(frames, frame_of).min(frames).min(done + CHUNK);
            self.mix(&mut samples[done * channels..until * channels], channels);
            done = until;
        }
    }

    fn obey(&mut self, command: MixerCommand) {
        match command {
            MixerCommand::Key(event) => {
                self.piano.play(Pianist::Player, event);
                self.silent_frames = 0;
            }
            MixerCommand::Cue(cue) => {
                // Sounding one early is better than losing a release.
                if self.waiting.len() == CAPACITY
                    && let Some(first) = self.waiting.pop_front()
                {
                    self.sound(first.sound);
                }
                let place = self.waiting.partition_point(|other| other.at <= cue.at);
                self.waiting.insert(place, cue);
            }
            MixerCommand::Metronome(metronome) => {
                if metronome != self.metronome.map(|(running, _)| running) {
                    self.metronome = metronome.map(|metronome| (metronome, 0));
                }
            }
            MixerCommand::Hush => {
                self.waiting.clear();
                for event in self.held.release_all() {
                    self.piano.play(Pianist::Computer, event);
                }
            }
        }
    }

    /// Returns the time of the first cue or click that is not yet due.
    fn sound_all_due(&mut self, is_due: impl Fn(Micros) -> bool) -> Option<Micros> {
        while let Some(cue) = self.waiting.pop_front_if(|cue| is_due(cue.at)) {
            self.sound(cue.sound);
        }
        while let Some((metronome, next)) = self.metronome
            && is_due(metronome.time_of(next))
        {
            let accent = metronome.accents(next);
            self.sound(CueSound::Click { accent });
            self.metronome = Some((metronome, next + 1));
        }
        let cue = self.waiting.front().map(|cue| cue.at);
        let click = self.metronome.map(|(beat, next)| beat.time_of(next));
        cue.into_iter().chain(click).min()
    }

    fn sound(&mut self, sound: CueSound) {
        match sound {
            CueSound::Key(event) => {
                let strike = |event| self.piano.play(Pianist::Computer, event);
                self.held.play(event, strike);
                self.silent_frames = 0;
            }
            CueSound::Click { accent } => self.click = Click::new(accent, self.sample_rate as f32),
        }
    }

    fn mix<Out: Sample + FromSample<f32>>(&mut self, samples: &mut [Out], channels: usize) {
        let frames = samples.len() / channels;
        let (mut left, mut right) = ([0.0; CHUNK], [0.0; CHUNK]);
        let (left, right) = (&mut left[..frames], &mut right[..frames]);
        if (self.silent_frames as f64) < SLEEP_AFTER * self.sample_rate {
            self.piano.render(left, right);
            let heard = left.iter().chain(&*right).any(|x| x.abs() > SILENCE);
            self.silent_frames = if heard {
                0
            } else {
                self.silent_frames + frames
            };
        }
        self.click.add_to(left, right);
        let out = |sample: f32| Out::from_sample(limited(sample * self.volume));
        for ((frame, left), right) in samples.chunks_exact_mut(channels).zip(left).zip(right) {
            match frame {
                [first, second, others @ ..] => {
                    (*first, *second) = (out(*left), out(*right));
                    others.fill(Out::EQUILIBRIUM);
                }
                mono => mono.fill(out((*left + *right) / 2.0)),
            }
        }
    }
}

fn limited(sample: f32) -> f32 {
    let (excess, room) = (sample.abs() - KNEE, 1.0 - KNEE);
    if excess <= 0.0 {
        sample
    } else {
        (KNEE + room * excess / (excess + room)).copysign(sample)
    }
}
