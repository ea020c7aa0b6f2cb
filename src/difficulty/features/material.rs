//! How much different music there is to learn, which playing it again does not add to.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};
use strum::{EnumCount, VariantArray};

use super::moments::Keys;
use super::topic::Skill;

/// One thing measured over all the new strokes of a hand, or of both. None is negative.
#[derive(Clone, Copy, Debug, EnumCount, VariantArray)]
pub enum MaterialMeasure {
    Strokes,
    Range,
    Keys,
    KeyVariety,
    NameVariety,
    Chords,
    ChordVariety,
    Shapes,
    StepVariety,
    Steps,
    Harmonies,
    Progressions,
    Pairs,
    Triples,
    Figures,
    FigureVariety,
    RhythmVariety,
    Rhythms,
}

impl MaterialMeasure {
    pub fn skill(self) -> Skill {
        match self {
            Self::Range => Skill::Shifts,
            Self::Steps | Self::StepVariety => Skill::Leaps,
            Self::Harmonies | Self::Shapes => Skill::Chords,
            Self::RhythmVariety | Self::Rhythms => Skill::Rhythms,
            _ => Skill::Material,
        }
    }
}

/// `strokes` are keys with their onsets in seconds.
pub fn measure(strokes: &[(Keys, f64)]) -> [f32; MaterialMeasure::COUNT] {
    let (mut keys, mut names) = ([0; 128], [0; 12]);
    for key in strokes.iter().flat_map(|(keys, _)| keys.iter()) {
        keys[key] += 1;
        names[key % 12] += 1;
    }
    let used = strokes
        .iter()
        .fold(Keys::default(), |all, (keys, _)| all.with(*keys));
    let chords: Vec<u64> = strokes
        .iter()
        .map(|(keys, _)| FxBuildHasher.hash_one(keys))
        .collect();
    let harmonies: Vec<u16> = strokes.iter().map(|(keys, _)| keys.classes()).collect();
    let step = |pair: &[(Keys, f64)]| (pair[1].0.highest() - pair[0].0.highest()) as i8;
    let steps: Vec<i8> = strokes.windows(2).map(step).collect();
    // Note lengths against the one before, to the nearest doubling: finer would measure rubato.
    let pace = |run: &[(Keys, f64)]| {
        let ratio = (run[2].1 - run[1].1) / (run[1].1 - run[0].1);
        (ratio as f32).log2().clamp(-3.0, 3.0).round() as i8
    };
    let paces: Vec<i8> = strokes.windows(3).map(pace).collect();
    let (chord_counts, figures) = (tally(chords.iter()), tally(steps.windows(3)));

    let measure = |which| match which {
        MaterialMeasure::Strokes => strokes.len() as f32,
        MaterialMeasure::Range => used.span(),
        MaterialMeasure::Keys => used.count(),
        MaterialMeasure::KeyVariety => perplexity(&keys),
        MaterialMeasure::NameVariety => perplexity(&names),
        MaterialMeasure::Chords => chord_counts.len() as f32,
        MaterialMeasure::ChordVariety => perplexity(&chord_counts),
        MaterialMeasure::Shapes => tally(strokes.iter().map(|(keys, _)| keys.shape())).len() as f32,
        MaterialMeasure::StepVariety => perplexity(&tally(steps.iter())),
        MaterialMeasure::Steps => tally(steps.iter()).len() as f32,
        MaterialMeasure::Harmonies => tally(harmonies.iter()).len() as f32,
        MaterialMeasure::Progressions => tally(harmonies.windows(2)).len() as f32,
        MaterialMeasure::Rhythms => tally(paces.windows(4)).len() as f32,
        MaterialMeasure::Pairs => tally(chords.windows(2)).len() as f32,
        MaterialMeasure::Triples => tally(chords.windows(3)).len() as f32,
        MaterialMeasure::Figures => figures.len() as f32,
        MaterialMeasure::FigureVariety => perplexity(&figures),
        MaterialMeasure::RhythmVariety => perplexity(&tally(paces.windows(2))),
    };
    std::array::from_fn(|index| measure(MaterialMeasure::VARIANTS[index]))
}

/// How often each distinct item occurs.
fn tally<T: Hash + Eq>(items: impl ExactSizeIterator<Item = T>) -> Vec<u32> {
    let mut counts = FxHashMap::with_capacity_and_hasher(items.len() / 2, FxBuildHasher);
    for item in items {
        *counts.entry(item).or_insert(0) += 1;
    }
    counts.into_values().collect()
}

/// The number of equally common items that would be as hard to predict as these.
fn perplexity(counts: &[u32]) -> f32 {
    let total = f64::from(counts.iter().sum::<u32>());
    let repeated = counts
        .iter()
        .filter(|count| **count > 1)
        .map(|count| f64::from(*count));
    let sameness: f64 = repeated.map(|count| count * count.ln()).sum();
    (total * (-sameness / total.max(1.0)).exp()) as f32
}
