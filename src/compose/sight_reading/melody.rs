//! Finds the notes that follow a plan's motifs most closely while keeping the rules of melody.

use super::form::Bar;
use super::stage::Stage;
use crate::compose::harmony::Chord;
use crate::compose::path::{cheapest_path, penalty};
use crate::compose::spelling::{Name, on_staff_step};
use crate::compose::staves::Signature;
use crate::compose::tune::Tune;
use crate::score::{Hand, Key, Note, Pitch, Quarters};

/// The price of a fault, which no likeness to a motif outweighs.
const FAULT: f32 = 50.0;
/// The staff step of D4, where a melody of an octave or more has its floor.
const LOWEST_STEP: i32 = 29;

/// A note of the plan that has no pitch yet.
struct Slot {
    onset: Quarters,
    length: Quarters,
    chord: Chord,
    /// The staff step that the motif asks for.
    goal: f32,
    opens_bar: bool,
    needs_chord_note: bool,
    closes: bool,
}

#[derive(Clone, Copy)]
struct Choice {
    pitch: Pitch,
    in_chord: bool,
}

pub fn write(plan: &[Bar], stage: &Stage, signature: Signature) -> Tune {
    let tonic = Name::tonic(signature.key);
    let home = tonic.at_or_above(60).staff_step();
    // Up to an octave, the compass is placed so that the tonic can be reached by step.
    let lowest = match stage.compass {
        ..7 => home,
        7 if home > LOWEST_STEP + 2 => home - 3,
        7 => home,
        _ => LOWEST_STEP,
    };
    let mut tune = Tune {
        signature,
        melody: Vec::new(),
        chords: Vec::new(),
    };
    let mut slots = Vec::new();
    for (bar, index) in plan.iter().zip(0..) {
        let start = signature.metre.bar_length() * index;
        tune.chords.extend(
            bar.chords
                .iter()
                .map(|&(offset, chord)| (start + offset, chord)),
        );
        let centre = lowest as f32 + bar.height * stage.compass as f32;
        slots.extend(bar_slots(bar, start, centre, signature));
    }
    let options = |slot: &Slot| {
        let choices =
            (lowest..=lowest + stage.compass).map(|step| choice(step, slot.chord, signature.key));
        choices.collect::<Vec<_>>()
    };
    let options: Vec<_> = slots.iter().map(options).collect();
    let chosen = cheapest_path(&options, |index, previous, &choice| {
        let slot = &slots[index];
        let moved = |&previous| motion_cost((&slots[index - 1], previous), (slot, choice), tonic);
        0.4 * (choice.pitch.staff_step() as f32 - slot.goal).abs()
            + penalty(slot.needs_chord_note && !choice.in_chord, 2.0 * FAULT)
            + penalty(slot.closes && Name::of(choice.pitch) != tonic, 4.0 * FAULT)
            + previous.map_or(0.0, moved)
    });
    let note = |(slot, choice): (&Slot, Choice)| {
        Note::new(slot.onset, slot.length, choice.pitch, Hand::Right)
    };
    tune.melody = slots.iter().zip(chosen).map(note).collect();
    tune
}

/// How much of a melody rocks between two notes, with a little added for leaps. From 0 up.
pub fn dullness(tune: &Tune) -> f32 {
    let steps: Vec<_> = tune
        .melody
        .iter()
        .map(|note| note.pitch.staff_step())
        .collect();
    let fault = |run: &[i32]| {
        penalty(run[0] == run[2], 1.0)
            + penalty(run[0] == run[2] && run[1] == run[3], 2.0)
            + penalty(run[0].abs_diff(run[1]) > 2, 0.7)
    };
    steps.windows(4).map(fault).sum::<f32>() / steps.len() as f32
}

fn bar_slots(bar: &Bar, start: Quarters, centre: f32, signature: Signature) -> Vec<Slot> {
    let mean = bar
        .motif
        .iter()
        .map(|(_, place)| *place as f32)
        .sum::<f32>()
        / bar.motif.len() as f32;
    let mut offset = Quarters::ZERO;
    let slot = |&(length, place): &(Quarters, i32)| {
        let at = offset;
        offset += length;
        let &(chord_start, chord) = bar.chords.iter().rfind(|(start, _)| *start <= at)?;
        Some(Slot {
            onset: start + at,
            length,
            chord,
            goal: centre + place as f32 - mean,
            opens_bar: at == Quarters::ZERO,
            needs_chord_note: at == chord_start
                || signature.is_stressed(at)
                || length > Quarters::ONE,
            closes: bar.closes,
        })
    };
    bar.motif.iter().filter_map(slot).collect()
}

/// The note on a staff step, with the accidental that `chord` gives its letter.
fn choice(step: i32, chord: Chord, key: Key) -> Choice {
    let plain = on_staff_step(step, key);
    let altered = |alter| Pitch {
        alter: plain.alter + alter,
        ..plain
    };
    let in_chord = |pitch: &Pitch| chord.names().any(|name| name == Name::of(*pitch));
    if let Some(pitch) = [0, 1, -1].map(altered).into_iter().find(in_chord) {
        return Choice {
            pitch,
            in_chord: true,
        };
    }
    // The step below a chord's raised third is raised too, as in the melodic minor.
    let augmented = chord.third() == Name::of(plain).above(9);
    Choice {
        pitch: altered(augmented.into()),
        in_chord: false,
    }
}

fn motion_cost((before, from): (&Slot, Choice), (slot, to): (&Slot, Choice), tonic: Name) -> f32 {
    let steps = to.pitch.staff_step() - from.pitch.staff_step();
    let size = steps.abs();
    let quick = before.length * 2 < Quarters::ONE;
    let shape = if slot.opens_bar {
        0.6 * (size - 1).max(0) as f32
    } else {
        (steps as f32 - (slot.goal - before.goal)).abs()
    };
    let left = Name::of(from.pitch);
    let resolving = slot.chord != before.chord
        && from.in_chord
        && slot.chord.root == before.chord.root.above(-1);
    let leads =
        left == tonic.above(5) || before.chord.seventh().is_some() && left == before.chord.third();
    // Six or more fifths apart is an augmented or diminished interval.
    let awkward = left.0.abs_diff(Name::of(to.pitch).0) >= 6;
    shape
        + penalty(size == 0, if quick { 8.0 } else { 1.8 })
        + penalty(quick && size > 2, 6.0)
        + penalty(slot.closes && size != 1, 6.0)
        + penalty(resolving && leads && steps != 1, 4.0)
        + penalty(
            resolving && Some(left) == before.chord.seventh() && steps != -1,
            4.0,
        )
        + penalty(!(from.in_chord && to.in_chord) && size != 1, FAULT)
        + penalty(awkward || size == 6 || size > 7, FAULT)
}
