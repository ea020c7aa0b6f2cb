//! Bars for a format that has only time signatures.

use super::sequence::Sequence;
use crate::formats::spelling::estimate_key;
use crate::formats::{ReadError, limits};
use crate::score::{Key, Measure, Metre, Quarters};

pub fn measures(sequence: &Sequence) -> Result<Vec<Measure>, ReadError> {
    let end = sequence
        .notes
        .iter()
        .map(|note| note.off.max(note.on + 1))
        .max()
        .unwrap_or(0);
    let end = sequence.quarters(end);
    let mut metres = in_order(sequence, &sequence.metres);
    let mut keys = in_order(sequence, &sequence.keys);
    // Sequencers write C major whatever the key is.
    let unmarked = sequence.keys.iter().all(|(_, key)| *key == Key::default());
    let estimated = unmarked.then(|| estimate_key(sequence.notes.iter().map(|note| note.key)));
    let (mut metre, mut key, mut start) = (Metre::COMMON, Key::default(), Quarters::ZERO);
    let mut measures = Vec::new();
    while start < end || measures.is_empty() {
        limits::BARS.check(measures.len())?;
        while let Some((_, next)) = metres.next_if(|(at, _)| *at <= start) {
            metre = next;
        }
        while let Some((_, next)) = keys.next_if(|(at, _)| *at <= start) {
            key = next;
        }
        let mut bar = Measure::new(0, start, metre, estimated.unwrap_or(key));
        bar.length = metres
            .peek()
            .map_or(bar.length, |(at, _)| bar.length.min(*at - start));
        start = bar.end();
        measures.push(bar);
    }
    let first_onset = sequence.notes.iter().map(|note| note.on).min().unwrap_or(0);
    number(&mut measures, sequence.quarters(first_onset));
    Ok(measures)
}

fn in_order<T: Copy>(
    sequence: &Sequence,
    events: &[(u64, T)],
) -> std::iter::Peekable<std::vec::IntoIter<(Quarters, T)>> {
    let mut events: Vec<_> = events
        .iter()
        .map(|&(at, value)| (sequence.quarters(at), value))
        .collect();
    events.sort_by_key(|(at, _)| *at);
    events.into_iter().peekable()
}

/// Bar 1 is the first full bar of music, as in print. A pickup is a short bar, or a bar that is
/// silent for at least its first half.
fn number(measures: &mut [Measure], first_onset: Quarters) {
    let opening = measures
        .partition_point(|bar| bar.end() <= first_onset)
        .min(measures.len() - 1);
    let is_pickup = measures.get(opening + 1).is_some_and(|next| {
        let bar = &measures[opening];
        (bar.end() - first_onset) * 2 <= next.length
            || (bar.length < next.length && bar.metre.beats < 3)
    });
    if is_pickup {
        measures[opening].metre = measures[opening + 1].metre;
    }
    for (bar, number) in measures[opening + usize::from(is_pickup)..]
        .iter_mut()
        .zip(1..)
    {
        bar.number = number;
    }
}
