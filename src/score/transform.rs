//! New scores and performances made from a score.

use super::{
    BarRange, Hands, Key, Measure, Metre, Micros, Note, Performance, Pitch, PlayedNote, Quarters,
    Score, TempoMap,
};

/// How long each grace note takes when a score is played.
const GRACE: Micros = Micros::from_millis(55);

impl Score {
    /// Other music, played straight through, under this score's name.
    pub fn with_music(&self, notes: Vec<Note>, measures: Vec<Measure>, tempo: TempoMap) -> Self {
        Self {
            title: self.title.clone(),
            composer: self.composer.clone(),
            hand_source: self.hand_source,
            timing: self.timing,
            ..Self::new(notes, measures, tempo)
        }
    }

    /// The same bars, tempo and repeats with other notes.
    pub fn with_notes(&self, notes: Vec<Note>) -> Self {
        Self {
            route: self.route.clone(),
            ..self.with_music(notes, self.measures.clone(), self.tempo.clone())
        }
    }

    pub fn for_hands(&self, hands: Hands) -> Self {
        self.with_notes(
            self.notes
                .iter()
                .filter(|note| hands.includes(note.hand))
                .copied()
                .collect(),
        )
    }

    /// The printed numbers of the first and the highest bar.
    pub fn bar_range(&self) -> BarRange {
        let numbers = || self.measures.iter().map(|bar| bar.number);
        BarRange {
            first: numbers().min().unwrap_or(0),
            last: numbers().max().unwrap_or(0),
        }
    }

    /// Indices of the first longest run of bars whose printed numbers rise within `bars`.
    pub fn find_bars(&self, bars: BarRange) -> Option<std::ops::Range<usize>> {
        let together = |a: &Measure, b: &Measure| {
            bars.contains(a.number) && bars.contains(b.number) && a.number <= b.number
        };
        let runs = self.measures.chunk_by(together).scan(0, |start, run| {
            *start += run.len();
            Some(*start - run.len()..*start)
        });
        runs.filter(|run| bars.contains(self.measures[run.start].number))
            .min_by_key(|run| std::cmp::Reverse(run.len()))
    }

    pub fn excerpt(&self, bars: BarRange) -> Option<Self> {
        Some(self.with_bars(&self.find_bars(bars)?.collect::<Vec<_>>()))
    }

    pub fn transposed(&self, semitones: i8) -> Self {
        let moved = |key: Key| Key {
            fifths: ((i32::from(key.fifths) + 7 * i32::from(semitones) + 5).rem_euclid(12) - 5)
                as i8,
            ..key
        };
        let mut score = self.clone();
        for bar in &mut score.measures {
            bar.key = moved(bar.key);
        }
        for (note, written) in score.notes.iter_mut().zip(&self.notes) {
            let key = moved(self.measures[self.measure_index_at(written.onset)].key);
            note.pitch = Pitch::spelled(
                written.key().saturating_add_signed(semitones).min(127),
                key.fifths,
            );
        }
        score
    }

    /// The score with every tempo multiplied by `factor`.
    pub fn at_speed(&self, factor: f64) -> Self {
        let changes = self.tempo.changes().map(|(at, bpm)| (at, bpm * factor));
        Self {
            tempo: TempoMap::new(changes, self.tempo.source.clone()),
            ..self.clone()
        }
    }

    /// How `note` sounds when the score is played exactly. Grace notes come just before the beat.
    pub fn sounded(&self, note: &Note) -> PlayedNote {
        let at = |time| Micros::from_seconds(self.tempo.seconds_at(time));
        let onset = (at(note.onset) - GRACE * i64::from(note.grace)).max(Micros::ZERO);
        let release = if note.duration == Quarters::ZERO {
            onset + GRACE
        } else {
            at(note.end())
        };
        PlayedNote {
            onset,
            release,
            key: note.key(),
            velocity: note.velocity,
        }
    }

    /// The notes played exactly as they stand, a unison once.
    pub fn performed(&self) -> Performance {
        let mut notes: Vec<_> = self.notes.iter().map(|note| self.sounded(note)).collect();
        notes.sort_by_key(|note| (note.onset, note.key, std::cmp::Reverse(note.release)));
        notes.dedup_by_key(|note| (note.onset, note.key));
        Performance {
            notes,
            pedals: Vec::new(),
        }
    }
}

impl Measure {
    /// Enough full bars, numbered from 1, to hold `length`.
    pub fn covering(length: Quarters, metre: Metre, key: Key) -> Vec<Self> {
        let bar = metre.bar_length();
        let count = ((length.0 + bar.0 - 1) / bar.0).max(1);
        (0..count)
            .map(|index| Self::new(index as u32 + 1, bar * index, metre, key))
            .collect()
    }
}

impl Score {
    /// Shares the notes between the hands afresh, from their keys and timing alone.
    pub fn guess_hands(&mut self) {
        let played: Vec<_> = self.notes.iter().map(|note| self.sounded(note)).collect();
        for (note, hand) in self.notes.iter_mut().zip(super::split_hands(&played)) {
            note.hand = hand;
        }
        self.hand_source = super::HandSource::Guessed;
    }
}
