//! `settings.toml`. The file holds only what the user changes.

use std::path::PathBuf;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::{ConfigError, Paths, TomlFile};

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub theme: Option<String>,
    /// Practice before this hour counts for the day before.
    #[serde(deserialize_with = "within::<0, 12, _>")]
    pub day_starts_at: i32,
    pub childrens_tunes: bool,
    pub keyboard: Keyboard,
    pub sound: Sound,
    pub mirrors: Mirrors,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Keyboard {
    pub port: Option<String>,
    #[serde(deserialize_with = "latency")]
    pub latency_ms: Option<i32>,
    /// How long a silence ends a take.
    #[serde(deserialize_with = "within::<1, 120, _>")]
    pub silence_seconds: i32,
    /// What restarts the passage: a pedal, or a key by its MIDI number.
    pub restart_pedal: Option<SparePedal>,
    pub restart_key: Option<u8>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SparePedal {
    Left,
    Middle,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sound {
    pub soundfont: Option<PathBuf>,
    #[serde(deserialize_with = "within::<0, 100, _>")]
    pub volume: i32,
    pub midi_out: Option<String>,
}

/// Where catalogue pieces are fetched from.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mirrors {
    pub github: String,
    pub mutopia: String,
    #[serde(deserialize_with = "within::<1, 3600, _>")]
    pub timeout_seconds: i32,
}

impl Settings {
    pub fn load(paths: &Paths) -> Result<Self, ConfigError> {
        TomlFile::read(&paths.settings())?.parse()
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            theme: None,
            day_starts_at: 4,
            childrens_tunes: false,
            keyboard: Keyboard::default(),
            sound: Sound::default(),
            mirrors: Mirrors::default(),
        }
    }
}

impl Default for Keyboard {
    fn default() -> Self {
        Self {
            port: None,
            latency_ms: None,
            silence_seconds: 5,
            restart_pedal: None,
            restart_key: None,
        }
    }
}

impl Default for Sound {
    fn default() -> Self {
        Self {
            soundfont: None,
            volume: 80,
            midi_out: None,
        }
    }
}

impl Default for Mirrors {
    fn default() -> Self {
        Self {
            github: "https://raw.githubusercontent.com".into(),
            mutopia: "https://www.mutopiaproject.org".into(),
            timeout_seconds: 60,
        }
    }
}

fn latency<'de, D: Deserializer<'de>>(source: D) -> Result<Option<i32>, D::Error> {
    within::<-500, 500, _>(source).map(Some)
}

fn within<'de, const LEAST: i32, const MOST: i32, D: Deserializer<'de>>(
    source: D,
) -> Result<i32, D::Error> {
    let number = i32::deserialize(source)
        .ok()
        .filter(|number| (LEAST..=MOST).contains(number));
    number
        .ok_or_else(|| D::Error::custom(format!("expected a whole number from {LEAST} to {MOST}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(bytes: &[u8]) -> Result<Settings, String> {
        let home = tempfile::tempdir().unwrap();
        let paths = Paths::under(home.path());
        std::fs::write(paths.settings(), bytes).unwrap();
        Settings::load(&paths).map_err(|error| error.to_string())
    }

    #[test]
    fn a_mistake_names_file_line_and_key() {
        let message = load(b"theme = 'dark'\n[sound]\nvolume = 300\n").unwrap_err();
        assert!(
            message.ends_with(
                "settings.toml, line 3, `volume = 300`: expected a whole number from 0 to 100"
            ),
            "{message}"
        );
        assert!(
            load(b"\nthme = 'dark'")
                .unwrap_err()
                .contains("line 2, `thme = 'dark'`: unknown field")
        );
    }

    #[test]
    fn a_file_from_notepad_reads_the_same() {
        let text = "\u{feff}[keyboard]\r\nport = 'Flügel'\r\n";
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [
            text.as_bytes(),
            &utf16,
            b"[keyboard]\r\nport = 'Fl\xfcgel'\r\n",
        ] {
            assert_eq!(
                load(bytes).unwrap().keyboard.port.as_deref(),
                Some("Flügel")
            );
        }
    }
}
