//! Notices, from the playing alone, that practice has stopped going anywhere.
//!
//! Repetition and mistakes are both part of good practice. What counts here is failing in the same
//! way again and again without getting better.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::follower::Heard;
use crate::score::{BarRange, Micros, Score};

/// A bar is stuck after this many failed attempts on end.
const STUCK_ATTEMPTS: usize = 6;
/// An attempt fails when at least this share of its notes are mistakes.
const FAILED_SHARE: f32 = 0.03;
/// Attempts are improving when the later half has at most this share of the earlier's mistakes.
const IMPROVING: f32 = 0.7;
/// Attempts further apart than this are not one struggle.
const PATIENCE: Micros = Micros::from_millis(90_000);
/// This many passes on end that break off at a mistake and get no further.
const FAILED_PASSES: usize = 6;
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
const UNSETTLED_NOTES: usize = 8;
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
        Self { at, notes: 0, mistakes: 0 }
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
    at: Micros,
    notes: usize,
    since_mistake: usize,
}

/// Watches one piece being practised, across takes and loop passes.
#[derive(Clone, Debug, Default)]
pub struct StruggleWatch {
    unsettled: VecDeque<Press>,
    /// The present go at a bar.
    attempt: Option<(u32, Tally)>,
    /// By bar, its latest unbroken run of failures.
    failures: FxHashMap<u32, Vec<Tally>>,
    pass: Option<Pass>,
    failed_passes: Vec<Pass>,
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
            mistake: heard.note.is_none() && !heard.excused,
        };
        self.watch_for_blows(press);
        if heard.jumped {
            self.unsettled.truncate(
                self.unsettled
                    .len()
                    .saturating_sub(heard.misjudged as usize),
            );
            self.end_pass();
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

    fn notice(&mut self, kind: StruggleKind, bars: Option<BarRange>) {
        self.noticed.get_or_insert(Struggle { kind, bars });
    }

    fn speak(&mut self, at: Micros) -> Option<Struggle> {
        let struggle = self
            .noticed
            .take()
            .filter(|_| self.quiet.is_none_or(|(since, length)| at - since >= length))?;
        let length = self.quiet.map_or(QUIET, |(_, length)| length * QUIET_GROWTH);
        *self = Self {
            quiet: Some((at, length)),
            ..Self::default()
        };
        Some(struggle)
    }

    fn count(&mut self, press: Press) {
        if self.attempt.is_some_and(|(bar, _)| bar != press.bar) {
            self.end_attempt();
        }
        let (_, attempt) = self.attempt.get_or_insert((press.bar, Tally::from(press.at)));
        attempt.add(press);
        let bars = BarRange {
            first: press.bar,
            last: press.bar,
        };
        let pass = self.pass.get_or_insert(Pass {
            bars,
            at: press.at,
            notes: 0,
            since_mistake: usize::MAX,
        });
        pass.bars = BarRange {
            first: pass.bars.first.min(press.bar),
            last: press.bar,
        };
        pass.at = press.at;
        pass.notes += 1;
        pass.since_mistake = if press.mistake {
            0
        } else {
            pass.since_mistake.saturating_add(1)
        };
        self.watch_accuracy(press);
    }

    fn end_attempt(&mut self) {
        let Some((bar, attempt)) = self.attempt.take() else {
            return;
        };
        let failures = self.failures.entry(bar).or_default();
        let failed = attempt.share() >= FAILED_SHARE;
        if !failed || failures.last().is_some_and(|last| attempt.at - last.at > PATIENCE) {
            failures.clear();
        }
        if failed {
            failures.push(attempt);
        }
        if failures.len() == STUCK_ATTEMPTS {
            let (earlier, later) = failures.split_at(STUCK_ATTEMPTS / 2);
            let improving = mean_share(later) <= IMPROVING * mean_share(earlier);
            failures.remove(0);
            if !improving {
                self.notice(StruggleKind::StuckBar, Some(BarRange { first: bar, last: bar }));
            }
        }
    }

    fn end_pass(&mut self) {
        while let Some(press) = self.unsettled.pop_front() {
            self.count(press);
        }
        self.end_attempt();
        let Some(pass) = self.pass.take() else {
            return;
        };
        let same_spell = |last: &Pass| {
            pass.at - last.at <= PATIENCE && last.bars.first.abs_diff(pass.bars.first) <= 1
        };
        if pass.since_mistake >= BREAKING_NOTES
            || !self.failed_passes.last().is_some_and(same_spell)
        {
            self.failed_passes.clear();
        }
        if pass.since_mistake < BREAKING_NOTES {
            self.failed_passes.push(pass);
        }
        if self.failed_passes.len() == FAILED_PASSES {
            let (earlier, later) = self.failed_passes.split_at(FAILED_PASSES / 2);
            let reach = |passes: &[Pass]| passes.iter().map(|pass| pass.notes as f32).sum::<f32>();
            let improving = reach(earlier) <= IMPROVING * reach(later);
            let bars = self.failed_passes.iter().map(|pass| pass.bars);
            let bars = bars.reduce(|a, b| BarRange {
                first: a.first.min(b.first),
                last: a.last.max(b.last),
            });
            self.failed_passes.remove(0);
            if !improving {
                self.notice(StruggleKind::Restarts, bars);
            }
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
        let (earlier, latest) = self.spells.split_at(self.spells.len().saturating_sub(FALLEN_SPELLS));
        let was_better = |spells| mean_share(spells) + FALLEN_BY <= mean_share(latest);
        if latest.iter().all(|spell| spell.share() >= FALLEN_SHARE) && earlier.windows(FALLEN_SPELLS).any(was_better) {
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
