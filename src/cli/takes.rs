//! `etude takes`.

use std::path::PathBuf;

use super::context::Context;
use super::output::Output;
use crate::records::spoken_minutes;
use crate::report::Row;
use crate::text::padded;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List takes, oldest first
    List,
    /// Write a take as a MIDI file
    Export { id: i64, file: PathBuf },
    /// Remove takes and their notes
    Remove {
        #[arg(required = true, value_name = "ID")]
        ids: Vec<i64>,
    },
}

pub fn run(command: Command, context: &Context, out: &Output) -> anyhow::Result<()> {
    let library = context.library()?;
    match command {
        Command::List => {
            let (shelf, calendar) = (context.shelf()?, library.calendar());
            library.store.takes()?.iter().try_for_each(|take| {
                let row = Row::of_take(take, shelf);
                let line = format!(
                    "{:>4}  {}  {} {:>7}  {}",
                    take.id,
                    calendar.written(take.at),
                    padded(&row.title, 28),
                    spoken_minutes(row.minutes),
                    take.verdict()
                );
                out.result(row, [line])
            })
        }
        Command::Export { id, file } => {
            library.export_take(id, &file)?;
            out.wrote(&file)
        }
        Command::Remove { ids } => {
            let mut removed = ids
                .into_iter()
                .filter(|id| out.unless_failed(library.store.remove_take(*id)).is_some());
            removed.try_for_each(|id| {
                out.result(
                    serde_json::json!({ "id": id, "removed": true }),
                    [format!("Removed take {id}")],
                )
            })
        }
    }
}
