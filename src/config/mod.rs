//! Where Etude keeps things, and what the user has set.

mod paths;
mod settings;
mod toml_file;

pub use paths::Paths;
pub use settings::{Mirrors, Settings, SparePedal};
pub use toml_file::{ConfigError, TomlFile};
