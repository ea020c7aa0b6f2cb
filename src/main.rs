use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    etude::cli::run(etude::cli::Args::parse())
}
