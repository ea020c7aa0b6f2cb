//! Puts each body's labels on our scale, and says how much each counts.

use strum::EnumCount;

use super::Sample;
use super::corpus::Labels;
use crate::difficulty::network::Scale;
use crate::difficulty::norms::between;
use crate::difficulty::scratch::k; // SCRATCH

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

/// The least and the most that something may be, and how much that counts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    pub least: f32,
    pub most: f32,
    pub weight: f32,
}

fn mikrokosmos_level(number: f32) -> f32 {
    let ends = VOLUMES.windows(2);
    let rise = |end: &[(f32, f32)]| {
        ((number - end[0].0) / (end[1].0 - end[0].0)).clamp(0.0, 1.0) * (end[1].1 - end[0].1)
    };
    ends.map(rise).sum()
}

/// In the order of [`Scale`].
fn difficulties(labels: &Labels) -> [Option<f32>; Scale::COUNT] {
    let bartok = labels.bartok.map(mikrokosmos_level);
    let anchor = bartok.filter(|_| labels.class() == Some(0));
    // Henle's lowest level takes in a third of Mikrokosmos, whose own order says more.
    let henle = labels.henle.filter(|_| bartok.is_none() || k("mkh",0.)>0.);
    [
        labels.syllabus.or(anchor),
        henle.map(|henle| between(|index| HENLE[index]+k("hm",0.) as f32*[-0.5,-0.7,-0.7,-0.6,-0.5,-0.4,-0.2,-0.1,0.1][index], HENLE.len(), henle - 1.0)),
        bartok,
        labels.hidden_voices.map(|grade| grade + 2.0),
        labels.piano_library.map(|grade| grade * 2.0),
    ]
}

/// A row for each sample, with a column for each scale. A missing label weighs nothing.
pub fn targets(samples: &[&Sample]) -> Vec<Bounds> {
    let trust = [1.0, k("wh",1.0) as f32, k("wb",2.0) as f32, k("whv",0.3) as f32, 0.2];
    let rows: Vec<_> = samples.iter().map(|s| difficulties(&s.entry.labels)).collect();
    let target = |sample: &Sample, scale: usize, value: f32| {
        let all = || rows.iter().filter_map(|row| row[scale]);
        // Rare levels count for more: most learners are where labels are fewest.
        let alike = all().filter(|other| (other - value).abs() < 0.6).count();
        let rarity = (all().count() as f32 / 8.0 / alike as f32).powf(k("bal",0.5) as f32).min(k("cap",2.5) as f32);
        let quality = if sample.entry.is_rough { k("rough",0.25) as f32 } else { 1.0 };
        // Level 10 takes in everything harder.
        let is_top = scale == Scale::Syllabus as usize && value >= 10.0;
        Bounds {
            least: value,
            most: if is_top { f32::INFINITY } else { value },
            weight: trust[scale] * rarity * quality,
        }
    };
    let mut targets = Vec::new();
    for (sample, row) in samples.iter().zip(&rows) {
        let cells = row.iter().enumerate();
        targets.extend(cells.map(|(scale, value)| {
            value.map_or(Bounds::default(), |value| target(sample, scale, value))
        }));
    }
    targets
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
            difficulties(&labels)[Scale::Syllabus as usize]
        };
        assert_eq!([18.0, 66.0, 67.0].map(level), [Some(0.4), Some(1.8), None]);
    }
}
