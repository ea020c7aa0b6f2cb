//! The melody, and the notes that the right hand adds beneath it.

use super::fingering::finger_line;
use crate::compose::harmony::Chord;
use crate::compose::spelling::{Name, octaves_up};
use crate::compose::tune::Tune;
use crate::score::{Note, Pitch, Quarters};

/// B3: anything lower belongs to the left hand.
const LOWEST_ADDED: u8 = 59;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RightHand {
    Silent,
    /// Fingered.
    Melody,
    /// A third or a sixth under the main notes.
    Intervals,
    /// Two notes of the chord under them.
    Chords,
    /// The melody doubled an octave up, with a chord note between on the main notes.
    Octaves,
}

impl RightHand {
    pub(super) fn play(self, tune: &Tune) -> Vec<Note> {
        let mut notes = tune.melody.clone();
        match self {
            Self::Silent => notes.clear(),
            Self::Melody => finger_line(&mut notes),
            Self::Intervals | Self::Chords | Self::Octaves => {
                notes = tune
                    .melody
                    .iter()
                    .flat_map(|note| self.thickened(note, tune))
                    .collect();
            }
        }
        notes
    }

    fn thickened(self, note: &Note, tune: &Tune) -> Vec<Note> {
        let mut top = *note;
        let mut added = Vec::new();
        if self == Self::Octaves {
            top.pitch = octaves_up(note.pitch, 1);
            // Anything quicker than an eighth is too quick for octaves.
            if note.duration * 2 >= Quarters::ONE {
                added.push(note.pitch);
            }
        }
        if let Some(chord) = chord_to_add(note, tune) {
            let count = if self == Self::Chords { 2 } else { 1 };
            added.extend(chord_notes_under(top.key(), chord).into_iter().take(count));
        }
        let under = added.into_iter().map(|pitch| Note { pitch, ..top });
        under.chain([top]).collect()
    }
}

/// The chord under a main note: one where the harmony changes, or a stressed or long chord note. The
/// chord must last as long as the note.
fn chord_to_add(note: &Note, tune: &Tune) -> Option<Chord> {
    let (signature, chord) = (tune.signature, tune.chord_at(note.onset)?);
    let starts = || tune.chords.iter().map(|(start, _)| *start);
    let long = signature.is_on_beat(note.onset) && note.duration > signature.metre.beat_length();
    let weighty = long || signature.is_stressed(note.onset);
    let main = starts().any(|start| start == note.onset)
        || (weighty && chord.pitch_of(note.key()).is_some());
    let outlasts = starts().any(|start| note.onset < start && start < note.end());
    (main && !outlasts).then_some(chord)
}

/// From a third to a sixth below `key`, the most telling first.
fn chord_notes_under(key: u8, chord: Chord) -> Vec<Pitch> {
    let keys = key.saturating_sub(9).max(LOWEST_ADDED)..=key.saturating_sub(3);
    let mut pitches: Vec<_> = keys.filter_map(|key| chord.pitch_of(key)).collect();
    pitches.sort_by_key(|pitch| {
        let name = Name::of(*pitch);
        let sweet = matches!(key - pitch.key(), 3 | 4 | 8 | 9);
        (name != chord.third(), !sweet, Some(name) != chord.seventh())
    });
    pitches
}
