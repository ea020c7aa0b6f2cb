//! Small inline SVG plots.

use jiff::civil::Date;
use maud::{Html, html};

use crate::records::{Calendar, Minutes};

const WIDTH: f64 = 340.0;
/// The plot runs from `TOP` to `FLOOR`; labels go below.
const TOP: f64 = 14.0;
const FLOOR: f64 = 100.0;

pub fn minutes(days: &[(Date, Minutes)]) -> Html {
    let most = days
        .iter()
        .map(|(_, minutes)| minutes.total())
        .fold(10.0, f64::max);
    let (step, scale) = (WIDTH / days.len() as f64, (FLOOR - TOP) / most);
    let label_every = days.len().div_ceil(7);
    html! {
        svg viewBox="0 0 340 118" role="img" aria-label="Minutes a day" {
            line.axis x1="0" x2=(WIDTH) y1=(FLOOR) y2=(FLOOR) {}
            @for (place, (day, minutes)) in days.iter().enumerate() {
                @let (left, middle, top) = (step * (place as f64 + 0.15), step * (place as f64 + 0.5), FLOOR - minutes.total() * scale);
                rect.reported x=(left) width=(step * 0.7) y=(top) height=(minutes.self_reported * scale) {}
                rect.heard x=(left) width=(step * 0.7) y=(FLOOR - minutes.heard * scale) height=(minutes.heard * scale) {}
                @if minutes.total() > 0.0 && days.len() <= 16 { text x=(middle) y=(top - 3.0) { (minutes.total().round().max(1.0)) } }
                @if place % label_every == label_every / 2 { text x=(middle) y="113" { (day.strftime(if days.len() <= 7 { "%a" } else { "%-d %b" })) } }
            }
        }
    }
}

pub fn level(series: &[(Date, f32)]) -> Html {
    let (Some(&(first, _)), Some(&(last, _))) = (series.first(), series.last()) else {
        return html! { p.quiet { "Nothing to show yet." } };
    };
    let levels = || series.iter().map(|(_, level)| f64::from(*level));
    let low = levels().fold(9.0, f64::min).floor();
    let high = levels().fold(low + 1.0, f64::max).ceil();
    let y = |level: f64| FLOOR - (level - low) / (high - low) * (FLOOR - TOP);
    let x = |day: Date| {
        36.0 + (WIDTH - 60.0) * Calendar::days_between(first, day) as f64
            / Calendar::days_between(first, last).max(1) as f64
    };
    let points: Vec<_> = series
        .iter()
        .map(|&(day, level)| (x(day), y(level.into())))
        .collect();
    html! {
        svg viewBox="0 0 340 118" role="img" aria-label="Level over time" {
            @for whole in low as u8..=high as u8 {
                line.axis x1="18" x2=(WIDTH) y1=(y(whole.into())) y2=(y(whole.into())) {}
                text x="7" y=(y(whole.into()) + 3.0) { (whole) }
            }
            (trace(&points))
            @for day in [first, last] { text x=(x(day)) y="113" { (day.strftime("%-d %b")) } }
        }
    }
}

/// A word-sized line through `values`, on a scale at least `least_span` tall.
pub fn sparkline(values: &[f32], least_span: f32) -> Html {
    let high = values.iter().copied().fold(f32::MIN, f32::max);
    let low = values.iter().copied().fold(high - least_span, f32::min);
    let point = |(place, value): (usize, &f32)| {
        (
            3.0 + 54.0 * place as f64 / (values.len() - 1) as f64,
            f64::from(3.0 + 12.0 * (high - value) / (high - low)),
        )
    };
    html! { @if values.len() > 1 { svg.spark viewBox="0 0 60 18" { (trace(&values.iter().enumerate().map(point).collect::<Vec<_>>())) } } }
}

fn trace(points: &[(f64, f64)]) -> Html {
    html! {
        polyline points=(points.iter().map(|(x, y)| format!("{x:.1},{y:.1} ")).collect::<String>()) {}
        @if let Some((x, y)) = points.last() { circle.heard cx=(x) cy=(y) r="2.2" {} }
    }
}
