//! One learner's whole practice.

use std::collections::BTreeMap;

use jiff::SignedDuration;
use jiff::civil::Date;

use super::{Calendar, LogEntry, Preferences, Take};

#[derive(Clone, Debug, Default)]
pub struct History {
    /// Oldest first, as are `takes`.
    pub log: Vec<LogEntry>,
    pub takes: Vec<Take>,
    pub preferences: Preferences,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Minutes {
    pub heard: f64,
    pub self_reported: f64,
}

impl Minutes {
    pub fn total(self) -> f64 {
        self.heard + self.self_reported
    }
}

impl History {
    /// The minutes of an entry that no take accounts for.
    pub fn unheard_minutes(&self, entry: &LogEntry) -> f64 {
        if entry.take.is_some() {
            return 0.0;
        }
        let began = entry
            .at
            .checked_sub(SignedDuration::from_secs((entry.minutes * 60.0) as i64 + 1))
            .unwrap_or(entry.at);
        let since = &self.takes[self.takes.partition_point(|take| take.at < began)..];
        let during = since
            .iter()
            .take_while(|take| take.at <= entry.at)
            .filter(|take| take.piece.is_none() || take.piece == entry.piece);
        (entry.minutes - during.map(|take| take.seconds / 60.0).sum::<f64>()).max(0.0)
    }

    pub fn minutes_by_day(&self, calendar: &Calendar) -> BTreeMap<Date, Minutes> {
        let mut days = BTreeMap::<_, Minutes>::new();
        for take in &self.takes {
            days.entry(calendar.day_of(take.at)).or_default().heard += take.seconds / 60.0;
        }
        for entry in &self.log {
            days.entry(calendar.day_of(entry.at))
                .or_default()
                .self_reported += self.unheard_minutes(entry);
        }
        days
    }

    /// The latest earlier take that can fairly be compared with `take`.
    pub fn last_like(&self, take: &Take) -> Option<&Take> {
        self.takes
            .iter()
            .rev()
            .find(|earlier| earlier.id != take.id && earlier.at <= take.at && earlier.is_like(take))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn playing_heard_while_the_timer_ran_counts_once() {
        let at = |minute: i64| jiff::Timestamp::from_second(minute * 60).unwrap();
        let take = Take {
            at: at(605),
            seconds: 300.0,
            ..Take::default()
        };
        let entry = LogEntry {
            at: at(620),
            minutes: 20.0,
            ..LogEntry::default()
        };
        let history = History {
            log: vec![entry],
            takes: vec![take],
            ..History::default()
        };
        let days = history.minutes_by_day(&Calendar::new(jiff::tz::TimeZone::UTC, 4));
        assert_eq!(
            days.into_values().collect::<Vec<_>>(),
            [Minutes {
                heard: 5.0,
                self_reported: 15.0
            }]
        );
    }
}
