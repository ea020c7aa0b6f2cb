//! MusicXML, plain or zipped.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if matches!(bytes, [b'<' | b'P' | 0xef.., ..]) {
        etude_fuzz::read_and_use(bytes);
    }
});
