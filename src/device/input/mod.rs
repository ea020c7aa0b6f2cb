//! Listens to the keyboard, whenever it is plugged in.
//!
//! midir tells of neither arrival nor removal, so a thread polls the list of ports.

mod anchor;
mod selector;

use std::sync::mpsc::RecvTimeoutError;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use midir::{MidiInput, MidiInputConnection, MidiInputPort};

use self::anchor::Anchor;
use self::selector::Selector;
use super::worker::Worker;
use super::{Clock, ports};
use crate::score::{KeyEvent, Micros};

/// Shorter than a USB device takes to come back, so that no replugging goes unseen.
const POLL: Duration = Duration::from_millis(250);
/// Between tries to reach a MIDI system that is not there.
const RETRY: Duration = Duration::from_secs(3);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InputEvent {
    /// Timed by the driver, and never earlier than the event before.
    Key(Micros, KeyEvent),
    /// Sent after the first scan, and then on every change.
    Status(InputStatus),
    ReplayEnded,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InputStatus {
    /// What there is to choose from.
    pub ports: Vec<String>,
    pub connected: Option<String>,
    /// Why nothing is connected, and what to do.
    pub problem: Option<String>,
}

/// Stops when dropped, releasing the keys that were down.
pub struct MidiIn {
    watcher: Worker<Option<String>>,
}

impl MidiIn {
    /// While `preferred` is absent, the first port to send a note is used. `on_event` runs on the
    /// driver's thread and must not wait.
    pub fn start(
        clock: Clock,
        preferred: Option<String>,
        on_event: impl Fn(InputEvent) + Send + Sync + 'static,
    ) -> Self {
        let watcher = Worker::spawn("midi-in", move |preferences| {
            let mut watcher = Watcher {
                clock,
                selector: Shared(Arc::new(Mutex::new(Selector::new(preferred, on_event)))),
                scanner: None,
                open: Vec::new(),
            };
            loop {
                match preferences.recv_timeout(watcher.scan()) {
                    Ok(name) => watcher.selector.lock().prefer(name, clock.now()),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break,
                }
            }
            watcher.open.clear();
            watcher.selector.lock().let_go(clock.now());
        });
        Self { watcher }
    }

    /// Chooses a port by its name or a part of it. `None` lets the next note decide.
    pub fn prefer(&self, name: Option<String>) {
        self.watcher.send(name);
    }
}

/// Never locked across a driver call: closing a port waits for its callback.
#[derive(Clone)]
struct Shared(Arc<Mutex<Selector>>);

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Selector> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

type NamedPort = (String, MidiInputPort);

struct Watcher {
    clock: Clock,
    selector: Shared,
    scanner: Option<MidiInput>,
    open: Vec<(NamedPort, MidiInputConnection<()>)>,
}

impl Watcher {
    /// Opens and closes ports to match what is plugged in, and says how soon to look again.
    fn scan(&mut self) -> Duration {
        self.scanner = self.scanner.take().or_else(ports::input_client);
        let present = self.scanner.as_ref().map(ports::instruments);
        let names = |ports: &Vec<NamedPort>| ports.iter().map(|(name, _)| name.clone()).collect();
        let wanted: Vec<_> = {
            let mut selector = self.selector.lock();
            selector.found(present.as_ref().map(names), self.clock.now());
            let present = present.into_iter().flatten();
            present.filter(|(name, _)| selector.wants(name)).collect()
        };
        self.open.retain(|(port, _)| wanted.contains(port));
        let mut busy = Vec::new();
        for port in wanted {
            if self.open.iter().all(|(open, _)| *open != port) {
                match self.connect(&port) {
                    Some(connection) => self.open.push((port, connection)),
                    None => busy.push(port.0),
                }
            }
        }
        self.selector.lock().opened_all_but(busy);
        if self.scanner.is_some() { POLL } else { RETRY }
    }

    fn connect(&self, (name, port): &NamedPort) -> Option<MidiInputConnection<()>> {
        let (clock, selector, name) = (self.clock, self.selector.clone(), name.clone());
        let mut anchor = Anchor::default();
        let on_message = move |stamp, bytes: &[u8], _: &mut ()| {
            let at = anchor.place(stamp, clock.now());
            if let Some(event) = KeyEvent::from_midi(bytes) {
                selector.lock().hear(&name, at, event);
            }
        };
        let client = ports::input_client()?;
        client.connect(port, "in", on_message, ()).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_machine_gets_a_keyboard_or_a_reason() {
        let (sender, events) = std::sync::mpsc::channel();
        let _input = MidiIn::start(Clock::start(), None, move |event| {
            sender.send(event).ok();
        });
        let Ok(InputEvent::Status(status)) = events.recv() else {
            panic!("the status comes first");
        };
        assert_ne!(status.connected.is_some(), status.problem.is_some());
    }
}
