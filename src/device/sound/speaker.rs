//! The computer's sound output.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{
    BufferSize, Device, ErrorKind, FromSample, OutputCallbackInfo, SampleFormat, SizedSample,
    Stream, StreamConfig,
};
use rtrb::Producer;
use rustysynth::SoundFont;

use super::{Mixer, MixerCommand};
use crate::device::Clock;
use crate::device::check::Problem;
use crate::score::Micros;
use crate::text::one_line;

/// 5 ms at 48 kHz: too short for a pianist to feel, long enough for a busy laptop.
const BUFFER_FRAMES: u32 = 256;
/// Slots that cues may not fill, so that the player's keys and a hush always get through.
const RESERVED_SLOTS: usize = 256;

/// A running stream with a mixer in its callback.
pub struct Speaker {
    pub description: String,
    commands: Producer<MixerCommand>,
    failed: Arc<AtomicBool>,
    _stream: Stream,
}

impl Speaker {
    pub fn open(clock: Clock, font: Option<&Arc<SoundFont>>, volume: f32) -> Result<Self, Problem> {
        Self::on_default_device(clock, font, volume).map_err(|error| match error.kind() {
            ErrorKind::DeviceBusy => Problem::new(
                "The sound output is busy.",
                crate::device::ports::BUSY_ADVICE,
            ),
            _ => Problem::new(
                "No sound output was found.",
                "Connect speakers or headphones, and choose them in the system's sound settings.",
            ),
        })
    }

    fn on_default_device(
        clock: Clock,
        font: Option<&Arc<SoundFont>>,
        volume: f32,
    ) -> Result<Self, cpal::Error> {
        let device = cpal::default_host().default_output_device();
        let device = device.ok_or(cpal::Error::new(ErrorKind::DeviceNotAvailable))?;
        let usual = device.default_output_config()?;
        let build = match usual.sample_format() {
            SampleFormat::I16 => build_stream::<i16>,
            SampleFormat::U16 => build_stream::<u16>,
            SampleFormat::I24 => build_stream::<cpal::I24>,
            SampleFormat::I32 => build_stream::<i32>,
            _ => build_stream::<f32>,
        };
        let start = |buffer_size| -> Result<Self, cpal::Error> {
            let config = StreamConfig {
                buffer_size,
                ..usual.into()
            };
            let rate = config.sample_rate;
            let (commands, mixer) = Mixer::new(rate, font, volume);
            let failed = Arc::default();
            let stream = build(&device, config, clock, mixer, Arc::clone(&failed))?;
            stream.play()?;
            Ok(Self {
                description: one_line(&format!("{device}, {rate} Hz")),
                commands,
                failed,
                _stream: stream,
            })
        };
        start(BufferSize::Fixed(BUFFER_FRAMES)).or_else(|_| start(BufferSize::Default))
    }

    pub fn send(&mut self, command: MixerCommand) {
        self.commands.push(command).ok();
    }

    pub fn has_room(&self) -> bool {
        self.commands.slots() > RESERVED_SLOTS
    }

    /// True once the stream has broken, as when headphones are unplugged.
    pub fn has_failed(&self) -> bool {
        self.failed.load(Ordering::Relaxed)
    }
}

fn build_stream<Sample: SizedSample + FromSample<f32>>(
    device: &Device,
    config: StreamConfig,
    clock: Clock,
    mut mixer: Mixer,
    failed: Arc<AtomicBool>,
) -> Result<Stream, cpal::Error> {
    let channels = usize::from(config.channels);
    let fill = move |samples: &mut [Sample], info: &OutputCallbackInfo| {
        let times = info.timestamp();
        let delay = times.playback.duration_since(times.callback);
        let heard_at = clock.now() + Micros(delay.as_micros() as i64);
        mixer.render(samples, channels, heard_at);
    };
    let on_error = move |error: cpal::Error| {
        use ErrorKind::{DeviceChanged, RealtimeDenied, Xrun};
        if !matches!(error.kind(), DeviceChanged | RealtimeDenied | Xrun) {
            failed.store(true, Ordering::Relaxed);
        }
    };
    device.build_output_stream(config, fill, on_error, None)
}
