//! How well a phrase fits one place in the library.
//!
//! The fit is a log-likelihood ratio in nats: of the notes being that passage, against their being
//! any other music. A small beam reads outwards from the one note that the index placed.

use super::index::Index;
use super::phrase::Cue;
use crate::listen::costs;
use crate::score::Hand;

/// How much less an unwritten and an unplayed note cost as a pair, being one wrong note.
const WRONG_REFUND: f32 = 1.6;
/// A match tells this much less for each other key that would have matched as well.
const CHOICE: f32 = 0.2;
/// The most that the timing of one step costs.
const MISTIMED: f32 = 2.2;
/// A written note that is not played, and one hand not playing at all.
const UNPLAYED: f32 = 1.8;
const ONE_HAND: f32 = 3.0;
/// A note that comes only after the next chord has begun.
const OVERTAKEN: f32 = 2.0;
/// The weights of timing between chords, and of the tempo against the written one.
const RHYTHM_WEIGHT: f32 = 0.8;
const TEMPO_WEIGHT: f32 = 0.7;
/// A reading that falls this far behind its own best goes no further, and is given up unless that
/// best was this promising.
const HOPELESS: f32 = 10.0;
const PROMISING: f32 = 8.0;
/// Readings kept after each note.
const WIDTH: usize = 3;
/// How many chords on a note may be, which is far when only the slower hand plays, and how many
/// notes of a playing hand it may pass over.
const FURTHEST: usize = 24;
const MOST_PASSED: f32 = 3.0;

/// How far one chord has been played.
#[derive(Clone, Copy)]
struct Progress {
    chord: usize,
    /// When it was reached.
    time: f32,
    /// By hand, the notes still to come.
    waiting: [u8; 2],
    /// A bit for each key that has come, modulo 64.
    struck: u64,
}

impl Progress {
    fn new(index: &Index, chord: usize, time: f32) -> Self {
        let waiting = Hand::BOTH.map(|hand| index.shapes[chord].size(hand));
        Self {
            chord,
            time,
            waiting,
            struck: 0,
        }
    }

    fn awaits(&self, index: &Index, key: u8) -> bool {
        self.waiting != [0, 0] && self.struck >> (key % 64) & 1 == 0 && index.has(self.chord, key)
    }

    /// Returns the hand that played it.
    fn strike(&mut self, index: &Index, key: u8) -> usize {
        let hand = index.shapes[self.chord].hand_of(key) as usize;
        let hand = if self.waiting[hand] > 0 {
            hand
        } else {
            1 - hand
        };
        self.waiting[hand] = self.waiting[hand].saturating_sub(1);
        self.struck |= 1 << (key % 64);
        hand
    }
}

#[derive(Clone, Copy)]
struct Reading {
    /// The fit before unplayed notes are paid for.
    gain: f32,
    here: Progress,
    /// The chord that was passed last, and the one at which the reading began.
    behind: Progress,
    anchor: Progress,
    /// By hand: notes passed over, and notes matched.
    unplayed: [u16; 2],
    matched: [u16; 2],
    unwritten: u16,
    /// Seconds played and written over the steps so far, and how many those are.
    taken: f32,
    written: f32,
    steps: u8,
}

impl Reading {
    fn omissions(&self) -> f32 {
        let of_hand = |hand: usize| {
            let cost = f32::from(self.unplayed[hand]) * UNPLAYED;
            if self.matched[hand] == 0 {
                cost.min(ONE_HAND)
            } else {
                cost
            }
        };
        of_hand(0) + of_hand(1)
    }

    fn fit(&self) -> f32 {
        let omissions = self.omissions();
        self.gain - omissions + WRONG_REFUND * f32::from(self.unwritten).min(omissions / UNPLAYED)
    }

    fn with(mut self, index: &Index, cue: &Cue, cost: f32) -> Self {
        self.matched[self.here.strike(index, cue.key)] += 1;
        self.gain +=
            cue.worth - cost - CHOICE * f32::from(self.here.waiting[0] + self.here.waiting[1]);
        if self.here.chord == self.anchor.chord {
            self.anchor = self.here;
        }
        self
    }

    /// Offers each way of reading `cue` next. `way` is 1 or -1, and `joining` is the cost of the
    /// time between it and the cue read last.
    fn extend(
        &self,
        index: &Index,
        cue: &Cue,
        joining: [f32; 2],
        way: isize,
        offer: &mut impl FnMut(Self),
    ) {
        offer(Self {
            gain: self.gain - cue.unwritten(),
            unwritten: self.unwritten + u16::from(!cue.trill),
            ..*self
        });
        if self.here.awaits(index, cue.key) {
            let spread = index.shapes[self.here.chord].is_spread();
            offer(self.with(index, cue, joining[usize::from(spread)]));
        } else if self.behind.awaits(index, cue.key) {
            let mut late = *self;
            let hand = late.behind.strike(index, cue.key);
            late.unplayed[hand] = late.unplayed[hand].saturating_sub(1);
            late.gain += cue.worth - OVERTAKEN - joining[1];
            offer(late);
        }
        let (mut next, mut written) = (*self, 0.0);
        let affordable = self.omissions() + (MOST_PASSED + 0.5) * UNPLAYED;
        for passed in 0..FURTHEST {
            let (from, to) = (next.here.chord, next.here.chord.wrapping_add_signed(way));
            // The rest of the first chord may lie the other way.
            if self.steps > 0 || passed > 0 {
                next.unplayed =
                    [0, 1].map(|hand| next.unplayed[hand] + u16::from(next.here.waiting[hand]));
            }
            if index.shapes[to].total() == 0 || next.omissions() > affordable {
                break;
            }
            if next.here.waiting != [0, 0] {
                next.behind = next.here;
            } else {
                next.behind.waiting = [0, 0];
            }
            next.here = Progress::new(index, to, cue.time);
            written += index.gap_seconds[index.shapes[from.max(to)].gap()];
            if index.has(to, cue.key) {
                offer(
                    next.stepped((cue.time - self.here.time).abs(), written)
                        .with(index, cue, 0.0),
                );
            }
        }
    }

    fn stepped(mut self, taken: f32, written: f32) -> Self {
        let pace = if self.steps == 0 {
            1.0
        } else {
            self.taken / self.written
        };
        let cost = costs::step(costs::stretch(taken, written * pace), self.steps);
        self.gain -= (RHYTHM_WEIGHT * cost).min(MISTIMED);
        // A stop says nothing about the tempo.
        self.taken += if self.steps > 1 {
            taken.min(2.0 * written * pace)
        } else {
            taken
        };
        self.written += written;
        self.steps += 1;
        self
    }

    /// The best reading of `cues` from here. `None` if it is hopeless.
    fn read<'c>(
        self,
        index: &Index,
        way: isize,
        cues: impl Iterator<Item = (&'c Cue, [f32; 2])>,
    ) -> Option<Self> {
        let nothing = [(f32::MIN, self); WIDTH];
        let (mut readings, mut peak) = (nothing, (self.fit(), self));
        readings[0] = peak;
        for (cue, joining) in cues {
            let mut next = nothing;
            let least = readings[0].0 - HOPELESS / 2.0;
            for (_, reading) in readings.iter().filter(|(fit, _)| *fit > least) {
                reading.extend(index, cue, joining, way, &mut |reading| {
                    let fit = reading.fit();
                    if let Some(rank) = next.iter().position(|(other, _)| fit > *other) {
                        next.copy_within(rank..WIDTH - 1, rank + 1);
                        next[rank] = (fit, reading);
                    }
                });
            }
            readings = next;
            if readings[0].0 > peak.0 {
                peak = readings[0];
            } else if readings[0].0 < peak.0 - HOPELESS {
                let gain = peak.1.gain - HOPELESS;
                return (peak.0 >= PROMISING).then_some(Self { gain, ..peak.1 });
            }
        }
        Some(readings[0].1)
    }
}

/// The fit of all of `cues` if the one at `placed` is in `chord`, and the chord at which they then
/// begin. `None` if it is hopeless.
pub fn fit(index: &Index, cues: &[Cue], placed: usize, chord: usize) -> Option<(f32, usize)> {
    let anchor = Progress::new(index, chord, cues[placed].time);
    let nowhere = Progress {
        waiting: [0, 0],
        ..anchor
    };
    let start = Reading {
        gain: 0.0,
        here: anchor,
        behind: nowhere,
        anchor,
        unplayed: [0; 2],
        matched: [0; 2],
        unwritten: 0,
        taken: 0.0,
        written: 0.0,
        steps: 0,
    };
    let later = cues[placed + 1..].iter().map(|cue| (cue, cue.joining));
    let end = start
        .with(index, &cues[placed], 0.0)
        .read(index, 1, later)?;
    let earlier = cues[..=placed]
        .windows(2)
        .rev()
        .map(|pair| (&pair[0], pair[1].joining));
    let whole = Reading {
        here: end.anchor,
        behind: nowhere,
        ..end
    }
    .read(index, -1, earlier)?;
    let pace = (whole.taken + 0.1) / (whole.written + 0.1);
    Some((
        whole.fit() - TEMPO_WEIGHT * pace.ln().abs(),
        whole.here.chord,
    ))
}
