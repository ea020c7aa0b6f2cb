//! The bars being practised, sorted into what the player owes and what is played for them.

use std::ops::Range;

use super::{Mode, Setup};
use crate::score::{Note, Ornament, Quarters, Score, Timing};

/// Notes of a recording that start within this many seconds are one chord.
const TOGETHER: f64 = 0.04;
/// Semitones that an ornament reaches from its note.
const ORNAMENT_REACH: u8 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Due,
    /// The player's, but never missed: a grace note, or the second note of a unison.
    Optional,
    /// Played for the player.
    Backing,
    Silent,
}

/// A chord that has something due in it.
#[derive(Clone, Debug)]
pub struct Step {
    pub onset: Quarters,
    /// Indices into the score's notes, of every role.
    pub notes: Range<usize>,
    /// A bit for each due key.
    due: u128,
    /// A bit for each key that is no mistake from here to the next step, though not asked for.
    free: u128,
    pub rolled: bool,
}

impl Step {
    pub fn asks_for(&self, key: u8) -> bool {
        self.due & bit(key) != 0
    }

    pub fn allows(&self, key: u8) -> bool {
        self.free & bit(key) != 0
    }
}

/// Nothing for a number that is no MIDI key.
pub fn bit(key: u8) -> u128 {
    1_u128.checked_shl(key.into()).unwrap_or(0)
}

#[derive(Clone, Debug)]
pub struct Passage {
    /// Indices into the score's bars.
    pub bars: Range<usize>,
    pub span: Range<Quarters>,
    /// Indices into the score's notes.
    pub notes: Range<usize>,
    /// One for each note of the score.
    pub roles: Vec<Role>,
    pub steps: Vec<Step>,
    /// A bit for each key that is written.
    keys: u128,
}

impl Passage {
    pub fn new(score: &Score, setup: &Setup) -> Self {
        let bars = setup.passage.and_then(|bars| score.find_bars(bars));
        let bars = bars.unwrap_or(0..score.measures.len());
        let span = match &score.measures[bars.clone()] {
            [] => Quarters::ZERO..Quarters::ZERO,
            all @ [first, ..] => first.start..all[all.len() - 1].end(),
        };
        let mut passage = Self {
            notes: score.notes_between(span.start, span.end),
            bars,
            span,
            roles: vec![Role::Silent; score.notes.len()],
            steps: Vec::new(),
            keys: 0,
        };
        let mut ornaments = Ornaments([Quarters::ZERO; 128]);
        let mut first = passage.notes.start;
        while first < passage.notes.end {
            let reach = chord_reach(score, score.notes[first].onset);
            let rest = score.notes[first..passage.notes.end].iter();
            let chord = first..first + rest.take_while(|note| note.onset <= reach).count();
            first = chord.end;
            passage.add_chord(score, setup, chord, &mut ornaments);
        }
        passage
    }

    fn add_chord(
        &mut self,
        score: &Score,
        setup: &Setup,
        chord: Range<usize>,
        ornaments: &mut Ornaments,
    ) {
        let (notes, scope) = (&score.notes[chord.clone()], setup.scope());
        let is_due = |note: &&Note| scope.includes(note) && !note.is_grace();
        let due = (notes.iter().filter(is_due)).fold(0, |keys, note| keys | bit(note.key()));
        let (mut unclaimed, mut free) = (due, 0);
        for (note, role) in notes.iter().zip(&mut self.roles[chord.clone()]) {
            let key = bit(note.key());
            let doubles_the_player = due & key != 0 && !note.is_grace();
            *role = if is_due(&note) && unclaimed & key != 0 {
                unclaimed &= !key;
                Role::Due
            } else if scope.includes(note) {
                Role::Optional
            } else if !doubles_the_player && (setup.accompany || setup.hands.includes(note.hand)) {
                Role::Backing
            } else {
                Role::Silent
            };
            if !doubles_the_player {
                free |= key;
            }
            self.keys |= key;
            ornaments.add(note);
        }
        let onset = notes[0].onset;
        if due != 0 {
            let rolled = |note: &Note| note.ornament == Some(Ornament::Arpeggio) || note.is_grace();
            self.steps.push(Step {
                onset,
                notes: chord,
                due,
                free: 0,
                rolled: notes.iter().any(rolled),
            });
        }
        if let Some(step) = self.steps.last_mut() {
            step.free |= free | ornaments.keys_at(onset);
        }
    }

    pub fn has_key(&self, key: u8) -> bool {
        self.keys & bit(key) != 0
    }

    pub fn is_sounded(&self, note: usize, mode: Mode) -> bool {
        match self.roles[note] {
            Role::Backing => true,
            Role::Due | Role::Optional => mode == Mode::Listen,
            Role::Silent => false,
        }
    }

    /// Indices into the score's notes of those that are due in a step.
    pub fn due_in(&self, step: usize) -> impl Iterator<Item = usize> {
        let notes = self.steps.get(step).map_or(0..0, |step| step.notes.clone());
        notes.filter(|note| self.roles[*note] == Role::Due)
    }

    /// The first step at or after `time`.
    pub fn step_from(&self, time: Quarters) -> usize {
        self.steps.partition_point(|step| step.onset < time)
    }

    /// The last step at or before `time`.
    pub fn step_by(&self, time: Quarters) -> Option<usize> {
        self.step_from(time + Quarters(1)).checked_sub(1)
    }

    /// Past the last step, the end of the passage.
    pub fn onset_of(&self, step: usize) -> Quarters {
        self.steps
            .get(step)
            .map_or(self.span.end, |step| step.onset)
    }

    pub fn asks_for(&self, step: usize, key: u8) -> bool {
        self.steps.get(step).is_some_and(|step| step.asks_for(key))
    }

    /// Whether `key` is no mistake on the way to `step`.
    pub fn allows(&self, step: usize, key: u8) -> bool {
        let around = self.steps.iter().skip(step.saturating_sub(1));
        around.take(1 + step.min(1)).any(|step| step.allows(key))
    }
}

/// The last onset that belongs to a chord begun at `onset`.
fn chord_reach(score: &Score, onset: Quarters) -> Quarters {
    match score.timing {
        Timing::Notated => onset,
        Timing::Recorded => {
            onset + Quarters::from_f64(TOGETHER * score.tempo.bpm_at(onset).min(1e3) / 60.0)
        }
    }
}

/// By key, until when a written ornament may use it.
struct Ornaments([Quarters; 128]);

impl Ornaments {
    fn add(&mut self, note: &Note) {
        let reach = match note.ornament {
            None | Some(Ornament::Arpeggio) => return,
            Some(Ornament::Tremolo) => 0,
            Some(_) => ORNAMENT_REACH,
        };
        for key in note.key().saturating_sub(reach)..=(note.key() + reach).min(127) {
            let until = &mut self.0[usize::from(key)];
            *until = note.end().max(*until);
        }
    }

    fn keys_at(&self, time: Quarters) -> u128 {
        let keys = (0..).zip(&self.0).filter(|(_, until)| **until > time);
        keys.fold(0, |keys, (key, _)| keys | bit(key))
    }
}
