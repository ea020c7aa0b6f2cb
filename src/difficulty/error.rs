//! What can go wrong in grading and training.

use std::path::PathBuf;

use tch::TchError;

use crate::formats::FileError;

#[derive(Debug, thiserror::Error)]
pub enum GradeError {
    #[error("too little to tell")]
    TooLittle,
    #[error("libtorch could not run the difficulty model: {0}")]
    Torch(#[from] TchError),
}

#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error("the weights do not fit this version ({0} differs); run `etude model train`")]
    Mismatch(String),
    #[error("libtorch failed: {0}")]
    Torch(#[from] TchError),
    #[error("{}: {cause}; is this the corpus folder?", path.display())]
    Table { path: PathBuf, cause: csv::Error },
    #[error("the corpus has no {0}")]
    Missing(&'static str),
    #[error(transparent)]
    Score(#[from] FileError),
    #[error(transparent)]
    Grade(#[from] GradeError),
}
