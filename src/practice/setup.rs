//! What the player has chosen to practise, and how.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::listen::Scope;
use crate::score::{BarRange, Hands, KeyEvent, KeyRange, Micros, Pedal};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// At any tempo, past any slip.
    #[default]
    Follow,
    /// Each chord stays until it has been played.
    Wait,
    /// Against the clock.
    InTime,
    Listen,
}

impl Mode {
    pub const ALL: [Self; 4] = [Self::Follow, Self::Wait, Self::InTime, Self::Listen];

    pub const fn words(self) -> &'static str {
        match self {
            Self::Follow => "follow me",
            Self::Wait => "wait for me",
            Self::InTime => "in time",
            Self::Listen => "listen",
        }
    }

    /// The one after this, for a key that steps through them.
    pub const fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }

    /// Waiting says nothing about rhythm, so accuracy there is not mastery.
    pub const fn shows_mastery(self) -> bool {
        matches!(self, Self::Follow | Self::InTime)
    }
}

/// How the music is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum View {
    #[default]
    Staff,
    /// Falling notes.
    Roll,
    /// Only the bar and beat, for reading from a book.
    Paper,
}

impl View {
    pub const fn next(self) -> Self {
        match self {
            Self::Staff => Self::Roll,
            Self::Roll => Self::Paper,
            Self::Paper => Self::Staff,
        }
    }
}

/// Something on the instrument that can be spared as a button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Switch {
    SoftPedal,
    MiddlePedal,
    /// A MIDI key. It is an ordinary key in a passage that has it.
    Key(u8),
}

impl Switch {
    pub(super) fn is_worked_by(self, event: KeyEvent) -> bool {
        let down = |pedal| KeyEvent::Pedal { pedal, down: true };
        match self {
            Self::SoftPedal => event == down(Pedal::Soft),
            Self::MiddlePedal => event == down(Pedal::Sostenuto),
            Self::Key(spare) => matches!(event, KeyEvent::Press { key, .. } if key == spare),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    pub mode: Mode,
    pub hands: Hands,
    /// The bars to loop. `None` is the whole piece, once.
    pub passage: Option<BarRange>,
    /// 1 is as marked. Kept within [`Setup::SPEEDS`].
    pub speed: f64,
    /// Whether the speed rises after clean passes and eases after failures.
    pub ramp: bool,
    /// A count-in clicks regardless, and wait mode never does.
    pub metronome: bool,
    /// Whether the other hand is played. Keys that the instrument lacks always are.
    pub accompany: bool,
    pub range: KeyRange,
    /// How much later than the click a note arrives when it was played with it.
    pub latency: Micros,
    /// What goes back to the start of the passage.
    pub restart_by: Option<Switch>,
}

impl Setup {
    pub const SPEEDS: RangeInclusive<f64> = 0.1..=3.0;

    pub const fn scope(&self) -> Scope {
        Scope {
            hands: self.hands,
            range: self.range,
        }
    }

    /// With its numbers within reason.
    pub(super) fn tamed(self) -> Self {
        let speed = if self.speed.is_nan() { 1.0 } else { self.speed };
        let most = Micros::from_millis(1_000);
        Self {
            speed: speed.clamp(*Self::SPEEDS.start(), *Self::SPEEDS.end()),
            latency: self.latency.clamp(most * -1, most),
            ..self
        }
    }
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            mode: Mode::default(),
            hands: Hands::Both,
            passage: None,
            speed: 1.0,
            ramp: false,
            metronome: false,
            accompany: true,
            range: KeyRange::PIANO,
            latency: Micros::ZERO,
            restart_by: None,
        }
    }
}
