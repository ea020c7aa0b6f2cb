//! Accompaniment figures.

use super::fingering::finger_line;
use super::voicing::{Shape, Span, spans};
use crate::compose::spelling::octaves_up;
use crate::compose::staves::Signature;
use crate::compose::tune::Tune;
use crate::score::{Hand, Note, Pitch, Quarters};

/// Softer than the melody's 80, so that playback is balanced.
const ACCOMPANYING_VELOCITY: u8 = 62;

/// `per_quarter` is how many notes a figure plays in a quarter note: 1, 2 or 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeftHand {
    Silent,
    /// The tune itself, an octave down.
    Melody,
    /// One held note for each chord.
    Bass,
    /// Held chords in close position.
    Chords,
    /// Close chords as an Alberti bass, or in three-four time as a waltz.
    Broken {
        per_quarter: i64,
    },
    /// Arpeggios over an octave.
    Flowing {
        per_quarter: i64,
    },
    /// Arpeggios over a tenth.
    Sweeping {
        per_quarter: i64,
    },
}

/// Which notes of a voicing, counted from the bass, are struck at each step.
type Figure = &'static [&'static [usize]];

const WALTZ: Figure = &[&[0], &[1, 2], &[1, 2]];
const SEE_SAW: Figure = &[&[0], &[1]];
const ALBERTI: Figure = &[&[0], &[2], &[1], &[2]];
const RISING: Figure = &[&[0], &[1], &[2]];
const ROCKING: Figure = &[&[0], &[1], &[2], &[1]];
const ROCKING_IN_THREE: Figure = &[&[0], &[1], &[2], &[1], &[2], &[1]];
const CLIMBING: Figure = &[&[0], &[1], &[2], &[3]];
const ARCH: Figure = &[&[0], &[1], &[2], &[3], &[2], &[1]];
const LONG_ARCH: Figure = &[&[0], &[1], &[2], &[1], &[3], &[1], &[2], &[1]];

impl LeftHand {
    pub(super) fn play(self, tune: &Tune, right_hand: &[Note]) -> Vec<Note> {
        let shape = match self {
            Self::Silent => return Vec::new(),
            Self::Melody => return melody_below(tune),
            Self::Bass => Shape::Single,
            Self::Chords | Self::Broken { .. } => Shape::Close,
            Self::Flowing { .. } => Shape::Open,
            Self::Sweeping { .. } => Shape::Wide,
        };
        let spans = spans(tune, right_hand);
        let mut notes = Vec::new();
        for (span, voicing) in spans.iter().zip(shape.voice(&spans)) {
            match self
                .figure(span, voicing.len(), tune.signature)
                .filter(|_| span.end < tune.end())
            {
                Some((figure, step)) => notes.extend(figured(span, &voicing, figure, step)),
                None => {
                    let reachable = voicing.into_iter().take(3);
                    notes.extend(
                        reachable.map(|pitch| note(span.start, span.end - span.start, pitch)),
                    );
                }
            }
        }
        if self == Self::Bass {
            finger_line(&mut notes);
        }
        notes
    }

    /// The figure for a voicing of `size` notes and the length of its steps, unless the chord is to be held.
    fn figure(self, span: &Span, size: usize, signature: Signature) -> Option<(Figure, Quarters)> {
        let (Self::Broken { per_quarter }
        | Self::Flowing { per_quarter }
        | Self::Sweeping { per_quarter }) = self
        else {
            return None;
        };
        let broken = matches!(self, Self::Broken { .. });
        if broken && signature.metre.beats == 3 && per_quarter <= 2 {
            return Some((WALTZ, Quarters::ONE));
        }
        let step = Quarters::ONE / per_quarter.max(if signature.is_compound() { 2 } else { 1 });
        let steps = (span.end - span.start).0 / step.0;
        let figure = match size {
            4 if steps % 8 == 0 => LONG_ARCH,
            4 if steps % 6 == 0 => ARCH,
            4 if steps % 4 == 0 => CLIMBING,
            2 if steps % 3 == 0 => WALTZ,
            2 => SEE_SAW,
            _ if steps % 6 == 0 && !(signature.is_compound() && per_quarter < 4) => {
                ROCKING_IN_THREE
            }
            _ if steps % 3 == 0 => RISING,
            _ if broken => ALBERTI,
            _ => ROCKING,
        };
        Some((figure, step))
    }
}

fn figured(span: &Span, voicing: &[Pitch], figure: Figure, step: Quarters) -> Vec<Note> {
    let onsets = (0..)
        .map(|count| span.start + step * count)
        .take_while(|onset| *onset < span.end);
    let mut notes = Vec::new();
    for (onset, struck) in onsets.zip(figure.iter().cycle()) {
        // A lone bass note would not tell the harmony.
        let struck = if span.end - span.start == step {
            &[0, 1, 2]
        } else {
            *struck
        };
        let pitches = struck
            .iter()
            .filter_map(|&index| voicing.get(index).copied());
        notes.extend(pitches.map(|pitch| note(onset, step.min(span.end - onset), pitch)));
    }
    notes
}

fn note(onset: Quarters, duration: Quarters, pitch: Pitch) -> Note {
    Note {
        velocity: ACCOMPANYING_VELOCITY,
        ..Note::new(onset, duration, pitch, Hand::Left)
    }
}

fn melody_below(tune: &Tune) -> Vec<Note> {
    let lowered = |note: &Note| Note {
        pitch: octaves_up(note.pitch, -1),
        hand: Hand::Left,
        ..*note
    };
    let mut notes: Vec<_> = tune.melody.iter().map(lowered).collect();
    finger_line(&mut notes);
    notes
}
