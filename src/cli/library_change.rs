//! `etude library add`, `get`, `remove` and `set`.

use std::path::PathBuf;

use anyhow::Result;

use super::context::Context;
use super::library::{Selection, line, record, show_saved};
use super::output::{Output, progress_bar, warn_about};
use crate::library::{Added, listing};
use crate::records::{Origin, Piece, typed};
use crate::text::one_line;

#[derive(clap::Args)]
pub struct Add {
    /// MIDI, MusicXML or kern files, or folders of them
    #[arg(required_unless_present = "paper", conflicts_with_all = ["paper", "level", "composer"], value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Add a piece from a book, with no file
    #[arg(long, alias = "title", value_name = "TITLE", requires = "level", value_parser = typed::title)]
    paper: Option<String>,
    /// Its level or exam grade, 0 to 10
    #[arg(long, requires = "paper", value_parser = typed::level)]
    level: Option<f32>,
    #[arg(long, requires = "paper")]
    composer: Option<String>,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what").required(true).multiple(true).args(["pieces", "level", "collection"]))]
pub struct Get {
    #[arg(value_name = "ID")]
    pieces: Vec<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    /// Also fetch the printable PDF, where there is one
    #[arg(long)]
    pdf: bool,
}

#[derive(clap::Args)]
pub struct Set {
    piece: PathBuf,
    /// Use this level instead of the model's
    #[arg(long, value_parser = typed::level)]
    level: Option<f32>,
    /// Go back to the model's level
    #[arg(long, conflicts_with = "level")]
    model_level: bool,
    /// Whether the teacher has set it
    #[arg(long, num_args = 0..=1, default_missing_value = "yes", value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new())]
    assigned: Option<bool>,
    #[arg(long, num_args = 0..=1, default_missing_value = "yes", value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new())]
    favourite: Option<bool>,
    #[arg(long, value_parser = typed::title)]
    title: Option<String>,
    #[arg(long)]
    composer: Option<String>,
    /// The parts to play, numbered as `etude inspect` lists them
    #[arg(long, value_delimiter = ',', value_parser = clap::value_parser!(u16).range(1..))]
    parts: Option<Vec<u16>>,
    /// Whether to ignore how the file divides the hands
    #[arg(long, num_args = 0..=1, default_missing_value = "yes", value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new())]
    guess_hands: Option<bool>,
}

pub fn add(args: Add, context: &Context, out: &Output) -> Result<()> {
    let library = context.library()?;
    if let Some((title, level)) = args.paper.zip(args.level) {
        return show_saved(
            &library.add_paper(&title, &args.composer.unwrap_or_default(), level)?,
            context,
            out,
        );
    }
    let results = library.add(&args.paths, &progress_bar("Adding"))?;
    let (total, shelf) = (results.len(), library.shelf()?);
    let added: Vec<_> = results
        .into_iter()
        .filter_map(|result| out.unless_failed(result))
        .collect();
    for (added, piece) in added
        .iter()
        .filter_map(|added| Some((added, shelf.get(&added.id)?)))
    {
        show_added(added, piece, None, out)?;
    }
    let new = added.iter().filter(|added| added.is_new).count();
    out.say(format_args!(
        "{new} added, {} already there, {} failed",
        added.len() - new,
        total - added.len()
    ))
}

fn show_added(added: &Added, piece: &Piece, more: Option<String>, out: &Output) -> Result<()> {
    warn_about(&added.path, &added.warnings);
    let mut record = record(piece);
    record["new"] = added.is_new.into();
    record["warnings"] = added.warnings.clone().into();
    if let Some(listing) = listing(&piece.id) {
        (record["licence"], record["credit"]) = (
            listing.licence.as_str().into(),
            listing.credit.as_str().into(),
        );
    }
    out.result(record, [line(piece)].into_iter().chain(more))
}

pub fn get(args: Get, context: &Context, out: &Output) -> Result<()> {
    let (library, query) = (context.library()?, args.selection.query());
    let mut ids: Vec<_> = args
        .pieces
        .iter()
        .filter_map(|name| out.unless_failed(context.piece(name)))
        .map(|piece| piece.id)
        .collect();
    if query.levels.is_some() || query.collection.is_some() {
        let matching: Vec<_> = context
            .shelf()?
            .search(&query)
            .into_iter()
            .filter(|piece| listing(&piece.id).is_some())
            .collect();
        anyhow::ensure!(!matching.is_empty(), "nothing in the catalogue matches");
        ids.extend(
            matching
                .into_iter()
                .filter(|piece| piece.origin == Origin::Catalogue || args.pdf)
                .map(|piece| piece.id.clone()),
        );
    }
    let results = library.download_all(&ids, &progress_bar("Fetching"));
    let shelf = library.shelf()?;
    for added in results
        .into_iter()
        .filter_map(|result| out.unless_failed(result))
    {
        let Some((piece, listing)) = shelf.get(&added.id).zip(listing(&added.id)) else {
            continue;
        };
        show_added(
            &added,
            piece,
            Some(format!("       {}; {}", listing.licence, listing.credit)),
            out,
        )?;
        if let Some(file) = (args.pdf && (listing.has_pdf() || ids.len() == 1))
            .then(|| out.unless_failed(library.download_pdf(&added.id)))
            .flatten()
        {
            out.wrote(&file)?;
        }
    }
    Ok(())
}

pub fn remove(names: &[PathBuf], context: &Context, out: &Output) -> Result<()> {
    for piece in names
        .iter()
        .filter_map(|name| out.unless_failed(context.piece(name)))
    {
        if out
            .unless_failed(context.library()?.remove(&piece))
            .is_some()
        {
            out.result(
                record(&Piece {
                    removed: true,
                    ..piece.clone()
                }),
                [format!("Removed {}. Its history stays.", piece.name())],
            )?;
        }
    }
    Ok(())
}

pub fn set(args: Set, context: &Context, out: &Output) -> Result<()> {
    let (library, piece) = (context.library()?, context.piece(&args.piece)?);
    anyhow::ensure!(
        !args.model_level || piece.origin != Origin::Paper,
        "{} is on paper, so the model cannot grade it",
        piece.title
    );
    if args.title.is_some()
        || args.composer.is_some()
        || args.parts.is_some()
        || args.guess_hands.is_some()
    {
        let title = args.title.unwrap_or(piece.title.clone());
        let composer = args
            .composer
            .map_or(piece.composer.clone(), |name| one_line(&name));
        library.revise(
            Piece {
                title,
                composer,
                ..piece.clone()
            },
            |recipe| {
                recipe.parts = args.parts.map_or(recipe.parts.clone(), |parts| {
                    parts.iter().map(|number| usize::from(number - 1)).collect()
                });
                recipe.guess_hands = args.guess_hands.unwrap_or(recipe.guess_hands);
            },
        )?;
    }
    library.store.change_marks(&piece.id, |marks| {
        marks.level = args.level.or(marks.level).filter(|_| !args.model_level);
        marks.assigned = args.assigned.unwrap_or(marks.assigned);
        marks.favourite = args.favourite.unwrap_or(marks.favourite);
    })?;
    show_saved(&piece.id, context, out)
}
