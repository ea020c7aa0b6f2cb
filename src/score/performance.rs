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
}
