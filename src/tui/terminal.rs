//! Takes over the terminal, and gives it back on every way out.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::Path;

use crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use crossterm::execute;
use crossterm::terminal::{BeginSynchronizedUpdate, EndSynchronizedUpdate};
use ratatui::{DefaultTerminal, Frame};

use super::theme::Colours;
use crate::device::Finding;

pub struct Terminal {
    /// Never dropped by itself: ratatui's drop panics if the terminal has hung up.
    screen: std::mem::ManuallyDrop<DefaultTerminal>,
    /// ALSA and JACK print to stderr, which would land on the screen.
    _stderr: Option<gag::Redirect<File>>,
}

impl Terminal {
    pub fn enter(log: &Path) -> io::Result<Self> {
        let stderr = File::create(log)
            .ok()
            .and_then(|file| gag::Redirect::stderr(file).ok());
        let screen = std::mem::ManuallyDrop::new(ratatui::Terminal::new(
            ratatui::backend::CrosstermBackend::new(io::stdout()),
        )?);
        let terminal = Self {
            screen,
            _stderr: stderr,
        };
        // Not `ratatui::init`, whose panic hook would restore the terminal while the app is still closing.
        crossterm::terminal::enable_raw_mode()?;
        execute!(io::stdout(), crossterm::terminal::EnterAlternateScreen)?;
        // Old Windows consoles have no bracketed paste, and pasting there types instead.
        let _ = execute!(io::stdout(), EnableBracketedPaste);
        Ok(terminal)
    }

    pub fn draw(&mut self, view: impl FnOnce(&mut Frame)) -> io::Result<()> {
        crossterm::queue!(io::stdout(), BeginSynchronizedUpdate)?;
        self.screen.draw(view)?;
        execute!(io::stdout(), EndSynchronizedUpdate)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        // A terminal that has gone cannot be restored.
        let _ = execute!(
            io::stdout(),
            EndSynchronizedUpdate,
            DisableBracketedPaste,
            crossterm::cursor::Show
        );
        let _ = ratatui::try_restore();
    }
}

pub fn is_interactive() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

pub fn colours() -> Colours {
    let variable = |name| std::env::var(name).unwrap_or_default();
    let term = variable("TERM");
    if !variable("NO_COLOR").is_empty() || term == "dumb" || term.starts_with("vt") {
        Colours::None
    } else if matches!(&*variable("COLORTERM"), "truecolor" | "24bit") {
        Colours::True
    } else if matches!(&*term, "linux" | "ansi" | "xterm-color") || term.ends_with("-16color") {
        Colours::Sixteen
    } else {
        Colours::Indexed
    }
}

pub fn check_terminal() -> Finding {
    let (found, advice) = match crossterm::terminal::size() {
        Ok((columns, rows)) if is_interactive() => (
            format!("{columns}x{rows}, {}", colours()),
            (columns < 80 || rows < 24)
                .then_some("Make the window at least 80x24; 120x36 is better."),
        ),
        _ => (
            "none: input or output is redirected".into(),
            Some("The app needs a terminal. The other commands do not."),
        ),
    };
    Finding {
        topic: "Terminal",
        ok: advice.is_none(),
        found,
        advice: advice.map(Into::into),
    }
}
