//! The command line: [`Args`], then one file for each subcommand.

mod args;
mod assess;
mod backup;
mod catalogue;
mod context;
mod doctor;
mod export;
mod grade;
mod identify;
mod inspect;
mod library;
mod library_change;
mod log;
mod model;
mod next;
mod output;
mod plan;
mod practice;
mod report;
mod shell;
mod sight_read;
mod takes;

use std::process::ExitCode;

pub use args::Args;
use args::Command;
use context::Context;
use output::Output;

pub fn run(args: Args) -> ExitCode {
    let out = Output::new(args.json);
    if let Err(error) = dispatch(args.command, &Context::new(args.profile), &out) {
        let closed_pipe = error
            .downcast_ref::<std::io::Error>()
            .is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe);
        if !closed_pipe {
            out.failure(error);
        }
    }
    out.exit_code()
}

fn dispatch(command: Option<Command>, context: &Context, out: &Output) -> anyhow::Result<()> {
    let Some(command) = command else {
        return practice::open(context);
    };
    match command {
        Command::Practice(args) => practice::run(args, context),
        Command::Next(args) => next::run(args, context, out),
        Command::Plan(args) => plan::run(args, context, out),
        Command::Library(command) => library::run(command, context, out),
        Command::Log(command) => log::run(command, context, out),
        Command::Takes(command) => takes::run(command, context, out),
        Command::Grade(args) => grade::run(args, context, out),
        Command::Inspect(args) => inspect::run(args, out),
        Command::Assess(args) => assess::run(args, context, out),
        Command::Identify(args) => identify::run(args, context, out),
        Command::SightRead(args) => sight_read::run(args, out),
        Command::Report(args) => report::run(args, context, out),
        Command::Export(args) => export::run(args, context, out),
        Command::Backup { file } => backup::back_up(&file, context, out),
        Command::Restore { file } => backup::restore(&file, context, out),
        Command::Doctor => doctor::run(context, out),
        Command::Model(args) => model::run(args, out.json),
        Command::Catalogue(args) => catalogue::run(args, out),
        Command::Completions { shell } => shell::completions(shell, out),
        Command::Man => shell::man_page(out),
    }
}
