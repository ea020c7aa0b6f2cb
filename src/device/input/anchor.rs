//! Moves a driver's timestamps, which start anywhere, onto our clock.

use crate::score::Micros;

/// The offset may grow by one part in this many, which is more than two crystals differ by.
const DRIFT: i64 = 5_000;
/// No message is delivered this late, so one of the clocks must have jumped.
const JUMP: Micros = Micros::from_millis(1_000);

/// Delivery only ever adds delay, so the smallest gap between stamp and arrival is the offset.
#[derive(Default)]
pub struct Anchor {
    /// The offset, and the arrival at which it was last worked out.
    last: Option<(Micros, Micros)>,
}

impl Anchor {
    /// When a message that arrived `now` was played. Never later than `now`.
    pub fn place(&mut self, stamp: u64, now: Micros) -> Micros {
        let stamp = Micros((stamp % (1 << 62)) as i64);
        let gap = now - stamp;
        let offset = match self.last {
            Some((offset, then)) if gap - offset < JUMP => gap.min(offset + (now - then) / DRIFT),
            _ => gap,
        };
        self.last = Some((offset, now));
        stamp + offset
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_delivery_keeps_the_time_of_playing() {
        let mut anchor = Anchor::default();
        assert_eq!(anchor.place(9_000_000, Micros(500)), Micros(500));
        let late = anchor.place(9_100_000, Micros(180_500));
        assert!((100_500..100_600).contains(&late.0), "{late:?}");
    }

    #[test]
    fn a_slow_or_restarted_driver_clock_is_followed() {
        let mut anchor = Anchor::default();
        for second in 0..3_600 {
            let now = Micros(second * 1_000_000);
            assert_eq!(anchor.place(second as u64 * 999_900, now), now);
        }
        let now = Micros(3_600_000_000);
        assert_eq!(anchor.place(0, now), now);
        assert!(anchor.place(u64::MAX, now) <= now);
    }
}
