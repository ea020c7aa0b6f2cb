//! MusicXML: partwise or timewise, plain or zipped.

mod archive;
mod directions;
mod elements;
mod part;
mod read;
pub mod write;

pub use archive::unzip;
pub use read::read;
