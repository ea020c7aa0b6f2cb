//! The network: an attention-LSTM over the passages, beside a committee of small perceptrons over
//! the whole piece. Each gives a difficulty in levels, which may run past 0 and 10.

use std::io::Cursor;

use strum::VariantArray;
use tch::{Device, Kind, TchError, Tensor, nn};

use super::ModelError;
use super::features::{Features, PASSAGE_WIDTH, PASSAGES, PIECE_WIDTH};

const PIECE: i64 = PIECE_WIDTH as i64;
const PASSAGE: i64 = PASSAGE_WIDTH as i64;
const MEMBERS: i64 = 8;
const MEMBER_UNITS: i64 = 48;
const PASSAGE_UNITS: i64 = 32;
const LSTM_UNITS: i64 = 24;
/// The attention's context joined to the LSTM's last output.
pub const STATE_WIDTH: usize = 2 * LSTM_UNITS as usize;
/// Outputs start near zero, so they are stretched about the middle of the scale.
const OUTPUT: (f64, f64) = (6.0, 2.5);

#[derive(Clone, Copy, VariantArray, strum::IntoStaticStr)]
enum Weight {
    MemberIn,
    MemberBias,
    MemberOut,
    MemberDirect,
    MemberOffset,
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
    StateDirect,
    StateOffset,
}

impl Weight {
    fn shape(self) -> &'static [i64] {
        match self {
            Self::MemberIn => &[MEMBERS, PIECE, MEMBER_UNITS],
            Self::MemberBias => &[MEMBERS, 1, MEMBER_UNITS],
            Self::MemberOut => &[MEMBERS, MEMBER_UNITS, 1],
            Self::MemberDirect => &[MEMBERS, PIECE, 1],
            Self::MemberOffset => &[MEMBERS, 1, 1],
            Self::PassageIn => &[PASSAGE, PASSAGE_UNITS],
            Self::PassageBias | Self::PassageOut => &[PASSAGE_UNITS],
            Self::LstmIn => &[4 * LSTM_UNITS, PASSAGE_UNITS],
            Self::LstmBack => &[4 * LSTM_UNITS, LSTM_UNITS],
            Self::LstmBias => &[4 * LSTM_UNITS],
            Self::AttendOutput | Self::AttendCell => &[LSTM_UNITS, LSTM_UNITS],
            Self::AttendScore => &[LSTM_UNITS],
            Self::StateOut => &[2 * LSTM_UNITS],
            Self::StateDirect => &[PIECE - 2 * PASSAGE],
            Self::StateOffset => &[1],
        }
    }

    fn initial_spread(self) -> f64 {
        match self {
            Self::MemberDirect | Self::StateDirect | Self::MemberOffset | Self::StateOffset => 0.0,
            Self::MemberIn | Self::MemberOut | Self::PassageOut | Self::StateOut => 0.05,
            _ => 0.1,
        }
    }
}

/// Standardised descriptors of a batch of pieces.
pub struct Inputs {
    /// `[pieces, PIECE_WIDTH]`
    pub piece: Tensor,
    /// `[pieces, PASSAGES, PASSAGE_WIDTH]`
    pub passages: Tensor,
}

impl Inputs {
    /// The descriptors as measured.
    pub fn raw<'a>(pieces: impl IntoIterator<Item = &'a Features>) -> Self {
        let (mut piece, mut passages) = (Vec::new(), Vec::new());
        for features in pieces {
            piece.extend_from_slice(&features.piece);
            passages.extend_from_slice(&features.passages);
        }
        Self {
            piece: Tensor::from_slice(&piece).view([-1, PIECE]),
            passages: Tensor::from_slice(&passages).view([-1, PASSAGES as i64, PASSAGE]),
        }
    }

    pub fn map(&self, change: impl Fn(&Tensor) -> Tensor) -> Self {
        Self {
            piece: change(&self.piece),
            passages: change(&self.passages),
        }
    }
}

pub struct Outputs {
    /// `[MEMBERS, pieces]`
    pub members: Tensor,
    /// `[pieces]`: the attention-LSTM's own estimate.
    pub sequence: Tensor,
    /// `[pieces, PASSAGES]`: how hard each passage is, up to a constant for each piece.
    pub local: Tensor,
    /// `[pieces, STATE_WIDTH]`
    pub state: Tensor,
}

impl Outputs {
    /// `[pieces]`
    pub fn difficulty(&self) -> Tensor {
        self.members
            .mean_dim(0, false, Kind::Float)
            .lerp(&self.sequence, 0.3)
    }
}

pub struct Network(Vec<Tensor>);

impl Clone for Network {
    /// Shares the weights.
    fn clone(&self) -> Self {
        Self(self.0.iter().map(Tensor::shallow_clone).collect())
    }
}

impl Network {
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

    pub fn forward(&self, inputs: &Inputs) -> Outputs {
        use Weight::*;
        let piece = inputs.piece.expand([MEMBERS, -1, -1], false);
        let hidden = (piece.bmm(self.get(MemberIn)) + self.get(MemberBias)).silu();
        let members = hidden.bmm(self.get(MemberOut))
            + piece.bmm(self.get(MemberDirect))
            + self.get(MemberOffset);

        let passages = (inputs.passages.matmul(self.get(PassageIn)) + self.get(PassageBias)).silu();
        let local = passages.matmul(self.get(PassageOut)) * OUTPUT.1;
        let state = self.final_state(&passages);
        let material = inputs.piece.slice(1, 2 * PASSAGE, PIECE, 1);
        let context = state.matmul(self.get(StateOut))
            + material.matmul(self.get(StateDirect))
            + self.get(StateOffset);
        // A soft maximum: a piece is about as hard as its harder passages.
        let hardest = local.logsumexp(1, false) - (PASSAGES as f64).ln();
        Outputs {
            members: members.squeeze_dim(2) * OUTPUT.1 + OUTPUT.0,
            sequence: hardest + context * OUTPUT.1 + OUTPUT.0,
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

/// Named tensors, as a weights file holds them.
#[derive(Default)]
pub struct Archive(Vec<(String, Tensor)>);

impl Archive {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, TchError> {
        Tensor::load_multi_from_stream(Cursor::new(bytes)).map(Self)
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>, TchError> {
        let mut bytes = Vec::new();
        Tensor::save_multi_to_stream(&self.0, &mut bytes)?;
        Ok(bytes)
    }

    pub fn put(&mut self, name: &str, tensor: &Tensor) {
        self.0.push((name.to_owned(), tensor.shallow_clone()));
    }

    pub fn get(&self, name: &str, shape: &[i64]) -> Result<Tensor, ModelError> {
        let found = self.0.iter().find(|(n, t)| n == name && t.size() == shape);
        let (_, tensor) = found.ok_or_else(|| ModelError::Mismatch(name.to_owned()))?;
        Ok(tensor.detach())
    }
}

/// A tensor's values, last dimension fastest.
pub fn values(tensor: &Tensor) -> Result<Vec<f32>, TchError> {
    Vec::try_from(tensor.detach().reshape([-1]))
}

/// Keeps libtorch's work on the calling thread: the tensors are small, and callers bring threads.
pub fn use_one_thread() {
    thread_local!(static LIMITED: () = tch::set_num_threads(1));
    LIMITED.with(|()| ());
}
