//! The folders for settings and data.

use std::path::{Path, PathBuf};

use directories::ProjectDirs;

use super::ConfigError;

#[derive(Clone, Debug)]
pub struct Paths {
    /// Settings, keys and themes, which all profiles share.
    pub config: PathBuf,
    data: PathBuf,
    pub profile: Option<String>,
}

impl Paths {
    /// Everything is in `ETUDE_HOME` if that is set, and otherwise where the platform keeps it.
    pub fn find(profile: Option<&str>) -> Result<Self, ConfigError> {
        let paths = match std::env::var_os("ETUDE_HOME").filter(|home| !home.is_empty()) {
            Some(home) => Self::under(Path::new(&home)),
            None => {
                let folders = ProjectDirs::from("", "", "etude").ok_or(ConfigError::NoHome)?;
                Self {
                    config: folders.config_dir().into(),
                    data: folders.data_local_dir().into(),
                    profile: None,
                }
            }
        };
        paths.for_profile(profile)
    }

    pub fn under(home: &Path) -> Self {
        Self {
            config: home.into(),
            data: home.into(),
            profile: None,
        }
    }

    pub fn for_profile(&self, name: Option<&str>) -> Result<Self, ConfigError> {
        let profile = name
            .map(Self::profile_name)
            .transpose()?
            .filter(|name| name != Self::DEFAULT_PROFILE);
        Ok(Self {
            profile,
            ..self.clone()
        })
    }

    /// A profile's name as its folder has it.
    pub fn profile_name(typed: &str) -> Result<String, ConfigError> {
        let name = crate::text::one_line(typed).to_lowercase();
        let is_plain = (1..=40).contains(&name.chars().count())
            && name
                .chars()
                .all(|c| c.is_alphanumeric() || " -_".contains(c));
        if is_plain {
            Ok(name)
        } else {
            Err(ConfigError::ProfileName(name))
        }
    }

    pub const DEFAULT_PROFILE: &str = "default";

    /// The names of all profiles, the default one first.
    pub fn profiles(&self) -> Vec<String> {
        let folders = std::fs::read_dir(self.data.join("profiles"))
            .into_iter()
            .flatten()
            .flatten();
        let mut names: Vec<_> = folders
            .filter_map(|folder| folder.file_name().into_string().ok())
            .collect();
        names.sort();
        names.insert(0, Self::DEFAULT_PROFILE.into());
        names
    }

    /// This profile's folder.
    pub fn data(&self) -> PathBuf {
        self.profile.as_ref().map_or(self.data.clone(), |name| {
            self.data.join("profiles").join(name)
        })
    }

    pub fn database(&self) -> PathBuf {
        self.data().join("etude.db")
    }

    pub fn settings(&self) -> PathBuf {
        self.config.join("settings.toml")
    }

    pub fn keys(&self) -> PathBuf {
        self.config.join("keys.toml")
    }

    pub fn themes(&self) -> PathBuf {
        self.config.join("themes")
    }
}
