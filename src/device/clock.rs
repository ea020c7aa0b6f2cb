//! The one timeline that input, sound and the screen share.

use std::time::{Duration, Instant};

use crate::score::Micros;

/// Monotonic time since it was started. Copies agree with each other.
#[derive(Clone, Copy, Debug)]
pub struct Clock(Instant);

impl Clock {
    pub fn start() -> Self {
        Self(Instant::now())
    }

    pub fn now(self) -> Micros {
        Micros(self.0.elapsed().as_micros() as i64)
    }

    /// How long to wait for `moment`: zero if it has passed.
    pub fn until(self, moment: Micros) -> Duration {
        Duration::from_micros(moment.0.saturating_sub(self.now().0).max(0) as u64)
    }
}
