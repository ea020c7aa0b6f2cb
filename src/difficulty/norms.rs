//! What is usual at each level, and where the other scales fall on ours. Measured after training.

use strum::EnumCount;
use tch::Tensor;

use super::ModelError;
use super::archive::Archive;
use super::features::{PIECE_WIDTH, topics};
use super::network::values;
use crate::score::{Class, Demand};

/// Whole difficulties from 0 that have a row of norms. The hardest music lies past level 10.
pub const STEPS: usize = 13;

pub struct Norms {
    /// The difficulties at which Henle's levels 2 to 9 begin.
    pub henle_starts: Vec<f32>,
    /// The difficulties, also by Henle's scale, at which the moderate and the professional class begin.
    pub class_starts: Vec<f32>,
    /// [`STEPS`] rows of the usual standardised piece descriptors.
    pub descriptors: Vec<f32>,
    /// The usual logarithm of a piece's length at each of [`STEPS`].
    pub log_lengths: Vec<f32>,
    /// The spread of each demand among pieces of one level.
    pub demand_spreads: Vec<f32>,
}

impl Norms {
    pub fn load(archive: &Archive) -> Result<Self, ModelError> {
        let get = |name, length: usize| -> Result<_, ModelError> {
            Ok(values(&archive.get(name, &[length as i64])?)?)
        };
        Ok(Self {
            henle_starts: get("HenleStarts", 8)?,
            class_starts: get("ClassStarts", 2)?,
            descriptors: get("Descriptors", STEPS * PIECE_WIDTH)?,
            log_lengths: get("LogLengths", STEPS)?,
            demand_spreads: get("DemandSpreads", Demand::COUNT)?,
        })
    }

    pub fn save(&self, archive: &mut Archive) {
        for (name, values) in [
            ("HenleStarts", &self.henle_starts),
            ("ClassStarts", &self.class_starts),
            ("Descriptors", &self.descriptors),
            ("LogLengths", &self.log_lengths),
            ("DemandSpreads", &self.demand_spreads),
        ] {
            archive.put(name, &Tensor::from_slice(values));
        }
    }

    pub fn henle(&self, difficulty: f32) -> u8 {
        1 + passed(&self.henle_starts, difficulty) as u8
    }

    pub fn class(&self, difficulty: f32) -> Class {
        match passed(&self.class_starts, difficulty) {
            0 => Class::Beginner,
            1 => Class::Moderate,
            _ => Class::Professional,
        }
    }

    /// How far each of a piece's standardised descriptors lies above what is usual at `difficulty`.
    pub fn excess(&self, descriptors: &[f32], difficulty: f32) -> Vec<f32> {
        let usual = |column| {
            between(
                |step| self.descriptors[step * PIECE_WIDTH + column],
                STEPS,
                difficulty,
            )
        };
        let columns = descriptors.iter().enumerate();
        columns.map(|(column, x)| x - usual(column)).collect()
    }

    /// How much each demand stands out among pieces of this difficulty.
    pub fn demands(&self, descriptors: &[f32], difficulty: f32) -> [f32; Demand::COUNT] {
        let mut demands = [0.0; Demand::COUNT];
        for (topic, excess) in topics().iter().zip(self.excess(descriptors, difficulty)) {
            let demand = topic.skill.demand() as usize;
            demands[demand] += excess / self.demand_spreads[demand];
        }
        demands
    }

    /// The logarithm of how many times shorter a piece is than most of its difficulty, or zero.
    pub fn shortness(&self, length: usize, difficulty: f32) -> f32 {
        let usual = between(|step| self.log_lengths[step], STEPS, difficulty);
        (usual - (length as f32).ln()).max(0.0)
    }
}

/// How many of the rising `starts` a value has reached.
pub fn passed(starts: &[f32], difficulty: f32) -> usize {
    starts.iter().filter(|start| difficulty >= **start).count()
}

/// Reads a table of `length` values at a fractional index, staying level beyond its ends.
pub fn between(value: impl Fn(usize) -> f32, length: usize, index: f32) -> f32 {
    let index = index.clamp(0.0, (length - 1) as f32);
    let (below, above) = (value(index as usize), value(index.ceil() as usize));
    below + (above - below) * index.fract()
}
