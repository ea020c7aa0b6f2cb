//! Matches one pass afresh, key by key, once it is known when each chord was played.
//!
//! The search must take notes in the order in which they came. Here each written note gets a time
//! from the notes around it, and the presses of its key are shared out to fit those times best.

use std::ops::Range;

use super::align::Link;
use super::chart::Chart;
use super::median;
use crate::score::PlayedNote;

/// The second round has better times to go by. A third changes next to nothing.
const ROUNDS: usize = 2;
/// How far from the rest of its chord a note may be: these seconds, and this share of the way to
/// the next chord on that side.
const REACH_SECONDS: f32 = 0.28;
const REACH_SHARE: f32 = 0.5;
/// How far beyond a neighbouring chord a note that stands alone may be, in seconds.
const OVERTAKING_SECONDS: f32 = 0.2;
/// How far a grace note may be from its place, in seconds.
const GRACE_REACH: f32 = 1.1;
/// How much of a match's worth is lost at the edge of its reach.
const EDGE_LOSS: f32 = 1.0;
/// What agreeing with the search is worth, where a perfect match is worth 1.
const AGREEMENT: f32 = 0.1;
/// Presses of its key that are tried on each side of a written note's time.
const NEAREST: usize = 6;

/// When a written note should have come, in seconds.
struct Window {
    earliest: f64,
    likeliest: f64,
    latest: f64,
}

impl Window {
    /// `None` outside the window.
    fn worth(&self, time: f64) -> Option<f32> {
        let edge = if time < self.likeliest {
            self.earliest
        } else {
            self.latest
        };
        let share = ((time - self.likeliest) / (edge - self.likeliest)).abs() as f32;
        (share < 1.0).then_some(1.0 - EDGE_LOSS * share)
    }
}

/// When the chords of a pass were played.
pub struct Timeline {
    /// Each chord that has a matched note, grace notes aside, with the median time of such notes.
    pub chords: Vec<(usize, f64)>,
    /// Each matched slot with its time, in the order of the slots.
    slots: Vec<(usize, f64)>,
}

impl Timeline {
    pub fn new(chart: &Chart, notes: &[PlayedNote], links: &[Link]) -> Self {
        let timed =
            |(note, link): (&PlayedNote, &Link)| Some((link.slot?, note.onset.as_seconds()));
        let mut slots: Vec<_> = notes.iter().zip(links).filter_map(timed).collect();
        slots.retain(|&(slot, _)| !chart.slots[slot].grace);
        slots.sort_by_key(|&(slot, _)| slot);
        let mut times = Vec::new();
        let chords = slots
            .chunk_by(|a, b| chart.slots[a.0].chord == chart.slots[b.0].chord)
            .filter_map(|chord| {
                times.clear();
                times.extend(chord.iter().map(|&(_, time)| time));
                Some((chart.slots[chord[0].0].chord, median(&mut times)?))
            });
        Self {
            chords: chords.collect(),
            slots,
        }
    }

    /// The nearest played chords before and after `chord`.
    fn neighbours(&self, chord: usize) -> [Option<(usize, f64)>; 2] {
        let (before, after) = self
            .chords
            .split_at(self.chords.partition_point(|other| other.0 < chord));
        [before.last(), after.iter().find(|other| other.0 != chord)].map(Option::<&_>::copied)
    }

    /// When `chord` was due, going by its neighbours alone.
    fn interpolated(&self, chart: &Chart, chord: usize) -> Option<f64> {
        let written = |other: usize| chart.chords[chord].seconds - chart.chords[other].seconds;
        match self.neighbours(chord) {
            [Some((before, from)), Some((after, to))] => {
                let share = written(before) / (written(before) - written(after)).max(1e-9);
                Some(from + (to - from) * share)
            }
            [Some((other, time)), None] | [None, Some((other, time))] => {
                Some(time + written(other))
            }
            [None, None] => None,
        }
    }

    /// When `chord` was played, or else when it was due.
    pub fn time_of(&self, chart: &Chart, chord: usize) -> Option<f64> {
        match self.chords.binary_search_by_key(&chord, |other| other.0) {
            Ok(found) => Some(self.chords[found].1),
            Err(_) => self.interpolated(chart, chord),
        }
    }

    /// Leaves the slot's own match out, so that a bad one does not vouch for itself.
    fn window(&self, chart: &Chart, slot: usize, scratch: &mut Vec<f64>) -> Option<Window> {
        let written = &chart.slots[slot];
        let slots = &chart.chords[written.chord].slots;
        let from = self.slots.partition_point(|other| other.0 < slots.start);
        let chord = self.slots[from..]
            .iter()
            .take_while(|other| other.0 < slots.end);
        scratch.clear();
        scratch.extend(chord.filter(|other| other.0 != slot).map(|other| other.1));
        let mates = median(scratch);
        let likeliest = mates.or_else(|| self.interpolated(chart, written.chord))?;
        let [before, after] = self.neighbours(written.chord);
        let reach = |room: Option<f64>| {
            let room = room.map_or(f64::from(u16::MAX), |room| room.max(0.0));
            match mates {
                _ if written.grace => f64::from(GRACE_REACH) + room,
                Some(_) => f64::from(REACH_SECONDS) + f64::from(REACH_SHARE) * room,
                None => f64::from(OVERTAKING_SECONDS) + room,
            }
        };
        Some(Window {
            earliest: likeliest - reach(before.map(|(_, time)| likeliest - time)),
            likeliest,
            latest: likeliest + reach(after.map(|(_, time)| time - likeliest)),
        })
    }
}

/// `notes` and `links` are those of one pass through `chords`.
pub fn rematch(chart: &Chart, chords: Range<usize>, notes: &[PlayedNote], links: &mut [Link]) {
    if chords.len() < 2 {
        return;
    }
    let slots = chart.chords[chords.start].slots.start..chart.chords[chords.end - 1].slots.end;
    let mut by_key: Vec<_> = (0..notes.len()).collect();
    by_key.sort_by_key(|&note| notes[note].key);
    let searched: Vec<_> = links.iter().map(|link| link.slot).collect();
    let (mut scratch, mut pairs) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let timeline = Timeline::new(chart, notes, links);
        if timeline.chords.len() < 2 {
            return;
        }
        for presses in by_key.chunk_by(|&a, &b| notes[a].key == notes[b].key) {
            let time = |press: usize| notes[press].onset.as_seconds();
            let written = chart.slots_of(notes[presses[0]].key);
            let from = written.partition_point(|&slot| (slot as usize) < slots.start);
            pairs.clear();
            for slot in written[from..]
                .iter()
                .map(|&slot| slot as usize)
                .take_while(|slot| slots.contains(slot))
            {
                let Some(window) = timeline.window(chart, slot, &mut scratch) else {
                    continue;
                };
                let middle = presses.partition_point(|&press| time(press) < window.likeliest);
                for press in
                    (middle.saturating_sub(NEAREST)..presses.len().min(middle + NEAREST)).rev()
                {
                    if let Some(worth) = window.worth(time(presses[press])) {
                        let agreed = if searched[presses[press]] == Some(slot) {
                            AGREEMENT
                        } else {
                            0.0
                        };
                        pairs.push(Pair {
                            slot,
                            press,
                            worth: worth + agreed,
                        });
                    }
                }
            }
            for &press in presses {
                links[press].slot = None;
            }
            for pair in worthiest_chain(&pairs, presses.len()) {
                links[presses[pair.press]].slot = Some(pair.slot);
            }
        }
    }
}

struct Pair {
    slot: usize,
    press: usize,
    worth: f32,
}

/// The pairs of most total worth whose slots and presses both rise. `pairs` come by rising slot,
/// then falling press.
fn worthiest_chain(pairs: &[Pair], presses: usize) -> impl Iterator<Item = &Pair> {
    // A Fenwick tree of the best chain that ends before each press: its worth and last pair.
    type Chain = (f64, Option<usize>);
    let mut tree: Vec<Chain> = vec![(0.0, None); presses + 1];
    let best_before = |tree: &[Chain], press: usize| {
        std::iter::successors(Some(press), |&node| (node > 0).then(|| node & (node - 1)))
            .map(|node| tree[node])
            .fold(
                (0.0, None),
                |best: Chain, chain| if chain.0 > best.0 { chain } else { best },
            )
    };
    let mut previous = Vec::with_capacity(pairs.len());
    for (index, pair) in pairs.iter().enumerate() {
        let (worth, last) = best_before(&tree, pair.press);
        let worth = worth + f64::from(pair.worth);
        previous.push(last);
        let mut node = pair.press + 1;
        while node <= presses {
            if worth > tree[node].0 {
                tree[node] = (worth, Some(index));
            }
            node += 1 << node.trailing_zeros();
        }
    }
    std::iter::successors(best_before(&tree, presses).1, move |&index| previous[index])
        .map(|index| &pairs[index])
}
