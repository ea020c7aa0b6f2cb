//! What the nearest pieces by embedding have in common.

use serde::Serialize;

use super::metrics::mean;
use crate::score::Demand;
use crate::text::searchable;

const NEIGHBOURS: usize = 5;
/// Kinds of piece with a texture of their own, by the start of a word in the title. The model
/// never sees titles.
const GENRES: [&[&str]; 6] = [
    &["fug", "invention", "sinfonia"],
    &["etude", "study"],
    &["mazurka"],
    &["waltz", "valse"],
    &["nocturne"],
    &["sonat"],
];

/// A syllabus piece as one fold's model sees it.
#[derive(Clone, Debug, Serialize)]
pub struct Estimate {
    pub fold: usize,
    pub held_out: bool,
    pub id: String,
    pub title: String,
    pub work: String,
    pub composer: String,
    pub collection: String,
    pub human_level: f32,
    pub level: f32,
    pub embedding: Vec<f32>,
    pub demands: [f32; <Demand as strum::EnumCount>::COUNT],
}

pub type Distance = fn(&Estimate, &Estimate) -> f32;

pub fn by_embedding(a: &Estimate, b: &Estimate) -> f32 {
    a.embedding
        .iter()
        .zip(&b.embedding)
        .map(|(a, b)| (a - b).powi(2))
        .sum()
}

pub fn by_level(a: &Estimate, b: &Estimate) -> f32 {
    (a.level - b.level).abs()
}

fn nearest<'a>(
    piece: &Estimate,
    among: impl Iterator<Item = &'a Estimate>,
    distance: Distance,
) -> Vec<&'a Estimate> {
    let others = among.filter(|other| other.work != piece.work);
    let mut others: Vec<_> = others
        .map(|other| (distance(piece, other), other))
        .collect();
    others.sort_by(|a, b| a.0.total_cmp(&b.0));
    others
        .into_iter()
        .take(NEIGHBOURS)
        .map(|(_, other)| other)
        .collect()
}

/// The mean gap in human level between a held-out piece and its neighbours among those `allowed`.
pub fn level_gap(pieces: &[Estimate], allowed: fn(&&Estimate) -> bool) -> f32 {
    mean(
        pieces
            .iter()
            .filter(|piece| piece.held_out)
            .flat_map(|piece| {
                let near = nearest(piece, pieces.iter().filter(allowed), by_embedding);
                near.into_iter()
                    .map(|other| (other.human_level - piece.human_level).abs())
            }),
    )
}

/// Among pieces of a held-out piece's own human level, the share of its neighbours in its genre.
pub fn genre_share(pieces: &[Estimate], distance: Distance) -> f32 {
    let named = pieces
        .iter()
        .filter(|piece| piece.held_out && genre(piece).is_some());
    mean(named.flat_map(|piece| {
        let peers = pieces
            .iter()
            .filter(|other| other.human_level == piece.human_level);
        let near = nearest(piece, peers, distance).into_iter();
        near.map(|other| f32::from(genre(other) == genre(piece)))
    }))
}

fn genre(piece: &Estimate) -> Option<usize> {
    let title = searchable(&piece.title);
    let named = |start: &&str| title.split(' ').any(|word| word.starts_with(start));
    GENRES.iter().position(|starts| starts.iter().any(named))
}
