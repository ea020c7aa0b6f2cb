//! Fingers a single line for a beginner, who keeps one finger to a key and moves as seldom as possible.

use crate::compose::path::{cheapest_path, penalty};
use crate::score::{Hand, Note, Pitch, Quarters};

/// Writes a finger on every note of one hand's line.
pub fn finger_line(line: &mut [Note]) {
    let fingers = cheapest_path(
        &vec![vec![1, 2, 3, 4, 5]; line.len()],
        |index, before, &finger| {
            let note = &line[index];
            let short_finger_on_black = Pitch::is_black_key(note.key()) && matches!(finger, 1 | 5);
            penalty(short_finger_on_black, if finger == 1 { 6.0 } else { 0.7 })
                + before.map_or(0.0, |&before| {
                    move_cost((&line[index - 1], before), (note, finger))
                })
        },
    );
    for (note, finger) in line.iter_mut().zip(fingers) {
        note.finger = Some(finger as u8);
    }
}

fn move_cost((from, before): (&Note, i32), (to, finger): (&Note, i32)) -> f32 {
    // Counted from the thumb's side, so that one set of rules serves both hands.
    let outwards = if to.hand == Hand::Right { 1 } else { -1 };
    let steps = (to.pitch.staff_step() - from.pitch.staff_step()) * outwards;
    let fingers = finger - before;
    let shift = (steps - fingers).abs() as f32;
    let (inner, outer) = (before.min(finger), before.max(finger));
    let legato = if shift == 0.0 {
        0.0
    } else if steps == 0 {
        2.0 + 0.3 * shift
    } else if steps * fingers > 0 {
        // The thumb stretches far, to an octave with the fifth finger; the others hardly part.
        let reach = if inner == 1 {
            [0, 0, 3, 4, 5, 7][outer as usize]
        } else {
            outer - inner + 1
        };
        let spread = penalty(inner > 1 && steps.abs() > fingers.abs(), 0.4 * inner as f32);
        let cramped = penalty(fingers.abs() - steps.abs() >= 3, 3.0);
        0.8 + 0.4 * shift + spread + cramped + penalty(steps.abs() > reach, 8.0)
    } else if fingers != 0 && inner == 1 && outer < 5 && steps.abs() <= 2 {
        // The thumb passes under, or a finger over.
        0.5 + 2.5 * steps.abs() as f32 + penalty(outer == 4, 1.0)
    } else {
        9.0 + 0.3 * shift
    };
    // After a long note or a rest there is time to lift the hand.
    if to.onset - from.onset >= Quarters::whole(2) {
        legato.min(if steps == 0 { 1.0 } else { 3.5 } + 0.1 * shift)
    } else {
        legato
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compose::tune::Tune;

    fn fingers(music: &str, hand: Hand) -> String {
        let mut line = Tune::read("C; 4/4; 90", music).unwrap().melody;
        line.iter_mut().for_each(|note| note.hand = hand);
        finger_line(&mut line);
        line.iter()
            .map(|note| note.finger.unwrap().to_string())
            .collect()
    }

    #[test]
    fn five_notes_keep_one_position() {
        assert_eq!(fingers("E E F G | G F D C |", Hand::Right), "33455421");
        assert_eq!(fingers("E E F G | G F D C |", Hand::Left), "33211245");
    }

    #[test]
    fn the_hand_does_not_close_up_from_thumb_to_fifth_on_a_step() {
        let fingers = fingers("G F E D | D E/ F/ E D | C D G,2 |", Hand::Right);
        assert!(!fingers.contains("15"), "{fingers}");
    }

    #[test]
    fn a_scale_gets_its_usual_fingering() {
        assert_eq!(fingers("C D E F | G A B c |", Hand::Right), "12312345");
        assert_eq!(fingers("C D E F | G A B c |", Hand::Left), "54321321");
    }
}
