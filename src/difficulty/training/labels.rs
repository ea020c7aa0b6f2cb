//! Puts each body's labels on our scale, and says how much each counts.

use strum::VariantArray;

use super::Sample;
use super::corpus::Labels;
use crate::difficulty::network::Scale;
use crate::difficulty::norms::between;

/// The difficulty at each of Henle's levels, from the pieces that also have a syllabus level.
const HENLE: [f32; 9] = [1.3, 3.2, 5.0, 6.4, 7.6, 8.7, 9.6, 10.5, 11.3];
/// The last number of each volume of Mikrokosmos, and its difficulty. The first two volumes anchor
/// our levels 0 and 1, which have almost no syllabus labels. The rest only steer Bartók's own scale.
const VOLUMES: [(f32, f32); 7] = [
    (0.0, 0.0),
    (36.0, 0.8),
    (66.0, 1.8),
    (96.0, 3.2),
    (121.0, 4.5),
    (139.0, 5.8),
    (153.0, 7.5),
];

/// How much a rough file's label counts.
const ROUGH: f32 = 0.25;
/// A label counts by this power of its level's rarity, up to this.
const RARITY: (f32, f32) = (0.7, 4.0);

/// The least and the most that something may be, and how much that counts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    pub least: f32,
    pub most: f32,
    pub weight: f32,
}

impl Bounds {
    pub const fn new(least: f32, most: f32, weight: f32) -> Self {
        Self {
            least,
            most,
            weight,
        }
    }
}

fn mikrokosmos_level(number: f32) -> f32 {
    let rise = |[(first, low), (last, high)]: &[(f32, f32); 2]| {
        ((number - first) / (last - first)).clamp(0.0, 1.0) * (high - low)
    };
    VOLUMES.array_windows().map(rise).sum()
}

fn difficulty(labels: &Labels, scale: Scale) -> Option<f32> {
    let bartok = labels.bartok.map(mikrokosmos_level);
    match scale {
        Scale::Syllabus => labels
            .syllabus
            .or(bartok.filter(|_| labels.class() == Some(0))),
        // Henle's lowest level takes in a third of Mikrokosmos, whose own order says more.
        Scale::Henle => (labels.henle.filter(|_| bartok.is_none()))
            .map(|henle| between(|index| HENLE[index], HENLE.len(), henle - 1.0)),
        Scale::Bartok => bartok,
        Scale::HiddenVoices => labels.hidden_voices.map(|grade| grade + 2.0),
        Scale::PianoLibrary => labels.piano_library.map(|grade| grade * 2.0),
    }
}

fn trust(scale: Scale) -> f32 {
    match scale {
        Scale::Syllabus | Scale::Henle => 1.0,
        Scale::Bartok => 2.0,
        Scale::HiddenVoices => 0.3,
        Scale::PianoLibrary => 0.2,
    }
}

/// A row for each sample, with a column for each scale. A missing label weighs nothing.
pub fn targets(samples: &[&Sample]) -> Vec<Bounds> {
    let target = |sample: &Sample, scale: Scale| {
        let value = difficulty(&sample.entry.labels, scale)?;
        let all = || {
            samples
                .iter()
                .filter_map(|other| difficulty(&other.entry.labels, scale))
        };
        // Rare levels count for more: most learners are where labels are fewest.
        let alike = all().filter(|other| (other - value).abs() < 0.6).count();
        let rarity = (all().count() as f32 / 8.0 / alike as f32)
            .powf(RARITY.0)
            .min(RARITY.1);
        let quality = if sample.entry.is_rough { ROUGH } else { 1.0 };
        // Level 10 takes in everything harder.
        let is_top = scale == Scale::Syllabus && value >= 10.0;
        Some(Bounds {
            least: value,
            most: if is_top { f32::INFINITY } else { value },
            weight: trust(scale) * rarity * quality,
        })
    };
    let cells = samples
        .iter()
        .flat_map(|sample| Scale::VARIANTS.iter().map(|scale| target(sample, *scale)));
    cells.map(Option::unwrap_or_default).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_first_two_volumes_anchor_the_level() {
        let level = |number| {
            let labels = Labels {
                bartok: Some(number),
                ..Labels::default()
            };
            difficulty(&labels, Scale::Syllabus)
        };
        assert_eq!([18.0, 66.0, 67.0].map(level), [Some(0.4), Some(1.8), None]);
    }
}
