//! The keys and the theme, as the user has set them.

use super::keymap::Keymap;
use super::terminal;
use super::theme::Theme;
use crate::config::{ConfigError, Paths, Settings, TomlFile};

pub struct Look {
    pub keymap: Keymap,
    pub theme: Theme,
}

impl Look {
    pub fn load(paths: &Paths, settings: &Settings) -> Result<Self, ConfigError> {
        let keymap = Keymap::load(&TomlFile::read(&paths.keys())?)?;
        Ok(Self {
            keymap,
            theme: Theme::load(
                settings.theme.as_deref(),
                &paths.themes(),
                terminal::colours(),
            )?,
        })
    }
}
