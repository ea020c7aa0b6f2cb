//! Ways to drive Etude, and music to drive it with.

mod headless;
mod home;
#[cfg(unix)]
mod pty;

use std::time::{Duration, Instant};

use etude::compose::built_in_score;
use etude::score::{BarRange, Performance, Repeats, Score};
pub use headless::Headless;
pub use home::Home;
#[cfg(unix)]
pub use pty::Pty;

pub const ODE: &str = "ode-to-joy-chords";
pub const SAILOR: &str = "drunken-sailor-recital";

pub fn score(id: &str) -> Score {
    built_in_score(id).unwrap().unfolded(Repeats::Taken)
}

pub fn bars(id: &str, first: u32, last: u32) -> Performance {
    score(id)
        .excerpt(BarRange { first, last })
        .unwrap()
        .performed()
}

/// A piece that is not built in.
pub fn new_piece(title: &str, level: f32, seed: u64) -> Score {
    Score {
        title: title.into(),
        ..etude::library::sight_reading_score(level, seed, None).unwrap()
    }
}

/// Polls until `found` gives something. The limit is only there to end a test that has failed.
pub fn wait_for<T>(mut found: impl FnMut() -> Option<T>) -> Option<T> {
    let began = Instant::now();
    loop {
        match found() {
            None if began.elapsed() < Duration::from_secs(60) => {
                std::thread::sleep(Duration::from_millis(10))
            }
            result => return result,
        }
    }
}
