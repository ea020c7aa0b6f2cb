//! Which clef each staff is in, and where a pitch lies under it.

use rustc_hash::FxHashMap;

use super::{Places, Staff};
use crate::score::{Clef, Hand, HandSource, Pitch, Quarters, Score};

const CLEFS: [Clef; 2] = [Clef::Treble, Clef::Bass];
/// In the units of [`awkwardness`]: a change must save a bar or two of ledger lines.
const CHANGE_COST: u64 = 14;
/// Notes beyond three ledger lines are hard to count, and take rows that a terminal lacks.
const LEDGER_REACH: i8 = 6;

/// Lines and spaces above the bottom line, under an 8va sign of `octave`.
pub fn place_of(pitch: Pitch, clef: Clef, octave: i8) -> i8 {
    let bottom_line = match clef {
        Clef::Treble => 30,
        Clef::Bass => 18,
    };
    let reach = i32::from(Places::REACH);
    (pitch.staff_step() - bottom_line - 7 * i32::from(octave)).clamp(-reach, reach) as i8
}

/// Sets the clefs of one hand's staves: the source's where it has said, else the easiest to read.
pub fn choose(score: &Score, hand: Hand, staves: &mut [Staff]) {
    let easiest = easiest(hand, staves);
    let mut printed = None;
    let mut at_first_visit = FxHashMap::default();
    let mut number_before = None;
    for ((bar, staff), easiest) in score.measures.iter().zip(staves).zip(easiest) {
        // A repeat goes back to the clef that was in force there.
        let first_visit = *at_first_visit.entry(bar.number).or_insert(printed);
        if number_before
            .replace(bar.number)
            .is_some_and(|before| bar.number < before)
        {
            printed = first_visit;
        }
        let mut changes: Vec<_> = bar
            .clefs
            .iter()
            .filter(|change| change.hand == hand && score.hand_source != HandSource::Guessed)
            .collect();
        changes.sort_by_key(|change| change.offset);
        staff.clef = printed.unwrap_or(easiest);
        for change in changes {
            printed = Some(change.clef);
            if change.offset <= Quarters::ZERO {
                staff.clef = change.clef;
            } else if change.offset < bar.length && staff.clef_at(change.offset) != change.clef {
                staff.clef_changes.push((change.offset, change.clef));
            }
        }
    }
}

/// The clef for each bar that gives the fewest ledger lines and changes (Viterbi).
fn easiest(hand: Hand, staves: &[Staff]) -> Vec<Clef> {
    let usual = CLEFS[hand as usize];
    let mut costs = CLEFS.map(|clef| if clef == usual { 0 } else { CHANGE_COST });
    let mut changed = Vec::with_capacity(staves.len());
    for staff in staves {
        let changes = [0, 1].map(|now| costs[1 - now] + CHANGE_COST < costs[now]);
        costs = [0, 1].map(|now| {
            let unusual = u64::from(CLEFS[now] != usual);
            costs[now].min(costs[1 - now] + CHANGE_COST) + unusual + awkwardness(staff, CLEFS[now])
        });
        changed.push(changes);
    }
    let mut now = usize::from(costs[1] < costs[0]);
    let mut clefs = vec![usual; staves.len()];
    for (clef, changes) in clefs.iter_mut().zip(changed).rev() {
        *clef = CLEFS[now];
        now ^= usize::from(changes[now]);
    }
    clefs
}

/// Grows with the square of how far the bar's extremes lie beyond the first ledger line.
fn awkwardness(staff: &Staff, clef: Clef) -> u64 {
    let places = staff
        .events()
        .flat_map(|event| &event.heads)
        .map(|head| place_of(head.pitch, clef, 0));
    let beyond = places
        .map(|place| (place - 4).unsigned_abs().saturating_sub(7))
        .max();
    u64::from(beyond.unwrap_or(0)).pow(2)
}

/// Gives each head its place, under an 8va or 8vb sign if that is allowed and helps.
pub fn place_heads(staff: &mut Staff, octave_signs: bool) {
    let mut voices = std::mem::take(&mut staff.voices);
    let places = || {
        voices.iter().flatten().flat_map(|event| {
            event
                .heads
                .iter()
                .map(|head| place_of(head.pitch, staff.clef_at(event.offset), 0))
        })
    };
    if let (true, Some(lowest), Some(highest)) = (octave_signs, places().min(), places().max()) {
        let (above, below) = (highest - 8, -lowest);
        staff.octave = match staff.clef {
            Clef::Treble if above > LEDGER_REACH && below + 7 < above => 1,
            Clef::Bass if below > LEDGER_REACH && above + 7 < below => -1,
            _ => 0,
        };
    }
    for event in voices.iter_mut().flatten() {
        for head in &mut event.heads {
            head.place = place_of(head.pitch, staff.clef_at(event.offset), staff.octave);
        }
    }
    staff.voices = voices;
}
