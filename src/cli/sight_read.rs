//! `etude sight-read`.

use std::path::PathBuf;

use super::output::Output;
use crate::library::{sight_reading_score, write_score};
use crate::records::typed;

#[derive(clap::Args)]
pub struct Args {
    /// Ending in .mid or .musicxml
    file: PathBuf,
    /// From 0 to 6
    #[arg(long, value_parser = typed::level)]
    level: f32,
    /// The same seed gives the same piece
    #[arg(long)]
    seed: Option<u64>,
}

pub fn run(args: Args, out: &Output) -> anyhow::Result<()> {
    anyhow::ensure!(args.level <= 6.0, "sight-reading goes up to level 6");
    write_score(
        &args.file,
        &sight_reading_score(args.level, args.seed.unwrap_or_else(rand::random), None)?,
    )?;
    out.wrote(&args.file)
}
