//! Dates, durations, levels and bars as people type them. Each error says what would work.

use jiff::civil::{Date, DateTime, Time, time};
use jiff::{SignedDuration, Span, Timestamp, ToSpan, ZonedDateTime};

use super::Mood;
use crate::score::BarRange;
use crate::text::{listed, one_line};

const MINUTES_A_DAY: f64 = 24.0 * 60.0;

/// `20`, `7.5`, `20 min`, `1h30` or `1:30` (hours and minutes).
pub fn minutes(text: &str) -> Result<f64, String> {
    let text = text.trim().to_lowercase().replace(" and ", " ");
    let text = text.trim_end_matches('.');
    let spelled = |text: &str| {
        text.parse::<SignedDuration>()
            .ok()
            .map(|duration| duration.as_secs_f64() / 60.0)
    };
    let minutes = decimal(text)
        .or_else(|| spelled(text))
        .or_else(|| spelled(&format!("{}m", text.replacen(':', "h", 1))));
    match minutes {
        Some(minutes)
            if (0.0..=MINUTES_A_DAY).contains(&minutes)
                && (!text.contains(':') || minutes < 600.0) =>
        {
            Ok(minutes)
        }
        Some(_) if text.contains(':') => Err(format!(
            "{text:?} could be hours or minutes; write it as 20m or 1h30"
        )),
        _ => Err(format!(
            "{text:?} is not a length of practice; try 20, 45 min or 1h30, up to a day"
        )),
    }
}

fn decimal(text: &str) -> Option<f64> {
    text.trim()
        .replace(',', ".")
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
}

pub fn level(text: &str) -> Result<f32, String> {
    let number = decimal(
        text.to_lowercase()
            .trim()
            .trim_start_matches("grade")
            .trim_start_matches("level"),
    );
    number
        .filter(|level| (0.0..=10.0).contains(level))
        .map(|level| level as f32)
        .ok_or_else(|| format!("{text:?} is not a level from 0 to 10"))
}

/// `3` is everything that rounds to 3; `2-4` runs from what rounds to 2 to what rounds to 4.
pub fn levels(text: &str) -> Result<(f32, f32), String> {
    let (low, high) = ends(text);
    let (low, high) = (level(low)?, level(high)?);
    let slack = |level: f32| if level.fract() == 0.0 { 0.5 } else { 0.05 };
    Ok((low.min(high) - slack(low), high.max(low) + slack(high)))
}

/// `13`, `9-16` or `9 to 16`.
pub fn bars(text: &str) -> Result<BarRange, String> {
    let (first, last) = ends(text.trim().trim_start_matches(char::is_alphabetic));
    match (first.trim().parse::<u32>(), last.trim().parse::<u32>()) {
        (Ok(a), Ok(b)) => Ok(BarRange {
            first: a.min(b),
            last: a.max(b),
        }),
        _ => Err(format!(
            "{text:?} is not a bar number or a range such as 9-16"
        )),
    }
}

/// As [`bars`], or nothing for the whole piece.
pub fn any_bars(text: &str) -> Result<Option<BarRange>, String> {
    (!text.trim().is_empty()).then(|| bars(text)).transpose()
}

fn ends(text: &str) -> (&str, &str) {
    let text = text.trim();
    ["-", "–", "..", " to ", " "]
        .iter()
        .find_map(|separator| text.split_once(separator))
        .unwrap_or((text, text))
}

/// Beats a minute.
pub fn tempo(text: &str) -> Result<u16, String> {
    let number = text
        .to_lowercase()
        .trim()
        .trim_end_matches("bpm")
        .trim()
        .parse()
        .ok();
    number
        .filter(|bpm| (10..=400).contains(bpm))
        .ok_or_else(|| format!("{text:?} is not a tempo from 10 to 400"))
}

pub fn title(text: &str) -> Result<String, String> {
    Some(one_line(text))
        .filter(|title| !title.is_empty())
        .ok_or_else(|| "it needs a title".into())
}

pub fn mood(text: &str) -> Result<Mood, String> {
    let known = || listed(<Mood as strum::VariantArray>::VARIANTS);
    text.trim()
        .parse()
        .map_err(|_| format!("{text:?} is not one of {}", known()))
}

/// A moment that has passed: `yesterday 6pm`, `monday`, `3 days ago`, `2 Jan`, `2027-01-02 18:30`.
pub fn moment(text: &str, now: &ZonedDateTime) -> Result<Timestamp, String> {
    let text = text.trim();
    let lower = text.to_lowercase();
    let ago = || {
        lower
            .ends_with("ago")
            .then(|| now.checked_add(lower.parse::<Span>().ok()?).ok())
            .flatten()
    };
    let moment = if let Some(exact) = text
        .parse::<Timestamp>()
        .ok()
        .or_else(|| Some(ago()?.timestamp()))
    {
        exact
    } else if lower == "now" {
        now.timestamp()
    } else {
        let local = match text.parse::<DateTime>() {
            Ok(local) if text.contains(':') => local,
            _ => day_and_time(&lower, now)?,
        };
        local
            .to_zoned_datetime(now.time_zone().clone())
            .map_err(|error| error.to_string())?
            .timestamp()
    };
    if moment > now.timestamp() + SignedDuration::from_mins(1) {
        Err(format!("{text:?} is in the future"))
    } else {
        Ok(moment)
    }
}

fn day_and_time(text: &str, now: &ZonedDateTime) -> Result<DateTime, String> {
    let joined = text
        .replace(" am", "am")
        .replace(" pm", "pm")
        .replace(',', " ");
    let words = joined
        .split_whitespace()
        .filter(|word| !["at", "on", "of", "the", "this"].contains(word));
    let (times, words): (Vec<_>, Vec<_>) = words.partition(|word| time_of_day(word).is_some());
    let unknown = || {
        format!(
            "{text:?} is not a time that Etude knows; try yesterday 18:30, monday, 3 days ago or 2027-01-02"
        )
    };
    let day = day(&words, now.date())?
        .filter(|_| times.len() <= 1 && !text.is_empty())
        .ok_or_else(unknown)?;
    let unsaid = if day == now.date() {
        now.time()
    } else {
        time(12, 0, 0, 0)
    };
    Ok(day.to_datetime(
        times
            .first()
            .and_then(|word| time_of_day(word))
            .unwrap_or(unsaid),
    ))
}

fn time_of_day(word: &str) -> Option<Time> {
    let named = [
        ("morning", 9),
        ("noon", 12),
        ("afternoon", 15),
        ("evening", 19),
    ]
    .iter()
    .find(|(name, _)| *name == word);
    let on_clock = || {
        ["%H:%M", "%H:%M:%S", "%I:%M%P", "%I.%M%P", "%I%P"]
            .iter()
            .find_map(|format| Time::strptime(format, word).ok())
    };
    named
        .map(|(_, hour)| time(*hour, 0, 0, 0))
        .or_else(on_clock)
}

fn day(words: &[&str], today: Date) -> Result<Option<Date>, String> {
    let back = |days: i64| today.saturating_sub(days.days());
    let weekday = |name: &str, days: std::ops::Range<i64>| {
        days.map(back).find(|day| {
            name.len() >= 3
                && day
                    .strftime("%A")
                    .to_string()
                    .to_lowercase()
                    .starts_with(name)
        })
    };
    let relative = match words {
        [] | ["today"] => Some(today),
        ["yesterday"] => Some(back(1)),
        ["last", name] => weekday(name, 1..8),
        [name] => weekday(name, 0..7),
        _ => None,
    };
    let ordinal = |word: &&str| {
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            word.trim_end_matches(char::is_alphabetic)
        } else {
            word
        }
        .to_owned()
    };
    let text = words
        .iter()
        .map(ordinal)
        .collect::<Vec<_>>()
        .join(" ")
        .replace(['-', '/', '.'], " ");
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let read = |formats: &[&str]| {
        let dated = |text: &str| {
            formats
                .iter()
                .filter_map(|format| Date::strptime(format, text).ok())
                .find(|day| day.year() >= 1900)
        };
        let in_year = |year: i16| dated(&format!("{text} {year}")).filter(|day| *day <= today);
        dated(&text)
            .or_else(|| in_year(today.year()))
            .or_else(|| in_year(today.year() - 1))
    };
    let named = || read(&["%Y %m %d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y"]);
    match (
        relative.or_else(named),
        read(&["%d %m %Y", "%d %m %y"]),
        read(&["%m %d %Y", "%m %d %y"]),
    ) {
        (None, Some(a), Some(b)) if a != b => Err(format!(
            "{:?} could be {a} or {b}; type one of those",
            words.join(" ")
        )),
        (clear, a, b) => Ok(clear.or(a).or(b)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations() {
        for (text, expected) in [
            ("20", 20.0),
            ("7,5", 7.5),
            ("45 Min", 45.0),
            ("1h30", 90.0),
            ("1:30", 90.0),
            ("1.5 hours", 90.0),
            ("90s", 1.5),
            ("1 hour and 5 minutes", 65.0),
        ] {
            assert_eq!(minutes(text), Ok(expected), "{text}");
        }
        for text in ["", "-5", "nan", "2000", "20:00", "a while"] {
            assert!(minutes(text).is_err(), "{text}");
        }
    }

    #[test]
    fn moments() {
        // A Saturday.
        let now: ZonedDateTime = "2027-01-02T20:00[+01:00]".parse().unwrap();
        let read = |text| {
            moment(text, &now).map(|moment| {
                now.time_zone()
                    .to_datetime(moment)
                    .strftime("%F %R")
                    .to_string()
            })
        };
        for (text, expected) in [
            ("Yesterday at 6 pm", "2027-01-01 18:00"),
            ("thurs", "2026-12-31 12:00"),
            ("last saturday evening", "2026-12-26 19:00"),
            ("3 days ago", "2026-12-30 20:00"),
            ("Dec 24th, 7:15pm", "2026-12-24 19:15"),
            ("31.12.2026", "2026-12-31 12:00"),
            ("12/31/26", "2026-12-31 12:00"),
            ("2026-11-05", "2026-11-05 12:00"),
            ("2026-11-05 08:30", "2026-11-05 08:30"),
            ("2026-11-05T08:30:00Z", "2026-11-05 09:30"),
            ("9:05", "2027-01-02 09:05"),
        ] {
            assert_eq!(read(text).as_deref(), Ok(expected), "{text}");
        }
        assert!(
            read("01/02/2026")
                .unwrap_err()
                .contains("2026-02-01 or 2026-01-02")
        );
        assert!(read("2027-03-01").unwrap_err().contains("future"));
        assert!(read("2026-02-30").is_err());
    }

    #[test]
    fn ranges() {
        assert_eq!(bars("bars 16 - 9"), Ok(BarRange { first: 9, last: 16 }));
        assert_eq!(levels("2-3"), Ok((1.5, 3.5)));
    }
}
