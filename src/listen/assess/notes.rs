//! A verdict on each note of one pass.

use super::{NoteVerdict, Verdict};
use crate::listen::align::{Alignment, Pass};
use crate::listen::chart::Slot;
use crate::listen::rematch::Timeline;
use crate::score::{Hand, Hands, Performance, Score};

/// A hand that is silent for this many of its bars on end is resting by choice.
const RESTING_BARS: usize = 4;
/// A hand that plays fewer than one in this many of its notes was not being played.
const IDLE_HAND: usize = 6;
/// A stray note stands for a missed one if it is within these seconds and semitones of it.
const WRONG_SECONDS: f64 = 0.3;
const WRONG_SEMITONES: u8 = 12;
/// Missed notes that are tried on each side of a stray one.
const NEAREST: usize = 16;

pub struct Judge<'a> {
    pub score: &'a Score,
    pub performance: &'a Performance,
    pub alignment: &'a Alignment,
    pub pass: &'a Pass,
    pub timeline: &'a Timeline,
    /// The pass ends in a jump, which may have cut its last chord short.
    pub broken_off: bool,
}

impl Judge<'_> {
    /// In the order of the score. `displaced` has the chords that were early or late.
    pub fn verdicts(&self, displaced: &[(usize, Verdict)]) -> Vec<NoteVerdict> {
        let chart = &self.alignment.chart;
        let mut missed = self.missed();
        let mut verdicts = Vec::with_capacity(self.pass.notes.len());
        for played in self.pass.notes.clone() {
            let link = self.alignment.links[played];
            verdicts.push(
                if let Some(slot) = link.slot.map(|slot| &chart.slots[slot]) {
                    let verdict = match displaced.binary_search_by_key(&slot.chord, |entry| entry.0)
                    {
                        _ if !slot.in_scope => Verdict::Excused,
                        Ok(found) => displaced[found].1,
                        Err(_) => Verdict::Right,
                    };
                    self.on_written(verdict, Some(played), slot)
                } else if self.decorates(played) {
                    self.on_unwritten(Verdict::Excused, played)
                } else if let Some(slot) = self.take_intended(played, &mut missed) {
                    self.on_written(Verdict::Wrong, Some(played), slot)
                } else {
                    self.on_unwritten(Verdict::Extra, played)
                },
            );
        }
        verdicts.extend(
            missed
                .iter()
                .map(|slot| self.on_written(Verdict::Missed, None, slot)),
        );
        verdicts.sort_by_key(|(chord, _)| *chord);
        verdicts.into_iter().map(|(_, verdict)| verdict).collect()
    }

    fn hand_of(&self, slot: &Slot) -> Hand {
        self.score.notes[slot.note].hand
    }

    fn on_written(
        &self,
        verdict: Verdict,
        played: Option<usize>,
        slot: &Slot,
    ) -> (usize, NoteVerdict) {
        // A unison belongs to whichever hand is playing.
        let hand = match slot.hands {
            Hands::Both => played.and_then(|played| self.hand_playing_near(played)),
            Hands::Right | Hands::Left => None,
        };
        let (bar, hand) = (
            self.score.bar_at(slot.onset),
            hand.unwrap_or(self.hand_of(slot)),
        );
        (
            slot.chord,
            NoteVerdict {
                verdict,
                played,
                written: Some(slot.note),
                bar,
                hand,
            },
        )
    }

    fn on_unwritten(&self, verdict: Verdict, played: usize) -> (usize, NoteVerdict) {
        let chart = &self.alignment.chart;
        let chord = self.alignment.links[played]
            .chord
            .max(1)
            .min(chart.chords.len() - 1);
        let bar = self.score.bar_at(chart.chords[chord].onset);
        let hand = self.hand_playing_near(played).unwrap_or(Hand::Right);
        (
            chord,
            NoteVerdict {
                verdict,
                played: Some(played),
                written: None,
                bar,
                hand,
            },
        )
    }

    /// The hand of the closest key among the matched notes around `played`.
    fn hand_playing_near(&self, played: usize) -> Option<Hand> {
        let (links, key) = (&self.alignment.links, self.performance.notes[played].key);
        links[played.saturating_sub(NEAREST / 2)..links.len().min(played + NEAREST / 2)]
            .iter()
            .filter_map(|link| Some(&self.alignment.chart.slots[link.slot?]))
            .filter(|slot| slot.hands != Hands::Both && slot.in_scope)
            .min_by_key(|slot| slot.key.abs_diff(key))
            .map(|slot| self.hand_of(slot))
    }

    /// Part of an ornament, or the note that leads into an unmarked trill.
    fn decorates(&self, played: usize) -> bool {
        let (links, notes) = (&self.alignment.links, &self.performance.notes);
        let chord = &self.alignment.chart.chords[links[played].chord];
        let trilled = |other: usize| links[other].ornament && notes[other].key == notes[played].key;
        chord.ornament.contains(notes[played].key)
            || (played..self.pass.notes.end).take(4).any(trilled)
    }

    /// The due notes that were not played, in bars that were attempted and by hands that were
    /// playing. In order.
    fn missed(&self) -> Vec<&Slot> {
        let (chart, chords) = (&self.alignment.chart, &self.pass.chords);
        if chords.is_empty() {
            return Vec::new();
        }
        let links = &self.alignment.links[self.pass.notes.clone()];
        let first = chart.chords[chords.start].slots.start;
        let slots = &chart.slots[first..chart.chords[chords.end - 1].slots.end];
        let mut played = vec![false; slots.len()];
        for slot in links.iter().filter_map(|link| link.slot) {
            if let Some(played) = played.get_mut(slot.wrapping_sub(first)) {
                *played = true;
            }
        }
        let measure = |slot: &Slot| chart.chords[slot.chord].measure;
        let attempted = |measure: usize| {
            links
                .binary_search_by_key(&measure, |link| chart.chords[link.chord].measure)
                .is_ok()
        };
        let mut missed: Vec<&Slot> = Vec::new();
        for hand in Hand::BOTH {
            let due = |&(slot, _): &(&Slot, bool)| {
                slot.is_due(Hands::Both) && self.hand_of(slot) == hand && slot.hands != Hands::Both
            };
            let part: Vec<_> = slots
                .iter()
                .zip(played.iter().copied())
                .filter(due)
                .collect();
            if part.iter().filter(|(_, played)| *played).count() * IDLE_HAND < part.len() {
                continue;
            }
            let bars: Vec<_> = part.chunk_by(|a, b| measure(a.0) == measure(b.0)).collect();
            let silent = |bar: &[(&Slot, bool)]| bar.iter().all(|(_, played)| !played);
            for run in bars
                .chunk_by(|a, b| silent(a) && silent(b))
                .filter(|run| run.len() < RESTING_BARS)
            {
                missed.extend(
                    run.iter()
                        .copied()
                        .flatten()
                        .filter(|(_, played)| !played)
                        .map(|(slot, _)| *slot),
                );
            }
        }
        let unisons = slots.iter().zip(&played).filter(|(slot, played)| {
            slot.hands == Hands::Both && slot.is_due(Hands::Both) && !**played
        });
        missed.extend(unisons.map(|(slot, _)| slot));
        let cut_short = |slot: &Slot| {
            self.broken_off
                && slot.chord + 1 == chords.end
                && links
                    .iter()
                    .rev()
                    .take_while(|link| link.chord == slot.chord)
                    .all(|link| link.slot.is_some())
        };
        missed.retain(|slot| attempted(measure(slot)) && !cut_short(slot));
        missed.sort_by_key(|slot| slot.chord);
        missed
    }

    /// Takes from `missed` the note that the stray note `played` was meant to be.
    fn take_intended<'s>(&self, played: usize, missed: &mut Vec<&'s Slot>) -> Option<&'s Slot> {
        let (note, here) = (
            &self.performance.notes[played],
            self.alignment.links[played].chord,
        );
        let middle = missed.partition_point(|slot| slot.chord < here);
        let misfit = |index: usize| {
            let slot = missed[index];
            let due = self.timeline.time_of(&self.alignment.chart, slot.chord);
            let off = due.map_or(f64::MAX, |due| (due - note.onset.as_seconds()).abs());
            let off = if slot.chord == here {
                off.min(WRONG_SECONDS)
            } else {
                off
            };
            let semitones = slot.key.abs_diff(note.key);
            (off <= WRONG_SECONDS && semitones <= WRONG_SEMITONES).then(|| {
                (
                    index,
                    off / WRONG_SECONDS + f64::from(semitones) / f64::from(WRONG_SEMITONES),
                )
            })
        };
        let near = middle.saturating_sub(NEAREST)..missed.len().min(middle + NEAREST);
        let (index, _) = near.filter_map(misfit).min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(missed.remove(index))
    }
}
