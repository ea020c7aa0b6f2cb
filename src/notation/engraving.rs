//! A score laid out once, so that any part of it can be drawn in constant time.

use super::{Bar, Medium, Places, Spacing, metre_width, write_out};
use crate::score::{KeyRange, Measure, Quarters, Score};

/// More notes than are ever held over one barline.
const MOST_HELD: usize = 32;

/// Everything that the views need to know about a score beyond its notes.
#[derive(Clone, Debug)]
pub struct Engraving {
    /// One for each of the score's measures.
    pub bars: Vec<Bar>,
    /// The places that each staff uses anywhere in the piece.
    pub places: [Places; 2],
    /// Cells for the widest key signature.
    pub key_width: i32,
    /// Cells for the widest time signature.
    pub metre_width: i32,
    pub keys: Option<KeyRange>,
    /// The step from one note to the next in the piece's quicker passages.
    pub pulse: Quarters,
    /// Without and with note names.
    spacings: [Spacing; 2],
    /// For each bar, the notes that begin before it and last into it.
    held_over: Vec<Vec<usize>>,
    /// When each note is written, which for MIDI is a little before or after it is played.
    written_onsets: Vec<Quarters>,
}

impl Engraving {
    /// `score` is drawn as it stands: unfold its repeats first.
    pub fn of(score: &Score) -> Self {
        let bars = write_out(score, Medium::Screen);
        let places = [0, 1].map(|hand| {
            let events = bars.iter().flat_map(|bar| bar[hand].events());
            events
                .flat_map(|event| &event.heads)
                .map(|head| head.place)
                .collect()
        });
        let widest =
            |width: fn(&Measure) -> i32| score.measures.iter().map(width).max().unwrap_or(0);
        let spacings = [false, true].map(|names| Spacing::of(&score.measures, &bars, names));
        Self {
            places,
            key_width: widest(|bar| i32::from(bar.key.fifths).abs().min(7)),
            metre_width: widest(|bar| metre_width(bar.metre)),
            keys: score.key_range(),
            pulse: pulse(&spacings[0]),
            spacings,
            held_over: held_over(score),
            written_onsets: written_onsets(score, &bars),
            bars,
        }
    }

    pub fn spacing(&self, note_names: bool) -> &Spacing {
        &self.spacings[usize::from(note_names)]
    }

    /// Indices of the notes that are held over the line before bar `index`.
    pub fn held_into(&self, index: usize) -> &[usize] {
        self.held_over.get(index).map_or(&[], Vec::as_slice)
    }

    /// The time on the page of `time` in `score`. A note's onset gives the note's column.
    pub fn written_time(&self, score: &Score, time: Quarters) -> Quarters {
        let next = score.notes.partition_point(|note| note.onset <= time);
        let pair = |index: usize| {
            Some((
                score.notes.get(index)?.onset,
                *self.written_onsets.get(index)?,
            ))
        };
        let moved = next
            .checked_sub(1)
            .and_then(pair)
            .map_or(time, |(played, written)| written + (time - played));
        pair(next).map_or(moved, |(_, written)| moved.min(written))
    }
}

/// The lower quartile of the steps between columns.
fn pulse(spacing: &Spacing) -> Quarters {
    let mut steps: Vec<_> = spacing
        .columns
        .array_windows()
        .map(|[a, b]| b.time - a.time)
        .filter(|step| step.0 > 0)
        .collect();
    let quartile = steps.len() / 4;
    if steps.is_empty() {
        Quarters::ONE
    } else {
        *steps.select_nth_unstable(quartile).1
    }
}

fn held_over(score: &Score) -> Vec<Vec<usize>> {
    let mut held = Vec::new();
    let mut by_bar = Vec::with_capacity(score.measures.len());
    for bar in &score.measures {
        by_bar.push(held.clone());
        held.extend(score.notes_between(bar.start, bar.end()));
        held.retain(|&note| score.notes[note].end() > bar.end());
        held.truncate(MOST_HELD);
    }
    by_bar
}

fn written_onsets(score: &Score, bars: &[Bar]) -> Vec<Quarters> {
    let mut onsets = vec![Quarters::ZERO; score.notes.len()];
    for (measure, bar) in score.measures.iter().zip(bars) {
        for event in bar.iter().flat_map(|staff| staff.events()) {
            for head in event.heads.iter().filter(|head| !head.tied_back) {
                onsets[head.note] = measure.start + event.offset;
            }
        }
    }
    onsets
}
