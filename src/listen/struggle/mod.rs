//! Notices, from the playing alone, that practice has stopped going anywhere.
//!
//! Repetition and mistakes are both part of good practice. What counts here is failing in the same
//! way again and again without getting better.

mod accuracy;
mod mashing;
#[cfg(test)]
mod tests;
mod trials;

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;

use accuracy::Accuracy;
use mashing::Mashing;
use trials::{Trials, falls};

use super::chart::is_grace;
use super::follower::Heard;
use crate::score::{BarRange, Micros, Note, Quarters, Score};

/// A bar is stuck when this many attempts at it have failed without getting better.
const STUCK_ATTEMPTS: usize = 5;
/// Fewer notes than this in a bar are only a way in or out of its neighbour.
const ATTEMPT_NOTES: u32 = 3;
/// A bar that the player goes on from has failed only with this share of mistakes. A misread note
/// in a fluent passage is no struggle.
const PASSING_SHARE: f32 = 0.08;
/// A new start may be this many notes earlier than the follower says, if it began with a mistake.
const FALSE_START_NOTES: usize = 3;
/// A key that comes back quicker than this is part of an ornament.
const ORNAMENT_SECONDS: f64 = 0.45;
/// A note less far behind than this is only late.
const SHORTEST_LOOP: Quarters = Quarters::ONE;
/// A pass of no more notes than this fails by any mistake. Its bar may be one of several that are
/// alike, among which the follower wavers.
const SHORT_PASS_NOTES: u32 = 16;
/// Attempts at this many bars are open at once.
const OPEN_BARS: usize = 3;
/// So many passes that break off at a mistake, without getting better, are a struggle.
const FAILED_PASSES: usize = 5;
/// A pass breaks off at a mistake if there is one among its last so many notes.
const BREAKING_NOTES: usize = 3;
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
    /// Since the press before.
    silence: Micros,
    key: u8,
    position: Quarters,
    bar: u32,
    /// Index into the score's notes.
    note: Option<usize>,
    /// The bar of a note that the same hand left out just before.
    skipped: Option<u32>,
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
    matched: VecDeque<Press>,
    last_press: Option<Micros>,
    /// Where this pass began.
    top: Option<Quarters>,
    pass: Option<Pass>,
    passes: Trials<Pass>,
    accuracy: Accuracy,
    mashing: Mashing,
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
            silence: self.last_press.map_or(Micros::ZERO, |last| at - last),
            key,
            position: heard.position,
            bar: score.bar_at(heard.position),
            note: heard.note,
            skipped: self.skipped(score, heard),
            mistake: heard.note.is_none() && !heard.excused,
        };
        if self.mashing.begins_with(press) {
            self.notice(StruggleKind::Mashing, None);
        }
        if heard.jumped {
            self.start_again(score, press, heard);
        } else if self.has_gone_round(heard) {
            self.end_pass();
        }
        self.last_press = Some(at);
        self.top.get_or_insert(heard.position);
        self.unsettled.push_back(press);
        if self.unsettled.len() > UNSETTLED_NOTES
            && let Some(settled) = self.unsettled.pop_front()
        {
            self.count(settled);
        }
        self.speak(at)
    }

    /// Call it when a take ends, which may itself complete a struggle.
    pub fn take_ended(&mut self, at: Micros) -> Option<Struggle> {
        self.end_pass();
        self.speak(at)
    }

    /// Going round a loop that was set is no jump to the follower, but is another attempt.
    fn has_gone_round(&self, heard: &Heard) -> bool {
        let mut last = self.unsettled.iter().rev().take(2);
        self.top.is_some_and(|top| heard.position <= top)
            && last.len() == 2
            && last.all(|press| press.position >= heard.position + SHORTEST_LOOP)
    }

    /// Ends the pass, and judges afresh the notes that turn out to belong to the next.
    fn start_again(&mut self, score: &Score, press: Press, heard: &Heard) {
        let presses = &self.unsettled;
        let latest = presses.len().saturating_sub(heard.misjudged as usize);
        let silence_before = |&index: &usize| presses.get(index).unwrap_or(&press).silence;
        let starts = latest.saturating_sub(FALSE_START_NOTES)..=latest;
        let first = starts
            .max_by_key(silence_before)
            .filter(|first| silence_before(first) > silence_before(&latest) * 3 / 2)
            .filter(|&first| presses.range(first..latest).any(|press| press.mistake));
        let mut moved = self.unsettled.split_off(first.unwrap_or(latest));
        self.end_pass();
        let reached = score.notes_between(heard.position, heard.position + Quarters(1));
        let passed = &score.notes[reached.start.saturating_sub(2 * moved.len())..reached.end];
        for press in &mut moved {
            let written = passed.iter().rfind(|note| note.key() == press.key);
            (press.note, press.skipped) = (None, None);
            press.mistake = written.is_none();
            press.position = written.map_or(heard.position, |note| note.onset);
            press.bar = score.bar_at(press.position);
        }
        self.unsettled = moved;
    }

    fn skipped(&self, score: &Score, heard: &Heard) -> Option<u32> {
        let note = |index: Option<usize>| score.notes.get(index?);
        let (last, this) = (note(self.unsettled.back()?.note)?, note(heard.note)?);
        let mut between = score.notes[score.notes_between(last.onset, this.onset)].iter();
        let played = |other: &Note| {
            self.unsettled
                .iter()
                .any(|press| note(press.note) == Some(other))
        };
        let skipped = between.rfind(|other| other.hand == this.hand && !is_grace(other))?;
        (!heard.jumped && !played(skipped)).then(|| score.bar_at(skipped.onset))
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
        if press.note.is_some() {
            let doubles = |other: &Press| {
                other.note == press.note && (press.at - other.at).as_seconds() >= ORNAMENT_SECONDS
            };
            press.mistake = self.matched.iter().any(doubles);
            self.matched.truncate(UNSETTLED_NOTES);
            self.matched.push_front(press);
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
        if self.accuracy.falls_with(press) {
            self.notice(StruggleKind::FallingAccuracy, None);
        }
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
            .is_some_and(|shares| !falls(shares, STUCK_ATTEMPTS))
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
        // Who skips a note and at once breaks off has played a wrong one that is also the next.
        if let Some(last) = self.unsettled.back_mut()
            && let Some(bar) = last.skipped
        {
            (last.bar, last.note, last.mistake) = (bar, None, true);
        }
        while let Some(press) = self.unsettled.pop_front() {
            self.count(press);
        }
        while let Some(&bar) = self.attempts.keys().next() {
            self.end_attempt(bar, 0.0);
        }
        self.matched.clear();
        self.top = None;
        let Some(pass) = self
            .pass
            .take()
            .filter(|pass| pass.tally.notes >= ATTEMPT_NOTES)
        else {
            return;
        };
        let is_short = |pass: &Pass| pass.tally.notes <= SHORT_PASS_NOTES;
        let failure = (pass.since_mistake < BREAKING_NOTES
            || (is_short(&pass) && pass.tally.mistakes > 0))
            .then_some(pass);
        let Some(failures) = self.passes.add(pass.tally.at, failure, FAILED_PASSES) else {
            return;
        };
        let mistakes: Vec<_> = failures
            .iter()
            .map(|pass| pass.tally.mistakes as f32)
            .collect();
        let (earlier, later) = failures.split_at(failures.len() - 2);
        let gets_further = later
            .iter()
            .all(|pass| earlier.iter().all(|other| pass.bars.last > other.bars.last));
        let near = failures
            .iter()
            .filter(|other| other.bars.first.abs_diff(pass.bars.first) <= 1);
        let bars = near.fold(pass.bars, |all, other| BarRange {
            first: all.first.min(other.bars.first),
            last: all.last.max(other.bars.last),
        });
        // Falling over in one place after another is only rough playing.
        let again = |other: &&Pass| {
            is_short(other)
                || (other.bars.first <= pass.bars.last && pass.bars.first <= other.bars.last)
        };
        if 2 * failures.iter().filter(again).count() > failures.len()
            && !gets_further
            && !falls(&mistakes, FAILED_PASSES)
        {
            self.notice(StruggleKind::Restarts, Some(bars));
        }
    }
}
