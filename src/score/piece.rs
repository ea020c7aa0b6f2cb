//! A whole score.

use std::cmp::Reverse;

use super::{KeyRange, Measure, Note, Quarters, Route, TempoMap};

/// How the notes were shared between the hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HandSource {
    Staff,
    Track,
    Channel,
    Guessed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    /// Beats and bars mean what they say.
    Notated,
    /// Taken down from playing: only the seconds mean anything.
    Recorded,
}

/// Written music for one pianist.
#[derive(Clone, Debug, PartialEq)]
pub struct Score {
    /// Empty if unknown, as is `composer`.
    pub title: String,
    pub composer: String,
    /// In the order of [`Score::sort_notes`].
    pub notes: Vec<Note>,
    /// At least one, starting at zero, each beginning where the last ends.
    pub measures: Vec<Measure>,
    /// `None` if the bars are played once, as written.
    pub route: Option<Route>,
    pub tempo: TempoMap,
    pub hand_source: HandSource,
    pub timing: Timing,
}

impl Score {
    /// An untitled, notated score whose hands are as given.
    pub fn new(notes: Vec<Note>, measures: Vec<Measure>, tempo: TempoMap) -> Self {
        let mut score = Self {
            title: String::new(),
            composer: String::new(),
            notes,
            measures,
            route: None,
            tempo,
            hand_source: HandSource::Staff,
            timing: Timing::Notated,
        };
        score.sort_notes();
        score
    }

    /// Orders notes by onset, grace notes first, then from low to high.
    pub fn sort_notes(&mut self) {
        self.notes
            .sort_by_key(|note| (note.onset, Reverse(note.grace), note.key()));
    }

    /// To the last barline, final rests included.
    pub fn length(&self) -> Quarters {
        self.measures.last().map_or(Quarters::ZERO, Measure::end)
    }

    /// Until the last key is released.
    pub fn seconds(&self) -> f64 {
        self.tempo
            .seconds_at(self.notes.iter().map(Note::end).max().unwrap_or_default())
    }

    pub fn key_range(&self) -> Option<KeyRange> {
        KeyRange::spanning(self.notes.iter().map(Note::key))
    }

    /// Index into `measures` of the bar that holds `time`, or of the nearest bar.
    pub fn measure_index_at(&self, time: Quarters) -> usize {
        self.measures
            .partition_point(|measure| measure.start <= time)
            .saturating_sub(1)
    }

    /// Quarter notes in the beat that is felt and clicked at `time`, which is dotted in 6/8.
    pub fn quarters_a_beat(&self, time: Quarters) -> f64 {
        self.measures
            .get(self.measure_index_at(time))
            .map_or(1.0, |bar| bar.metre.beat_length().as_f64())
    }

    /// The marked tempo as a metronome would be set.
    pub fn beats_a_minute(&self, time: Quarters) -> f64 {
        self.tempo.bpm_at(time) / self.quarters_a_beat(time)
    }

    /// The printed number of the bar that holds `time`.
    pub fn bar_at(&self, time: Quarters) -> u32 {
        self.measures
            .get(self.measure_index_at(time))
            .map_or(0, |measure| measure.number)
    }

    /// Indices into `notes` of those that start in `from..to`.
    pub fn notes_between(&self, from: Quarters, to: Quarters) -> std::ops::Range<usize> {
        let first_from = |time| self.notes.partition_point(|note| note.onset < time);
        first_from(from)..first_from(to.max(from))
    }
}
