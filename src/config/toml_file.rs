//! Reads a TOML file, and says where in it a mistake is.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::text::{decode_text, one_line};

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("there is no home folder; set ETUDE_HOME to where Etude should keep its data")]
    NoHome,
    #[error("{0:?} cannot name a profile: use up to 40 letters, digits, spaces and dashes")]
    ProfileName(String),
    #[error("{}: {cause}", path.display())]
    Unreadable {
        path: PathBuf,
        cause: std::io::Error,
    },
    #[error("{}, line {line}, `{text}`: {problem}", path.display())]
    Mistake {
        path: PathBuf,
        line: usize,
        text: String,
        problem: String,
    },
    #[error("there is no theme called {name:?}; choose from {known}")]
    NoSuchTheme { name: String, known: String },
}

pub struct TomlFile {
    pub path: PathBuf,
    pub text: String,
}

impl TomlFile {
    /// A file that is not there reads as empty.
    pub fn read(path: &Path) -> Result<Self, ConfigError> {
        let text = match std::fs::read(path) {
            Ok(bytes) => decode_text(&bytes)
                .replace("\r\n", "\n")
                .replace('\r', "\n"),
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            Err(cause) => {
                return Err(ConfigError::Unreadable {
                    path: path.into(),
                    cause,
                });
            }
        };
        Ok(Self {
            path: path.into(),
            text,
        })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, ConfigError> {
        toml::from_str(&self.text).map_err(|error| {
            self.mistake(error.span().map_or(0, |span| span.start), error.message())
        })
    }

    /// A mistake on the line that holds byte `offset`.
    pub fn mistake(&self, offset: usize, problem: &str) -> ConfigError {
        let line = self
            .text
            .bytes()
            .take(offset)
            .filter(|byte| *byte == b'\n')
            .count();
        let text = one_line(self.text.lines().nth(line).unwrap_or_default())
            .chars()
            .take(80)
            .collect();
        ConfigError::Mistake {
            path: self.path.clone(),
            line: line + 1,
            text,
            problem: one_line(problem),
        }
    }
}
