//! `etude assess`.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;

use super::context::Context;
use super::output::{Output, rounded, warn_about};
use crate::formats::read_performance_file;
use crate::library::levels_of;
use crate::listen::{Follower, Label, Scope, align, assess};
use crate::score::{Performance, Repeats, Score};
use crate::text::listed;

#[derive(clap::Args)]
pub struct Args {
    piece: PathBuf,
    #[arg(value_name = "TAKE.mid")]
    take: PathBuf,
    /// Print the final alignment, note by note, as TSV
    #[arg(long, conflicts_with = "positions")]
    notes: bool,
    /// Print where the live follower was after each note, as TSV
    #[arg(long)]
    positions: bool,
}

pub fn run(args: Args, context: &Context, out: &Output) -> Result<()> {
    let named = context.score(&args.piece)?;
    let (played, warnings) = read_performance_file(&args.take)?;
    warn_about(&args.piece, &named.warnings);
    warn_about(&args.take, &warnings);
    anyhow::ensure!(
        !played.notes.is_empty(),
        "{}: nothing is played in it",
        args.take.display()
    );
    let score = named.score.unfolded(Repeats::Taken);
    if args.notes {
        return table(
            [
                "label",
                "perf_onset_s",
                "perf_pitch",
                "score_onset_quarters",
                "score_pitch",
            ],
            alignment(&score, &played),
            out,
        );
    } else if args.positions {
        let mut follower = Follower::new(&score, Scope::default());
        let rows = played.notes.iter().map(|note| {
            [
                rounded(note.onset.as_seconds(), 6).into(),
                note.key.into(),
                rounded(follower.hear(note.onset, note.key).position.as_f64(), 6).into(),
            ]
        });
        return table(
            ["perf_onset_s", "perf_pitch", "score_onset_quarters"],
            rows.collect(),
            out,
        );
    }
    let level = match &named.piece {
        Some(piece) => piece.level(),
        None => levels_of(&[named.score])?[0],
    };
    let result = assess(&score, &played, Scope::default());
    let mut record: serde_json::Value = serde_json::from_str(&serde_json::to_string(&result)?)?;
    // As in `--notes`, a wrong note is one missed and one extra.
    (record["missed"], record["extra"]) = (
        (result.missed + result.wrong).into(),
        (result.extra + result.wrong).into(),
    );
    (record["level"], record["mark"]) = (
        rounded(level, 2).into(),
        rounded(result.mark(level), 1).into(),
    );
    let mut lines = vec![
        format!(
            "{}: {:.1}% right, a mark of {:.0} at level {level:.1}",
            score.title,
            100.0 * result.accuracy,
            result.mark(level)
        ),
        format!("  {}", result.counts_in_words()),
        format!("  {}", result.playing_in_words()),
    ];
    lines.extend(
        (!result.worst_bars.is_empty())
            .then(|| format!("  Worst bars: {}", listed(&result.worst_bars))),
    );
    out.result(record, lines)
}

fn alignment(score: &Score, played: &Performance) -> Vec<[serde_json::Value; 5]> {
    let rows = align(score, played, Scope::default())
        .rows(score, played)
        .into_iter()
        .map(|row| {
            let label = match row.label {
                Label::Match => "match",
                Label::Insertion => "insertion",
                Label::Deletion => "deletion",
            };
            [
                label.into(),
                row.played
                    .map(|note| rounded(note.onset.as_seconds(), 6))
                    .into(),
                row.played.map(|note| note.key).into(),
                row.written
                    .map(|(onset, _)| rounded(onset.as_f64(), 6))
                    .into(),
                row.written.map(|(_, key)| key).into(),
            ]
        });
    rows.collect()
}

fn table<const N: usize>(
    header: [&str; N],
    rows: Vec<[serde_json::Value; N]>,
    out: &Output,
) -> Result<()> {
    if out.json {
        return rows.into_iter().try_for_each(|row| {
            out.record(
                header
                    .iter()
                    .map(|name| name.to_string())
                    .zip(row)
                    .collect::<serde_json::Map<_, _>>(),
            )
        });
    }
    let mut text = header.join("\t");
    for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate()) {
        text.push(if column == 0 { '\n' } else { '\t' });
        match cell {
            serde_json::Value::Null => {}
            serde_json::Value::String(word) => text.push_str(word),
            number => write!(text, "{number}")?,
        }
    }
    out.bytes((text + "\n").as_bytes())
}
