//! The weights file.

use std::io::Cursor;

use tch::{TchError, Tensor};

use super::ModelError;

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

    /// A size of -1 in `shape` stands for any.
    pub fn get(&self, name: &str, shape: &[i64]) -> Result<Tensor, ModelError> {
        let fits = |tensor: &Tensor| {
            let mut sizes = shape.iter().zip(tensor.size());
            tensor.dim() == shape.len() && sizes.all(|(wanted, size)| [size, -1].contains(wanted))
        };
        let found = self.0.iter().find(|(n, tensor)| n == name && fits(tensor));
        let (_, tensor) = found.ok_or_else(|| ModelError::Mismatch(name.to_owned()))?;
        Ok(tensor.detach())
    }
}
