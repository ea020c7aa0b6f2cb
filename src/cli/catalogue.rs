//! `etude catalogue`.

use std::path::PathBuf;

use super::output::Output;
use crate::library::{build_catalogue, write_file};

#[derive(clap::Args)]
pub struct Args {
    /// The folder that holds `repertoire`
    corpus: PathBuf,
    /// The unpacked repertoire/scores.tar.xz
    #[arg(long, value_name = "DIR")]
    scores: PathBuf,
    #[arg(long, value_name = "FILE", default_value = "models/catalogue.csv")]
    output: PathBuf,
}

pub fn run(args: Args, out: &Output) -> anyhow::Result<()> {
    let (table, dropped) = build_catalogue(&args.corpus, &args.scores)?;
    write_file(&args.output, &table)?;
    out.say(format_args!(
        "Dropped as duplicates: {}",
        dropped.join(", ")
    ))?;
    out.wrote(&args.output)
}
