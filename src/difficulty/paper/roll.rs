//! The paper's piano roll, and its pitch-shifted copies.

use rand::seq::SliceRandom;
use rand_pcg::Pcg64;
use tch::Tensor;

use crate::score::Score;

const KEYS: usize = 88;
const LOWEST_KEY: usize = 21;
/// A row for each key that is down, then one for each key that was already down.
pub const ROWS: usize = 2 * KEYS;

#[derive(Clone, Debug, PartialEq)]
pub struct Roll {
    /// Each note's key, from 0 for the lowest A, and its first and last step.
    notes: Vec<(usize, usize, usize)>,
    pub steps: usize,
    /// From 0 for beginner.
    pub class: usize,
}

impl Roll {
    /// A beat is a quarter note. A note shorter than a step takes one.
    pub fn new(score: &Score, steps_per_beat: u32, class: usize) -> Self {
        let step = |time: f64| (time * f64::from(steps_per_beat)).round() as usize;
        let placed = score.notes.iter().filter_map(|note| {
            let key = usize::from(note.key()).checked_sub(LOWEST_KEY)?;
            let first = step(note.onset.as_f64());
            let last = step(note.end().as_f64()).max(first + 1) - 1;
            (key < KEYS).then_some((key, first, last))
        });
        let notes: Vec<_> = placed.collect();
        Self {
            steps: notes.iter().map(|note| note.2 + 1).max().unwrap_or(1),
            notes,
            class,
        }
    }

    /// `None` if a note would leave the keyboard.
    fn shifted(&self, semitones: isize) -> Option<Self> {
        let moved = |&(key, first, last): &(usize, usize, usize)| {
            let key = key
                .checked_add_signed(semitones)
                .filter(|key| *key < KEYS)?;
            Some((key, first, last))
        };
        Some(Self {
            notes: self.notes.iter().map(moved).collect::<Option<_>>()?,
            ..*self
        })
    }
}

/// `[rolls, steps, ROWS]`. Shorter rolls begin with silence, so that all end together.
pub fn stacked(rolls: &[&Roll]) -> Tensor {
    let steps = rolls.iter().map(|roll| roll.steps).max().unwrap_or(1);
    let mut cells = vec![0.0_f32; steps * rolls.len() * ROWS];
    for (index, roll) in rolls.iter().enumerate() {
        for &(key, first, last) in &roll.notes {
            for step in first..=last {
                let column = ((index + 1) * steps - roll.steps + step) * ROWS;
                cells[column + key] = 1.0;
                cells[column + KEYS + key] = f32::from(step > first);
            }
        }
    }
    Tensor::from_slice(&cells).view([rolls.len() as i64, steps as i64, ROWS as i64])
}

/// Up to `per_class` shifted copies for each class, nearest shifts first, and no original.
pub fn shifted_copies(rolls: &[&Roll], per_class: usize, random: &mut Pcg64) -> Vec<Roll> {
    let mut rolls = rolls.to_vec();
    rolls.shuffle(random);
    rolls.sort_by_key(|roll| roll.class);
    let of_class = |class: &[&Roll]| {
        let shifts = (1..KEYS as isize).flat_map(|away| [away, -away]);
        let copies = shifts.flat_map(|by| class.iter().filter_map(move |roll| roll.shifted(by)));
        copies.take(per_class).collect::<Vec<_>>()
    };
    let classes = rolls.chunk_by(|a, b| a.class == b.class);
    classes.flat_map(of_class).collect()
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::score::{Hand, Note, Pitch, Quarters, TempoMap};

    fn roll(key: u8, class: usize) -> Roll {
        let note = |at| {
            let pitch = Pitch::spelled(key, 0);
            Note::new(Quarters::whole(at), Quarters::ONE, pitch, Hand::Right)
        };
        let score = Score::new(vec![note(0), note(1)], Vec::new(), TempoMap::steady(60.0));
        Roll::new(&score, 2, class)
    }

    #[test]
    fn a_repeated_note_differs_from_a_held_one_in_the_second_half_of_the_rows() {
        let cells = stacked(&[&roll(60, 0)]);
        let row = |row| [0, 1, 2, 3].map(|step| cells.int64_value(&[0, step, row]));
        assert_eq!(cells.size(), [1, 4, 176]);
        assert_eq!(row(39), [1, 1, 1, 1]);
        assert_eq!(row(88 + 39), [0, 1, 0, 1]);
    }

    #[test]
    fn copies_balance_the_classes_and_stay_on_the_keyboard() {
        let originals = [&roll(60, 0), &roll(80, 0), &roll(108, 1)];
        let copies = shifted_copies(&originals, 6, &mut Pcg64::seed_from_u64(0));
        assert_eq!(copies.iter().filter(|copy| copy.class == 1).count(), 6);
        assert_eq!(copies.len(), 12);
        assert!(copies.iter().all(|copy| copy.notes[0].0 < KEYS));
        assert!(copies.iter().all(|copy| !originals.contains(&copy)));
    }
}
