//! `etude identify`.

use std::path::PathBuf;

use serde_json::json;

use super::context::Context;
use super::output::{Output, rounded, warn_about};
use crate::formats::read_performance_file;

#[derive(clap::Args)]
pub struct Args {
    #[arg(required = true, value_name = "TAKE.mid")]
    takes: Vec<PathBuf>,
    /// Listen to the first N notes only
    #[arg(long, value_name = "N")]
    first: Option<usize>,
}

pub fn run(args: Args, context: &Context, out: &Output) -> anyhow::Result<()> {
    let (identifier, shelf) = (context.library()?.identifier()?, context.shelf()?);
    for take in &args.takes {
        let Some((mut played, warnings)) = out.unless_failed(read_performance_file(take)) else {
            continue;
        };
        warn_about(take, &warnings);
        played.notes.truncate(args.first.unwrap_or(usize::MAX));
        let found = identifier
            .identify(&played.notes)
            .and_then(|(id, found)| Some((shelf.get(id)?, found)));
        let record = json!({
            "take": take.to_string_lossy(),
            "id": found.map(|(piece, _)| &piece.id),
            "title": found.map(|(piece, _)| piece.name()),
            "file": found.and_then(|(piece, _)| piece.file.as_ref()),
            "bar": found.map(|(_, found)| found.bar),
            "confidence": rounded(found.map_or(0.0, |(_, found)| found.confidence), 3),
        });
        let verdict = found.map_or("not a piece in the library".into(), |(piece, found)| {
            format!(
                "{}, from bar {} ({}, {:.0}% sure)",
                piece.name(),
                found.bar,
                piece.id,
                100.0 * found.confidence
            )
        });
        out.result(record, [format!("{}: {verdict}", take.display())])?;
    }
    Ok(())
}
