//! MusicXML: partwise or timewise, plain or zipped.

mod archive;
mod directions;
mod elements;
mod part;
mod read;
mod write;

pub use archive::unzip;
pub use read::read;
pub use write::write_musicxml;
