//! The usual measures of agreement with human labels.

use serde::Serialize;

/// A figure over several splits.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Spread {
    pub mean: f32,
    pub deviation: f32,
}

impl Spread {
    /// Splits that have no such figure, which is then not a number, are passed over.
    pub fn of(values: impl IntoIterator<Item = f32>) -> Self {
        let values: Vec<f32> = values.into_iter().filter(|x| x.is_finite()).collect();
        let centre = mean(values.iter().copied());
        Self {
            mean: centre,
            deviation: mean(values.iter().map(|x| (x - centre).powi(2))).sqrt(),
        }
    }
}

impl std::fmt::Display for Spread {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.pad(&format!("{:.3} ± {:.3}", self.mean, self.deviation))
    }
}

pub fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let add = |(sum, count): (f32, f32), x| (sum + x, count + 1.0);
    let (sum, count) = values.into_iter().fold((0.0, 0.0), add);
    sum / count
}

/// Counts by true label, then by predicted label. Averages are over the labels that occur.
#[derive(Clone, Debug)]
pub struct Confusion(Vec<Vec<f32>>);

impl Confusion {
    /// `pairs` are true and predicted labels, from 0 and below `labels`.
    pub fn new(labels: usize, pairs: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut counts = vec![vec![0.0; labels]; labels];
        for (truth, predicted) in pairs {
            counts[truth.min(labels - 1)][predicted] += 1.0;
        }
        Self(counts)
    }

    /// Each row as shares of its true label.
    pub fn shares(&self) -> Vec<Vec<f32>> {
        let shares = |row: &Vec<f32>| row.iter().map(|n| n / row.iter().sum::<f32>()).collect();
        self.0.iter().map(shares).collect()
    }

    fn over_labels(&self, measure: impl Fn(usize, &[f32]) -> f32) -> f32 {
        let shares = self.shares();
        let present = shares
            .iter()
            .enumerate()
            .filter(|(_, row)| row[0].is_finite());
        mean(present.map(|(label, row)| measure(label, row)))
    }

    pub fn accuracy(&self) -> f32 {
        let right: f32 = self
            .0
            .iter()
            .enumerate()
            .map(|(label, row)| row[label])
            .sum();
        right / self.0.iter().flatten().sum::<f32>()
    }

    /// Mean recall, also called balanced accuracy.
    pub fn recall(&self) -> f32 {
        self.over_labels(|label, row| row[label])
    }

    pub fn precision(&self) -> f32 {
        self.over_labels(|label, _| self.precision_of(label))
    }

    pub fn f1(&self) -> f32 {
        self.over_labels(|label, row| {
            let (precision, recall) = (self.precision_of(label), row[label]);
            2.0 * precision * recall / (precision + recall).max(f32::EPSILON)
        })
    }

    fn precision_of(&self, label: usize) -> f32 {
        self.0[label][label] / self.0.iter().map(|row| row[label]).sum::<f32>().max(1.0)
    }

    pub fn macro_squared_error(&self) -> f32 {
        self.over_labels(|label, row| {
            let cells = row.iter().enumerate();
            cells
                .map(|(other, share)| share * label.abs_diff(other).pow(2) as f32)
                .sum()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_label_that_occurs_counts_equally() {
        let confusion = Confusion::new(4, [(0, 0), (0, 0), (0, 0), (0, 2), (2, 2)]);
        assert_eq!(confusion.accuracy(), 0.8);
        assert_eq!(confusion.recall(), 0.875);
        assert_eq!(confusion.precision(), 0.75);
        assert_eq!(confusion.macro_squared_error(), 0.5);
        assert!((confusion.f1() - (6.0 / 7.0 + 2.0 / 3.0) / 2.0).abs() < 1e-6);
    }
}
