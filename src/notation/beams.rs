//! Beams, stem directions, and which rests are shown.

use super::{Event, Link, Medium, Staff, Stem, Value};
use crate::score::{Metre, Quarters};

/// `missing` is how much of the metre lies before the bar's start.
pub fn join(staff: &mut Staff, metre: Metre, missing: Quarters, medium: Medium) {
    for index in 0..staff.voices.len() {
        let mut voice = std::mem::take(&mut staff.voices[index]);
        let window = beam_window(&voice, metre);
        let window_of = |event: &Event| (event.offset + missing).0 / window.0;
        let flagged =
            |event: &Event| event.value.flags() > 0 && !event.is_rest() && event.grace == 0;
        let together = |a: &Event, b: &Event| {
            let same_tuplet = a.tuplet.is_some_and(|tuplet| !tuplet.link.last);
            flagged(a) && flagged(b) && (same_tuplet || window_of(a) == window_of(b))
        };
        for group in voice.chunk_by_mut(together) {
            let (from, to) = (group[0].offset, group[group.len() - 1].end());
            let others = mean_place(
                staff
                    .voices
                    .iter()
                    .flat_map(|other| sounding(other, from, to)),
            );
            let stem = match (mean_place(group.iter()), others) {
                _ if group[0].grace > 0 => Stem::Up,
                (Some(own), Some(others)) if own > others || (own == others && index == 0) => {
                    Stem::Up
                }
                (Some(_), Some(_)) => Stem::Down,
                _ => away_from_the_edge(group),
            };
            let covered = staff
                .voices
                .iter()
                .any(|other| sounding(other, from, from + Quarters(1)).next().is_some());
            let count = group.len();
            for (place, event) in group.iter_mut().enumerate() {
                event.stem = stem;
                event.shares_staff = others.is_some();
                event.beam = (count > 1).then_some(Link::at(place, count));
                event.hidden =
                    event.is_rest() && (index > 0 || (covered && medium == Medium::Screen));
            }
        }
        staff.voices[index] = voice;
    }
}

/// The stretch of a bar within which short notes share a beam.
fn beam_window(voice: &[Event], metre: Metre) -> Quarters {
    let only_eighths = voice.iter().all(|event| {
        event.grace > 0
            || (event.value.halvings <= Value::EIGHTH.halvings && event.tuplet.is_none())
    });
    match (metre.beats, metre.unit) {
        (3, 8..) => metre.bar_length(),
        (3, 4) if only_eighths => metre.bar_length(),
        (4, 4) | (_, 2) if only_eighths => Quarters::whole(2),
        (beats, 8..) if beats.is_multiple_of(3) => metre.beat_length(),
        _ => Quarters::ONE,
    }
}

fn sounding(voice: &[Event], from: Quarters, to: Quarters) -> impl Iterator<Item = &Event> {
    voice[voice.partition_point(|event| event.end() <= from)..]
        .iter()
        .take_while(move |event| event.offset < to)
        .filter(|event| !event.is_rest() && event.grace == 0)
}

fn mean_place<'a>(events: impl Iterator<Item = &'a Event>) -> Option<f64> {
    let (sum, count) = events
        .flat_map(|event| &event.heads)
        .fold((0.0, 0.0), |(sum, count), head| {
            (sum + f64::from(head.place), count + 1.0)
        });
    (count > 0.0).then(|| sum / count)
}

/// The head furthest from the middle line decides.
fn away_from_the_edge(group: &[Event]) -> Stem {
    let places = || {
        group
            .iter()
            .flat_map(|event| &event.heads)
            .map(|head| head.place)
    };
    if places().min().unwrap_or(0) + places().max().unwrap_or(0) < 8 {
        Stem::Up
    } else {
        Stem::Down
    }
}
