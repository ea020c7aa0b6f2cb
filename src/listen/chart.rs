//! A score laid out for matching: a row of chords, each a few keys to press.

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::score::{Hand, Hands, KeyRange, Note, Ornament, Quarters, Score, Timing};

/// What the player is expected to play. Other written notes may be played, but are never missed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scope {
    pub hands: Hands,
    pub range: KeyRange,
}

impl Default for Scope {
    fn default() -> Self {
        Self {
            hands: Hands::Both,
            range: KeyRange::PIANO,
        }
    }
}

impl Scope {
    pub fn includes(self, note: &Note) -> bool {
        self.hands.includes(note.hand) && self.range.contains(note.key())
    }
}

/// A set of MIDI keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Keys(u128);

impl Keys {
    pub fn insert(&mut self, key: u8) {
        self.0 |= 1 << (key & 127);
    }

    pub fn contains(self, key: u8) -> bool {
        self.0 >> (key & 127) & 1 == 1
    }

    /// These keys and those within a tone of them.
    fn widened(self) -> Self {
        Self(self.0 | self.0 << 1 | self.0 << 2 | self.0 >> 1 | self.0 >> 2)
    }
}

/// One key to press. A unison is one slot.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    /// Index into the score's notes.
    pub note: usize,
    pub chord: usize,
    pub onset: Quarters,
    pub key: u8,
    /// `Both` for a unison between the hands.
    pub hands: Hands,
    pub grace: bool,
    pub in_scope: bool,
}

impl Slot {
    pub fn is_for(&self, hands: Hands) -> bool {
        hands == Hands::Both || self.hands == Hands::Both || self.hands == hands
    }

    /// Whether leaving it out is a miss for somebody playing with `hands`.
    pub fn is_due(&self, hands: Hands) -> bool {
        self.in_scope && !self.grace && self.is_for(hands)
    }
}

/// The notes that start together. Each step of a run of grace notes is a chord of its own.
#[derive(Clone, Debug, Default)]
pub struct Chord {
    pub slots: Range<usize>,
    pub onset: Quarters,
    /// At the written tempo.
    pub seconds: f64,
    /// Index into the score's bars.
    pub measure: usize,
    pub keys: Keys,
    /// Keys within a tone of a note that sounds here.
    pub near: Keys,
    /// The keys of the last few chords.
    pub lately: Keys,
    /// The keys of the chord before, this one and the next few.
    pub around: Keys,
    /// Keys that a written ornament may use here.
    pub ornament: Keys,
    pub grace: bool,
    /// Rolled, or led into by grace notes, so that its notes need not come together.
    pub spread: bool,
    pub opens_bar: bool,
    /// By `Hands`: a bit for each due slot, the chord's last slot lowest.
    pub due: [u64; 3],
    /// By `Hands`: how many slots are due before this chord.
    pub due_before: [u32; 3],
}

/// Another pass through the same written bar, after which the music goes on differently.
#[derive(Clone, Copy, Debug)]
pub struct Fork {
    /// How many chords later that pass is.
    pub shift: isize,
}

#[derive(Clone, Debug)]
pub struct Chart {
    pub slots: Vec<Slot>,
    /// The first is empty, and stands for not having begun.
    pub chords: Vec<Chord>,
    /// By bar.
    pub forks: Vec<Vec<Fork>>,
    /// For each key, its slots in order.
    by_key: Vec<Vec<u32>>,
}

/// Notes of a recording that start within this many seconds are one chord.
const RECORDED_CHORD: f64 = 0.04;
/// A MIDI file has no grace notes, but writes them this short and this soft.
const GRACE_LENGTH: Quarters = Quarters::ratio(1, 20);
const GRACE_VELOCITY: u8 = 48;
/// More ways on from one bar than any real set of endings and codas.
const MOST_FORKS: usize = 4;
/// About as far back as the last chord of an accompaniment.
const LATELY_CHORDS: usize = 4;
/// About as far on as the next note of the slower hand.
const AROUND_CHORDS: usize = 4;

pub fn is_grace(note: &Note) -> bool {
    note.is_grace() || (note.duration <= GRACE_LENGTH && note.velocity <= GRACE_VELOCITY)
}

/// Each chord as indices into the score's notes, with its time in seconds.
pub fn chords_of(score: &Score) -> impl Iterator<Item = (Range<usize>, f64)> + '_ {
    let mut next = 0;
    std::iter::from_fn(move || {
        let first = score.notes.get(next)?;
        let seconds = score.tempo.seconds_at(first.onset);
        let reach = match score.timing {
            Timing::Notated => first.onset,
            Timing::Recorded => score
                .tempo
                .time_at(seconds + RECORDED_CHORD)
                .max(first.onset),
        };
        let together = |note: &&Note| note.onset <= reach && note.grace == first.grace;
        let start = next;
        next += score.notes[start..].iter().take_while(together).count();
        Some((start..next, seconds))
    })
}

impl Chart {
    pub fn new(score: &Score, scope: Scope) -> Self {
        let mut chart = Self {
            slots: Vec::with_capacity(score.notes.len()),
            chords: vec![Chord::default()],
            forks: Vec::new(),
            by_key: vec![Vec::new(); 128],
        };
        for (notes, seconds) in chords_of(score) {
            chart.push_chord(score, scope, notes, seconds);
        }
        chart.mark_neighbours(score);
        chart.forks = chart.find_forks(score);
        chart
    }

    pub fn slots_of(&self, key: u8) -> &[u32] {
        self.by_key.get(usize::from(key)).map_or(&[], Vec::as_slice)
    }

    /// The first chord at or after `time`.
    pub fn chord_from(&self, time: Quarters) -> usize {
        1 + self.chords[1..].partition_point(|chord| chord.onset < time)
    }

    fn push_chord(&mut self, score: &Score, scope: Scope, notes: Range<usize>, seconds: f64) {
        let (index, first) = (self.chords.len(), self.slots.len());
        let onset = score.notes[notes.start].onset;
        let mut keys = Keys::default();
        for (note, written) in notes.clone().zip(&score.notes[notes.clone()]) {
            let key = written.key() & 127;
            let slot = Slot {
                note,
                chord: index,
                onset: written.onset,
                key,
                hands: match written.hand {
                    Hand::Right => Hands::Right,
                    Hand::Left => Hands::Left,
                },
                grace: is_grace(written),
                in_scope: scope.includes(written),
            };
            match self.slots[first..]
                .iter_mut()
                .find(|other| other.key == key)
            {
                Some(unison) if unison.hands == slot.hands => {}
                Some(unison) => {
                    let kept = if unison.in_scope { *unison } else { slot };
                    *unison = Slot {
                        hands: Hands::Both,
                        ..kept
                    };
                }
                None => {
                    self.by_key[usize::from(key)].push(self.slots.len() as u32);
                    self.slots.push(slot);
                    keys.insert(key);
                }
            }
        }
        let (slots, previous) = (&self.slots[first..], &self.chords[index - 1]);
        let due = |hands| {
            slots
                .iter()
                .fold(0, |bits, slot| bits << 1 | u64::from(slot.is_due(hands)))
        };
        let measure = score.measure_index_at(onset);
        let rolled = |note: &Note| note.ornament == Some(Ornament::Arpeggio);
        self.chords.push(Chord {
            slots: first..self.slots.len(),
            onset,
            seconds,
            measure,
            keys,
            grace: slots.iter().all(|slot| slot.grace),
            spread: previous.grace || score.notes[notes].iter().any(rolled),
            opens_bar: index == 1 || previous.measure != measure,
            due: [Hands::Both, Hands::Right, Hands::Left].map(due),
            due_before: std::array::from_fn(|hands| {
                previous.due_before[hands] + previous.due[hands].count_ones()
            }),
            ..Chord::default()
        });
    }

    fn mark_neighbours(&mut self, score: &Score) {
        let mut sounding: Vec<&Note> = Vec::new();
        for index in 1..self.chords.len() {
            let keys_of = |chords: Range<usize>| {
                let chords = self.chords.iter().take(chords.end).skip(chords.start);
                Keys(chords.fold(0, |keys, chord| keys | chord.keys.0))
            };
            let lately = keys_of(index.saturating_sub(LATELY_CHORDS)..index);
            let around = keys_of(index - 1..index + 1 + AROUND_CHORDS);
            let chord = &mut self.chords[index];
            (chord.lately, chord.around) = (lately, around);
            sounding.retain(|note| note.end() > chord.onset && !chord.keys.contains(note.key()));
            sounding.extend(
                self.slots[chord.slots.clone()]
                    .iter()
                    .map(|slot| &score.notes[slot.note]),
            );
            let (mut keys, mut decorated, mut shaken) = <(Keys, Keys, Keys)>::default();
            for note in &sounding {
                keys.insert(note.key());
                match note.ornament {
                    Some(Ornament::Tremolo) => shaken.insert(note.key()),
                    Some(Ornament::Arpeggio) | None => {}
                    Some(_) => decorated.insert(note.key()),
                }
            }
            chord.near = keys.widened();
            chord.ornament = Keys(decorated.widened().0 | shaken.0);
        }
    }

    fn find_forks(&self, score: &Score) -> Vec<Vec<Fork>> {
        // The halves of a split bar share a number, so the notes are compared too.
        let mut passes = FxHashMap::<_, Vec<(Option<u32>, usize)>>::default();
        let mut bars = Vec::new();
        let mut first = 1;
        for chords in self.chords[1..].chunk_by(|a, b| a.measure == b.measure) {
            let number = |measure: usize| score.measures.get(measure).map(|bar| bar.number);
            let keys = chords.iter().fold(0, |keys, chord| keys | chord.keys.0);
            let measure = chords[0].measure;
            let (written, next) = ((number(measure), chords.len(), keys), number(measure + 1));
            let ways = passes.entry(written).or_default();
            if ways.len() < MOST_FORKS && next.is_some() && ways.iter().all(|way| way.0 != next) {
                ways.push((next, first));
            }
            bars.push((measure, written, next, first));
            first += chords.len();
        }
        let mut forks = vec![Vec::new(); score.measures.len().max(1)];
        for (measure, written, next, first) in bars {
            let others = passes[&written].iter().filter(|way| way.0 != next);
            forks[measure].extend(others.map(|way| Fork {
                shift: way.1 as isize - first as isize,
            }));
        }
        forks
    }
}
