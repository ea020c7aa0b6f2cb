//! Keys and note names for music that has only key numbers.

use crate::score::{Key, Note, Pitch};

/// How much each degree is used in major and in minor, from the tonic up (Krumhansl and Kessler).
const PROFILES: [[f64; 12]; 2] = [
    [
        6.35, 2.23, 3.48, 2.33, 4.38, 4.09, 2.52, 5.19, 2.39, 3.66, 2.29, 2.88,
    ],
    [
        6.33, 2.68, 3.52, 5.38, 2.60, 3.53, 2.54, 4.75, 3.98, 2.69, 3.34, 3.17,
    ],
];

/// The key that suits these MIDI keys best: the signature that needs the fewest accidentals, in the
/// mode whose profile fits.
pub fn estimate_key(keys: impl Iterator<Item = u8>) -> Key {
    let mut counts = [0.0; 12];
    keys.for_each(|key| counts[usize::from(key % 12)] += 1.0);
    let count_at = |place: i32| counts[(place * 7).rem_euclid(12) as usize];
    let total: f64 = counts.iter().sum();
    let fit = |key: &Key| {
        let fifths = i32::from(key.fifths);
        let tonic = ((fifths + 3 * i32::from(key.minor)) * 7).rem_euclid(12) as usize;
        let profile = &PROFILES[usize::from(key.minor)];
        let mean = profile.iter().sum::<f64>() / 12.0;
        let likeness: f64 = (0..12)
            .map(|degree| counts[(tonic + degree) % 12] * (profile[degree] - mean))
            .sum();
        let in_signature: f64 = (fifths - 1..=fifths + 5).map(count_at).sum();
        likeness + 3.0 * in_signature - 0.01 * total * f64::from(fifths.abs())
    };
    let candidates = (-6..=6).flat_map(|fifths| [true, false].map(|minor| Key { fifths, minor }));
    candidates
        .filter(|_| total > 0.0)
        .max_by(|a, b| fit(a).total_cmp(&fit(b)))
        .unwrap_or_default()
}

/// Names the notes of one part, in order of onset, by the key at each and by where each leads.
pub fn spell(notes: &mut [Note], key_at: impl Fn(&Note) -> Key) {
    for index in 0..notes.len() {
        let note = notes[index];
        let key = key_at(&note);
        let mut next = notes[index + 1..]
            .iter()
            .take(8)
            .filter(|next| next.onset > note.onset);
        let step = next
            .find(|next| next.key().abs_diff(note.key()) <= 2)
            .map(|next| i16::from(next.key()) - i16::from(note.key()));
        // A note that rises by a semitone is a leading note, and takes the sharper name.
        let lean = if step == Some(1) {
            2
        } else {
            i8::from(key.minor)
        };
        notes[index].pitch = Pitch::spelled(note.key(), key.fifths + lean);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_major_and_minor_keys() {
        let d_major = [62, 64, 66, 67, 69, 71, 73, 74, 69, 66, 62];
        assert_eq!(
            estimate_key(d_major.into_iter()),
            Key {
                fifths: 2,
                minor: false
            }
        );
        let g_minor = [67, 69, 70, 72, 74, 75, 78, 79, 74, 70, 67];
        assert_eq!(
            estimate_key(g_minor.into_iter()),
            Key {
                fifths: -2,
                minor: true
            }
        );
    }
}
