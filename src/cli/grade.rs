//! `etude grade`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;
use serde_json::json;

use super::context::{Context, Named};
use super::output::{Output, rounded, warn_about};
use crate::difficulty::GradeError;
use crate::library::grades_of;
use crate::score::Grade;
use crate::text::sparkline;

#[derive(clap::Args)]
pub struct Args {
    #[arg(required = true, value_name = "PIECE")]
    pieces: Vec<PathBuf>,
}

pub fn run(args: Args, context: &Context, out: &Output) -> Result<()> {
    for names in args.pieces.chunks(256) {
        let files: Vec<_> = names
            .par_iter()
            .map(|name| name.is_file().then(|| Named::file(name)))
            .collect();
        let named = names.iter().zip(files).filter_map(|(name, file)| {
            Some((
                name,
                out.unless_failed(file.unwrap_or_else(|| context.score(name)))?,
            ))
        });
        let named: Vec<_> = named.collect();
        let grades: Vec<_> = named
            .par_chunks(8)
            .map(|batch| {
                grades_of(
                    &batch
                        .iter()
                        .map(|(_, named)| &named.score)
                        .collect::<Vec<_>>(),
                )
            })
            .collect::<Result<_, _>>()?;
        for ((name, named), grade) in named.iter().zip(grades.into_iter().flatten()) {
            warn_about(name, &named.warnings);
            out.result(
                record(name, named, grade.as_ref()),
                lines(named, grade.as_ref()),
            )?;
        }
    }
    Ok(())
}

fn record(name: &Path, named: &Named, grade: Option<&Grade>) -> serde_json::Value {
    let piece = named.piece.as_ref();
    json!({
        "file": piece.map_or(Some(name.to_string_lossy()), |piece| piece.file.as_deref().map(Into::into)),
        "id": piece.map(|piece| &piece.id),
        "title": named.score.title,
        "level": grade.map(|grade| rounded(grade.level, 2)),
        "level_low": grade.map(|grade| rounded(grade.level_low, 2)),
        "level_high": grade.map(|grade| rounded(grade.level_high, 2)),
        "level_override": piece.and_then(|piece| piece.marks.level).map(|level| rounded(level, 2)),
        "henle": grade.map(|grade| grade.henle),
        "class": grade.map(|grade| grade.class),
        "hardest_bars": grade.iter().flat_map(|grade| &grade.hardest_bars).flat_map(|bars| bars.first..=bars.last).collect::<Vec<_>>(),
        "reasons": grade.map_or(vec![GradeError::TooLittle.to_string()], |grade| grade.reasons.iter().map(|reason| reason.text.clone()).collect()),
        "curve": grade.iter().flat_map(|grade| &grade.curve).map(|(bar, level)| (bar, rounded(*level, 1))).collect::<Vec<_>>(),
        "embedding": grade.iter().flat_map(|grade| &grade.embedding).map(|value| rounded(*value, 5)).collect::<Vec<_>>(),
    })
}

fn lines(named: &Named, grade: Option<&Grade>) -> Vec<String> {
    let mut lines = vec![format!("{}  {}", named.score.title, named.score.composer)];
    let Some(grade) = grade else {
        return vec![format!("{}: {}", named.score.title, GradeError::TooLittle)];
    };
    lines.push(format!("  Level {}", grade.in_words()));
    lines.extend(
        named
            .piece
            .iter()
            .filter_map(|piece| piece.marks.level)
            .map(|level| format!("  You have set it to {level:.1}")),
    );
    if let (Some((first, _)), Some((last, _))) = (grade.curve.first(), grade.curve.last()) {
        lines.push(format!(
            "  Bar {first} {} {last}",
            sparkline(
                &grade
                    .curve
                    .iter()
                    .map(|(_, level)| *level)
                    .collect::<Vec<_>>(),
                56,
                2.0
            )
        ));
    }
    if !grade.hardest_bars.is_empty() {
        lines.push(format!(
            "  Hardest: {}",
            crate::text::listed(&grade.hardest_bars)
        ));
    }
    lines.extend(
        grade
            .reasons
            .iter()
            .map(|reason| format!("  - {}", reason.text)),
    );
    lines
}
