//! `etude next`.

use std::path::PathBuf;

use jiff::Timestamp;
use serde_json::json;

use super::context::Context;
use super::output::{Output, rounded};
use crate::coach::{Coach, Request};
use crate::library::unshelved_piece;

#[derive(clap::Args)]
pub struct Args {
    /// Only pieces that are clearly easier
    #[arg(long)]
    easier: bool,
    /// Start from this piece instead of the last one practised
    #[arg(long, value_name = "PIECE")]
    like: Option<PathBuf>,
    #[arg(long, default_value_t = 5, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000))]
    count: u16,
}

pub fn run(args: Args, context: &Context, out: &Output) -> anyhow::Result<()> {
    let like = args
        .like
        .map(|name| {
            if name.is_file() {
                Ok(unshelved_piece(&context.score(&name)?.score)?)
            } else {
                context.piece(&name)
            }
        })
        .transpose()?;
    let (library, shelf) = (context.library()?, context.shelf()?);
    let (history, calendar) = (library.history()?, library.calendar());
    let coach = Coach::new(shelf, &history, &calendar, Timestamp::now());
    if like.is_none() && coach.is_easier() {
        out.say("Easier mode is on. Two pieces that go well turn it off.")?;
    } else if let Some(trouble) = coach.trouble().filter(|_| like.is_none() && !args.easier) {
        out.say(format_args!(
            "{}. `etude next --easier` has something gentler.",
            trouble.words
        ))?;
    }
    for suggestion in coach.suggest(Request {
        like: like.as_ref(),
        easier: args.easier,
        count: args.count.into(),
        childrens_tunes: library.settings.childrens_tunes,
    }) {
        let Some(piece) = shelf.get(&suggestion.piece) else {
            continue;
        };
        let record = json!({
            "id": piece.id,
            "title": piece.name(),
            "composer": piece.composer,
            "level": rounded(piece.level(), 2),
            "distance": rounded(suggestion.distance, 5),
            "role": suggestion.role,
            "reason": suggestion.reason,
            "playable": piece.playable(),
            "file": piece.file,
        });
        let command = if piece.playable() {
            "practice"
        } else {
            "library get"
        };
        out.result(
            record,
            [
                format!(
                    "{:>4.1}  {}  {}",
                    piece.level(),
                    piece.name(),
                    piece.composer
                ),
                format!("      {}", suggestion.reason),
                format!("      etude {command} {}", piece.id),
            ],
        )?;
    }
    Ok(())
}
