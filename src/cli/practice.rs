//! `etude` and `etude practice`: the ways into the TUI.

use std::path::PathBuf;

use anyhow::Result;

use super::context::Context;
use crate::config::Settings;
use crate::formats::read_performance_file;
use crate::tui::{self, Launch};

#[derive(clap::Args)]
pub struct Args {
    /// With none, Etude works out what is being played
    #[arg(required_unless_present = "replay")]
    piece: Option<PathBuf>,
    /// Play a recording in, as if from the keyboard
    #[arg(long, value_name = "TAKE.mid")]
    replay: Option<PathBuf>,
}

pub fn open(context: &Context) -> Result<()> {
    launch(context, Launch::default())
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    let replay = args
        .replay
        .map(|take| read_performance_file(&take))
        .transpose()?
        .map(|(played, _)| played);
    let piece = args.piece.map(|name| context.piece(&name)).transpose()?;
    launch(
        context,
        Launch {
            piece: piece.map(|piece| piece.id),
            replay,
        },
    )
}

fn launch(context: &Context, launch: Launch) -> Result<()> {
    let paths = context.paths()?;
    Ok(tui::run(&paths, &Settings::load(&paths)?, launch)?)
}
