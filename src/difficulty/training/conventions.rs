//! What no label says but any teacher would: where the scale begins, and that drills are not pieces.

use rand::RngExt;
use rand_pcg::Pcg64;

use super::labels::Bounds;
use crate::difficulty::Features;
use crate::score::{Micros, PlayedNote};

const MAJOR: [i32; 7] = [0, 2, 4, 5, 7, 9, 11];
const MINOR: [i32; 7] = [0, 2, 3, 5, 7, 8, 11];
const EXAMPLES_OF_EACH: usize = 60;
/// Beside a human label's 1.
const WEIGHT: f32 = 0.1;

/// Generated music, and the lowest and highest level that it may have.
pub struct Convention {
    pub features: Features,
    pub level: Bounds,
}

pub fn conventions(random: &mut Pcg64) -> Vec<Convention> {
    let mut all = Vec::new();
    for _ in 0..EXAMPLES_OF_EACH {
        let kinds = [
            (five_finger_tune(random), Bounds::new(0.0, 0.5, WEIGHT)),
            (drill(random), Bounds::new(1.0, 5.0, WEIGHT)),
        ];
        for (notes, level) in kinds {
            let features = Features::of_notes(&notes);
            all.extend(features.map(|features| Convention { features, level }));
        }
    }
    all
}

fn key_of(tonic: i32, scale: &[i32; 7], degree: i32) -> i32 {
    tonic + 12 * (degree / 7) + scale[degree as usize % 7]
}

/// Keys with their lengths in seconds, played legato at each of `doublings` semitones away.
fn line(keys: impl IntoIterator<Item = (i32, f64)>, doublings: &[i32]) -> Vec<PlayedNote> {
    let mut notes = Vec::new();
    let mut now = Micros::ZERO;
    for (key, seconds) in keys {
        let release = now + Micros::from_seconds(seconds);
        notes.extend(doublings.iter().map(|away| PlayedNote {
            onset: now,
            release,
            key: (key + away) as u8,
            velocity: 80,
        }));
        now = release;
    }
    notes
}

/// For one hand, or both an octave apart.
fn five_finger_tune(random: &mut Pcg64) -> Vec<PlayedNote> {
    let tonic = [48, 53, 55, 60, 62, 65, 67][random.random_range(0..7)];
    let doublings: &[i32] = if random.random_bool(0.25) {
        &[-12, 0]
    } else {
        &[0]
    };
    let beat = 60.0 / random.random_range(45.0..132.0);
    let mut degree = 0_i32;
    let keys = (0..random.random_range(12..90)).map(|_| {
        degree = (degree + [-2, -1, -1, 0, 1, 1, 2, 4, -4][random.random_range(0..9)]).clamp(0, 4);
        let beats = [0.5, 1.0, 1.0, 1.0, 1.0, 2.0][random.random_range(0..6)];
        (key_of(tonic, &MAJOR, degree), beats * beat)
    });
    line(keys, doublings)
}

/// Scales, arpeggios or a finger pattern, up and down in even notes, in one key or many.
fn drill(random: &mut Pcg64) -> Vec<PlayedNote> {
    let octaves = random.random_range(2..=4);
    let figures: [(&[i32], usize); 4] = [
        (&[0], 1),
        (&[0], 1),
        (&[0, 2, 4], 7),
        (&[0, 2, 3, 4, 5, 4, 3, 2], 1),
    ];
    let (figure, stride) = figures[random.random_range(0..figures.len())];
    let rising = (0..7 * octaves)
        .step_by(stride)
        .flat_map(|from| figure.iter().map(move |d| from + d));
    let rising: Vec<i32> = rising.collect();
    let falling = rising[1..].iter().rev();
    let top = 7 * octaves;
    let degrees: Vec<_> = rising.iter().chain([&top]).chain(falling).collect();
    let seconds = 1.0 / random.random_range(3.0..10.0);
    let mut keys = Vec::new();
    for _ in 0..[1, 4, 12, 36][random.random_range(0..4)] {
        let scale = if random.random_bool(0.7) {
            &MAJOR
        } else {
            &MINOR
        };
        let tonic = random.random_range(43..55);
        keys.extend(
            degrees
                .iter()
                .map(|degree| (key_of(tonic, scale, **degree), seconds)),
        );
    }
    line(
        keys,
        if random.random_bool(0.7) {
            &[-12, 0]
        } else {
            &[0]
        },
    )
}
