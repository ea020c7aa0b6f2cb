//! Everything in a file, and the choice of what a pianist plays from it.

use std::collections::BTreeMap;

use super::{ReadError, limits};
use crate::score::{
    Hand, HandSource, Measure, Note, PlayedNote, Route, Score, TempoMap, Timing, split_hands,
};
use crate::text::searchable;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Instrument {
    Piano,
    /// An organ, or a part that names no instrument.
    Keyboard,
    Other,
    /// A drum kit outside the usual drum channel.
    Drums,
}

impl Instrument {
    pub(super) fn from_name(name: &str) -> Option<Self> {
        let name = searchable(name);
        let piano = [
            "pian",
            "pno",
            "klav",
            "clav",
            "cemb",
            "harpsi",
            "keyb",
            "fortep",
            "flugel",
            "ピアノ",
            "钢琴",
        ];
        (piano.iter().any(|word| name.contains(word)) || hand_named(&name).is_some())
            .then_some(Self::Piano)
    }

    /// `program` is General MIDI's, from 0.
    pub(super) fn from_program(program: u8) -> Self {
        match program {
            0..=7 => Self::Piano,
            16..=20 => Self::Keyboard,
            _ => Self::Other,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Part {
    pub name: String,
    pub instrument: Instrument,
    /// The notes of each staff, from the top. A MIDI part has one.
    pub staves: Vec<Vec<Note>>,
}

impl Part {
    pub fn note_count(&self) -> usize {
        self.staves.iter().map(Vec::len).sum()
    }
}

#[derive(Clone, Debug)]
pub struct Document {
    pub title: String,
    pub composer: String,
    /// The pitched parts that have notes.
    pub parts: Vec<Part>,
    pub measures: Vec<Measure>,
    pub route: Option<Route>,
    pub tempo: TempoMap,
    pub timing: Timing,
    /// What tells the lines of this file apart.
    pub divided_by: HandSource,
    pub warnings: Vec<String>,
}

impl Document {
    pub(super) fn checked(mut self) -> Result<Self, ReadError> {
        self.parts.retain(|part| part.note_count() > 0);
        let names = self.parts.iter_mut().map(|part| &mut part.name);
        for text in names.chain([&mut self.title, &mut self.composer]) {
            text.truncate(text.floor_char_boundary(limits::TEXT_BYTES));
        }
        let notes = || {
            self.parts
                .iter()
                .flat_map(|part| part.staves.iter().flatten())
        };
        let mut plays = vec![usize::from(self.route.is_none()); self.measures.len()];
        let mut seconds = 0.0;
        for &index in self.route.iter().flat_map(|route| &route.with_repeats) {
            plays[index] += 1;
        }
        for (bar, plays) in self.measures.iter().zip(&plays) {
            seconds += (self.tempo.seconds_at(bar.end()) - self.tempo.seconds_at(bar.start))
                * *plays as f64;
        }
        limits::HOURS.check((seconds / 3600.0) as usize)?;
        let plays_of = |note: &Note| {
            plays[self
                .measures
                .partition_point(|bar| bar.start <= note.onset)
                .saturating_sub(1)]
        };
        limits::NOTES.check(notes().map(|note| plays_of(note).max(1)).sum())?;
        Ok(self)
    }

    /// Every pitched note, with no regard to hands.
    pub fn full_score(&self) -> Score {
        self.score_of(
            self.parts
                .iter()
                .flat_map(|part| part.staves.concat())
                .collect(),
        )
    }

    /// Indices of the parts that a pianist would play.
    pub fn piano_parts(&self) -> Vec<usize> {
        let best = self
            .parts
            .iter()
            .map(|part| part.instrument)
            .min()
            .filter(|best| *best != Instrument::Drums);
        let mut chosen: Vec<_> = (0..self.parts.len())
            .filter(|&index| Some(self.parts[index].instrument) == best)
            .collect();
        if best != Some(Instrument::Piano)
            && chosen
                .iter()
                .any(|&index| self.parts[index].staves.len() > 1)
        {
            chosen.retain(|&index| self.parts[index].staves.len() > 1);
        } else if best == Some(Instrument::Other) {
            // A band with no piano: its two busiest parts come nearest to two hands.
            chosen.sort_by_key(|&index| std::cmp::Reverse(self.parts[index].note_count()));
            chosen.truncate(2);
            chosen.sort_unstable();
        }
        chosen
    }

    /// The parts with these indices, or the piano parts if none are given, shared between two hands.
    pub fn piano_score(&self, chosen: &[usize]) -> Result<Score, ReadError> {
        let chosen = if chosen.is_empty() {
            self.piano_parts()
        } else {
            chosen.to_vec()
        };
        let mut lines = Vec::new();
        for index in chosen {
            let part = self
                .parts
                .get(index)
                .ok_or(ReadError::NoSuchPart(index + 1))?;
            let staves = part
                .staves
                .iter()
                .enumerate()
                .filter(|(_, notes)| !notes.is_empty());
            lines.extend(staves.map(|(staff, notes)| Line {
                notes,
                hand: hand_of_staff(part, staff),
            }));
        }
        let hands = match &lines[..] {
            [] => return Err(ReadError::NoNotes),
            [only] if only.hand.is_none() && self.divided_by != HandSource::Staff => {
                return Ok(self.guessed(only.notes));
            }
            [only] => vec![only.hand.unwrap_or(if only.mean_key() < 57.0 {
                Hand::Left
            } else {
                Hand::Right
            })],
            [a, b] if a.hand.is_none() || b.hand.is_none() => {
                if a.mean_key() >= b.mean_key() {
                    Hand::BOTH.to_vec()
                } else {
                    vec![Hand::Left, Hand::Right]
                }
            }
            _ => self.hands_by_vote(&lines),
        };
        let mut voices = BTreeMap::new();
        let mut notes = Vec::with_capacity(lines.iter().map(|line| line.notes.len()).sum());
        for (line, hand) in lines.iter().zip(hands) {
            let first_voice: &mut u8 = voices.entry(hand).or_default();
            notes.extend(line.notes.iter().map(|note| Note {
                hand,
                voice: note.voice.saturating_add(*first_voice),
                ..*note
            }));
            *first_voice = first_voice.saturating_add(4);
        }
        Ok(self.score_of(notes))
    }

    fn score_of(&self, notes: Vec<Note>) -> Score {
        Score {
            title: self.title.clone(),
            composer: self.composer.clone(),
            route: self.route.clone(),
            hand_source: self.divided_by,
            timing: self.timing,
            ..Score::new(notes, self.measures.clone(), self.tempo.clone())
        }
    }

    fn guessed(&self, notes: &[Note]) -> Score {
        let mut score = self.score_of(notes.to_vec());
        score.guess_hands();
        score
    }

    /// Gives each line that has no hand yet to the one that would play most of its notes.
    fn hands_by_vote(&self, lines: &[Line]) -> Vec<Hand> {
        if let Some(hands) = lines.iter().map(|line| line.hand).collect() {
            return hands;
        }
        let clock = self.score_of(Vec::new());
        let numbered = lines
            .iter()
            .enumerate()
            .flat_map(|(index, line)| line.notes.iter().map(move |note| (index, note)));
        let mut played: Vec<(usize, PlayedNote)> = numbered
            .map(|(index, note)| (index, clock.sounded(note)))
            .collect();
        played.sort_by_key(|(_, note)| note.onset);
        let (owners, played): (Vec<_>, Vec<_>) = played.into_iter().unzip();
        let mut lead = vec![0i64; lines.len()];
        for (owner, hand) in owners.into_iter().zip(split_hands(&played)) {
            lead[owner] += if hand == Hand::Right { 1 } else { -1 };
        }
        let voted = |lead: i64| if lead >= 0 { Hand::Right } else { Hand::Left };
        lines
            .iter()
            .zip(lead)
            .map(|(line, lead)| line.hand.unwrap_or(voted(lead)))
            .collect()
    }
}

/// A staff, track or channel.
struct Line<'a> {
    notes: &'a [Note],
    hand: Option<Hand>,
}

impl Line<'_> {
    fn mean_key(&self) -> f64 {
        self.notes
            .iter()
            .map(|note| f64::from(note.key()))
            .sum::<f64>()
            / self.notes.len() as f64
    }
}

fn hand_of_staff(part: &Part, staff: usize) -> Option<Hand> {
    match (staff, part.staves.len()) {
        (_, 1) => hand_named(&searchable(&part.name)),
        (0, _) => Some(Hand::Right),
        (staff, staves) => (staff + 1 == staves).then_some(Hand::Left),
    }
}

fn hand_named(name: &str) -> Option<Hand> {
    name.split(' ').find_map(|word| match word {
        "right" | "rh" | "upper" | "rechts" | "droite" => Some(Hand::Right),
        "left" | "lh" | "lower" | "links" | "gauche" => Some(Hand::Left),
        _ => None,
    })
}
