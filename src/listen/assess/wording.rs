//! An assessment in a musician's words.

use super::Assessment;
use crate::text::{counted, listed};

impl Assessment {
    /// Such as "120 right, 2 wrong, 1 missed".
    pub fn counts_in_words(&self) -> String {
        let faults = [
            (self.wrong, "wrong"),
            (self.missed, "missed"),
            (self.extra, "extra"),
            (self.early, "early"),
            (self.late, "late"),
        ];
        let counts = [(self.correct, "right")]
            .into_iter()
            .chain(faults.into_iter().filter(|(count, _)| *count > 0));
        listed(counts.map(|(count, what)| format!("{count} {what}")))
    }

    /// Such as "bars 1-16, both hands, 84 BPM, 90% steady, 1 restart".
    pub fn playing_in_words(&self) -> String {
        let times = |count: u32, what| (count > 0).then(|| counted(count as usize, what));
        let parts = [
            self.covered.map(|bars| bars.to_string()),
            Some(self.hands.words().into()),
            self.bpm.map(|bpm| format!("{bpm:.0} BPM")),
            self.steadiness
                .map(|share| format!("{:.0}% steady", 100.0 * share)),
            self.evenness
                .map(|share| format!("{:.0}% even", 100.0 * share)),
            times(self.hesitations, "hesitation"),
            times(self.restarts, "restart"),
        ];
        listed(parts.into_iter().flatten())
    }
}
