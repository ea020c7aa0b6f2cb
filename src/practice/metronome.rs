//! A steady beat. Every beat is reckoned from the first, so rounding never adds up.

use crate::score::Micros;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Metronome {
    /// When the first beat falls.
    pub start: Micros,
    /// Clicks a minute, kept within 10 to 600.
    pub bpm: f64,
    /// Beats in a bar. With fewer than two, none is accented.
    pub beats: u16,
}

impl Metronome {
    /// The beat of the bar at `now`, from 1. `None` before the start.
    pub fn beat_at(&self, now: Micros) -> Option<u16> {
        let last = self.clicks_by(now).checked_sub(1)?;
        Some((last % u64::from(self.beats.max(1))) as u16 + 1)
    }

    /// When the visible beat next changes.
    pub fn next_beat(&self, now: Micros) -> Micros {
        self.time_of(self.clicks_by(now))
    }

    /// How many clicks fall at or before `now`.
    pub(crate) fn clicks_by(&self, now: Micros) -> u64 {
        // The half microsecond undoes the rounding in `time_of`.
        let beats = ((now - self.start).0 as f64 + 0.5) / self.period();
        beats.ceil().max(0.0) as u64
    }

    pub(crate) fn time_of(&self, click: u64) -> Micros {
        self.start + Micros((click as f64 * self.period()).round() as i64)
    }

    pub(crate) fn accents(&self, click: u64) -> bool {
        self.beats > 1 && click.is_multiple_of(self.beats.into())
    }

    /// In microseconds.
    pub(super) fn period(&self) -> f64 {
        let bpm = if self.bpm.is_nan() { 60.0 } else { self.bpm };
        60e6 / bpm.clamp(10.0, 600.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_visible_beat_changes_exactly_with_the_click() {
        let metronome = Metronome {
            start: Micros(1_000),
            bpm: 97.0,
            beats: 3,
        };
        assert_eq!(metronome.beat_at(Micros(999)), None);
        for click in 0..10_000 {
            let at = metronome.time_of(click);
            assert_eq!(metronome.beat_at(at), Some((click % 3) as u16 + 1));
            assert_eq!(metronome.next_beat(at - Micros(1)), at);
        }
    }

    #[test]
    fn senseless_settings_still_tick_forwards() {
        for bpm in [0.0, -5.0, f64::NAN, f64::INFINITY] {
            let (start, beats) = (Micros::ZERO, 0);
            let metronome = Metronome { start, bpm, beats };
            assert_eq!(metronome.beat_at(Micros(5)), Some(1));
            assert!(metronome.next_beat(Micros(5)) >= Micros::from_millis(100));
        }
    }
}
