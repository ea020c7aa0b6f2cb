//! The facts and grades that ship with Etude: the built-in pieces, and those that can be downloaded.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::records::{Estimate, Origin, Piece};
use crate::score::{KeyRange, Signature};

/// Written by `etude catalogue`. Its first line is a comment that names the model.
const TABLE: &str = include_str!("../../models/catalogue.csv");

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Site {
    #[default]
    BuiltIn,
    Github,
    Mutopia,
}

/// One row of the table.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Listing {
    pub id: String,
    pub title: String,
    pub composer: String,
    pub opus: String,
    pub collection: String,
    pub(super) work: String,
    pub(super) origin: Origin,
    pub(super) teaching: bool,
    pub(super) for_children: bool,
    pub licence: String,
    pub credit: String,
    pub(super) site: Site,
    /// Below the site's base URL, percent-encoded, as is `pdf`.
    pub(super) path: String,
    pub(super) pdf: String,
    pub(super) sha256: String,
    pub(super) notes: usize,
    pub(super) accidentals: u8,
    pub(super) lowest: u8,
    pub(super) highest: u8,
    pub(super) signature: String,
    pub(super) level: f32,
    /// Numbers with spaces between them, as is `embedding`.
    pub(super) demands: String,
    pub(super) embedding: String,
}

impl Listing {
    pub fn has_pdf(&self) -> bool {
        !self.pdf.is_empty()
    }

    pub(super) fn piece(&self) -> Piece {
        let numbers = |text: &str| {
            text.split(' ')
                .filter_map(|number| number.parse().ok())
                .collect::<Vec<f32>>()
        };
        Piece {
            id: self.id.clone(),
            title: self.title.clone(),
            composer: self.composer.clone(),
            opus: self.opus.clone(),
            collection: self.collection.clone(),
            work: self.work.clone(),
            origin: self.origin,
            estimate: Some(Estimate {
                level: self.level,
                embedding: numbers(&self.embedding),
                demands: numbers(&self.demands).try_into().unwrap_or_default(),
            }),
            range: Some(KeyRange {
                lowest: self.lowest,
                highest: self.highest,
            }),
            signature: Signature::from_hex(&self.signature),
            teaching: self.teaching,
            for_children: self.for_children,
            accidentals: self.accidentals,
            ..Piece::default()
        }
    }
}

struct Catalogue {
    listings: Vec<Listing>,
    /// Places in `listings`, by id and by checksum.
    places: FxHashMap<String, usize>,
}

static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
    let mut table = csv::ReaderBuilder::new()
        .comment(Some(b'#'))
        .from_reader(TABLE.as_bytes());
    let listings: Vec<Listing> = table
        .deserialize()
        .collect::<Result<_, _>>()
        .expect("a test reads the built-in catalogue");
    let places = listings.iter().enumerate().flat_map(|(place, listing)| {
        [(listing.id.clone(), place), (listing.sha256.clone(), place)]
    });
    Catalogue {
        places: places.filter(|(name, _)| !name.is_empty()).collect(),
        listings,
    }
});

/// The version of the model that graded the catalogue.
pub fn catalogue_version() -> &'static str {
    TABLE
        .lines()
        .next()
        .unwrap_or_default()
        .trim_start_matches("# model ")
}

pub(super) fn shipped_pieces() -> Vec<Piece> {
    CATALOGUE.listings.iter().map(Listing::piece).collect()
}

/// The piece's place among [`shipped_pieces`].
pub(super) fn place_of(id: &str) -> Option<usize> {
    CATALOGUE.places.get(id).copied()
}

/// The download facts of a catalogue piece.
pub fn listing(id: &str) -> Option<&'static Listing> {
    place_of(id)
        .map(|place| &CATALOGUE.listings[place])
        .filter(|listing| listing.site != Site::BuiltIn)
}

pub(super) fn piece_with_checksum(sha256: &str) -> Option<Piece> {
    listing(sha256).map(Listing::piece)
}
