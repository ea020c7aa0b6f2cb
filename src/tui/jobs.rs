//! Hands work to the lanes, and keeps track of what is under way.

use strum::EnumCount;

use super::app::App;
use super::effect::{Effect, Lane, Reply};
use super::snapshot::Snapshot;
use crate::library::{Library, LibraryError, Progress};
use crate::records::{Marks, Preferences};

#[derive(Default)]
pub struct Jobs {
    pending: [usize; Lane::COUNT],
    /// The number of the latest request, whose answer alone is wanted.
    request: u64,
    pub busy: Option<Busy>,
    /// Why saves are waiting.
    pub save_problem: Option<String>,
    /// Whether the database has changed since the snapshot was asked for.
    pub is_stale: bool,
    is_refreshing: bool,
}

/// A long job that the learner asked for.
pub struct Busy {
    pub label: &'static str,
    pub progress: Option<(usize, usize)>,
}

impl Jobs {
    /// Whether nothing of the learner's is still to be saved.
    pub fn are_settled(&self) -> bool {
        self.pending[Lane::Save as usize] + self.pending[Lane::Think as usize] == 0
    }
}

impl App {
    pub(super) fn job<T: Send + 'static>(
        &mut self,
        lane: Lane,
        work: impl Fn(&Library, Progress) -> Result<T, LibraryError> + Send + 'static,
        then: impl FnOnce(&mut App, T) + Send + 'static,
    ) {
        let mut then = Some(then);
        let job = move |library: &Library, progress: Progress| {
            let (value, then) = (work(library, progress)?, then.take());
            Ok(Box::new(move |app: &mut App| then.map_or((), |then| then(app, value))) as Reply)
        };
        self.jobs.pending[lane as usize] += 1;
        self.effects.push(Effect::Job(lane, Box::new(job)));
    }

    /// Writes to the database, and then looks at it afresh.
    pub(super) fn save<T: Send + 'static>(
        &mut self,
        work: impl Fn(&Library) -> Result<T, LibraryError> + Send + 'static,
        then: impl FnOnce(&mut App, T) + Send + 'static,
    ) {
        self.job(
            Lane::Save,
            move |library, _| work(library),
            |app, value| {
                app.jobs.is_stale = true;
                then(app, value);
            },
        );
    }

    /// Goes on once the takes that have ended are judged, and everything so far is saved.
    pub(super) fn after_saves(&mut self, then: impl FnOnce(&mut App) + Send + 'static) {
        self.job(
            Lane::Think,
            |_, _| Ok(()),
            |app, ()| app.job(Lane::Save, |_, _| Ok(()), |app, ()| then(app)),
        );
    }

    /// Works something out for the screen. A newer request makes the answer stale.
    pub(super) fn ask<T: Send + 'static>(
        &mut self,
        work: impl Fn(&Library) -> Result<T, LibraryError> + Send + 'static,
        then: impl FnOnce(&mut App, T) + Send + 'static,
    ) {
        self.jobs.request += 1;
        let request = self.jobs.request;
        self.job(
            Lane::Think,
            move |library, _| work(library),
            move |app, value| {
                if app.jobs.request == request {
                    then(app, value);
                }
            },
        );
    }

    /// Does something slow with a progress line, one thing at a time.
    pub(super) fn labour<T: Send + 'static>(
        &mut self,
        label: &'static str,
        work: impl Fn(&Library, Progress) -> Result<T, LibraryError> + Send + 'static,
        then: impl FnOnce(&mut App, T) + Send + 'static,
    ) {
        if let Some(busy) = &self.jobs.busy {
            return self.complain(format!("{} is still under way.", busy.label));
        }
        self.jobs.busy = Some(Busy {
            label,
            progress: None,
        });
        self.job(
            Lane::Long,
            move |library, progress| Ok(work(library, progress)),
            |app, result| {
                (app.jobs.busy, app.jobs.is_stale) = (None, true);
                match result {
                    Ok(value) => then(app, value),
                    Err(error) => app.complain(error),
                }
            },
        );
    }

    /// False if there was nothing to cancel.
    pub(super) fn cancel_job(&mut self) -> bool {
        self.jobs.request += 1;
        let cancels = self.jobs.busy.is_some() && self.screen() == self.tab;
        self.effects
            .extend(cancels.then_some(Effect::CancelLongJob));
        cancels
    }

    pub(super) fn job_done(&mut self, lane: Lane, result: Result<Reply, LibraryError>) {
        // A download may outlive the profile that began it.
        self.jobs.pending[lane as usize] = self.jobs.pending[lane as usize].saturating_sub(1);
        if lane == Lane::Save && self.jobs.save_problem.take().is_some() {
            self.say("Saving works again.");
        }
        match result {
            Ok(reply) => reply(self),
            Err(error) => self.complain(error),
        }
    }

    pub(super) fn prefer(&mut self, change: impl Fn(&mut Preferences) + Send + 'static) {
        change(&mut self.preferences);
        self.save(
            move |library| Ok(library.store.change_preferences(&change)?),
            |_, ()| {},
        );
    }

    pub(super) fn mark(
        &mut self,
        id: &str,
        change: impl Fn(&mut Marks) + Send + 'static,
        done: String,
    ) {
        let id = id.to_owned();
        self.save(
            move |library| Ok(library.store.change_marks(&id, &change)?),
            |app, ()| app.say(done),
        );
    }

    pub(super) fn refresh_if_stale(&mut self) {
        if !self.jobs.is_stale || self.jobs.is_refreshing {
            return;
        }
        (self.jobs.is_stale, self.jobs.is_refreshing) = (false, true);
        let now = self.now.wall;
        self.job(
            Lane::Think,
            move |library, _| Ok(Snapshot::load(library, now)),
            |app, snapshot| {
                app.jobs.is_refreshing = false;
                match snapshot {
                    Ok(snapshot) => app.data = snapshot,
                    Err(error) => app.complain(error),
                }
                app.list_rows();
                app.learn_new_pieces();
            },
        );
    }

    /// What starting up needs, but the first frame does not.
    pub(super) fn do_chores(&mut self) {
        let now = self.now.wall;
        let mend = |library: &Library, progress: Progress| {
            Ok((library.recover_takes()?, library.regrade(progress)?))
        };
        self.job(Lane::Long, mend, |app, (recovered, regraded)| {
            app.jobs.is_stale |= recovered + regraded > 0;
            if recovered > 0 {
                app.say("A take that was cut off last time is in the log.");
            }
            if regraded > 0 {
                app.relearn_pieces();
            }
        });
        self.learn_new_pieces();
        self.job(
            Lane::Long,
            move |library, _| Ok(library.store.back_up_daily(now)?),
            |_, ()| {},
        );
    }
}
