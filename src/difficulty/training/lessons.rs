//! All that a training teaches, as one table of pieces and one loss.

use std::ops::Range;

use rand::RngExt;
use rand_pcg::Pcg64;
use strum::EnumCount;
use tch::{Device, Kind, Reduction, Tensor};

use super::Sample;
use super::conventions::Convention;
use super::labels::{Bounds, targets};
use crate::difficulty::network::{Inputs, Scale, on_scales};
use crate::difficulty::scaling::Scaling;

/// A batch has one generated piece for this many labelled ones.
const LABELLED_TO_GENERATED: usize = 8;
/// Levels of error past which the loss grows only linearly, to forgive a wild label.
const FORGIVING: f64 = 0.7;

pub struct Lessons {
    /// The labelled pieces, then the generated ones, then the views.
    pub inputs: Inputs,
    /// Rows of `inputs`.
    pub labelled: Range<usize>,
    pub generated: Range<usize>,
    views: Vec<Range<usize>>,
    /// `[labelled, scales, 3]`: the [`Bounds`] of each label.
    labels: Tensor,

    /// `[rows, 3]`: the [`Bounds`] of a generated piece's level, or of a view's change in level.
    rules: Tensor,
}

/// Rows of [`Lessons::inputs`]: some labelled pieces, a view of each, then some generated pieces.
pub struct Batch {
    pub rows: Tensor,
    pub labelled: i64,
}

impl Lessons {
    /// Every sample has a view.
    pub fn new(samples: &[&Sample], generated: &[Convention], scaling: &Scaling) -> Self {
        let device = Device::cuda_if_available();
        let views = || samples.iter().flat_map(|sample| &sample.views);
        let pieces = (samples.iter().map(|sample| &sample.features))
            .chain(generated.iter().map(|piece| &piece.features))
            .chain(views().map(|view| &view.features));

        let targets = targets(samples);
        // A view counts as much as its piece's labels do.
        let worths = targets
            .chunks(Scale::COUNT)
            .map(|row| row.iter().map(|b| b.weight).sum::<f32>());
        let changes = samples.iter().zip(worths).flat_map(|(sample, worth)| {
            sample.views.iter().map(move |view| Bounds {
                weight: view.change.weight * worth,
                ..view.change
            })
        });
        let rules: Vec<_> = (samples.iter().map(|_| Bounds::default()))
            .chain(generated.iter().map(|piece| piece.level))
            .chain(changes)
            .collect();
        let table = |bounds: Vec<Bounds>| {
            let cells = bounds.iter().flat_map(|b| [b.least, b.most, b.weight]);
            Tensor::from_slice(&cells.collect::<Vec<_>>()).to(device)
        };

        let first_view = samples.len() + generated.len();
        let view_rows = samples.iter().scan(first_view, |end, sample| {
            *end += sample.views.len();
            Some(*end - sample.views.len()..*end)
        });
        Self {
            inputs: scaling.apply(&Inputs::raw(pieces)).map(|x| x.to(device)),
            labelled: 0..samples.len(),
            generated: samples.len()..first_view,
            views: view_rows.collect(),
            labels: table(targets).view([-1, Scale::COUNT as i64, 3]),

            rules: table(rules).view([-1, 3]),
        }
    }

    pub fn device(&self) -> Device {
        self.rules.device()
    }

    /// `labelled` are rows of labelled pieces.
    pub fn batch(&self, labelled: &[usize], random: &mut Pcg64) -> Batch {
        let views = labelled.iter().map(|row| &self.views[*row]);
        let generated = labelled.len().div_ceil(LABELLED_TO_GENERATED);
        let others = views.chain(std::iter::repeat_n(&self.generated, generated));
        let others = others.map(|rows| random.random_range(rows.clone()));
        let rows = labelled.iter().copied().chain(others).map(|row| row as i64);
        Batch {
            rows: Tensor::from_slice(&rows.collect::<Vec<_>>()).to(self.device()),
            labelled: labelled.len() as i64,
        }
    }

    /// The loss for each labelled piece, given a branch's `[batch rows, HEADS]`.
    pub fn loss(&self, batch: &Batch, heads: &Tensor) -> Tensor {
        let difficulties = on_scales(heads);
        let parts = |tensor: &Tensor| tensor.split(batch.labelled, 0);
        let (rows, levels) = (parts(&batch.rows), parts(&difficulties.select(1, 0)));

        let miss = |values: &Tensor, table: &Tensor, rows: &Tensor| {
            let bounds = table.index_select(0, rows).unbind(-1);
            let nearest = values
                .detach()
                .clamp_tensor(Some(&bounds[0]), Some(&bounds[1]));
            let misses = values.smooth_l1_loss(&nearest, Reduction::None, FORGIVING);
            (misses * &bounds[2]).sum(Kind::Float) / rows.size()[0]
        };
        miss(&parts(&difficulties)[0], &self.labels, &rows[0])
            + miss(&(&levels[1] - &levels[0]), &self.rules, &rows[1])
            + miss(&levels[2], &self.rules, &rows[2])
    }
}
