//! Cuts each hand's lines at the barlines and writes them as events.

use super::quantise::quantise;
use super::rhythm::{Piece, missing_start, spell};
use super::voices::{Chord, Line, lines};
use super::{Bar, Event, Head, Staff, Stem, Value, accidentals, beams, clefs};
use crate::score::{Clef, Hand, Quarters, Score};

/// More keys than two hands and a forearm hold. Bounds the work on a chord tied over many bars.
const MOST_TIED: usize = 32;

/// What the notation is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    /// Easy to read in few cells: two voices a staff, octave signs, and no rests for staccato.
    Screen,
    /// True to the length of every note that lies on a grid.
    Print,
}

/// One [`Bar`] for each of the score's measures. Every note has exactly one head that is not
/// tied back.
pub fn write_out(score: &Score, medium: Medium) -> Vec<Bar> {
    if score.measures.is_empty() {
        return Vec::new();
    }
    let [right, left] = Hand::BOTH.map(|hand| staves(score, hand, medium));
    right.into_iter().zip(left).map(Bar::from).collect()
}

fn staves(score: &Score, hand: Hand, medium: Medium) -> Vec<Staff> {
    let most_voices = match medium {
        Medium::Screen => 2,
        Medium::Print => 8,
    };
    let lines = lines(score, quantise(score, hand, medium), most_voices);
    let mut staves: Vec<_> = (0..score.measures.len())
        .map(|index| {
            let mut voices: Vec<_> = lines
                .iter()
                .filter_map(|line| voice(score, index, line))
                .collect();
            if voices.is_empty() {
                voices.push(silence(score, index));
            }
            Staff {
                clef: Clef::Treble,
                clef_changes: Vec::new(),
                octave: 0,
                voices,
            }
        })
        .collect();
    clefs::choose(score, hand, &mut staves);
    accidentals::mark(&score.measures, &mut staves);
    for (index, staff) in staves.iter_mut().enumerate() {
        clefs::place_heads(staff, medium == Medium::Screen);
        beams::join(
            staff,
            score.measures[index].metre,
            missing_start(&score.measures, index),
            medium,
        );
    }
    staves
}

/// A full bar's rest is a whole rest in any metre.
fn silence(score: &Score, index: usize) -> Vec<Event> {
    let bar = &score.measures[index];
    if bar.length == bar.metre.bar_length() {
        vec![rest(Quarters::ZERO, bar.length, Value::WHOLE)]
    } else {
        events(score, index, &[], &[])
    }
}

/// What `line` has in bar `index`, if anything.
fn voice(score: &Score, index: usize, line: &Line) -> Option<Vec<Event>> {
    let bar = &score.measures[index];
    let chords = &line.chords[line.chords.partition_point(|chord| chord.end <= bar.start)..];
    let chords = &chords[..chords.partition_point(|chord| chord.onset < bar.end())];
    let graces = &line.graces[line.graces.partition_point(|grace| grace.onset < bar.start)..];
    let is_last = index + 1 == score.measures.len();
    let graces = &graces[..graces.partition_point(|grace| is_last || grace.onset < bar.end())];
    (chords.len() + graces.len() > 0).then(|| events(score, index, chords, graces))
}

fn events(score: &Score, index: usize, chords: &[Chord], graces: &[Chord]) -> Vec<Event> {
    let bar = &score.measures[index];
    let origin = bar.start - missing_start(&score.measures, index);
    let mut cuts: Vec<_> = chords
        .iter()
        .chain(graces)
        .flat_map(|chord| [chord.onset, chord.end])
        .chain([bar.start, bar.end()])
        .map(|time| time.max(bar.start).min(bar.end()) - origin)
        .collect();
    cuts.sort_unstable();
    cuts.dedup();
    let chord_in = |stretch: usize| {
        let time = origin + cuts[stretch];
        chords
            .get(chords.partition_point(|chord| chord.end <= time))
            .filter(|chord| chord.onset <= time)
    };
    let main = |piece: Piece| {
        let onset = origin + piece.start;
        Event {
            tuplet: piece.tuplet,
            heads: chord_in(piece.stretch).map_or(Vec::new(), |chord| {
                heads(score, chord, onset, onset + piece.length)
            }),
            ..rest(onset - bar.start, piece.length, piece.value)
        }
    };
    let grace = |chord: &Chord| Event {
        grace: chord.grace,
        heads: heads(score, chord, chord.onset, chord.end),
        ..rest(chord.onset - bar.start, Quarters::ZERO, Value::EIGHTH)
    };
    let pieces = spell(&cuts, |stretch| chord_in(stretch).is_none(), bar.metre);
    let mut events: Vec<_> = pieces
        .into_iter()
        .map(main)
        .chain(graces.iter().map(grace))
        .collect();
    events.sort_by_key(Event::moment);
    events
}

/// The heads for the part of `chord` in `from..to`.
fn heads(score: &Score, chord: &Chord, from: Quarters, to: Quarters) -> Vec<Head> {
    let tied_back = chord.onset < from;
    let count = if tied_back { MOST_TIED } else { usize::MAX };
    let head = |(rank, &note): (usize, &usize)| Head {
        note,
        pitch: score.notes[note].pitch,
        place: 0,
        accidental: None,
        tied_back,
        tied_on: to < chord.end && rank < MOST_TIED,
    };
    let mut heads: Vec<_> = chord
        .notes
        .iter()
        .enumerate()
        .take(count)
        .map(head)
        .collect();
    heads.sort_by_key(|head| head.pitch.staff_step());
    heads
}

fn rest(offset: Quarters, duration: Quarters, value: Value) -> Event {
    Event {
        offset,
        duration,
        value,
        tuplet: None,
        heads: Vec::new(),
        grace: 0,
        stem: Stem::Up,
        shares_staff: false,
        beam: None,
        hidden: false,
    }
}
