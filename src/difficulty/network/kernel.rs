//! The whole-piece branch: a weighted sum of a piece's likeness to each of many landmarks.
//!
//! With so few labels this does better than a perceptron, and its training is convex.

use tch::{Device, Kind, Tensor};

use super::{HEADS, PIECE};
use crate::difficulty::ModelError;
use crate::difficulty::archive::Archive;

/// Rounds off the kernel's peak, so that a slight change to a known piece has a slight effect.
const BLUNTNESS: f64 = 0.05;
/// How quickly likeness falls with distance, and how much it counts beside the linear trend.
const FALL: f64 = 0.3;
const DETAIL: f64 = 4.0;

pub struct KernelLayer {
    /// `[landmarks, PIECE_WIDTH]`
    pub landmarks: Tensor,
    /// `[landmarks, HEADS]`
    pub weights: Tensor,
}

impl Clone for KernelLayer {
    fn clone(&self) -> Self {
        Self {
            landmarks: self.landmarks.shallow_clone(),
            weights: self.weights.shallow_clone(),
        }
    }
}

impl KernelLayer {
    pub fn load(archive: &Archive) -> Result<Self, ModelError> {
        let landmarks = archive.get("Landmarks", &[-1, PIECE])?;
        let weights = archive.get("LandmarkWeights", &[landmarks.size()[0], HEADS])?;
        Ok(Self { landmarks, weights })
    }

    pub fn save(&self, archive: &mut Archive) {
        archive.put("Landmarks", &self.landmarks);
        archive.put("LandmarkWeights", &self.weights);
    }

    pub fn on_cpu(&self) -> Self {
        Self {
            landmarks: self.landmarks.to(Device::Cpu),
            weights: self.weights.to(Device::Cpu),
        }
    }

    /// `[pieces, HEADS]`
    pub fn heads(&self, pieces: &Tensor) -> Tensor {
        likeness(pieces, &self.landmarks).matmul(&self.weights)
    }
}

/// `[pieces, landmarks]`: a Laplacian kernel for the detail, plus a linear one that carries the trend
/// on to music unlike any landmark.
pub fn likeness(pieces: &Tensor, landmarks: &Tensor) -> Tensor {
    let size = |rows: &Tensor| rows.square().mean_dim(1, true, Kind::Float);
    let products = (pieces / PIECE).matmul(&landmarks.tr());
    let distances = (&products * -2.0 + (size(pieces) + BLUNTNESS) + size(landmarks).tr()).sqrt();
    (distances * -FALL).exp() * DETAIL + products
}
