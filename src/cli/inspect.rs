//! `etude inspect`.

use std::path::PathBuf;

use rayon::prelude::*;
use serde_json::json;

use super::output::{Output, rounded};
use crate::formats::{self, Document};
use crate::score::{Pitch, Quarters, Repeats};

#[derive(clap::Args)]
pub struct Args {
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn run(args: Args, out: &Output) -> anyhow::Result<()> {
    // In groups, so that output starts at once and memory stays small.
    for files in args.files.chunks(64) {
        let described: Vec<_> = files
            .par_iter()
            .map(|file| {
                formats::read_file(file)
                    .map(|document| describe(&file.to_string_lossy(), &document))
            })
            .collect();
        for (record, lines) in described
            .into_iter()
            .filter_map(|result| out.unless_failed(result))
        {
            out.result(record, lines)?;
        }
    }
    Ok(())
}

fn describe(file: &str, document: &Document) -> (serde_json::Value, Vec<String>) {
    let score = document.full_score().unfolded(Repeats::Taken);
    let (range, piano, opening) = (
        score.key_range(),
        document.piano_parts(),
        &score.measures[0],
    );
    let parts = || {
        document
            .parts
            .iter()
            .enumerate()
            .map(|(index, part)| (index + 1, part, piano.contains(&index)))
    };
    let tempo = rounded(score.tempo.bpm_at(Quarters::ZERO), 1);
    let record = json!({
        "file": file,
        "title": score.title,
        "composer": score.composer,
        "notes": score.notes.len(),
        "lowest": range.map(|range| range.lowest),
        "highest": range.map(|range| range.highest),
        "seconds": rounded(score.seconds(), 4),
        "quarters": rounded(score.length().as_f64(), 4),
        "bars": score.measures.len(),
        "tempo": tempo,
        "tempo_source": score.tempo.source.to_string(),
        "parts": parts().map(|(number, part, piano)| json!({ "number": number, "name": part.name, "notes": part.note_count(), "piano": piano })).collect::<Vec<_>>(),
        "warnings": document.warnings,
    });
    let name = |key| Pitch::spelled(key, opening.key.fifths);
    let mut lines = vec![
        format!("{file}: {}  {}", score.title, score.composer),
        format!(
            "  {} notes{}",
            score.notes.len(),
            range.map_or(String::new(), |range| format!(
                " from {} to {}",
                name(range.lowest),
                name(range.highest)
            ))
        ),
        format!(
            "  {} bars of {}/{}, {:.0} quarters, {:.0} seconds",
            score.measures.len(),
            opening.metre.beats,
            opening.metre.unit,
            score.length().as_f64(),
            score.seconds()
        ),
        format!("  {tempo} quarters a minute ({})", score.tempo.source),
    ];
    lines.extend(parts().map(|(number, part, piano)| {
        format!(
            "  part {number}: {}, {} notes{}",
            part.name,
            part.note_count(),
            if piano { "" } else { " (not for the piano)" }
        )
    }));
    lines.extend(
        document
            .warnings
            .iter()
            .map(|warning| format!("  warning: {warning}")),
    );
    (record, lines)
}
