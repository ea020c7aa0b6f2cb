//! Local days, and times in words.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};

#[derive(Clone, Debug)]
pub struct Calendar {
    pub zone: TimeZone,
    /// The hour on the wall clock at which a day begins.
    day_starts_at: i32,
}

impl Calendar {
    pub const fn new(zone: TimeZone, day_starts_at: i32) -> Self {
        Self {
            zone,
            day_starts_at,
        }
    }

    pub fn day_of(&self, moment: Timestamp) -> Date {
        let local = self.zone.to_datetime(moment);
        if i32::from(local.hour()) < self.day_starts_at {
            local.date().saturating_sub(1.day())
        } else {
            local.date()
        }
    }

    pub fn monday_of(day: Date) -> Date {
        day.saturating_sub(i64::from(day.weekday().to_monday_zero_offset()).days())
    }

    pub fn days_between(earlier: Date, later: Date) -> i64 {
        later.duration_since(earlier).as_hours() / 24
    }

    /// Such as `2027-01-02 18:30`.
    pub fn written(&self, moment: Timestamp) -> String {
        self.zone.to_datetime(moment).strftime("%F %R").to_string()
    }

    /// Such as `Today 18:30`, `Mon 09:00` or `3 Mar 2026`.
    pub fn spoken(&self, moment: Timestamp, now: Timestamp) -> String {
        let local = self.zone.to_datetime(moment);
        let format = match Self::days_between(local.date(), self.zone.to_datetime(now).date()) {
            0 => "Today %R",
            1..=6 => "%a %R",
            _ => "%-d %b %Y",
        };
        local.strftime(format).to_string()
    }
}

/// Such as `40 s`, `25 min` or `1 h 05`.
pub fn spoken_minutes(minutes: f64) -> String {
    match minutes.round() as i64 {
        _ if minutes > 0.0 && minutes < 0.99 => format!("{:.0} s", minutes * 60.0),
        whole @ ..60 => format!("{whole} min"),
        whole => format!("{} h {:02}", whole / 60, whole % 60),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn days_follow_the_wall_clock_across_daylight_saving() {
        let calendar = Calendar::new(TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap(), 4);
        let day = |moment: &str| calendar.day_of(moment.parse().unwrap()).to_string();
        assert_eq!(
            [day("2026-03-29T01:59:00Z"), day("2026-03-29T02:00:00Z")],
            ["2026-03-28", "2026-03-29"]
        );
        assert_eq!(
            [day("2026-10-25T02:59:00Z"), day("2026-10-25T03:00:00Z")],
            ["2026-10-24", "2026-10-25"]
        );
    }
}
