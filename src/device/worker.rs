//! A thread that takes messages and ends with its owner.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

/// Dropping it hangs up the channel and waits for the thread to tidy up.
pub struct Worker<Message> {
    running: Option<(Sender<Message>, JoinHandle<()>)>,
}

impl<Message: Send + 'static> Worker<Message> {
    /// `work` must return once its channel is disconnected.
    pub fn spawn(name: &str, work: impl FnOnce(Receiver<Message>) + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        let thread = thread::Builder::new()
            .name(name.into())
            .spawn(|| work(receiver));
        Self {
            running: thread.ok().map(|thread| (sender, thread)),
        }
    }

    pub fn send(&self, message: Message) {
        if let Some((sender, _)) = &self.running {
            sender.send(message).ok();
        }
    }
}

impl<Message> Drop for Worker<Message> {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.running.take() {
            drop(sender);
            thread.join().ok();
        }
    }
}
