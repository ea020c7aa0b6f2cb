//! Bytes to text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // Plain ASCII tells the detector nothing, and it is most of a large score.
    if !bytes.is_ascii() {
        for line in bytes
            .split_inclusive(|byte| *byte == b'\n')
            .filter(|line| !line.is_ascii())
            .take(1000)
        {
            detector.feed(&line[..line.len().min(1 << 16)], false);
        }
    }
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0
}
