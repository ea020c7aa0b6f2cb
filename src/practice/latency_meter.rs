//! Finds the latency offset from presses made along with a click.

use super::Metronome;
use crate::score::Micros;

/// Slow enough that a late press is never nearer to the next click.
const BPM: f64 = 66.0;

#[derive(Clone, Debug, PartialEq)]
pub struct LatencyMeter {
    pub metronome: Metronome,
    /// Each press against its nearest click.
    offsets: Vec<Micros>,
}

impl LatencyMeter {
    const PRESSES: usize = 9;

    pub const fn new(start: Micros) -> Self {
        Self {
            metronome: Metronome {
                start,
                bpm: BPM,
                beats: 1,
            },
            offsets: Vec::new(),
        }
    }

    pub const fn presses_left(&self) -> usize {
        Self::PRESSES.saturating_sub(self.offsets.len())
    }

    /// The median offset, once there are enough presses.
    pub fn press(&mut self, at: Micros) -> Option<Micros> {
        let half = Micros((self.metronome.period() / 2.0) as i64);
        self.offsets.push(at - self.metronome.next_beat(at - half));
        self.offsets.sort();
        (self.presses_left() == 0).then(|| self.offsets[self.offsets.len() / 2])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_few_stray_presses_do_not_move_the_offset() {
        let mut meter = LatencyMeter::new(Micros(5_000_000));
        let metronome = meter.metronome;
        let found = [-300, 80, 78, 400, 85, 80, 79, 81, 90]
            .into_iter()
            .zip(2..)
            .map(|(late, click)| meter.press(metronome.time_of(click) + Micros::from_millis(late)));
        assert_eq!(
            found.flatten().collect::<Vec<_>>(),
            [Micros::from_millis(80)]
        );
    }
}
