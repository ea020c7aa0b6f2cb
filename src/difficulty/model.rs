//! A trained model, and the grades that it gives.

use std::sync::{LazyLock, Mutex, PoisonError};

use sha2::{Digest, Sha256};
use tch::{Kind, Tensor};

use super::archive::Archive;
use super::explain::{self, Evidence};
use super::features::{Features, PASSAGE_WIDTH, PASSAGES, PIECE_WIDTH};
use super::network::{Inputs, Network, STATE_WIDTH, Scale, use_one_thread, values};
use super::norms::Norms;
use super::scaling::Scaling;
use super::{GradeError, ModelError};
use crate::score::{Grade, Performance, Score};

const WEIGHTS: &[u8] = include_bytes!("../../models/difficulty.ot");
/// Pieces in one pass of the network. More are no faster, and take more memory.
const BATCH: usize = 64;

/// Names the built-in model. New features need new weights, so this changes with either.
pub fn model_version() -> &'static str {
    static VERSION: LazyLock<String> = LazyLock::new(|| {
        let digest = Sha256::digest(WEIGHTS);
        let short = hex::encode(&digest[..6]);
        format!("{}-{short}", env!("CARGO_PKG_VERSION"))
    });
    &VERSION
}

pub struct Model {
    /// Tensors are not `Sync`. Each call takes its own handles, so the lock is held only for that.
    tensors: Mutex<(Scaling, Network)>,
    norms: Norms,
}

impl Model {
    pub fn built_in() -> Result<Self, ModelError> {
        Self::from_bytes(WEIGHTS)
    }

    /// Reads a weights file that `etude model train` wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ModelError> {
        let archive = Archive::from_bytes(bytes)?;
        let (scaling, network) = (Scaling::load(&archive)?, Network::load(&archive)?);
        Ok(Self::new(scaling, network, Norms::load(&archive)?))
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>, ModelError> {
        let (scaling, network) = self.tensors();
        let mut archive = Archive::default();
        scaling.save(&mut archive);
        network.save(&mut archive);
        self.norms.save(&mut archive);
        Ok(archive.to_bytes()?)
    }

    pub(super) fn new(scaling: Scaling, network: Network, norms: Norms) -> Self {
        Self {
            tensors: Mutex::new((scaling, network)),
            norms,
        }
    }

    pub(super) fn tensors(&self) -> (Scaling, Network) {
        use_one_thread();
        self.tensors
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    pub fn grade(&self, score: &Score) -> Result<Grade, GradeError> {
        self.grade_one(Features::of_score(score)?)
    }

    pub fn grade_performance(&self, performance: &Performance) -> Result<Grade, GradeError> {
        self.grade_one(Features::of_performance(performance)?)
    }

    fn grade_one(&self, features: Features) -> Result<Grade, GradeError> {
        self.grade_all(&[features])?
            .pop()
            .ok_or(GradeError::TooLittle)
    }

    /// The level of each piece, without the cost of explaining it.
    pub fn levels(&self, pieces: &[Features]) -> Result<Vec<f32>, GradeError> {
        let (scaling, network) = self.tensors();
        let mut levels = Vec::with_capacity(pieces.len());
        for batch in pieces.chunks(BATCH) {
            let difficulty = network
                .forward(&scaling.apply(&Inputs::raw(batch)))
                .difficulty(Scale::Syllabus);
            levels.extend(values(&difficulty)?.into_iter().map(explain::level_of));
        }
        Ok(levels)
    }

    pub fn grade_all(&self, pieces: &[Features]) -> Result<Vec<Grade>, GradeError> {
        let (scaling, network) = self.tensors();
        let mut grades = Vec::with_capacity(pieces.len());
        for batch in pieces.chunks(BATCH) {
            let inputs = scaling
                .apply(&Inputs::raw(batch))
                .map(|x| x.set_requires_grad(true));
            let outputs = network.forward(&inputs);
            let difficulty = outputs.difficulty(Scale::Syllabus);
            // Pieces do not affect one another, so the slope of the sum is each one's own.
            let total = [difficulty.sum(Kind::Float)];
            let slopes =
                Tensor::f_run_backward(&total, &[&inputs.piece, &inputs.passages], false, false)?;

            let (piece, piece_slopes) = (values(&inputs.piece)?, values(&slopes[0])?);
            let (passages, passage_slopes) = (values(&inputs.passages)?, values(&slopes[1])?);
            let (local, state) = (values(&outputs.local)?, values(&outputs.state)?);
            let henle = values(&outputs.difficulty(Scale::Henle))?;
            for (index, difficulty) in values(&difficulty)?.into_iter().enumerate() {
                let row = |width: usize| index * width..(index + 1) * width;
                let evidence = Evidence {
                    difficulty,
                    henle_difficulty: henle[index],
                    piece: &piece[row(PIECE_WIDTH)],
                    piece_slopes: &piece_slopes[row(PIECE_WIDTH)],
                    passages: &passages[row(PASSAGES * PASSAGE_WIDTH)],
                    passage_slopes: &passage_slopes[row(PASSAGES * PASSAGE_WIDTH)],
                    local: &local[row(PASSAGES)],
                    state: &state[row(STATE_WIDTH)],
                };
                grades.push(explain::grade(&batch[index], &evidence, &self.norms));
            }
        }
        Ok(grades)
    }
}
