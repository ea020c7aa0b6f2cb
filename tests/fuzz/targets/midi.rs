//! MIDI files, as scores and as takes.
#![no_main]

use etude_fuzz::formats::{read_performance, write_performance};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok((performance, _)) = read_performance(bytes) {
        write_performance(&performance);
        etude_fuzz::read_and_use(bytes);
    }
});
