//! `etude library`: its subcommands, and those that only look.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::context::Context;
use super::library_change as change;
use super::output::{Output, rounded};
use crate::library::write_score;
use crate::records::{Piece, Query, Sort, typed};
use crate::text::padded;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Add score files and folders, or a piece from a book
    Add(change::Add),
    /// List or search your pieces, the built-in ones and the catalogue
    List {
        /// Part of a title, composer or collection
        words: Vec<String>,
        #[command(flatten)]
        selection: Selection,
        /// Only pieces that you added or downloaded
        #[arg(long)]
        mine: bool,
        /// Only pieces that need no download
        #[arg(long)]
        playable: bool,
        /// level, title or composer
        #[arg(long, default_value_t)]
        sort: Sort,
    },
    /// Download pieces from the catalogue
    Get(change::Get),
    /// Take pieces out of the library; their history stays
    Remove {
        #[arg(required = true, value_name = "PIECE")]
        pieces: Vec<PathBuf>,
    },
    /// Override a piece's level, rename it, assign it or choose its parts
    Set(change::Set),
    /// List easier versions of a piece, or keep one
    Easier {
        piece: PathBuf,
        /// Add the version with this name to the library
        #[arg(long, value_name = "NAME")]
        keep: Option<String>,
    },
    /// Write a piece as MIDI or MusicXML
    Export {
        piece: PathBuf,
        /// Ending in .mid or .musicxml
        file: PathBuf,
    },
}

#[derive(clap::Args)]
pub struct Selection {
    /// A level or a range, such as 3 or 2-4
    #[arg(long, value_parser = typed::levels)]
    level: Option<(f32, f32)>,
    /// Part of a collection's name
    #[arg(long)]
    collection: Option<String>,
}

impl Selection {
    pub fn query(self) -> Query {
        Query {
            levels: self.level,
            collection: self.collection,
            ..Query::default()
        }
    }
}

pub fn run(command: Command, context: &Context, out: &Output) -> Result<()> {
    match command {
        Command::List {
            words,
            selection,
            mine,
            playable,
            sort,
        } => {
            let query = Query {
                text: words.join(" "),
                own: mine,
                playable,
                sort,
                ..selection.query()
            };
            return context
                .shelf()?
                .search(&query)
                .into_iter()
                .try_for_each(|piece| show(piece, out));
        }
        Command::Export { piece, file } => {
            write_score(&file, &context.score(&piece)?.score)?;
            return out.wrote(&file);
        }
        Command::Easier { piece, keep } => easier(&context.piece(&piece)?, keep, context, out)?,
        Command::Add(args) => change::add(args, context, out)?,
        Command::Get(args) => change::get(args, context, out)?,
        Command::Remove { pieces } => change::remove(&pieces, context, out)?,
        Command::Set(args) => change::set(args, context, out)?,
    }
    context.back_up()
}

pub fn record(piece: &Piece) -> serde_json::Value {
    json!({
        "id": piece.id,
        "title": piece.name(),
        "composer": piece.composer,
        "collection": piece.collection,
        "level": rounded(piece.level(), 2),
        "playable": piece.playable(),
        "origin": piece.origin,
        "file": piece.file,
    })
}

pub fn line(piece: &Piece) -> String {
    format!(
        "{:>4.1} {} {} {} {}",
        piece.level(),
        if piece.playable() { ' ' } else { '↓' },
        padded(&piece.name(), 40),
        padded(piece.surname(), 12),
        piece.id
    )
}

pub fn show(piece: &Piece, out: &Output) -> Result<()> {
    out.result(record(piece), [line(piece)])
}

/// Shows a piece as it is now stored.
pub fn show_saved(id: &str, context: &Context, out: &Output) -> Result<()> {
    context
        .library()?
        .shelf()?
        .get(id)
        .map_or(Ok(()), |piece| show(piece, out))
}

fn easier(piece: &Piece, keep: Option<String>, context: &Context, out: &Output) -> Result<()> {
    let easier = context.library()?.easier_versions(piece)?;
    if let Some(name) = keep {
        anyhow::ensure!(
            easier.versions.iter().any(|version| version.name == name),
            "{} has no easier version called {name:?}; leave out --keep to list them",
            piece.title
        );
        return show_saved(
            &context.library()?.keep_version(piece, &name)?,
            context,
            out,
        );
    }
    out.say(format_args!("{:>4.1}  {}", piece.level(), piece.name()))?;
    for version in &easier.versions {
        out.result(
            version,
            [format!(
                "{:>4.1}  {:<16} {}",
                version.level, version.name, version.description
            )],
        )?;
    }
    easier.easiest_passage.map_or(Ok(()), |bars| {
        out.result(
            json!({ "easiest_passage": bars }),
            [format!("Its easiest passage is {bars}.")],
        )
    })
}
