//! `etude report`.

use std::path::PathBuf;

use jiff::Timestamp;

use super::context::Context;
use super::output::Output;
use crate::library::write_file;

#[derive(clap::Args)]
pub struct Args {
    /// Where to write it, or - for standard output [default: etude-report-DATE.html]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How many days it covers, today included
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u16).range(1..=3660))]
    days: u16,
    /// Include moods and notes, which are otherwise private
    #[arg(long)]
    notes: bool,
}

pub fn run(args: Args, context: &Context, out: &Output) -> anyhow::Result<()> {
    let (name, page) = context
        .library()?
        .report(args.days, args.notes, Timestamp::now())?;
    let file = args.output.unwrap_or(name.into());
    if file.as_os_str() == "-" {
        return out.bytes(page.as_bytes());
    }
    write_file(&file, page.as_bytes())?;
    out.wrote(&file)
}
