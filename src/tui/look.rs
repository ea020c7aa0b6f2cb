//! The keys and the theme, as the user has set them.

use super::keymap::Keymap;
use super::terminal;
use super::theme::Theme;
use crate::config::{ConfigError, Paths, Settings, TomlFile};

pub struct Look {
    pub(super) keymap: Keymap,
    pub(super) theme: Theme,
}

impl Look {
    /// `chosen` is the theme that was picked in the app. It may have been deleted since.
    pub fn load(
        paths: &Paths,
        settings: &Settings,
        chosen: Option<&str>,
    ) -> Result<Self, ConfigError> {
        let (folder, keymap) = (
            paths.themes(),
            Keymap::load(&TomlFile::read(&paths.keys())?)?,
        );
        let name = settings
            .theme
            .as_deref()
            .or(chosen.filter(|name| Theme::names(&folder).iter().any(|known| known == name)));
        Ok(Self {
            keymap,
            theme: Theme::load(name, &folder, terminal::colours())?,
        })
    }
}
