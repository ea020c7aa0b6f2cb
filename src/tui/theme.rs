//! Styles by meaning, from the built-in themes and the user's own.

use std::collections::BTreeMap;
use std::path::Path;

use ratatui::style::{Color, Modifier, Style};
use toml::Spanned;

use super::widgets::music::MusicStyles;
use crate::config::{ConfigError, TomlFile};
use crate::text::listed;

const BUILT_IN: [(&str, &str); 4] = [
    ("dark", include_str!("../../themes/dark.toml")),
    ("light", include_str!("../../themes/light.toml")),
    (
        "high-contrast",
        include_str!("../../themes/high-contrast.toml"),
    ),
    ("no-colour", include_str!("../../themes/no-colour.toml")),
];

/// How many colours the terminal has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Colours {
    #[strum(to_string = "no colour")]
    None,
    #[strum(to_string = "16 colours")]
    Sixteen,
    #[strum(to_string = "256 colours")]
    Indexed,
    #[strum(to_string = "true colour")]
    True,
}

macro_rules! theme {
    ($($name:ident)*; $($music:ident)*) => {
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct Theme {
            $(pub $name: Style,)*
            pub music: MusicStyles,
        }

        impl Theme {
            fn meanings(&mut self) -> Vec<(&'static str, &mut Style)> {
                vec![$((stringify!($name), &mut self.$name),)* $((stringify!($music), &mut self.music.$music),)*]
            }
        }
    };
}

theme! {
    text quiet title accent border selected key good warning bad;
    staff_line note note_right_hand note_left_hand note_correct note_wrong note_missed note_muted
    cursor label key_white key_black key_held key_expected
}

impl Theme {
    /// The user's theme of that name in `folder`, or else the built-in one.
    pub fn load(name: Option<&str>, folder: &Path, colours: Colours) -> Result<Self, ConfigError> {
        let name = name.unwrap_or(if colours == Colours::None {
            "no-colour"
        } else {
            "dark"
        });
        let name = plain(name.trim_end_matches(".toml"));
        let mut theme = match own_themes(folder).find(|(own, _)| *own == name) {
            Some((_, path)) => Self::parse(
                &TomlFile::read(&path)?,
                Self::built_in(&name).or_else(|| Self::built_in("dark")),
            )?,
            None => Self::built_in(&name).ok_or_else(|| ConfigError::NoSuchTheme {
                name,
                known: listed(Self::names(folder)),
            })?,
        };
        for (_, style) in theme.meanings() {
            (style.fg, style.bg) = (
                style.fg.map(|colour| nearest(colour, colours)),
                style.bg.map(|colour| nearest(colour, colours)),
            );
        }
        Ok(theme)
    }

    pub fn names(folder: &Path) -> Vec<String> {
        let own = own_themes(folder)
            .map(|(name, _)| name)
            .filter(|name| Self::built_in(name).is_none());
        BUILT_IN
            .iter()
            .map(|(name, _)| name.to_string())
            .chain(own)
            .collect()
    }

    fn built_in(name: &str) -> Option<Self> {
        let (name, text) = BUILT_IN.iter().find(|(known, _)| *known == plain(name))?;
        Self::parse(
            &TomlFile {
                path: name.into(),
                text: text.to_string(),
            },
            None,
        )
        .ok()
    }

    fn parse(file: &TomlFile, mut parent: Option<Self>) -> Result<Self, ConfigError> {
        let mut entries: BTreeMap<String, Spanned<String>> = file.parse()?;
        if let Some(name) = entries.remove("parent") {
            let unknown = || {
                file.mistake(
                    name.span().start,
                    &format!(
                        "the parent must be one of {}",
                        listed(BUILT_IN.map(|(name, _)| name))
                    ),
                )
            };
            parent = Some(Self::built_in(name.get_ref()).ok_or_else(unknown)?);
        }
        let mut theme = parent.unwrap_or_default();
        let mut meanings = theme.meanings();
        for (name, words) in entries {
            let mistake = |problem: String| file.mistake(words.span().start, &problem);
            let place = meanings
                .iter()
                .position(|(meaning, _)| meaning.eq_ignore_ascii_case(&name));
            let place = place.ok_or_else(|| {
                mistake(format!(
                    "the meanings are {}",
                    listed(meanings.iter().map(|(meaning, _)| meaning))
                ))
            })?;
            *meanings[place].1 = style(words.get_ref()).map_err(mistake)?;
        }
        Ok(theme)
    }

    /// For a share of right notes.
    pub fn of_accuracy(&self, accuracy: f32) -> Style {
        match accuracy {
            0.95.. => self.good,
            0.8.. => self.warning,
            _ => self.bad,
        }
    }
}

/// A theme's name, however it was spelled.
fn plain(name: &str) -> String {
    crate::text::searchable(name)
        .replace(' ', "-")
        .replace("color", "colour")
}

fn own_themes(folder: &Path) -> impl Iterator<Item = (String, std::path::PathBuf)> {
    let files = walkdir::WalkDir::new(folder)
        .max_depth(1)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .map(walkdir::DirEntry::into_path);
    let themes = files.filter(|path| {
        path.extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))
    });
    themes.filter_map(|path| {
        Some((
            path.file_stem()?
                .to_str()
                .filter(|stem| !stem.starts_with('.'))
                .map(plain)?,
            path,
        ))
    })
}

/// Reads words such as `bold #e0b060 on 236`.
fn style(words: &str) -> Result<Style, String> {
    let words = words.to_uppercase();
    let words: Vec<_> = words.split_whitespace().collect();
    let (modifiers, colours): (Vec<&str>, Vec<&str>) = words
        .iter()
        .partition(|word| Modifier::from_name(word).is_some());
    let mut sides = colours
        .splitn(2, |word| *word == "ON")
        .map(|side| side.join(" ").to_lowercase());
    let mut colour = || {
        let name = sides.next().filter(|name| !name.is_empty());
        name.map(|name| {
            name.parse().map_err(|_| {
                format!(
                    "{name:?} is not a colour; try \"bold yellow on black\", \"#e0b060\" or \"179\""
                )
            })
        })
        .transpose()
    };
    Ok(Style {
        fg: colour()?,
        bg: colour()?,
        ..Style::new().add_modifier(
            modifiers
                .into_iter()
                .filter_map(Modifier::from_name)
                .collect(),
        )
    })
}

fn nearest(colour: Color, colours: Colours) -> Color {
    use Color::*;
    const NAMED: [Color; 16] = [
        Black,
        Red,
        Green,
        Yellow,
        Blue,
        Magenta,
        Cyan,
        Gray,
        DarkGray,
        LightRed,
        LightGreen,
        LightYellow,
        LightBlue,
        LightMagenta,
        LightCyan,
        White,
    ];
    let exact = match colour {
        Rgb(red, green, blue) => anstyle::Color::from((red, green, blue)),
        Indexed(index) => index.into(),
        named => return named,
    };
    match colours {
        Colours::True => colour,
        Colours::Indexed => Indexed(anstyle_lossy::color_to_xterm(exact).0),
        Colours::Sixteen | Colours::None => {
            NAMED[anstyle_lossy::color_to_ansi(exact, anstyle_lossy::palette::VGA) as usize]
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn own(text: &str, colours: Colours) -> Result<Theme, String> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("My Theme.TOML"), text).unwrap();
        Theme::load(Some("my-theme"), folder.path(), colours).map_err(|error| error.to_string())
    }

    #[test]
    fn built_in_themes_name_every_meaning() {
        for (name, text) in BUILT_IN {
            let mut theme = Theme::built_in(name).unwrap();
            assert_eq!(
                text.parse::<toml::Table>().unwrap().len(),
                theme.meanings().len(),
                "{name}"
            );
            assert_eq!(
                theme
                    .meanings()
                    .iter()
                    .all(|(_, style)| style.fg.or(style.bg).is_none()),
                name == "no-colour"
            );
        }
    }

    #[test]
    fn what_a_theme_leaves_out_comes_from_its_parent() {
        let theme = own(
            "parent = 'Light'\naccent = 'Bold light red on #000080'",
            Colours::True,
        )
        .unwrap();
        let accent = Style::new()
            .bold()
            .fg(Color::LightRed)
            .bg(Color::Rgb(0, 0, 128));
        assert_eq!(
            theme,
            Theme {
                accent,
                ..Theme::built_in("light").unwrap()
            }
        );
    }

    #[test]
    fn colours_fall_back_to_what_the_terminal_has() {
        let red = |colours| own("bad = '#ff0000'", colours).unwrap().bad.fg.unwrap();
        assert_eq!(
            [red(Colours::Indexed), red(Colours::Sixteen)],
            [Color::Indexed(196), Color::Red]
        );
    }

    #[test]
    fn a_mistake_names_its_line() {
        assert!(
            own("\nbad = 'rouge'", Colours::True)
                .unwrap_err()
                .contains("line 2, `bad = 'rouge'`: \"rouge\" is not a colour")
        );
        assert!(
            own("badd = 'red'", Colours::True)
                .unwrap_err()
                .contains("the meanings are text,")
        );
    }
}
