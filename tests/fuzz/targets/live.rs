//! What a MIDI driver may hand over. Each message is a length, an eight-byte stamp and its bytes.
#![no_main]

use etude_fuzz::anchor::Anchor;
use etude_fuzz::held::Held;
use etude_fuzz::score::{KeyEvent, Micros, Performance};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut anchor, mut held, mut events) = (Anchor::default(), Held::default(), Vec::new());
    let (mut now, mut unread) = (Micros::ZERO, bytes);
    while let Some((&[length, stamp @ ..], rest)) = unread.split_first_chunk::<9>() {
        let message;
        (message, unread) = rest.split_at(usize::from(length % 8).min(rest.len()));
        now += Micros::from_millis(length.into());
        assert!(anchor.place(u64::from_le_bytes(stamp), now) <= now);
        if let Some(event) = KeyEvent::from_midi(message).filter(|event| held.moves(*event)) {
            assert_eq!(KeyEvent::from_midi(&event.to_midi()), Some(event));
            events.push((now, event));
        }
    }
    let notes = Performance::from_events(events).notes;
    assert!(notes.iter().all(|note| note.onset <= note.release));
});
