//! Tells when each audio buffer will be heard.
//!
//! Counting samples is smooth, but drifts from our clock with the sound card's crystal. The time of
//! a callback does not drift, but jitters. So samples are counted, and steered gently by the clock.

use crate::score::Micros;

/// Seconds over which jitter is averaged.
const STEERING: f64 = 2.0;
/// Seconds of disagreement that can only be a dropout.
const DROPOUT: f64 = 0.05;

#[derive(Default)]
pub struct Timeline {
    /// Seconds at which the next buffer is expected to be heard.
    expected: f64,
    /// Since the start or the last dropout.
    buffers: f64,
}

impl Timeline {
    /// The second at which a buffer of `length` seconds begins, given the driver's estimate.
    pub fn advance(&mut self, reported: Micros, length: f64) -> f64 {
        let error = reported.as_seconds() - self.expected;
        self.buffers = if error.abs() > DROPOUT {
            1.0
        } else {
            self.buffers + 1.0
        };
        // A plain mean until there are enough buffers to steer by.
        let start = self.expected + error * (length / STEERING).clamp(self.buffers.recip(), 1.0);
        self.expected = start + length;
        start
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fast_crystal_and_jittery_callbacks_leave_under_a_millisecond() {
        let (mut timeline, length) = (Timeline::default(), 256.0 / 48_000.0);
        for buffer in 0..120_000_u64 {
            let truth = 7.0 + buffer as f64 * length * (1.0 - 100e-6);
            let jitter = (buffer * 7_919 % 401) as f64 * 1e-5 - 0.002;
            let start = timeline.advance(Micros::from_seconds(truth + jitter), length);
            assert!(buffer < 100 || (start - truth).abs() < 0.0005, "{buffer}");
        }
        assert_eq!(timeline.advance(Micros::from_seconds(900.0), length), 900.0);
    }
}
