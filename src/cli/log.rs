//! `etude log`.

use std::path::PathBuf;

use anyhow::Result;
use jiff::{Timestamp, ZonedDateTime};

use super::context::Context;
use super::output::Output;
use crate::records::{LogEntry, Mood, Shelf, spoken_minutes, typed};
use crate::report::Row;
use crate::score::BarRange;
use crate::store::StoreError;
use crate::text::{one_line, padded};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Log some practice
    #[command(mut_arg("minutes", |minutes| minutes.required(true)))]
    Add {
        piece: PathBuf,
        #[command(flatten)]
        fields: Fields,
    },
    /// List entries, oldest first
    List {
        /// Only entries whose piece, mood or note has these words
        words: Vec<String>,
    },
    /// Change an entry
    Edit {
        id: i64,
        #[arg(long)]
        piece: Option<PathBuf>,
        #[command(flatten)]
        fields: Fields,
    },
    /// Remove entries
    Remove {
        #[arg(required = true, value_name = "ID")]
        ids: Vec<i64>,
    },
}

#[derive(clap::Args)]
pub struct Fields {
    /// Such as 20, "45 min" or 1h30
    #[arg(long, value_parser = typed::minutes, value_name = "N", allow_negative_numbers = true)]
    minutes: Option<f64>,
    /// 1 too hard, 2 a struggle, 3 about right, 4 comfortable, 5 easy
    #[arg(long, value_parser = clap::value_parser!(u8).range(1..=5), value_name = "1-5")]
    rating: Option<u8>,
    /// frustrated, tired, bored, ok, good or pain
    #[arg(long, value_parser = typed::mood)]
    mood: Option<Mood>,
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    note: Option<String>,
    /// Such as "yesterday 6pm", monday or "2027-01-02 18:30"
    #[arg(long, value_parser = |text: &str| typed::moment(text, &ZonedDateTime::now()), value_name = "WHEN")]
    at: Option<Timestamp>,
    /// The passage, such as 9-16
    #[arg(long, value_parser = typed::bars)]
    bars: Option<BarRange>,
    /// The tempo reached
    #[arg(long, value_parser = typed::tempo)]
    bpm: Option<u16>,
}

pub fn run(command: Command, context: &Context, out: &Output) -> Result<()> {
    let store = &context.library()?.store;
    let (entry, piece, fields) = match command {
        Command::List { words } => {
            let (shelf, words) = (context.shelf()?, words.join(" "));
            return store
                .log()?
                .iter()
                .filter(|entry| entry.mentions(&words, shelf))
                .try_for_each(|entry| show(entry, shelf, context, out));
        }
        Command::Remove { ids } => {
            for id in ids
                .into_iter()
                .filter(|id| out.unless_failed(store.remove_entry(*id)).is_some())
            {
                out.result(
                    serde_json::json!({ "id": id, "removed": true }),
                    [format!("Removed entry {id}")],
                )?;
            }
            return Ok(());
        }
        Command::Add { piece, fields } => (
            LogEntry {
                at: Timestamp::from_millisecond(Timestamp::now().as_millisecond())?,
                ..LogEntry::default()
            },
            Some(piece),
            fields,
        ),
        Command::Edit { id, piece, fields } => (
            store
                .log()?
                .into_iter()
                .find(|entry| entry.id == id)
                .ok_or(StoreError::Missing("log entry", id))?,
            piece,
            fields,
        ),
    };
    let piece = piece.map(|name| context.piece(&name)).transpose()?;
    let mut entry = LogEntry {
        piece: piece.as_ref().map(|piece| piece.id.clone()).or(entry.piece),
        at: fields.at.unwrap_or(entry.at),
        minutes: fields.minutes.unwrap_or(entry.minutes),
        rating: fields.rating.or(entry.rating),
        mood: fields.mood.or(entry.mood),
        note: fields.note.unwrap_or(entry.note),
        bars: fields.bars.or(entry.bars),
        bpm: fields.bpm.or(entry.bpm),
        ..entry
    };
    entry.id = store.save_entry(&entry)?;
    context.back_up()?;
    match piece {
        Some(piece) => show(&entry, &Shelf::new([piece]), context, out)?,
        None => show(&entry, context.shelf()?, context, out)?,
    }
    if fields.mood == Some(Mood::Pain) {
        out.say(Mood::PAIN_ADVICE)
    } else {
        Ok(())
    }
}

fn show(entry: &LogEntry, shelf: &Shelf, context: &Context, out: &Output) -> Result<()> {
    let row = Row::of_entry(entry, shelf);
    let when = context.library()?.calendar().written(entry.at);
    let line = format!(
        "{:>4}  {when}  {} {:>7}  {}  {}",
        entry.id,
        padded(&row.title, 28),
        spoken_minutes(entry.minutes),
        entry.verdict(),
        one_line(&entry.note)
    );
    out.result(row, [line])
}
