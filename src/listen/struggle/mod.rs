//! Notices, from the playing alone, that practice has stopped going anywhere.
//!
//! Repetition and mistakes are both part of good practice. What counts here is failing in the same
//! way again and again without getting better.

#[cfg(test)]
mod tests;
mod trials;

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;

use trials::{Trials, falls};

use super::follower::Heard;
use crate::score::{BarRange, Micros, Quarters, Score};

/// A bar is stuck when this many attempts at it have failedwithout getting better.
const STUCK_ATTEMPTS: usize = 5;
/// Fewer notes than this in a bar are only a way in or out of its neighbour.
const ATTEMPT_NOTES: u32 = 3;
/// A bar that the player goes on from has failed only with this share of mistakes. A misread note
/// in a fluent passage is no struggle.
const PASSING_SHARE: f32 = 0.08;
/// A new start may be this many notes earlier than the follower says, if it began with a mistake.
const FALSE_START_NOTES: usize = 3;
/// Attempts at this many bars are open at once.
const OPEN_BARS: usize = 3;
/// The same for passes that break off at a mistake.
const FAILED_PASSES: usize = 5;
/// A pass breaks off at a mistake if there is one among its last so many notes.
const BREAKING_NOTES: usize = 3;
/// Accuracy is measured over spells of at least this many notes and this long, so that one fluffed
/// run, however many notes it has, is only one spell.
const SPELL_NOTES: u32 = 16;
const SPELL_TIME: Micros = Micros::from_millis(8000);
/// It has fallen when this many spells on end have this share of mistakes, and this much more than
/// as many earlier ones among those remembered.
const FALLEN_SPELLS: usize = 4;
const FALLEN_SHARE: f32 = 0.17;
const FALLEN_BY: f32 = 0.15;
const REMEMBERED_SPELLS: usize = 32;
/// Mashing is this many blows of a fist or palm within this time.
const MASHED_BLOWS: usize = 3;
const MASHING_TIME: Micros = Micros::from_millis(6000);
/// A blow is this many keys at once, each within a tone of the next, half of them not written.
const BLOW_KEYS: usize = 4;
const BLOW_TIME: Micros = Micros::from_millis(60);
/// The follower may take back its view of the last notes, so they wait this long to be counted.
const UNSETTLED_NOTES: usize = 12;
/// Having spoken, the watch keeps quiet for this long, and each time this many times longer: who
/// goes on after an offer of help wants to be left to work.
const QUIET_GROWTH: i64 = 4;
const QUIET: Micros = Micros::from_millis(480_000);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StruggleKind {
    StuckBar,
    Restarts,
    FallingAccuracy,
    Mashing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Struggle {
    pub kind: StruggleKind,
    /// Where the trouble is, if it has a place.
    pub bars: Option<BarRange>,
}

#[derive(Clone, Copy, Debug)]
struct Press {
    at: Micros,
    key: u8,
    bar: u32,
    /// Index into the score's notes.
    note: Option<usize>,
    mistake: bool,
}

/// Some notes on end, from `at`.
#[derive(Clone, Copy, Debug)]
struct Tally {
    at: Micros,
    notes: u32,
    mistakes: u32,
}

impl Tally {
    const fn from(at: Micros) -> Self {
        Self {
            at,
            notes: 0,
            mistakes: 0,
        }
    }

    fn add(&mut self, press: Press) {
        self.notes += 1;
        self.mistakes += u32::from(press.mistake);
    }

    fn share(&self) -> f32 {
        self.mistakes as f32 / self.notes as f32
    }
}

fn mean_share(tallies: &[Tally]) -> f32 {
    tallies.iter().map(Tally::share).sum::<f32>() / tallies.len() as f32
}

/// Playing from one start or jump to the next.
#[derive(Clone, Copy, Debug)]
struct Pass {
    bars: BarRange,
    tally: Tally,
    since_mistake: usize,
}

/// Watches one piece being practised, across takes and loop passes.
#[derive(Clone, Debug, Default)]
pub struct StruggleWatch {
    unsettled: VecDeque<Press>,
    /// The present go at each of the last few bars. The follower may waver between them.
    attempts: BTreeMap<u32, Tally>,
    /// By bar, the share of mistakes in its latest attempts.
    bars: FxHashMap<u32, Trials<f32>>,
    /// The last few written notes of this pass.
    matched: VecDeque<usize>,
    pass: Option<Pass>,
    passes: Trials<Pass>,
    spell: Option<Tally>,
    spells: Vec<Tally>,
    chord: Vec<Press>,
    blows: VecDeque<Micros>,
    noticed: Option<Struggle>,
    /// When it last spoke, and how long it keeps quiet after that.
    quiet: Option<(Micros, Micros)>,
}

impl StruggleWatch {
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes every note, with what the follower made of it. `at` runs on across takes.
    pub fn observe(
        &mut self,
        score: &Score,
        at: Micros,
        key: u8,
        heard: &Heard,
    ) -> Option<Struggle> {
        let press = Press {
            at,
            key,
            bar: score.bar_at(heard.position),
            note: heard.note,
            mistake: heard.note.is_none() && !heard.excused,
        };
        self.watch_for_blows(press);
        if heard.jumped {
            self.start_again(score, at, heard);
        }
        self.unsettled.push_back(press);
        if self.unsettled.len() > UNSETTLED_NOTES
            && let Some(settled) = self.unsettled.pop_front()
        {
            self.count(settled);
        }
        self.speak(at)
    }

    /// Call it when a take or a loop pass ends, which may itself complete a struggle.
    pub fn take_ended(&mut self, at: Micros) -> Option<Struggle> {
        self.end_pass();
        self.speak(at)
    }

    /// Ends the pass, and judges afresh the notes that turn out to belong to the next.
    fn start_again(&mut self, score: &Score, at: Micros, heard: &Heard) {
        let presses = &self.unsettled;
        let latest = presses.len().saturating_sub(heard.misjudged as usize);
        let silence_before = |&index: &usize| {
            presses.get(index).map_or(at, |press| press.at) - presses[index - 1].at
        };
        let starts = latest.saturating_sub(FALSE_START_NOTES).max(1)..=latest;
        let first = starts
            .max_by_key(silence_before)
            .filter(|&first| presses.range(first..latest).any(|press| press.mistake));
        let mut moved = self.unsettled.split_off(first.unwrap_or(latest));
        self.end_pass();
        let reached = score.notes_between(heard.position, heard.position + Quarters(1));
        let passed = &score.notes[reached.start.saturating_sub(moved.len())..reached.end];
        for press in &mut moved {
            let written = passed.iter().rfind(|note| note.key() == press.key);
            (press.note, press.mistake) = (None, written.is_none());
            press.bar = score.bar_at(written.map_or(heard.position, |note| note.onset));
        }
        self.unsettled = moved;
    }

    fn notice(&mut self, kind: StruggleKind, bars: Option<BarRange>) {
        self.noticed.get_or_insert(Struggle { kind, bars });
    }

    fn speak(&mut self, at: Micros) -> Option<Struggle> {
        let struggle = self.noticed.take().filter(|_| {
            self.quiet
                .is_none_or(|(since, length)| at - since >= length)
        })?;
        let length = self
            .quiet
            .map_or(QUIET, |(_, length)| length * QUIET_GROWTH);
        *self = Self {
            quiet: Some((at, length)),
            ..Self::default()
        };
        Some(struggle)
    }

    fn count(&mut self, mut press: Press) {
        // Of two presses that were taken for one written note, one was a mistake.
        if let Some(note) = press.note {
            press.mistake = self.matched.contains(&note);
            self.matched.truncate(UNSETTLED_NOTES);
            self.matched.push_front(note);
        }
        let attempt = self
            .attempts
            .entry(press.bar)
            .or_insert(Tally::from(press.at));
        attempt.add(press);
        if self.attempts.len() > OPEN_BARS
            && let Some((&bar, _)) = self.attempts.iter().min_by_key(|(_, attempt)| attempt.at)
        {
            self.end_attempt(bar, PASSING_SHARE);
        }
        let bars = BarRange {
            first: press.bar,
            last: press.bar,
        };
        let pass = self.pass.get_or_insert(Pass {
            bars,
            tally: Tally::from(press.at),
            since_mistake: usize::MAX,
        });
        pass.bars = BarRange {
            first: pass.bars.first.min(press.bar),
            last: press.bar,
        };
        pass.tally.add(press);
        pass.since_mistake = if press.mistake {
            0
        } else {
            pass.since_mistake.saturating_add(1)
        };
        self.watch_accuracy(press);
    }

    /// It has failed if more than the `allowed` share of its notes were mistakes.
    fn end_attempt(&mut self, bar: u32, allowed: f32) {
        let Some(attempt) = self
            .attempts
            .remove(&bar)
            .filter(|attempt| attempt.notes >= ATTEMPT_NOTES)
        else {
            return;
        };
        let failure = Some(attempt.share()).filter(|&share| share > allowed);
        let trials = self.bars.entry(bar).or_default();
        if trials
            .add(attempt.at, failure, STUCK_ATTEMPTS)
            .is_some_and(|shares| !falls(shares))
        {
            self.notice(
                StruggleKind::StuckBar,
                Some(BarRange {
                    first: bar,
                    last: bar,
                }),
            );
        }
    }

    fn end_pass(&mut self) {
        while let Some(press) = self.unsettled.pop_front() {
            self.count(press);
        }
        while let Some(&bar) = self.attempts.keys().next() {
            self.end_attempt(bar, 0.0);
        }
        self.matched.clear();
        let Some(pass) = self
            .pass
            .take()
            .filter(|pass| pass.tally.notes >= ATTEMPT_NOTES)
        else {
            return;
        };
        let failure = (pass.since_mistake < BREAKING_NOTES).then_some(pass);
        let Some(failures) = self.passes.add(pass.tally.at, failure, FAILED_PASSES) else {
            return;
        };
        let shares: Vec<_> = failures.iter().map(|pass| pass.tally.share()).collect();
        let bars = failures.iter().fold(pass.bars, |all, other| BarRange {
            first: all.first.min(other.bars.first),
            last: all.last.max(other.bars.last),
        });
        // Falling over in one place after another is only rough playing.
        let again = |other: &&Pass| {
            other.bars.first <= pass.bars.last && pass.bars.first <= other.bars.last
        };
        if 2 * failures.iter().filter(again).count() > failures.len() && !falls(&shares) {
            self.notice(StruggleKind::Restarts, Some(bars));
        }
    }

    fn watch_accuracy(&mut self, press: Press) {
        let spell = self.spell.get_or_insert(Tally::from(press.at));
        spell.add(press);
        if spell.notes < SPELL_NOTES || press.at - spell.at < SPELL_TIME {
            return;
        }
        if self.spells.len() == REMEMBERED_SPELLS {
            self.spells.remove(0);
        }
        self.spells.extend(self.spell.take());
        let (earlier, latest) = self
            .spells
            .split_at(self.spells.len().saturating_sub(FALLEN_SPELLS));
        let was_better = |spells| mean_share(spells) + FALLEN_BY <= mean_share(latest);
        if latest.iter().all(|spell| spell.share() >= FALLEN_SHARE)
            && earlier.windows(FALLEN_SPELLS).any(was_better)
        {
            self.notice(StruggleKind::FallingAccuracy, None);
        }
    }

    fn watch_for_blows(&mut self, press: Press) {
        self.chord
            .retain(|other| press.at - other.at <= BLOW_TIME && other.key != press.key);
        self.chord.push(press);
        self.chord.sort_by_key(|press| press.key);
        let is_blow = |cluster: &[Press]| {
            cluster.len() >= BLOW_KEYS
                && 2 * cluster.iter().filter(|press| press.mistake).count() >= cluster.len()
        };
        let fresh = self
            .blows
            .back()
            .is_none_or(|&last| press.at - last > BLOW_TIME * 2);
        if fresh && self.chord.chunk_by(|a, b| b.key - a.key <= 2).any(is_blow) {
            self.blows.retain(|&blow| press.at - blow <= MASHING_TIME);
            self.blows.push_back(press.at);
            if self.blows.len() >= MASHED_BLOWS {
                self.notice(StruggleKind::Mashing, None);
            }
        }
    }
}
