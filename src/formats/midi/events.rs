//! The events of one track.
//!
//! Channel messages are nearly all of a file, and are split here: through midly they took a third
//! of the reading time, and it stops at running status after a meta event, which many files have.

use midly::{EventIter, TrackEventKind};

/// The high half of a status byte.
pub const NOTE_OFF: u8 = 0x8;
pub const NOTE_ON: u8 = 0x9;
pub const CONTROLLER: u8 = 0xb;
pub const PROGRAM: u8 = 0xc;
const CHANNEL_PRESSURE: u8 = 0xd;

pub enum Event<'a> {
    /// A status byte and two of data, each below 128. The second is 0 if the message has none.
    Channel([u8; 3]),
    Other(TrackEventKind<'a>),
}

/// Yields each event with the ticks since the last, until one cannot be read.
pub struct Events<'a> {
    pub unread: &'a [u8],
    running_status: Option<u8>,
}

impl<'a> Events<'a> {
    pub const fn new(track: &'a [u8]) -> Self {
        Self {
            unread: track,
            running_status: None,
        }
    }

    #[cold]
    fn other(&mut self) -> Option<Event<'a>> {
        let mut events = EventIter::new(self.unread);
        let event = events.next()?.ok()?;
        self.unread = events.unread();
        Some(Event::Other(event.kind))
    }
}

impl<'a> Iterator for Events<'a> {
    type Item = (u32, Event<'a>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (delta, message) = split_delta(self.unread)?;
        let (status, data) = match message {
            [0xf0..=0xff, ..] => return Some((delta, self.other()?)),
            [status @ 0x80..=0xef, data @ ..] => (*status, data),
            data => (self.running_status?, data),
        };
        let (number, value, rest) = match (status >> 4, data) {
            (PROGRAM | CHANNEL_PRESSURE, [number, rest @ ..]) => (number, &0, rest),
            (_, [number, value, rest @ ..]) => (number, value, rest),
            _ => return None,
        };
        (self.unread, self.running_status) = (rest, Some(status));
        Some((delta, Event::Channel([status, number & 0x7f, value & 0x7f])))
    }
}

/// Seven bits a byte, in up to four bytes. The last has its high bit clear.
#[inline]
fn split_delta(bytes: &[u8]) -> Option<(u32, &[u8])> {
    let mut delta = 0;
    for (index, byte) in bytes.iter().take(4).enumerate() {
        delta = delta << 7 | u32::from(byte & 0x7f);
        if *byte < 0x80 {
            return Some((delta, &bytes[index + 1..]));
        }
    }
    None
}
