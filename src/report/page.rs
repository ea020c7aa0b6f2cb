//! The teacher's report: one self-contained page.

use jiff::{Timestamp, ToSpan};
use maud::{DOCTYPE, Html, html};

use super::charts;
use crate::coach::{Coach, Learner, PieceSummary, Stage};
use crate::records::{Calendar, History, Mood, RATINGS, Shelf, spoken_minutes};
use crate::text::one_line;

/// More pieces than this would run on to a second page.
const MOST_PIECES: usize = 10;
const LEVEL_DAYS: i64 = 120;

pub struct Options<'a> {
    pub name: Option<&'a str>,
    /// How many days it covers, today included.
    pub days: u16,
    /// Moods and notes are private unless this is set.
    pub with_notes: bool,
}

pub fn page(
    shelf: &Shelf,
    history: &History,
    calendar: &Calendar,
    now: Timestamp,
    options: &Options,
) -> String {
    let coach = Coach::new(shelf, history, calendar, now);
    let last = calendar.day_of(now);
    let first = last.saturating_sub((i64::from(options.days.max(1)) - 1).days());
    let by_day = history.minutes_by_day(calendar);
    let days: Vec<_> = first
        .series(1.day())
        .take_while(|day| *day <= last)
        .map(|day| (day, by_day.get(&day).copied().unwrap_or_default()))
        .collect();
    let (summary, stages) = (coach.summary(first..=last), coach.stages());
    let levels: Vec<_> = coach
        .learner
        .over_time
        .iter()
        .copied()
        .filter(|(day, _)| Calendar::days_between(*day, last) < LEVEL_DAYS.max(options.days.into()))
        .collect();
    let private = history.log.iter().filter(|entry| {
        options.with_notes
            && calendar.day_of(entry.at) >= first
            && (entry.mood.is_some() || !entry.note.is_empty())
    });
    let title = options.name.map_or("Piano practice".into(), |name| {
        format!("Piano practice: {name}")
    });
    let heard: f64 = days.iter().map(|(_, minutes)| minutes.heard).sum();
    let reported: f64 = days.iter().map(|(_, minutes)| minutes.self_reported).sum();
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (Html::from_already_escaped_const(include_str!("page.css"))) }
            }
            body {
                h1 { (title) }
                p.quiet { (first.strftime("%-d %B")) " to " (last.strftime("%-d %B %Y")) }
                div.row {
                    div {
                        h2 { "Practice" }
                        p.figure { (spoken_minutes(heard + reported)) }
                        p.quiet { "on " (days.iter().filter(|(_, minutes)| minutes.total() > 0.0).count()) " of " (days.len()) " days" }
                    }
                    (levels_in_words(&coach.learner))
                }
                div.row {
                    div {
                        h2 { "Minutes a day" }
                        (charts::minutes(&days))
                        p.quiet { span.heard { "■" } " measured " (spoken_minutes(heard)) "   " span.reported { "■" } " self-reported " (spoken_minutes(reported)) }
                    }
                    div { h2 { "Level" } (charts::level(&levels)) }
                }
                h2 { "Pieces" }
                table {
                    tr { th { "Piece" } th { "Time" } th { "Right notes (measured)" } th { "How it felt (self-reported)" } }
                    @for piece in summary.pieces.iter().take(MOST_PIECES) {
                        (piece_row(piece, shelf, piece.piece.as_ref().and_then(|id| stages.get(id)).copied()))
                    }
                }
                @if summary.pieces.len() > MOST_PIECES { p.quiet { "and " (summary.pieces.len() - MOST_PIECES) " more" } }
                @if options.with_notes {
                    h2 { "Notes" }
                    ul { @for entry in private {
                        li { (calendar.written(entry.at)) ", " (shelf.name_of(entry.piece.as_deref())) ": " (entry.mood.as_ref().map_or(String::new(), Mood::to_string)) " " (one_line(&entry.note)) }
                    } }
                }
                footer { "Made by Etude. Levels are a model's estimates, near the exam grades. Takes in wait mode count as time only. MIDI says nothing of tone, fingering or posture." }
            }
        }
    }
    .into_string()
}

fn levels_in_words(learner: &Learner) -> Html {
    let (low, high) = learner.prepared.range();
    html! {
        div {
            h2 { "Prepared playing" }
            @if learner.over_time.is_empty() { p.quiet { "Nothing to judge by yet." } } @else {
                p.figure { (format!("Level {:.1}", learner.prepared.level)) }
                p.quiet { (format!("likely {low:.1} to {high:.1}, ")) @if learner.measured { "from takes and ratings" } @else { "self-reported" } }
                @if let Some(demand) = learner.strongest() { p.quiet { "Strong in " (demand.words()) } }
                @if let Some(demand) = learner.weakest() { p.quiet { "To work on: " (demand.words()) } }
            }
        }
        div {
            h2 { "Sight-reading" }
            @if let Some(reading) = learner.reading { p.figure { (format!("Level {:.1}", reading.level)) } } @else { p.quiet { "Not tried yet." } }
        }
    }
}

fn piece_row(summary: &PieceSummary, shelf: &Shelf, stage: Option<Stage>) -> Html {
    let piece = summary.piece.as_deref().and_then(|id| shelf.get(id));
    let percent = |share: &f32| format!("{:.0}%", 100.0 * share);
    let felt = |rating: &u8| RATINGS[usize::from(*rating) - 1].to_owned();
    html! {
        tr {
            td {
                (shelf.name_of(summary.piece.as_deref()))
                @if let Some(piece) = piece {
                    p.quiet { @if !piece.surname().is_empty() { (piece.surname()) ", " } (format!("level {:.1}, {}", piece.level(), stage.unwrap_or_default())) @if piece.marks.assigned { ", assigned" } }
                }
                @for gain in summary.gains.iter().take(2) { p.quiet { (gain) } }
            }
            td { (spoken_minutes(summary.minutes.total())) }
            td { (first_to_last(&summary.accuracies, percent)) (charts::sparkline(&summary.accuracies, 0.1)) }
            td { (first_to_last(&summary.ratings, felt)) }
        }
    }
}

fn first_to_last<T>(values: &[T], words: impl Fn(&T) -> String) -> String {
    match (values.first().map(&words), values.last().map(&words)) {
        (Some(first), Some(last)) if first != last => format!("{first} → {last}"),
        (first, _) => first.unwrap_or("–".into()),
    }
}
