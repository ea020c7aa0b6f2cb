//! Plays notes on the player's own instrument. Only keys and pedals are ever sent.

use std::time::Duration;

use midir::MidiOutputConnection;

use crate::device::check::Problem;
use crate::device::held::Held;
use crate::device::ports;
use crate::score::KeyEvent;

/// Drivers send in the background, and forget what is unsent when a port closes.
const FLUSH: Duration = Duration::from_millis(50);

/// Dropping it releases every note.
pub struct MidiOut {
    pub name: String,
    connection: MidiOutputConnection,
    held: Held,
}

impl MidiOut {
    pub fn open(wanted: &str) -> Result<Self, Problem> {
        let missing = || {
            let advice = "Plug it in; until then the computer plays its notes.";
            Problem::new(format!("The MIDI output {wanted} was not found."), advice)
        };
        let client = ports::output_client().ok_or_else(missing)?;
        let mut found = ports::instruments(&client);
        let index = ports::find(found.iter().map(|(name, _)| name), wanted).ok_or_else(missing)?;
        let (name, port) = found.swap_remove(index);
        let connection = client
            .connect(&port, "out")
            .map_err(|_| Problem::new(format!("{name} would not open."), ports::BUSY_ADVICE))?;
        Ok(Self {
            name,
            connection,
            held: Held::default(),
        })
    }

    pub fn play(&mut self, event: KeyEvent) {
        self.held.play(event, |event| {
            self.connection.send(&event.to_midi()).ok();
        });
    }

    /// Key by key, since "all notes off" would also stop the notes that the player is holding.
    pub fn release_all(&mut self) {
        for event in self.held.release_all() {
            self.connection.send(&event.to_midi()).ok();
        }
    }

    pub fn is_silent(&self) -> bool {
        self.held.is_empty()
    }
}

impl Drop for MidiOut {
    fn drop(&mut self) {
        self.release_all();
        std::thread::sleep(FLUSH);
    }
}
