//! Humdrum files.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if matches!(bytes, [b'*' | b'!', ..]) {
        etude_fuzz::read_and_use(bytes);
    }
});
