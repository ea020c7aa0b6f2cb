//! Shares notes between the hands when nothing says who plays what.
//!
//! A beam search divides each chord at one point. It prefers hands that stay within their reach,
//! move little, do not cross and keep to their side of the music around them.

use super::{Hand, Micros, PlayedNote};

/// Notes this close to a chord's first are part of it.
const CHORD_SPREAD: Micros = Micros::from_millis(40);
const BEAM_WIDTH: usize = 6;
/// Chords on each side that make up the music around a chord.
const CONTEXT: usize = 6;
/// A single line no wider than this, in semitones, is a tune for one hand.
const WIDEST_TUNE: u8 = 24;

/// Costs, fitted by coordinate search on a quarter of the graded corpus.
mod weight {
    /// Each semitone by which a chord is wider than an octave.
    pub const OVER_OCTAVE: f32 = 1.2;
    pub const SPAN: f32 = 0.1;
    pub const FOURTH_NOTE: f32 = 0.63;
    /// The same, counting a note that the hand still holds.
    pub const OVER_OCTAVE_HELD: f32 = 0.92;
    pub const OUT_OF_REACH: f32 = 0.3;
    /// Playing while holding a note.
    pub const BUSY: f32 = 1.54;
    /// Each semitone moved, and each beyond an octave.
    pub const MOVE: f32 = 0.063;
    pub const LEAP: f32 = 0.15;
    /// How much cheaper moving gets for each second since the last note.
    pub const REST_RELIEF: f32 = 2.0;
    pub const FROM_HOME: f32 = 0.064;
    pub const NEW_LENGTH: f32 = 0.38;
    pub const AFTER_REST: f32 = 0.78;
    pub const CROSSING: f32 = 0.94;
    /// Each semitone into the other hand's side of the music, and of the keyboard.
    pub const SIDE: f32 = 0.05;
    pub const KEYBOARD_SIDE: f32 = 0.0075;
    /// Gained by dividing a chord between notes of different lengths, at a wide gap, or at all.
    pub const LENGTHS_DIFFER: f32 = 1.54;
    pub const GAP: f32 = 0.062;
    pub const BOTH_HANDS: f32 = 0.5;
}

#[derive(Clone, Copy)]
struct HandState {
    lowest: f32,
    highest: f32,
    /// A slow average of where the hand has been.
    home: f32,
    struck: Micros,
    /// The note that sounds on longest.
    held_key: f32,
    held_until: Micros,
    last_length: f32,
}

#[derive(Clone, Copy)]
struct Path {
    cost: f32,
    /// Right, then left.
    hands: [HandState; 2],
    /// The path that this one extends, and how many notes of the chord the left hand takes.
    choice: (u8, u8),
}

/// One hand for each of `notes`, which come in order of onset.
pub fn split_hands(notes: &[PlayedNote]) -> Vec<Hand> {
    let mut by_chord: Vec<(usize, PlayedNote)> = notes.iter().copied().enumerate().collect();
    let mut chords = Vec::new();
    let mut rest = by_chord.as_mut_slice();
    while let Some(&(_, first)) = rest.first() {
        let size = rest
            .iter()
            .take(32)
            .take_while(|(_, note)| note.onset - first.onset <= CHORD_SPREAD)
            .count();
        let (chord, later) = rest.split_at_mut(size);
        chord.sort_by_key(|(_, note)| note.key);
        chords.push(&*chord);
        rest = later;
    }
    if let Some(hand) = hand_of_tune(notes, chords.len()) {
        return vec![hand; notes.len()];
    }
    let mut hands = vec![Hand::Right; notes.len()];
    for (chord, left_count) in chords.iter().zip(best_divisions(&chords)) {
        for (index, _) in &chord[..left_count] {
            hands[*index] = Hand::Left;
        }
    }
    hands
}

fn hand_of_tune(notes: &[PlayedNote], chords: usize) -> Option<Hand> {
    let range = super::KeyRange::spanning(notes.iter().map(|note| note.key))?;
    let overlaps = notes
        .array_windows()
        .filter(|[a, b]| a.release > b.release)
        .count();
    let one_line = (notes.len() - chords + overlaps) * 20 <= notes.len();
    let hand = if range.lowest / 2 + range.highest / 2 < 58 {
        Hand::Left
    } else {
        Hand::Right
    };
    (one_line && range.highest - range.lowest <= WIDEST_TUNE).then_some(hand)
}

type Chord<'a> = &'a [(usize, PlayedNote)];

fn best_divisions(chords: &[Chord]) -> Vec<usize> {
    let resting = |key: f32| HandState {
        lowest: key,
        highest: key,
        home: key,
        struck: Micros::from_millis(-10_000),
        held_key: key,
        held_until: Micros(i64::MIN / 2),
        last_length: 0.0,
    };
    let centre = if chords.is_empty() {
        60.0
    } else {
        middle_around(chords, 0)
    };
    let mut beam = vec![Path {
        cost: 0.0,
        hands: [resting(centre + 7.0), resting(centre - 7.0)],
        choice: (0, 0),
    }];
    let mut choices = Vec::with_capacity(chords.len());
    let mut next = Vec::new();
    for (place, chord) in chords.iter().enumerate() {
        let middle = middle_around(chords, place);
        let shapes = || (0..=chord.len()).map(|left| (left, shape_cost(chord, left, middle)));
        let cheapest = shapes().map(|(_, cost)| cost).fold(f32::MAX, f32::min);
        // Movement never makes up for a much worse shape.
        for (left, shape) in shapes().filter(|(_, cost)| *cost < cheapest + 12.0) {
            let shares = [Share::of(&chord[left..]), Share::of(&chord[..left])];
            for (parent, path) in beam.iter().enumerate() {
                let mut extended = Path {
                    cost: path.cost + shape,
                    hands: path.hands,
                    choice: (parent as u8, left as u8),
                };
                for (side, share) in shares.iter().enumerate() {
                    if let Some(share) = share {
                        extended.cost += share.cost_after(&path.hands[side])
                            + share.crossing(&path.hands[1 - side], side);
                        share.play(&mut extended.hands[side]);
                    }
                }
                next.push(extended);
            }
        }
        next.sort_unstable_by(|a, b| a.cost.total_cmp(&b.cost));
        let best = next[0].cost;
        beam.clear();
        for path in next.drain(..) {
            let same_place = |kept: &Path| {
                (0..2).all(|side| {
                    let (a, b) = (&kept.hands[side], &path.hands[side]);
                    a.struck == b.struck
                        && a.lowest == b.lowest
                        && a.highest == b.highest
                        && (a.home - b.home).abs() < 1.0
                })
            };
            if beam.len() < BEAM_WIDTH && !beam.iter().any(same_place) {
                beam.push(Path {
                    cost: path.cost - best,
                    ..path
                });
            }
        }
        choices.push(std::array::from_fn::<_, BEAM_WIDTH, _>(|rank| {
            beam.get(rank).map_or((0, 0), |path| path.choice)
        }));
    }
    let mut rank = 0;
    let mut divisions: Vec<usize> = choices
        .iter()
        .rev()
        .map(|step| {
            let (parent, left) = step[rank];
            rank = parent.into();
            left.into()
        })
        .collect();
    divisions.reverse();
    divisions
}

/// Halfway between the lowest and the highest key near a chord.
fn middle_around(chords: &[Chord], place: usize) -> f32 {
    let near = &chords[place.saturating_sub(CONTEXT)..(place + CONTEXT + 1).min(chords.len())];
    let lowest = near.iter().map(|chord| chord[0].1.key).min().unwrap_or(60);
    let highest = near
        .iter()
        .map(|chord| chord[chord.len() - 1].1.key)
        .max()
        .unwrap_or(60);
    (f32::from(lowest) + f32::from(highest)) / 2.0
}

/// What a division costs wherever the hands were before.
fn shape_cost(chord: Chord, left: usize, middle: f32) -> f32 {
    let mut cost = 0.0;
    for (share, side) in [(&chord[..left], 1.0), (&chord[left..], -1.0)] {
        let (Some((_, low)), Some((_, high))) = (share.first(), share.last()) else {
            continue;
        };
        let span = f32::from(high.key - low.key);
        cost += weight::OVER_OCTAVE * (span - 12.0).clamp(0.0, 12.0)
            + weight::SPAN * span
            + weight::FOURTH_NOTE * (share.len() as f32 - 3.0).max(0.0);
        for (_, note) in share {
            let key = f32::from(note.key);
            cost += side
                * (weight::SIDE * (key - middle).clamp(-12.0, 12.0)
                    + weight::KEYBOARD_SIDE * (key - 62.0));
        }
    }
    if let (Some((_, below)), Some((_, above))) = (chord[..left].last(), chord.get(left)) {
        let end_apart = (below.release - above.release).0.abs() > 60_000;
        cost -= weight::LENGTHS_DIFFER * f32::from(end_apart)
            + weight::GAP * f32::from(above.key - below.key).min(12.0)
            + weight::BOTH_HANDS;
    }
    cost
}

/// The notes of a chord that one hand takes.
struct Share {
    lowest: f32,
    highest: f32,
    onset: Micros,
    longest: PlayedNote,
    length: f32,
}

impl Share {
    fn of(notes: Chord) -> Option<Self> {
        let longest = notes
            .iter()
            .map(|(_, note)| *note)
            .max_by_key(|note| note.release)?;
        let (lowest, highest) = (notes[0].1.key.into(), notes[notes.len() - 1].1.key.into());
        let length = ((longest.release - longest.onset).as_seconds() as f32 + 0.05).ln();
        Some(Self {
            lowest,
            highest,
            onset: longest.onset,
            longest,
            length,
        })
    }

    fn cost_after(&self, hand: &HandState) -> f32 {
        let rested = (self.onset - hand.struck).as_seconds() as f32;
        let moved = ((self.lowest - hand.lowest).abs() + (self.highest - hand.highest).abs()) / 2.0;
        let mut cost = (weight::MOVE * moved.min(16.0)
            + weight::LEAP * (moved - 12.0).clamp(0.0, 12.0))
            / (1.0 + weight::REST_RELIEF * rested);
        cost += weight::FROM_HOME * ((self.lowest + self.highest) / 2.0 - hand.home).abs();
        cost += weight::NEW_LENGTH * (self.length - hand.last_length).abs().min(1.5);
        if hand.held_until > self.onset + CHORD_SPREAD {
            let span = self.highest.max(hand.held_key) - self.lowest.min(hand.held_key);
            cost += weight::BUSY
                + weight::OVER_OCTAVE_HELD * (span - 12.0).clamp(0.0, 8.0)
                + weight::OUT_OF_REACH * f32::from(span > 12.0);
        } else if hand.held_until + CHORD_SPREAD < self.onset {
            cost += weight::AFTER_REST;
        }
        cost
    }

    fn crossing(&self, other: &HandState, side: usize) -> f32 {
        let crosses = if side == 0 {
            self.lowest < other.highest
        } else {
            self.highest > other.lowest
        };
        weight::CROSSING * f32::from(crosses && other.held_until + CHORD_SPREAD > self.onset)
    }

    fn play(&self, hand: &mut HandState) {
        (hand.lowest, hand.highest, hand.struck, hand.last_length) =
            (self.lowest, self.highest, self.onset, self.length);
        hand.home += 0.25 * ((self.lowest + self.highest) / 2.0 - hand.home);
        if self.longest.release >= hand.held_until {
            (hand.held_key, hand.held_until) = (self.longest.key.into(), self.longest.release);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(notes: &[(i64, i64, u8)]) -> String {
        let played = |&(onset, length, key): &(i64, i64, u8)| PlayedNote {
            onset: Micros::from_millis(onset * 250),
            release: Micros::from_millis((onset + length) * 250),
            key,
            velocity: 80,
        };
        let hands = split_hands(&notes.iter().map(played).collect::<Vec<_>>());
        hands
            .iter()
            .map(|hand| if *hand == Hand::Left { 'L' } else { 'R' })
            .collect()
    }

    #[test]
    fn an_alberti_bass_above_middle_c_stays_in_the_left_hand() {
        let notes = [
            (0, 1, 60),
            (0, 4, 76),
            (1, 1, 67),
            (2, 1, 64),
            (3, 1, 67),
            (4, 1, 60),
            (4, 2, 79),
            (5, 1, 67),
        ];
        assert_eq!(split(&notes), "LRLLLLRL");
    }

    #[test]
    fn a_tune_that_dips_below_middle_c_stays_in_one_hand() {
        assert_eq!(
            split(&[(0, 1, 64), (1, 1, 60), (2, 1, 55), (3, 1, 60), (4, 1, 67)]),
            "RRRRR"
        );
    }
}
