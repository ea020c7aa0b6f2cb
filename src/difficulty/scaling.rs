//! Brings every descriptor to one scale: a logarithm, then zero mean and unit spread.

use tch::{Kind, Tensor};

use super::ModelError;
use super::archive::Archive;
use super::features::{PASSAGE_WIDTH, PIECE_WIDTH};
use super::network::Inputs;

/// The logarithm is linear below this share of a descriptor's mean, so that one stray note in a
/// piece that has none of its kind changes little.
const KNEE: f64 = 0.5;
/// Standard deviations. Music far outside the corpus is treated as being at its edge.
const FURTHEST: f64 = 5.0;

/// Rows of knees, means and spreads, with a column for each piece descriptor.
pub struct Scaling(Tensor);

impl Clone for Scaling {
    fn clone(&self) -> Self {
        Self(self.0.shallow_clone())
    }
}

impl Scaling {
    pub fn fitted_to(raw: &Inputs) -> Self {
        let knees = raw.piece.mean_dim(0, false, Kind::Float) * KNEE + 1e-4;
        let (spreads, means) = (&raw.piece / &knees).log1p().std_mean_dim(0, false, false);
        Self(Tensor::stack(&[knees, means, spreads + 1e-3], 0))
    }

    /// A passage's descriptors are scaled like the piece's means of them.
    pub fn apply(&self, raw: &Inputs) -> Inputs {
        let scaled = |values: &Tensor, width: usize| {
            let row = |index| self.0.get(index).narrow(0, 0, width as i64);
            (((values / row(0)).log1p() - row(1)) / row(2)).clamp(-FURTHEST, FURTHEST)
        };
        Inputs {
            piece: scaled(&raw.piece, PIECE_WIDTH),
            passages: scaled(&raw.passages, PASSAGE_WIDTH),
        }
    }

    pub fn load(archive: &Archive) -> Result<Self, ModelError> {
        archive.get("Scaling", &[3, PIECE_WIDTH as i64]).map(Self)
    }

    pub fn save(&self, archive: &mut Archive) {
        archive.put("Scaling", &self.0);
    }
}
