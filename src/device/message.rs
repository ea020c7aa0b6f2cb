//! MIDI bytes to key events and back.

use crate::score::{KeyEvent, Pedal};

const NOTE_OFF: u8 = 0x80;
const NOTE_ON: u8 = 0x90;
const CONTROLLER: u8 = 0xb0;

/// The key or pedal movement in one MIDI message, on any channel. Everything else is `None`:
/// clock, active sensing, other controllers and malformed bytes.
pub fn decode(bytes: &[u8]) -> Option<KeyEvent> {
    let &[status, number @ 0..=127, value @ 0..=127] = bytes else {
        return None;
    };
    match (status & 0xf0, value) {
        (NOTE_OFF, _) | (NOTE_ON, 0) => Some(KeyEvent::Release { key: number }),
        (NOTE_ON, velocity) => Some(KeyEvent::Press {
            key: number,
            velocity,
        }),
        (CONTROLLER, _) => Pedal::from_controller(number).map(|pedal| KeyEvent::Pedal {
            pedal,
            down: value >= 64,
        }),
        _ => None,
    }
}

/// The message for `event` on the first channel.
pub fn encode(event: KeyEvent) -> [u8; 3] {
    match event {
        KeyEvent::Press { key, velocity } => [NOTE_ON, key.min(127), velocity.clamp(1, 127)],
        KeyEvent::Release { key } => [NOTE_OFF, key.min(127), 64],
        KeyEvent::Pedal { pedal, down } => [CONTROLLER, pedal.controller(), 127 * u8::from(down)],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_on_without_velocity_is_a_release() {
        assert_eq!(decode(&[0x93, 60, 0]), Some(KeyEvent::Release { key: 60 }));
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
            assert_eq!(decode(message), None, "{message:?}");
        }
    }

    #[test]
    fn whatever_is_decoded_survives_encoding() {
        let mut decoded = 0;
        for status in 0..=255 {
            for number in 0..=255 {
                for value in [0, 1, 63, 64, 127, 128] {
                    if let Some(event) = decode(&[status, number, value]) {
                        assert_eq!(decode(&encode(event)), Some(event));
                        decoded += 1;
                    }
                }
            }
        }
        assert_eq!(decoded, 16 * (128 + 128 + 3) * 5);
    }
}
