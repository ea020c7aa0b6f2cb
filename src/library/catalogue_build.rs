//! Makes the catalogue from a repertoire corpus and the built-in pieces.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rayon::prelude::*;

use super::analysis::analyse_one;
use super::catalogue::{Listing, Site};
use super::{LibraryError, built_in};
use crate::compose::{self, BuiltIn, Kind};
use crate::difficulty::{GradeError, model_version};
use crate::formats;
use crate::records::Origin;
use crate::score::{Score, Signature};
use crate::store::StoredFile;
use crate::text::one_line;

const IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'_')
    .remove(b'.');
/// Two rows this alike, and of about one length, are one piece.
const DUPLICATE_LIKENESS: f32 = 0.7;

#[rustfmt::skip]
const TAUGHT_COMPOSERS: [&str; 29] = [
    "Albéniz", "Bach", "Beethoven", "Brahms", "Burgmüller", "Chopin", "Clementi", "Czerny", "Debussy", "Diabelli",
    "Field", "Granados", "Grieg", "Handel", "Haydn", "Joplin", "Kuhlau", "Liszt", "Mendelssohn", "Mozart",
    "Petzold", "Rachmaninoff", "Ravel", "Satie", "Scarlatti", "Schubert", "Schumann", "Scriabin", "Tchaikovsky",
];

/// By the owner of the repository.
const CREDITS: [(&str, &str); 8] = [
    ("pl-wnifc/", "The Fryderyk Chopin Institute"),
    (
        "fosfrancesco/piano_corpora_dcml",
        "Digital and Cognitive Musicology Lab, EPFL; MusicXML by Francesco Foscarin",
    ),
    ("fosfrancesco/asap", "The ASAP dataset's authors"),
    ("craigsapp/", "Craig Stuart Sapp"),
    ("cheriell/", "Bernd Krueger, www.piano-midi.de"),
    ("mdoege/", "The Mutopia Project and its typesetters"),
    ("jcdevaney/", "Johanna Devaney et al., TAVERN"),
    ("MarkGotham/", "Mark Gotham et al., When in Rome"),
];

/// A row of `catalogue.csv` or `mutopia.csv`.
#[derive(Default, serde::Deserialize)]
#[serde(default)]
struct CorpusRow {
    id: String,
    composer: String,
    title: String,
    catalogue_no: String,
    collection: String,
    licence: String,
    repo: String,
    commit: String,
    path: String,
    file: String,
    midi_url: String,
    pdf_url: String,
    credit: String,
}

/// The text of the catalogue, and the ids that were dropped as duplicates.
pub fn build_catalogue(
    corpus: &Path,
    scores: &Path,
) -> Result<(Vec<u8>, Vec<String>), LibraryError> {
    let mut rows = Vec::<CorpusRow>::new();
    for table in ["repertoire/catalogue.csv", "repertoire/mutopia.csv"] {
        rows.extend(
            csv::Reader::from_path(corpus.join(table))?
                .deserialize()
                .collect::<Result<Vec<_>, _>>()?,
        );
    }
    let downloads: Vec<_> = rows
        .par_iter()
        .map(|row| downloadable(row, scores))
        .collect::<Result<_, _>>()?;
    let (mut downloads, dropped) = without_duplicates(downloads);
    number_namesakes(&mut downloads);
    let own: Vec<_> = compose::built_in_pieces()
        .into_par_iter()
        .map(built_in_listing)
        .collect::<Result<_, _>>()?;
    let mut text = format!("# model {}\n", model_version()).into_bytes();
    let mut table = csv::Writer::from_writer(&mut text);
    own.iter()
        .chain(&downloads)
        .try_for_each(|listing| table.serialize(listing))?;
    drop(table);
    Ok((text, dropped))
}

fn graded(score: &Score) -> Result<Listing, LibraryError> {
    let analysis = analyse_one(score)?.ok_or(GradeError::TooLittle)?;
    let numbers = |values: &[f32], places: usize| {
        values
            .iter()
            .map(|value| format!("{value:.places$}"))
            .collect::<Vec<_>>()
            .join(" ")
    };
    Ok(Listing {
        notes: score.notes.len(),
        accidentals: score
            .measures
            .first()
            .map_or(0, |bar| bar.key.fifths.unsigned_abs()),
        lowest: analysis.range.lowest,
        highest: analysis.range.highest,
        signature: analysis.signature.to_hex(),
        level: (analysis.estimate.level * 100.0).round() / 100.0,
        demands: numbers(&analysis.estimate.demands, 2),
        embedding: numbers(&analysis.estimate.embedding, 3),
        ..Listing::default()
    })
}

fn built_in_listing(
    BuiltIn {
        id,
        title,
        composer,
        collection,
        kind,
        work,
        for_children,
    }: BuiltIn,
) -> Result<Listing, LibraryError> {
    let origin = if kind == Kind::Drill {
        Origin::Drill
    } else {
        Origin::Arrangement
    };
    let graded = graded(&built_in(&id)?)?;
    Ok(Listing {
        id,
        title,
        composer,
        collection,
        work,
        origin,
        teaching: true,
        for_children,
        ..graded
    })
}

fn downloadable(row: &CorpusRow, scores: &Path) -> Result<Listing, LibraryError> {
    let below_site = |url: &str| url.splitn(4, '/').nth(3).unwrap_or_default().to_owned();
    let (site, file, path, credit): (_, PathBuf, _, _) = if row.repo.is_empty() {
        (
            Site::Mutopia,
            scores.join(&row.file),
            below_site(&row.midi_url),
            format!("The Mutopia Project; typeset by {}", row.credit),
        )
    } else {
        let credit = CREDITS
            .iter()
            .find(|(owner, _)| row.repo.starts_with(owner))
            .map_or(row.repo.as_str(), |(_, credit)| credit);
        let path = format!(
            "{}/{}/{}",
            row.repo,
            row.commit,
            utf8_percent_encode(&row.path, IN_A_PATH)
        );
        (
            Site::Github,
            scores.join("files").join(&row.repo).join(&row.path),
            path,
            credit.into(),
        )
    };
    let bytes = formats::file_bytes(&file).map_err(|cause| cause.in_file(&file))?;
    let score = formats::read(&bytes)
        .and_then(|document| document.piano_score(&[]))
        .map_err(|cause| cause.in_file(&file))?;
    let taught = TAUGHT_COMPOSERS
        .iter()
        .any(|name| row.composer.split(',').next() == Some(name));
    Ok(Listing {
        id: row.id.clone(),
        title: one_line(&row.title),
        composer: one_line(&row.composer),
        // A library's shelfmark means nothing to a pianist.
        opus: if row.catalogue_no.starts_with("PL-") {
            String::new()
        } else {
            one_line(&row.catalogue_no)
        },
        collection: one_line(&row.collection),
        work: row.id.clone(),
        teaching: taught || row.collection.contains("Anna Magdalena"),
        licence: row.licence.clone(),
        credit,
        site,
        path,
        pdf: below_site(&row.pdf_url),
        sha256: StoredFile::checksum(&bytes),
        ..graded(&score)?
    })
}

/// Keeps the better-known of two copies.
fn without_duplicates(mut listings: Vec<Listing>) -> (Vec<Listing>, Vec<String>) {
    listings.sort_by_key(|listing| (!listing.teaching, listing.opus.is_empty()));
    let (mut kept, mut dropped) = (Vec::<(Option<Signature>, Listing)>::new(), Vec::new());
    for listing in listings {
        let signature = Signature::from_hex(&listing.signature);
        let is_twin = |(other_signature, other): &(Option<Signature>, Listing)| {
            let alike = signature
                .zip(*other_signature)
                .is_some_and(|(a, b)| a.likeness(&b) >= DUPLICATE_LIKENESS);
            alike && other.notes.abs_diff(listing.notes) * 5 <= listing.notes
        };
        if kept.iter().any(is_twin) {
            dropped.push(listing.id)
        } else {
            kept.push((signature, listing))
        }
    }
    (
        kept.into_iter().map(|(_, listing)| listing).collect(),
        dropped,
    )
}

/// Tells apart a composer's several "Polonaise"s.
fn number_namesakes(listings: &mut [Listing]) {
    let mut namesakes = BTreeMap::<_, Vec<&mut Listing>>::new();
    for listing in listings {
        namesakes
            .entry((
                listing.composer.clone(),
                listing.title.clone(),
                listing.opus.clone(),
            ))
            .or_default()
            .push(listing);
    }
    for (listing, number) in namesakes
        .into_values()
        .filter(|group| group.len() > 1)
        .flat_map(|group| group.into_iter().zip(1..))
    {
        listing.title = format!("{} ({number})", listing.title);
    }
}
