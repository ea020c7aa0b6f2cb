//! The threads that do jobs, each with its own connection to the database.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use strum::VariantArray;

use super::effect::{Job, Lane};
use super::event::Event;
use crate::library::{Library, LibraryError};

/// Between looks for changes from outside, and between tries of a save that failed.
const POLL: Duration = Duration::from_secs(1);
const PROGRESS_EVERY: Duration = Duration::from_millis(100);
/// A download that hangs must not keep the app from closing.
const LONGEST_GOODBYE: Duration = Duration::from_secs(3);

pub struct Workers {
    lanes: Vec<(Sender<Job>, JoinHandle<Option<()>>)>,
    cancelled: Arc<AtomicBool>,
}

struct Worker {
    lane: Lane,
    library: Library,
    events: Sender<Event>,
    cancelled: Arc<AtomicBool>,
}

impl Workers {
    pub fn start(library: &Library, events: &Sender<Event>) -> Result<Self, LibraryError> {
        let cancelled = Arc::<AtomicBool>::default();
        let start = |&lane: &Lane| {
            let worker = Worker {
                lane,
                library: Library::open(&library.paths, &library.settings)?,
                events: events.clone(),
                cancelled: Arc::clone(&cancelled),
            };
            let (sender, jobs) = mpsc::channel();
            Ok((sender, thread::spawn(move || worker.serve(&jobs))))
        };
        Ok(Self {
            lanes: Lane::VARIANTS
                .iter()
                .map(start)
                .collect::<Result<_, LibraryError>>()?,
            cancelled,
        })
    }

    pub fn send(&self, lane: Lane, job: Job) {
        // Only a panic ends a worker early, and that ends the app too.
        let _ = self.lanes[lane as usize].0.send(job);
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.cancel();
        let threads: Vec<_> = self.lanes.drain(..).map(|(_, thread)| thread).collect();
        let began = Instant::now();
        while !threads.iter().all(JoinHandle::is_finished) && began.elapsed() < LONGEST_GOODBYE {
            thread::sleep(Duration::from_millis(2));
        }
    }
}

impl Worker {
    fn serve(&self, jobs: &Receiver<Job>) -> Option<()> {
        // The saving lane watches, since its own writes are no news.
        let watches = self.lane == Lane::Save;
        let mut version = self.library.store.outside_changes().ok();
        loop {
            match jobs.recv_timeout(if watches { POLL } else { Duration::MAX }) {
                Ok(job) => self.finish(job)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return None,
            }
            let latest = self.library.store.outside_changes().ok();
            if watches && std::mem::replace(&mut version, latest) != latest {
                self.events.send(Event::Outdated).ok()?;
            }
        }
    }

    /// `None` once the app has gone.
    fn finish(&self, mut job: Job) -> Option<()> {
        let reported = Cell::new(Instant::now());
        let progress = |done, total| {
            let is_due = reported.get().elapsed() >= PROGRESS_EVERY;
            if is_due {
                reported.set(Instant::now());
            }
            (!is_due || self.events.send(Event::Progress(done, total)).is_ok())
                && !self.cancelled.load(Relaxed)
        };
        if self.lane == Lane::Long {
            self.cancelled.store(false, Relaxed);
        }
        loop {
            match job(&self.library, &progress) {
                Err(LibraryError::Store(error)) if self.lane == Lane::Save && error.may_pass() => {
                    self.events
                        .send(Event::SaveWaiting(error.to_string()))
                        .ok()?
                }
                result => return self.events.send(Event::Done(self.lane, result)).ok(),
            }
            thread::sleep(POLL);
        }
    }
}
