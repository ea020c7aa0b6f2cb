//! The default keys with the user's `keys.toml` laid over them.

use std::collections::BTreeMap;

use crokey::{KeyCombination, KeyCombinationFormat, OneToThree};
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use strum::VariantArray;
use toml::Spanned;

use super::action::{Action, Context, Screen};
use super::keys::DEFAULT_KEYS;
use crate::config::{ConfigError, TomlFile};
use crate::text::listed;

#[derive(Clone, Debug)]
pub struct Binding {
    pub context: Context,
    pub action: Action,
    keys: Vec<KeyCombination>,
    pub footer: &'static str,
    pub help: &'static str,
}

#[derive(Clone, Debug)]
pub struct Keymap(Vec<Binding>);

#[derive(serde::Deserialize)]
#[serde(untagged, expecting = "a key in quotes, or a list of them")]
enum Keys {
    One(String),
    Several(Vec<String>),
}

impl Default for Keymap {
    fn default() -> Self {
        let bindings = DEFAULT_KEYS.iter().flat_map(|&(context, entries)| {
            entries
                .iter()
                .map(move |&(action, keys, footer, help)| Binding {
                    context,
                    action,
                    keys: keys.split(' ').filter_map(parse_key).collect(),
                    footer,
                    help,
                })
        });
        Self(bindings.collect())
    }
}

impl Keymap {
    pub fn load(file: &TomlFile) -> Result<Self, ConfigError> {
        let mut keymap = Self::default();
        let mut changed = Vec::new();
        for (section, entries) in
            file.parse::<BTreeMap<Spanned<String>, BTreeMap<Spanned<String>, Keys>>>()?
        {
            let sections = || listed(DEFAULT_KEYS.iter().map(|(context, _)| context));
            let context: Context = section.get_ref().parse().map_err(|_| {
                file.mistake(
                    section.span().start,
                    &format!("the sections are {}", sections()),
                )
            })?;
            for (name, keys) in entries {
                let offset = name.span().start;
                changed.push((
                    keymap
                        .rebind(context, name.get_ref(), keys)
                        .map_err(|problem| file.mistake(offset, &problem))?,
                    offset,
                ));
            }
        }
        match changed
            .into_iter()
            .find_map(|(place, offset)| Some((keymap.clash(&keymap.0[place])?, offset)))
        {
            Some((problem, offset)) => Err(file.mistake(offset, &problem)),
            None => Ok(keymap),
        }
    }

    /// Returns the binding's place.
    fn rebind(&mut self, context: Context, name: &str, keys: Keys) -> Result<usize, String> {
        let known = || {
            listed(
                self.0
                    .iter()
                    .filter(|binding| binding.context == context)
                    .map(|binding| binding.action),
            )
        };
        let place = self
            .0
            .iter()
            .position(|binding| binding.context == context && name.parse() == Ok(binding.action));
        let place = place.ok_or_else(|| format!("the actions of [{context}] are {}", known()))?;
        let keys = match keys {
            Keys::One(key) => vec![key],
            Keys::Several(keys) => keys,
        };
        let parsed = keys.iter().map(|key| {
            parse_key(key).ok_or_else(|| {
                format!("{key:?} is not a key; try \"x\", \"X\", \"ctrl-x\", \"space\" or \"f5\"")
            })
        });
        self.0[place].keys = parsed.collect::<Result<_, _>>()?;
        Ok(place)
    }

    /// Another use of one of the binding's keys on a screen that has both.
    fn clash(&self, binding: &Binding) -> Option<String> {
        let screens = Screen::VARIANTS
            .iter()
            .filter(|screen| screen.contexts().contains(&binding.context));
        let mut others = screens
            .flat_map(|screen| self.on(*screen))
            .filter(|other| other.action != binding.action);
        others.find_map(|other| {
            let key = binding.keys.iter().find(|key| other.keys.contains(key))?;
            Some(format!(
                "{} is also `{}` in [{}]; give that another key, or []",
                key_name(*key),
                other.action,
                other.context
            ))
        })
    }

    pub fn on(&self, screen: Screen) -> impl Iterator<Item = &Binding> {
        screen.contexts().iter().flat_map(|context| {
            self.0
                .iter()
                .filter(move |binding| binding.context == *context)
        })
    }

    pub fn action(&self, screen: Screen, key: KeyEvent) -> Option<Action> {
        self.on(screen)
            .find(|binding| binding.keys.contains(&combination(key)))
            .map(|binding| binding.action)
    }

    /// The action's first key, or nothing if it has none.
    pub fn key(&self, screen: Screen, action: Action) -> String {
        self.on(screen)
            .find(|binding| binding.action == action)
            .and_then(|binding| binding.key_names().next())
            .unwrap_or_default()
    }
}

impl Binding {
    pub fn key_names(&self) -> impl Iterator<Item = String> {
        self.keys.iter().map(|key| key_name(*key))
    }
}

/// Terminals differ on whether `?` comes with Shift, so a character alone decides.
fn combination(mut key: KeyEvent) -> KeyCombination {
    if let KeyCode::Char(_) = key.code {
        key.modifiers.remove(KeyModifiers::SHIFT);
    }
    key.into()
}

fn parse_key(text: &str) -> Option<KeyCombination> {
    match text.parse::<char>() {
        Ok(letter) => Some(combination(KeyCode::Char(letter).into())),
        Err(_) => crokey::parse(&text.trim().replace('+', "-"))
            .ok()
            .filter(|key| matches!(key.codes, OneToThree::One(_))),
    }
}

fn key_name(key: KeyCombination) -> String {
    match (key.codes, key.modifiers.is_empty()) {
        (OneToThree::One(KeyCode::Char(sign)), true) if sign != ' ' => sign.into(),
        _ => KeyCombinationFormat::default()
            .with_implicit_shift()
            .to_string(key),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(text: &str) -> Result<Keymap, String> {
        Keymap::load(&TomlFile {
            path: "keys.toml".into(),
            text: text.into(),
        })
        .map_err(|error| error.to_string())
    }

    #[test]
    fn every_default_key_is_read_and_none_clashes() {
        let keymap = Keymap::default();
        for (binding, (_, keys, ..)) in keymap
            .0
            .iter()
            .zip(DEFAULT_KEYS.iter().flat_map(|(_, entries)| *entries))
        {
            assert_eq!(
                (binding.keys.len(), keymap.clash(binding)),
                (keys.split(' ').count(), None),
                "{binding:?}"
            );
        }
    }

    #[test]
    fn the_manual_lists_every_key() {
        for binding in Keymap::default().0 {
            let row = format!(
                "| {} | `{}` | {} |",
                binding
                    .key_names()
                    .map(|key| format!("`{key}`"))
                    .collect::<Vec<_>>()
                    .join(" "),
                binding.action,
                binding.help
            );
            assert!(include_str!("../../docs/keys.md").contains(&row), "{row}");
        }
    }

    #[test]
    fn a_file_changes_only_what_it_names() {
        let keymap = load("[Piece]\nlog = ['Ctrl+L', 'Z', 'é']").unwrap();
        let action = |letter, modifiers| {
            keymap.action(
                Screen::Today,
                KeyEvent::new(KeyCode::Char(letter), modifiers),
            )
        };
        assert_eq!(
            [
                action('l', KeyModifiers::CONTROL),
                action('Z', KeyModifiers::SHIFT),
                action('é', KeyModifiers::NONE)
            ],
            [Some(Action::Log); 3]
        );
        assert_eq!(
            [
                action('l', KeyModifiers::NONE),
                action('?', KeyModifiers::SHIFT)
            ],
            [None, Some(Action::Help)]
        );
    }

    #[test]
    fn mistakes_and_clashes_are_named() {
        assert!(
            load("[piece]\n\nlog = 'q'")
                .unwrap_err()
                .starts_with("keys.toml, line 3, `log = 'q'`: q is also `quit` in [everywhere]")
        );
        assert!(
            load("[piece]\nfly = 'z'")
                .unwrap_err()
                .contains("line 2, `fly = 'z'`: the actions of [piece] are open,")
        );
        assert!(
            load("[pice]\nlog = 'z'")
                .unwrap_err()
                .contains("line 1, `[pice]`: the sections are")
        );
        assert!(
            load("[piece]\nlog = 'hyper-z'")
                .unwrap_err()
                .contains("is not a key")
        );
        assert!(load("[piece]\nlog = 't'\ntimer = 'l'").is_ok());
    }
}
