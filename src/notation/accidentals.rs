//! Key signatures, and the signs that notes need beyond them.

use rustc_hash::FxHashMap;

use super::Staff;
use crate::score::{Clef, Key, Letter, Measure};

/// The places of a key's sharps or flats, in written order.
pub fn signature(key: Key, clef: Clef) -> impl Iterator<Item = i8> {
    let treble = if key.fifths > 0 {
        [8, 5, 9, 6, 3, 7, 4]
    } else {
        [4, 7, 3, 6, 2, 5, 1]
    };
    let lower = if clef == Clef::Bass { 2 } else { 0 };
    treble
        .into_iter()
        .take(key.fifths.unsigned_abs().into())
        .map(move |place| place - lower)
}

fn alteration_in(key: Key, letter: Letter) -> i8 {
    (i32::from(key.fifths) + 5 - letter.fifths()).div_euclid(7) as i8
}

/// Signs last to the barline, in their own octave. The bar after gets a reminder.
pub fn mark(measures: &[Measure], staves: &mut [Staff]) {
    let (mut before, mut now) = (FxHashMap::default(), FxHashMap::default());
    for (bar, staff) in measures.iter().zip(staves) {
        let mut events: Vec<_> = staff.voices.iter_mut().flatten().collect();
        events.sort_by_key(|event| event.moment());
        for head in events
            .into_iter()
            .flat_map(|event| &mut event.heads)
            .filter(|head| !head.tied_back)
        {
            let (step, alter) = (head.pitch.staff_step(), head.pitch.alter);
            let needed = match now.insert(step, alter) {
                Some(in_force) => in_force != alter,
                None => {
                    alter != alteration_in(bar.key, head.pitch.letter)
                        || before.get(&step).is_some_and(|was| *was != alter)
                }
            };
            head.accidental = needed.then_some(alter);
        }
        std::mem::swap(&mut before, &mut now);
        now.clear();
    }
}
