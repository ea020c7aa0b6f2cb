//! What one learner has told the app, or it has learned. Unlike settings, these belong to a profile.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::listen::Scope;
use crate::practice::View;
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
    /// The theme that was chosen in the app. One in the settings comes first.
    pub theme: Option<String>,
    pub view: View,
    pub note_names: bool,
    /// As measured in the app. One in the settings comes first.
    pub latency_ms: i32,
    /// The version of the model that graded the free play.
    pub free_play_model: String,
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
    /// Moved on by the length of each pause.
    pub since: Timestamp,
    pub paused_at: Option<Timestamp>,
}

impl RunningTimer {
    pub fn seconds(&self, now: Timestamp) -> f64 {
        self.paused_at
            .unwrap_or(now)
            .duration_since(self.since)
            .as_secs_f64()
            .max(0.0)
    }

    pub fn pause_or_resume(&mut self, now: Timestamp) {
        match self.paused_at.take() {
            Some(paused) => {
                self.since = self
                    .since
                    .checked_add(now.duration_since(paused))
                    .unwrap_or(now)
            }
            None => self.paused_at = Some(now),
        }
    }
}

impl Preferences {
    /// Both hands, on the learner's instrument.
    pub fn scope(&self) -> Scope {
        Scope {
            range: self.instrument.unwrap_or(KeyRange::PIANO),
            ..Scope::default()
        }
    }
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
            theme: None,
            view: View::default(),
            note_names: false,
            latency_ms: 0,
            free_play_model: String::new(),
        }
    }
}
