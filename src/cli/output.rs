//! Everything that commands print. Text from outside never reaches the terminal with its control codes.

use std::cell::{Cell, LazyCell};
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use crate::text::harmless;

pub struct Output {
    pub json: bool,
    failed: Cell<bool>,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self {
            json,
            failed: Cell::new(false),
        }
    }

    /// Prints `record` under `--json`, and otherwise `lines`.
    pub fn result(
        &self,
        record: impl Serialize,
        lines: impl IntoIterator<Item = String>,
    ) -> anyhow::Result<()> {
        if self.json {
            return self.record(record);
        }
        lines.into_iter().try_for_each(|line| self.say(line))
    }

    pub fn record(&self, record: impl Serialize) -> anyhow::Result<()> {
        // JSON lets DEL and the C1 controls through, and terminals obey them.
        let mut line = String::new();
        for c in serde_json::to_string(&record)?.chars() {
            if c.is_control() {
                line.push_str(&format!("\\u{:04x}", u32::from(c)))
            } else {
                line.push(c)
            }
        }
        self.bytes((line + "\n").as_bytes())
    }

    /// A line for people, which `--json` leaves out.
    pub fn say(&self, line: impl Display) -> anyhow::Result<()> {
        if self.json {
            Ok(())
        } else {
            self.bytes((harmless(line.to_string().trim_end()) + "\n").as_bytes())
        }
    }

    pub fn bytes(&self, bytes: &[u8]) -> anyhow::Result<()> {
        Ok(io::stdout().write_all(bytes)?)
    }

    /// Reports that a file was written.
    pub fn wrote(&self, path: &Path) -> anyhow::Result<()> {
        self.result(
            serde_json::json!({ "file": path.to_string_lossy() }),
            [format!("Wrote {}", path.display())],
        )
    }

    /// Reports an input that failed. The command goes on, and exits with 1.
    pub fn failure(&self, error: impl Display) {
        self.failed.set(true);
        warn(error);
    }

    /// The value, or else `None` with the failure reported.
    pub fn unless_failed<T>(&self, result: Result<T, impl Display>) -> Option<T> {
        result.map_err(|error| self.failure(error)).ok()
    }

    pub fn exit_code(&self) -> ExitCode {
        if self.failed.get() {
            ExitCode::FAILURE
        } else {
            ExitCode::SUCCESS
        }
    }
}

pub fn warn(message: impl Display) {
    // With stderr closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "etude: {}", harmless(&message.to_string()));
}

pub fn warn_about(path: &Path, warnings: &[String]) {
    warnings
        .iter()
        .for_each(|warning| warn(format_args!("{}: {warning}", path.display())));
}

/// A bar on stderr that appears with the first report, and only in a terminal.
pub fn progress_bar(label: &'static str) -> impl Fn(usize, usize) -> bool {
    let bar = LazyCell::new(move || {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}")
            .unwrap_or(ProgressStyle::default_bar());
        ProgressBar::no_length()
            .with_style(style)
            .with_message(label)
            .with_finish(ProgressFinish::AndClear)
    });
    move |done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
        true
    }
}

/// For JSON, where a float's noise digits would show.
pub fn rounded(value: impl Into<f64>, places: i32) -> f64 {
    let scale = 10f64.powi(places);
    (value.into() * scale).round() / scale
}
