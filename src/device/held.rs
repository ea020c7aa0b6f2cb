//! Which keys and pedals are down, so that all of them can be let go.

use crate::score::{KeyEvent, Pedal};

const PEDALS: [Pedal; 3] = [Pedal::Sustain, Pedal::Sostenuto, Pedal::Soft];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Held {
    /// Presses not yet matched by a release, by key.
    presses: [u8; 256],
    pedals: [bool; PEDALS.len()],
}

impl Default for Held {
    fn default() -> Self {
        Self {
            presses: [0; 256],
            pedals: [false; PEDALS.len()],
        }
    }
}

impl Held {
    /// Takes an event from a real keyboard, whose keys are simply up or down. False if it changes
    /// nothing, as with the stream of positions from a half-pedal.
    pub fn moves(&mut self, event: KeyEvent) -> bool {
        use std::mem::replace;
        match event {
            KeyEvent::Press { key, .. } => {
                self.presses[usize::from(key)] = 1;
                true
            }
            KeyEvent::Release { key } => replace(&mut self.presses[usize::from(key)], 0) > 0,
            KeyEvent::Pedal { pedal, down } => {
                replace(&mut self.pedals[pedal as usize], down) != down
            }
        }
    }

    /// Passes on an event from scheduled music, where notes on one key may overlap: the key is
    /// struck afresh for each, and comes up with the last.
    pub fn play(&mut self, event: KeyEvent, mut sound: impl FnMut(KeyEvent)) {
        match event {
            KeyEvent::Press { key, .. } => {
                let presses = &mut self.presses[usize::from(key)];
                if *presses > 0 {
                    sound(KeyEvent::Release { key });
                }
                *presses = presses.saturating_add(1);
                sound(event);
            }
            KeyEvent::Release { key } if self.presses[usize::from(key)] > 1 => {
                self.presses[usize::from(key)] -= 1;
            }
            _ if self.moves(event) => sound(event),
            _ => {}
        }
    }

    pub fn is_down(&self, key: u8) -> bool {
        self.presses[usize::from(key)] > 0
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Lets go of everything, and yields the events that do so.
    pub fn release_all(&mut self) -> impl Iterator<Item = KeyEvent> + use<> {
        let Self { presses, pedals } = std::mem::take(self);
        let keys = (0..=u8::MAX).filter(move |key| presses[usize::from(*key)] > 0);
        let pedals = PEDALS
            .into_iter()
            .filter(move |pedal| pedals[*pedal as usize]);
        keys.map(|key| KeyEvent::Release { key })
            .chain(pedals.map(|pedal| KeyEvent::Pedal { pedal, down: false }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overlapped_note_does_not_cut_the_next_one_short() {
        let press = KeyEvent::Press {
            key: 60,
            velocity: 80,
        };
        let release = KeyEvent::Release { key: 60 };
        let (mut held, mut heard) = (Held::default(), Vec::new());
        for event in [press, press, release] {
            held.play(event, |event| heard.push(event));
        }
        assert_eq!(heard, [press, release, press]);
        assert_eq!(held.release_all().collect::<Vec<_>>(), [release]);
        assert!(held.is_empty());
    }
}
