//! One line to type.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use crossterm::event::{Event, KeyCode, KeyEvent};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use tui_input::Input;
use tui_input::backend::crossterm::EventHandler;

use super::{Dialog, open, wrapped};
use crate::tui::app::App;
use crate::tui::theme::Theme;
use crate::tui::widgets::draw_input;

/// Acts on what was typed, or says what is wrong with it.
type Answer = Box<dyn Fn(&mut App, &str) -> Result<(), String>>;

pub struct Prompt {
    title: String,
    hint: String,
    input: Input,
    mistake: Option<String>,
    answer: Answer,
    pub(super) takes_path: bool,
}

impl From<Prompt> for Dialog {
    fn from(prompt: Prompt) -> Self {
        Self::Prompt(prompt)
    }
}

impl Prompt {
    pub fn new(
        title: impl Into<String>,
        hint: impl Into<String>,
        answer: impl Fn(&mut App, &str) -> Result<(), String> + 'static,
    ) -> Self {
        Self {
            title: title.into(),
            hint: hint.into(),
            input: Input::default(),
            mistake: None,
            answer: Box::new(answer),
            takes_path: false,
        }
    }

    /// Tab completes it.
    pub fn for_path(title: &str, hint: &str, answer: impl Fn(&mut App, PathBuf) + 'static) -> Self {
        let answer = move |app: &mut App, text: &str| {
            (!text.trim().is_empty())
                .then(|| answer(app, typed_path(text)))
                .ok_or("Type a file or a folder".into())
        };
        Self {
            takes_path: true,
            ..Self::new(title, hint, answer)
        }
    }

    pub fn with_text(self, text: impl Into<String>) -> Self {
        Self {
            input: Input::new(text.into()),
            ..self
        }
    }

    pub(super) fn press(mut self, key: KeyEvent, app: &mut App) {
        match key.code {
            KeyCode::Enter => match (self.answer)(app, self.input.value()) {
                Ok(()) => return,
                Err(mistake) => self.mistake = Some(mistake),
            },
            KeyCode::Tab if self.takes_path => complete(app, self.input.value().into()),
            _ => {
                self.mistake = None;
                self.input.handle_event(&Event::Key(key));
            }
        }
        app.show(self);
    }

    pub(super) fn draw(&self, theme: &Theme, frame: &mut Frame, area: Rect) {
        let quiet = if self.mistake.is_some() {
            theme.bad
        } else {
            theme.quiet
        };
        let (text, rows) = wrapped(
            self.mistake.as_ref().unwrap_or(&self.hint),
            &Theme {
                quiet,
                ..theme.clone()
            },
            area,
        );
        let inner = open(frame, area, theme, &self.title, rows + 2);
        let [line, below] = inner
            .layout(&Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).spacing(1));
        draw_input(frame, line, "› ", &self.input, theme, true);
        frame.render_widget(text, below);
    }
}

/// A path as it is typed, or as a terminal writes a file that is dropped on it.
fn typed_path(text: &str) -> PathBuf {
    let text = text.trim();
    let is_quoted = text.starts_with(['\'', '"']) || (cfg!(unix) && text.contains('\\'));
    let unquoted = match shlex::split(text).as_deref() {
        Some([word]) if is_quoted && cfg!(unix) => word.clone(),
        _ => text.trim_matches('"').into(),
    };
    shellexpand::tilde(&unquoted).into_owned().into()
}

fn complete(app: &mut App, typed: String) {
    let asked = typed.clone();
    app.ask(
        move |_| Ok(completions(&asked)),
        move |app, names: Vec<String>| {
            let Some(Dialog::Prompt(prompt)) = app.dialog.as_mut() else {
                return;
            };
            let Some((first, last)) = names
                .first()
                .zip(names.last())
                .filter(|_| prompt.input.value() == typed)
            else {
                return;
            };
            let shared: String = first
                .chars()
                .zip(last.chars())
                .take_while(|(a, b)| a == b)
                .map(|(letter, _)| letter)
                .collect();
            prompt.input = Input::new(format!("{}{shared}", folder_and_start(&typed).0));
            prompt.hint = crate::text::harmless(&names[..names.len().min(12)].join("   "));
        },
    );
}

fn folder_and_start(typed: &str) -> (&str, &str) {
    typed.split_at(
        typed
            .rfind(std::path::is_separator)
            .map_or(0, |place| place + 1),
    )
}

/// The names of the folders and scores that `typed` could go on to, in order.
fn completions(typed: &str) -> Vec<String> {
    let (folder, start) = folder_and_start(typed);
    let entries = std::fs::read_dir(Path::new(".").join(typed_path(folder)))
        .into_iter()
        .flatten()
        .flatten();
    let name = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().ok().filter(|name| {
            name.starts_with(start) && (!name.starts_with('.') || !start.is_empty())
        })?;
        if entry.path().is_dir() {
            Some(format!("{name}{MAIN_SEPARATOR}"))
        } else {
            crate::formats::has_score_extension(&entry.path()).then_some(name)
        }
    };
    let mut names: Vec<_> = entries.filter_map(name).collect();
    names.sort();
    names
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_dropped_file_reads_as_a_typed_one() {
        for text in [
            "/a b/it's.mid",
            " \"/a b/it's.mid\" ",
            r"/a\ b/it\'s.mid ",
            r"'/a b/it'\''s.mid'",
        ] {
            assert_eq!(typed_path(text), Path::new("/a b/it's.mid"), "{text}");
        }
    }
}
