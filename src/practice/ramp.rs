//! Raises the tempo after clean passes and eases it after failures.

/// Of the marked tempo: about one notch of a clockwork metronome.
const STEP: f64 = 0.05;
/// Below this, a slower tempo is no longer the remedy.
const SLOWEST: f64 = 0.25;
/// A pass under this accuracy has failed.
const FAILED: f32 = 0.9;
/// One bad pass is an accident.
const FAILURES_TO_EASE: u8 = 2;
/// In free tempo, a clean pass only counts if it came this near to the speed asked for.
const UP_TO_SPEED: f64 = 0.9;

/// One time through the passage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pass {
    /// Right notes as a share of those attempted, from 0 to 1.
    pub accuracy: f32,
    /// Played right through, with at most one slip in fifty notes.
    pub clean: bool,
    /// 1 is as marked. In free tempo it is measured.
    pub speed: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Ramp {
    failures: u8,
}

impl Ramp {
    /// The speed for the pass after this one. It never rises past the marked tempo.
    pub fn after(&mut self, pass: Pass, speed: f64) -> f64 {
        let stepped = |step: f64| ((speed + step) * 1e3).round() / 1e3;
        let failed = pass.accuracy < FAILED;
        self.failures = if failed { self.failures + 1 } else { 0 };
        if self.failures == FAILURES_TO_EASE {
            self.failures = 0;
            stepped(-STEP).max(SLOWEST.min(speed))
        } else if pass.clean && pass.speed >= UP_TO_SPEED * speed {
            stepped(STEP).min(speed.max(1.0))
        } else {
            speed
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn speeds(mut speed: f64, accuracies: &[f32]) -> Vec<f64> {
        let mut ramp = Ramp::default();
        let next = |&accuracy| {
            let clean = accuracy == 1.0;
            speed = ramp.after(
                Pass {
                    accuracy,
                    clean,
                    speed,
                },
                speed,
            );
            speed
        };
        accuracies.iter().map(next).collect()
    }

    #[test]
    fn it_rises_to_the_marked_tempo_and_no_further() {
        assert_eq!(speeds(0.88, &[1.0; 4]), [0.93, 0.98, 1.0, 1.0]);
        assert_eq!(speeds(1.2, &[1.0]), [1.2]);
    }

    #[test]
    fn it_eases_after_two_failures_on_end() {
        let accuracies = [0.5, 0.95, 0.5, 0.5, 0.5, 0.5];
        assert_eq!(speeds(0.3, &accuracies), [0.3, 0.3, 0.3, 0.25, 0.25, 0.25]);
    }
}
