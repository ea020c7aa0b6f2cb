//! The attention-LSTM, which reads a piece passage by passage.

use strum::VariantArray;
use tch::{Device, Kind, Tensor, nn};

use super::{HEADS, Inputs, PASSAGE, PIECE};
use crate::difficulty::ModelError;
use crate::difficulty::archive::Archive;
use crate::difficulty::features::PASSAGES;

const PASSAGE_UNITS: i64 = 32;
const LSTM_UNITS: i64 = 24;
/// The attention's context joined to the LSTM's last output.
pub const STATE_WIDTH: usize = 2 * LSTM_UNITS as usize;
/// Stretches outputs of about 1 to the spread of the levels.
const GAIN: f64 = 2.5;

#[derive(Clone, Copy, VariantArray, strum::IntoStaticStr)]
enum Weight {
    PassageIn,
    PassageBias,
    PassageOut,
    LstmIn,
    LstmBack,
    LstmBias,
    AttendOutput,
    AttendCell,
    AttendScore,
    StateOut,
    MaterialOut,
    Offset,
}

impl Weight {
    fn shape(self) -> &'static [i64] {
        match self {
            Self::PassageIn => &[PASSAGE, PASSAGE_UNITS],
            Self::PassageBias | Self::PassageOut => &[PASSAGE_UNITS],
            Self::LstmIn => &[4 * LSTM_UNITS, PASSAGE_UNITS],
            Self::LstmBack => &[4 * LSTM_UNITS, LSTM_UNITS],
            Self::LstmBias => &[4 * LSTM_UNITS],
            Self::AttendOutput | Self::AttendCell => &[LSTM_UNITS, LSTM_UNITS],
            Self::AttendScore => &[LSTM_UNITS],
            Self::StateOut => &[2 * LSTM_UNITS, HEADS],
            Self::MaterialOut => &[PIECE - PASSAGE, HEADS],
            Self::Offset => &[HEADS],
        }
    }

    fn initial_spread(self) -> f64 {
        match self {
            Self::MaterialOut | Self::Offset => 0.0,
            Self::PassageOut | Self::StateOut => 0.05,
            _ => 0.1,
        }
    }
}

pub struct Reading {
    /// `[pieces, HEADS]`
    pub heads: Tensor,
    /// `[pieces, PASSAGES]`
    pub local: Tensor,
    /// `[pieces, STATE_WIDTH]`
    pub state: Tensor,
}

pub struct Sequence(Vec<Tensor>);

impl Clone for Sequence {
    fn clone(&self) -> Self {
        Self(self.0.iter().map(Tensor::shallow_clone).collect())
    }
}

impl Sequence {
    pub fn untrained(store: &nn::Path) -> Self {
        let weight = |w: &Weight| store.randn(w.into(), w.shape(), 0.0, w.initial_spread());
        Self(Weight::VARIANTS.iter().map(weight).collect())
    }

    /// A copy on the CPU that no longer learns.
    pub fn frozen(&self) -> Self {
        Self(self.0.iter().map(|w| w.detach().to(Device::Cpu)).collect())
    }

    pub fn load(archive: &Archive) -> Result<Self, ModelError> {
        let weights = Weight::VARIANTS
            .iter()
            .map(|w| archive.get(w.into(), w.shape()));
        weights.collect::<Result<_, _>>().map(Self)
    }

    pub fn save(&self, archive: &mut Archive) {
        for (name, weight) in Weight::VARIANTS.iter().zip(&self.0) {
            archive.put(name.into(), weight);
        }
    }

    fn get(&self, weight: Weight) -> &Tensor {
        &self.0[weight as usize]
    }

    pub fn read(&self, inputs: &Inputs) -> Reading {
        use Weight::*;
        let passages = (inputs.passages.matmul(self.get(PassageIn)) + self.get(PassageBias)).silu();
        let local = passages.matmul(self.get(PassageOut)) * GAIN;
        let state = self.final_state(&passages);
        let material = inputs.piece.slice(1, PASSAGE, PIECE, 1);
        let context = state.matmul(self.get(StateOut))
            + material.matmul(self.get(MaterialOut))
            + self.get(Offset);
        // A soft maximum: on every scale, a piece is about as hard as its harder passages.
        let hardest = local.logsumexp(1, true) - (PASSAGES as f64).ln();
        Reading {
            heads: context * GAIN + hardest.constant_pad_nd([0, HEADS - 1]),
            local,
            state,
        }
    }

    fn final_state(&self, passages: &Tensor) -> Tensor {
        use Weight::*;
        let options = (Kind::Float, passages.device());
        let start = Tensor::zeros([1, passages.size()[0], LSTM_UNITS], options);
        let no_bias = self.get(LstmBias).zeros_like();
        let weights = [
            self.get(LstmIn),
            self.get(LstmBack),
            self.get(LstmBias),
            &no_bias,
        ];
        let learns = passages.requires_grad();
        let (outputs, last, cell) = passages.lstm(
            &[&start, &start],
            &weights,
            true,
            1,
            0.0,
            learns,
            false,
            true,
        );
        let attention = [AttendOutput, AttendCell, AttendScore].map(|weight| self.get(weight));
        let context = attend(&outputs, &cell.get(0), attention);
        Tensor::cat(&[context, last.get(0)], 1)
    }
}

/// Equations 1 to 3 of Gan and He (2023): `outputs` of `[batch, steps, units]`, weighted by how each
/// suits the final `cell` state of `[batch, units]`.
pub fn attend(outputs: &Tensor, cell: &Tensor, [w_h, w_c, v]: [&Tensor; 3]) -> Tensor {
    let scores = (outputs.matmul(w_h) + cell.matmul(w_c).unsqueeze(1))
        .tanh()
        .matmul(v);
    scores
        .softmax(1, Kind::Float)
        .unsqueeze(1)
        .bmm(outputs)
        .squeeze_dim(1)
}
