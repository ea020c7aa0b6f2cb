//! The network: an attention-LSTM over the passages, beside a kernel layer over the whole piece.
//! Each gives difficulties in levels, which may run past 0 and 10.

mod kernel;
mod sequence;

use strum::{EnumCount, VariantArray};
use tch::{TchError, Tensor};

pub use self::kernel::{KernelLayer, likeness};
pub use self::sequence::{STATE_WIDTH, Sequence, attend};
use super::ModelError;
use super::archive::Archive;
use super::features::{Features, PASSAGE_WIDTH, PASSAGES, PIECE_WIDTH};

const PIECE: i64 = PIECE_WIDTH as i64;
const PASSAGE: i64 = PASSAGE_WIDTH as i64;
/// The attention-LSTM's share of the estimate.
const SEQUENCE_SHARE: f64 = 0.25;
/// The difficulty of a piece that the network knows nothing about.
const MIDDLE: f64 = 6.0;
/// Shrinks each scale's own part, so that what one scale teaches is first taken to hold for all.
const LEANING: f64 = 0.45;

/// Most syllabus labels are high, which draws easy pieces up. So many levels are taken off again,
/// fading over this width on each side of this difficulty.
const PULL: (f64, f64, f64) = (0.25, 2.0, 3.5);

/// Whose judgement a difficulty follows. All are in levels, but each body weighs things its own way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, VariantArray)]
pub enum Scale {
    Syllabus,
    Henle,
    Bartok,
    HiddenVoices,
    PianoLibrary,
}

/// A branch gives what all scales agree on, then how each leans from that.
pub const HEADS: i64 = 1 + Scale::COUNT as i64;

/// `[pieces, scales]` difficulties from a branch's `[pieces, HEADS]`.
pub fn on_scales(heads: &Tensor) -> Tensor {
    let parts = heads.split_with_sizes([1, HEADS - 1], 1);
    &parts[0] + &parts[1] * LEANING + MIDDLE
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
    /// `[pieces, scales]`
    difficulties: Tensor,
    /// `[pieces, PASSAGES]`: how hard each passage is, up to a constant for each piece.
    pub local: Tensor,
    /// `[pieces, STATE_WIDTH]`
    pub state: Tensor,
}

impl Outputs {
    /// `[pieces]`
    pub fn difficulty(&self, scale: Scale) -> Tensor {
        let difficulty = self.difficulties.select(1, scale as i64);
        let (most, width, centre) = PULL;
        match scale {
            Scale::Syllabus => {
                &difficulty - (-((&difficulty - centre) / width).square()).exp() * most
            }
            _ => difficulty,
        }
    }
}

/// Clones share the weights.
#[derive(Clone)]
pub struct Network {
    pub kernel: KernelLayer,
    pub sequence: Sequence,
}

impl Network {
    pub fn load(archive: &Archive) -> Result<Self, ModelError> {
        Ok(Self {
            kernel: KernelLayer::load(archive)?,
            sequence: Sequence::load(archive)?,
        })
    }

    pub fn save(&self, archive: &mut Archive) {
        self.kernel.save(archive);
        self.sequence.save(archive);
    }

    pub fn forward(&self, inputs: &Inputs) -> Outputs {
        let reading = self.sequence.read(inputs);
        let heads = self.kernel.heads(&inputs.piece);
        Outputs {
            difficulties: on_scales(&heads.lerp(&reading.heads, SEQUENCE_SHARE)),
            local: reading.local,
            state: reading.state,
        }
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
