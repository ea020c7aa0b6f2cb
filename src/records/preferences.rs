//! What one learner has told the app, or it has learned. Unlike settings, these belong to a profile.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::score::KeyRange;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub welcomed: bool,
    /// The learner's own guess at their level.
    pub starting_level: Option<f32>,
    pub easier: Option<EasierSwitch>,
    pub instrument: Option<KeyRange>,
    /// The MIDI port that was last played on.
    pub port: Option<String>,
    /// Whether the computer sounds the learner's keys. `None` until they have been asked.
    pub sound_keys: Option<bool>,
    pub listening: bool,
    pub weekly_goal_minutes: u32,
    pub plan_minutes: u32,
    pub timer: Option<RunningTimer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EasierSwitch {
    pub on: bool,
    pub at: Timestamp,
    /// The piece that was too hard, if the learner named one.
    pub piece: Option<String>,
}

/// Kept so that a timer outlives a closed terminal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunningTimer {
    pub piece: String,
    pub since: Timestamp,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            welcomed: false,
            starting_level: None,
            easier: None,
            instrument: None,
            port: None,
            sound_keys: None,
            listening: true,
            weekly_goal_minutes: 100,
            plan_minutes: 20,
            timer: None,
        }
    }
}
