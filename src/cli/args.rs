//! The commands and the options that they share.

use std::path::PathBuf;

use super::{
    assess, catalogue, export, grade, identify, inspect, library, log, model, next, plan, practice,
    report, sight_read, takes,
};

/// A practice companion for piano students. With no command, it opens the app.
#[derive(clap::Parser)]
#[command(
    name = "etude",
    version,
    after_help = "A PIECE is a library id, a file, or an unambiguous part of a title.\nETUDE_HOME puts all data and settings in one folder."
)]
pub struct Args {
    #[command(subcommand)]
    pub(super) command: Option<Command>,
    /// Print one JSON object a line
    #[arg(long, global = true)]
    pub(super) json: bool,
    /// Keep a separate library and history under this name
    #[arg(long, global = true, value_name = "NAME")]
    pub(super) profile: Option<String>,
}

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Open the app on a piece
    #[command(alias = "practise")]
    Practice(practice::Args),
    /// Suggest what to play next
    Next(next::Args),
    /// Plan today's practice
    Plan(plan::Args),
    /// Add, find, fetch and export pieces
    #[command(subcommand)]
    Library(library::Command),
    /// Keep the self-assessment log
    #[command(subcommand)]
    Log(log::Command),
    /// List, export and remove what Etude has heard
    #[command(subcommand)]
    Takes(takes::Command),
    /// Say how hard a score or a recording is, and why
    Grade(grade::Args),
    /// Show what the reader finds in a file
    Inspect(inspect::Args),
    /// Say how a recorded take went
    Assess(assess::Args),
    /// Say which library piece a recorded take is
    Identify(identify::Args),
    /// Write a new piece for sight-reading
    SightRead(sight_read::Args),
    /// Write a one-page report for the teacher
    Report(report::Args),
    /// Print the whole history as CSV or JSON
    Export(export::Args),
    /// Copy the library, history and takes into one file
    Backup { file: PathBuf },
    /// Go back to a backup, keeping aside what it replaces
    Restore { file: PathBuf },
    /// Check MIDI, sound, terminal and folders
    Doctor,
    /// Train or measure the difficulty model
    Model(model::Args),
    /// Rebuild the catalogue that ships with Etude
    Catalogue(catalogue::Args),
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}
