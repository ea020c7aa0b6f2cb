//! The grader to beat: it only counts notes.

use super::Verdict;
use super::metrics::mean;
use crate::difficulty::norms::passed;
use crate::difficulty::training::{Sample, class_starts, henle_starts};

pub struct NoteCounter {
    henle_starts: Vec<f32>,
    class_starts: Vec<f32>,
    /// A least-squares line from the logarithm of the count to the syllabus level.
    slope: f32,
    intercept: f32,
}

fn size(sample: &Sample) -> f32 {
    (sample.note_count as f32).ln()
}

impl NoteCounter {
    pub fn fitted_to(samples: &[&Sample]) -> Self {
        let sizes: Vec<f32> = samples.iter().map(|sample| size(sample)).collect();

        let labelled = samples
            .iter()
            .filter_map(|s| Some((size(s), s.entry.labels.syllabus?)));
        let x = mean(labelled.clone().map(|(x, _)| x));
        let y = mean(labelled.clone().map(|(_, y)| y));
        let slope = mean(labelled.clone().map(|point| (point.0 - x) * (point.1 - y)))
            / mean(labelled.map(|point| (point.0 - x).powi(2)));
        Self {
            henle_starts: henle_starts(samples, &sizes),
            class_starts: class_starts(samples, &sizes),
            slope,
            intercept: y - slope * x,
        }
    }

    pub fn judge(&self, sample: &Sample) -> Verdict {
        Verdict {
            level: (self.intercept + self.slope * size(sample)).clamp(0.0, 10.0),
            henle: passed(&self.henle_starts, size(sample)),
            class: passed(&self.class_starts, size(sample)),
        }
    }
}
