//! `etude export`.

use std::io::IsTerminal;

use super::context::Context;
use super::output::Output;
use crate::report;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Csv,
    /// One array, or with --json one object a line
    Json,
}

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_enum, ignore_case = true, default_value_t = Format::Csv)]
    format: Format,
}

pub fn run(args: Args, context: &Context, out: &Output) -> anyhow::Result<()> {
    let rows = report::rows(&context.library()?.history()?, context.shelf()?);
    if out.json {
        rows.iter().try_for_each(|row| out.record(row))
    } else if args.format == Format::Json {
        out.record(rows)
    } else if std::io::stdout().is_terminal() {
        String::from_utf8(report::csv(rows)?)?
            .lines()
            .try_for_each(|line| out.say(line))
    } else {
        out.bytes(&report::csv(rows)?)
    }
}
