//! What somebody played: no bars, hands or spelling.

use super::Micros;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pedal {
    Sustain,
    Sostenuto,
    Soft,
}

impl Pedal {
    /// The pedal's MIDI controller number.
    pub const fn controller(self) -> u8 {
        match self {
            Self::Sustain => 64,
            Self::Sostenuto => 66,
            Self::Soft => 67,
        }
    }

    pub fn from_controller(number: u8) -> Option<Self> {
        [Self::Sustain, Self::Sostenuto, Self::Soft]
            .into_iter()
            .find(|pedal| pedal.controller() == number)
    }
}

/// One thing done at the keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyEvent {
    Press { key: u8, velocity: u8 },
    Release { key: u8 },
    Pedal { pedal: Pedal, down: bool },
}

impl KeyEvent {
    /// Reads a MIDI message on any channel. A note-on with no velocity is a release, and all
    /// messages but keys and pedals are `None`.
    pub fn from_midi(message: &[u8]) -> Option<Self> {
        let &[status, number @ ..128, value @ ..128] = message else {
            return None;
        };
        match status >> 4 {
            0x9 if value > 0 => Some(Self::Press {
                key: number,
                velocity: value,
            }),
            0x8 | 0x9 => Some(Self::Release { key: number }),
            0xb => Pedal::from_controller(number).map(|pedal| Self::Pedal {
                pedal,
                down: value >= 64,
            }),
            _ => None,
        }
    }

    /// The MIDI message for the first channel.
    pub fn to_midi(self) -> [u8; 3] {
        match self {
            Self::Press { key, velocity } => [0x90, key.min(127), velocity.clamp(1, 127)],
            Self::Release { key } => [0x80, key.min(127), 64],
            Self::Pedal { pedal, down } => [0xb0, pedal.controller(), 127 * down as u8],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlayedNote {
    pub onset: Micros,
    /// When the key came up, whatever the pedal did.
    pub release: Micros,
    pub key: u8,
    pub velocity: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PedalChange {
    pub at: Micros,
    pub pedal: Pedal,
    pub down: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Performance {
    /// By onset, then key.
    pub notes: Vec<PlayedNote>,
    pub pedals: Vec<PedalChange>,
}

impl Performance {
    /// Pairs presses with releases. Events come in time order; a key still down at the end is
    /// released with the last event.
    pub fn from_events(events: impl IntoIterator<Item = (Micros, KeyEvent)>) -> Self {
        let mut performance = Self::default();
        let mut held = [None::<usize>; 256];
        let mut last = Micros::ZERO;
        for (at, event) in events {
            last = at;
            if let KeyEvent::Press { key, .. } | KeyEvent::Release { key } = event
                && let Some(index) = held[usize::from(key)].take()
            {
                performance.notes[index].release = at;
            }
            match event {
                KeyEvent::Press { key, velocity } => {
                    held[usize::from(key)] = Some(performance.notes.len());
                    performance.notes.push(PlayedNote {
                        onset: at,
                        release: at,
                        key,
                        velocity,
                    });
                }
                KeyEvent::Pedal { pedal, down } => {
                    performance.pedals.push(PedalChange { at, pedal, down })
                }
                KeyEvent::Release { .. } => {}
            }
        }
        for index in held.into_iter().flatten() {
            performance.notes[index].release = last;
        }
        performance.notes.sort_by_key(|note| (note.onset, note.key));
        performance
    }

    /// The presses, releases and pedal changes in time order.
    pub fn events(&self) -> Vec<(Micros, KeyEvent)> {
        let keys = self.notes.iter().flat_map(
            |&PlayedNote {
                 onset,
                 release,
                 key,
                 velocity,
             }| {
                [
                    (onset, KeyEvent::Press { key, velocity }),
                    (release, KeyEvent::Release { key }),
                ]
            },
        );
        let pedals = self
            .pedals
            .iter()
            .map(|&PedalChange { at, pedal, down }| (at, KeyEvent::Pedal { pedal, down }));
        let mut events: Vec<_> = keys.chain(pedals).collect();
        events.sort_by_key(|(at, _)| *at);
        events
    }

    /// Time spent playing. A pause counts only up to the length of a held chord.
    pub fn playing_time(&self) -> Micros {
        const LONGEST_PAUSE: Micros = Micros::from_millis(3000);
        let moments = self.notes.iter().map(|note| note.onset).chain([self.end()]);
        moments
            .clone()
            .zip(moments.skip(1))
            .map(|(from, to)| (to - from).min(LONGEST_PAUSE))
            .sum()
    }

    /// When the last key is released.
    pub fn end(&self) -> Micros {
        self.notes
            .iter()
            .map(|note| note.release)
            .max()
            .unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_struck_again_or_left_down_still_ends() {
        let press = KeyEvent::Press {
            key: 60,
            velocity: 64,
        };
        let pedal = KeyEvent::Pedal {
            pedal: Pedal::Sustain,
            down: true,
        };
        let played =
            Performance::from_events([(Micros(0), press), (Micros(5), press), (Micros(9), pedal)]);
        let spans: Vec<_> = played
            .notes
            .iter()
            .map(|note| (note.onset.0, note.release.0))
            .collect();
        assert_eq!(spans, [(0, 5), (5, 9)]);
        assert_eq!(Performance::from_events(played.events()), played);
    }

    #[test]
    fn a_note_on_without_velocity_is_a_release() {
        assert_eq!(
            KeyEvent::from_midi(&[0x93, 60, 0]),
            Some(KeyEvent::Release { key: 60 })
        );
    }

    #[test]
    fn background_and_broken_messages_are_nothing() {
        let messages: [&[u8]; 8] = [
            &[0xf8],
            &[0xfe],
            &[0xb0, 88, 40],
            &[0xc0, 5],
            &[0xf0, 0x7e, 0xf7],
            &[0x90, 200, 1],
            &[0x90, 60],
            &[],
        ];
        for message in messages {
            assert_eq!(KeyEvent::from_midi(message), None, "{message:?}");
        }
    }

    #[test]
    fn whatever_is_decoded_survives_encoding() {
        let mut decoded = 0;
        for status in 0..=255 {
            for number in 0..=255 {
                for value in [0, 1, 63, 64, 127, 128] {
                    if let Some(event) = KeyEvent::from_midi(&[status, number, value]) {
                        assert_eq!(KeyEvent::from_midi(&event.to_midi()), Some(event));
                        decoded += 1;
                    }
                }
            }
        }
        assert_eq!(decoded, 16 * (128 + 128 + 3) * 5);
    }
}
