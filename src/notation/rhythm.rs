//! Spells the lengths in one voice of a bar as values and tuplets that show the beat.

use super::{Link, Tuplet, Value};
use crate::score::{Measure, Metre, Quarters};

/// Times on this grid, a 128th note, need no tuplet.
const PLAIN_GRID: Quarters = Quarters::ratio(1, 32);
/// A larger tuplet is an artefact of rounding.
const LARGEST_TUPLET: i64 = 99;

/// The longest length that divides both.
pub fn common_unit(a: Quarters, b: Quarters) -> Quarters {
    if b.0 == 0 {
        Quarters(a.0.abs())
    } else {
        common_unit(b, Quarters(a.0 % b.0))
    }
}

fn divides(unit: Quarters, time: Quarters) -> bool {
    time.0 % unit.0 == 0
}

/// How much of its metre is missing before bar `index`: all but its length for a pickup, else zero.
pub fn missing_start(measures: &[Measure], index: usize) -> Quarters {
    let bar = &measures[index];
    let missing = bar.metre.bar_length() - bar.length;
    let leads_in = match measures[..index].last() {
        None => measures.len() > 1 || bar.number == 0,
        Some(before) => bar.number == 0 || before.length == missing,
    };
    if leads_in && missing.0 > 0 && divides(PLAIN_GRID / 3, missing) {
        missing
    } else {
        Quarters::ZERO
    }
}

/// One written value, which is all or part of a note or rest.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    /// Which stretch between two cuts it belongs to.
    pub stretch: usize,
    pub start: Quarters,
    pub length: Quarters,
    pub value: Value,
    pub tuplet: Option<Tuplet>,
}

#[derive(Clone, Copy)]
struct TupletSpan {
    start: Quarters,
    end: Quarters,
    actual: i64,
    normal: i64,
}

/// Fills the stretches between `cuts`, which rise and count from the bar's first beat.
pub fn spell(cuts: &[Quarters], is_rest: impl Fn(usize) -> bool, metre: Metre) -> Vec<Piece> {
    let spans = tuplet_spans(cuts, metre);
    let mut spans = spans.iter().peekable();
    let mut pieces = Vec::with_capacity(cuts.len());
    for (stretch, &[mut start, stretch_end]) in cuts.array_windows().enumerate() {
        while start < stretch_end {
            while spans.next_if(|span| span.end <= start).is_some() {}
            let span = spans.peek().copied().filter(|span| span.start <= start);
            let edge = span
                .map(|span| span.end)
                .or(spans.peek().map(|span| span.start));
            let room = edge.map_or(stretch_end, |edge| edge.min(stretch_end)) - start;
            let real = |value: Value| {
                span.map_or(value.length(), |span| {
                    value.length() * span.normal / span.actual
                })
            };
            let value = values()
                .filter(|value| real(*value) <= room)
                .find(|&value| match span {
                    Some(_) => value.dots < 2,
                    None => shows_the_beat(value, start, room, is_rest(stretch), metre),
                })
                .unwrap_or(Value::SHORTEST);
            // What no value can express goes to the piece before it.
            let length = if room - real(value) < real(Value::SHORTEST) {
                room
            } else {
                real(value)
            };
            let tuplet = span.map(|span| Tuplet {
                actual: span.actual as u8,
                normal: span.normal as u8,
                link: Link {
                    first: start == span.start,
                    last: start + length == span.end,
                },
            });
            pieces.push(Piece {
                stretch,
                start,
                length,
                value,
                tuplet,
            });
            start += length;
        }
    }
    pieces
}

/// From the longest to the shortest.
fn values() -> impl Iterator<Item = Value> {
    (0..=Value::SHORTEST.halvings)
        .flat_map(|halvings| [2, 1, 0].map(|dots| Value { halvings, dots }))
        .filter(|value| value.halvings + value.dots <= Value::SHORTEST.halvings)
}

/// Whether `value` may begin at `start`, with `room` left of its note or rest.
fn shows_the_beat(value: Value, start: Quarters, room: Quarters, rest: bool, metre: Metre) -> bool {
    let (length, beat) = (value.length(), metre.beat_length());
    let compound = beat != Quarters::ratio(4, metre.unit.into());
    let into_beat = Quarters(start.0 % beat.0);
    let in_one_beat = into_beat + length <= beat;
    let whole_beats = into_beat.0 == 0 && divides(beat, length);
    if value.dots == 2 && (rest || compound || length != room) {
        return false;
    }
    if rest {
        let plain = value.dots == 0;
        let aligned = in_one_beat && plain && divides(length, into_beat);
        return aligned || (whole_beats && (plain || compound) && divides(length, start));
    }
    if in_one_beat || whole_beats {
        return true;
    }
    let middle = beat * 2;
    let hides_middle = metre.beats == 4 && start.0 > 0 && start < middle && start + length > middle;
    let syncopated = divides(beat / 2, start) && (length == beat || divides(beat, start + length));
    !compound && !hides_middle && length == room && (into_beat.0 == 0 || syncopated)
}

/// Stretches that hold every cut which is off the plain grid, in order.
fn tuplet_spans(cuts: &[Quarters], metre: Metre) -> Vec<TupletSpan> {
    let cell = Quarters::ratio(4, if metre.unit > 4 { 8 } else { 4 });
    let mut spans = Vec::new();
    let mut first = 0;
    for last in
        (1..cuts.len()).filter(|&last| divides(PLAIN_GRID, cuts[last]) || last + 1 == cuts.len())
    {
        let run = &cuts[first..=last];
        first = last;
        if run.iter().all(|&cut| divides(PLAIN_GRID, cut)) {
            continue;
        }
        match even_tuplet(run, cell) {
            Some(span) => spans.push(span),
            None => spans.extend(tuplets_by_cell(run, cell)),
        }
    }
    spans
}

/// The usual case: a run of nearly equal notes that starts on a beat or a simple part of one.
fn even_tuplet(run: &[Quarters], cell: Quarters) -> Option<TupletSpan> {
    let (start, end) = (*run.first()?, *run.last()?);
    let length = end - start;
    let unit = run
        .iter()
        .fold(length, |unit, &cut| common_unit(unit, cut - start));
    let written = values()
        .filter(|value| value.dots == 0 && value.length() > unit)
        .last()?
        .length();
    let actual = length.0 / unit.0;
    let even = actual <= (2 * (run.len() as i64 - 1)).min(LARGEST_TUPLET) && actual % 2 == 1;
    (even && divides(written, length) && divides(cell.min(written), start)).then_some(TupletSpan {
        start,
        end,
        actual,
        normal: length.0 / written.0,
    })
}

/// One tuplet for each `cell` that needs it, with notes tied from one to the next.
fn tuplets_by_cell(run: &[Quarters], cell: Quarters) -> impl Iterator<Item = TupletSpan> {
    run.chunk_by(move |a, b| a.0 / cell.0 == b.0 / cell.0)
        .filter_map(move |cuts| {
            let cell_start = cell * (cuts[0].0 / cell.0);
            let (start, end) = (
                cell_start.max(*run.first()?),
                (cell_start + cell).min(*run.last()?),
            );
            let unit = cuts
                .iter()
                .fold(Quarters::ONE, |unit, &cut| common_unit(unit, cut));
            let parts = Quarters::ONE.0 / unit.0;
            let actual = parts >> parts.trailing_zeros();
            ((3..=LARGEST_TUPLET).contains(&actual) && start < end).then(|| TupletSpan {
                start,
                end,
                actual,
                normal: 1 << actual.ilog2(),
            })
        })
}
