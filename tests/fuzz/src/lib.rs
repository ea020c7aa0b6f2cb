//! Etude's readers without the rest of it, so that fuzzing needs no libtorch. See `docs/formats.md`.

#[path = "../../../src/device/input/anchor.rs"]
pub mod anchor;
#[path = "../../../src/formats/mod.rs"]
pub mod formats;
#[path = "../../../src/device/held.rs"]
pub mod held;
#[path = "../../../src/notation/mod.rs"]
pub mod notation;
#[path = "../../../src/score/mod.rs"]
pub mod score;
#[path = "../../../src/text.rs"]
pub mod text;

use score::{Quarters, Repeats};

/// Longer music than this is only read, since laying it out would take most of the time.
const SHORT: Quarters = Quarters::whole(200);

/// Whatever the readers accept must be a sound score, which can be engraved and exported.
pub fn read_and_use(bytes: &[u8]) {
    let Ok(score) = formats::read(bytes).and_then(|document| document.piano_score(&[])) else {
        return;
    };
    let bars = &score.measures;
    assert_eq!(bars[0].start, Quarters::ZERO);
    assert!(bars.array_windows().all(|[a, b]| a.end() == b.start));
    assert!(score.notes.iter().all(|note| note.duration.0 >= 0));
    score.unfolded(Repeats::Skipped);
    let score = score.unfolded(Repeats::Taken);
    assert!(score.seconds().is_finite());
    if score.length() <= SHORT {
        notation::Engraving::of(&score);
        formats::write_musicxml(&score);
        formats::write_midi(&score);
    }
}
