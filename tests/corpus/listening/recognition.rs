//! Naming the piece among the repertoire's scores and the takes' own.

use std::collections::BTreeMap;

use etude::formats::read_score_file;
use etude::listen::{Fingerprint, Recogniser};
use etude::score::{Hand, PlayedNote, Repeats, Score};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::jumps::one_hand;
use super::takes::{Take, labelled};
use super::{mean, percent};
use crate::repertoire_scores;

/// A score is an edition of a piece if it has this share of the piece's runs of so many chords.
const EDITION_SHARE: f64 = 0.15;
const RUN_CHORDS: usize = 6;
/// The same work in another arrangement, which shares too few whole chords to be found that way.
const ARRANGEMENTS: [(&str, &str); 1] = [("learners/TheEntertainer", "joplin-entertainer")];
const SEEDED_STARTS: usize = 20;

pub struct Piece {
    pub takes: Vec<&'static Take>,
    /// Indices into the library, the piece's own score among them.
    pub editions: Vec<usize>,
}

fn chord_runs(score: &Score) -> FxHashSet<u64> {
    let chords = score.notes.chunk_by(|a, b| a.onset == b.onset);
    let keys: Vec<u128> = chords
        .map(|chord| chord.iter().fold(0, |keys, note| keys | 1 << note.key()))
        .collect();
    keys.windows(RUN_CHORDS)
        .map(|run| std::hash::BuildHasher::hash_one(&FxBuildHasher, run))
        .collect()
}

pub fn library() -> (Vec<Fingerprint>, Vec<Piece>) {
    let mut by_piece = BTreeMap::<_, Vec<_>>::new();
    for take in labelled() {
        by_piece.entry(&take.piece).or_default().push(take);
    }
    let mut pieces: Vec<_> = by_piece
        .into_values()
        .map(|takes| Piece {
            takes,
            editions: Vec::new(),
        })
        .collect();
    let own: Vec<Score> = pieces
        .iter()
        .map(|piece| Score::clone(&piece.takes[0].score))
        .collect();
    let runs: Vec<_> = own.iter().map(chord_runs).collect();
    let listed = repertoire_scores();
    for (name, id) in ARRANGEMENTS {
        let piece = pieces
            .iter_mut()
            .find(|piece| piece.takes[0].piece == name)
            .unwrap();
        piece
            .editions
            .push(listed.iter().position(|(row, _)| row["id"] == id).unwrap());
    }
    let repertoire = listed
        .iter()
        .map(|(_, file)| read_score_file(file).unwrap().unfolded(Repeats::Taken));
    let mut prints = Vec::new();
    for (index, score) in repertoire.chain(own).enumerate() {
        let here = chord_runs(&score);
        for (piece, runs) in pieces.iter_mut().zip(&runs) {
            if runs.intersection(&here).count() as f64 >= EDITION_SHARE * runs.len() as f64 {
                piece.editions.push(index);
            }
        }
        prints.push(Fingerprint::from_bytes(&Fingerprint::of(&score).to_bytes()).unwrap());
    }
    (prints, pieces)
}

/// The opening and the seeded starts, each this many notes long.
pub fn queries(notes: &[PlayedNote], length: usize) -> impl Iterator<Item = &[PlayedNote]> {
    let mut random = Pcg32::seed_from_u64(notes.len() as u64);
    let starts = (0..SEEDED_STARTS)
        .map(move |_| random.random_range(0..=notes.len().saturating_sub(length.max(20))));
    std::iter::once(0)
        .chain(starts)
        .map(move |start| &notes[start..notes.len().min(start + length)])
}

/// The percentage of queries whose answer is `wanted`.
pub fn share(
    recogniser: &Recogniser,
    piece: &Piece,
    length: usize,
    notes_of: impl Fn(&Take) -> Vec<PlayedNote>,
    wanted: impl Fn(usize) -> bool,
) -> f64 {
    mean(piece.takes.iter().map(|take| {
        percent(queries(&notes_of(take), length).map(|query| {
            recogniser
                .identify(query)
                .is_some_and(|found| wanted(found.piece))
        }))
    }))
}

pub fn as_played(take: &Take) -> Vec<PlayedNote> {
    take.performance.notes.clone()
}

/// Every tenth note is a semitone out.
pub fn with_wrong_notes(take: &Take) -> Vec<PlayedNote> {
    let mut notes = as_played(take);
    notes
        .iter_mut()
        .skip(4)
        .step_by(10)
        .for_each(|note| note.key += 1);
    notes
}

fn at_half_speed(take: &Take) -> Vec<PlayedNote> {
    take.performance
        .notes
        .iter()
        .map(|note| PlayedNote {
            onset: note.onset * 2,
            ..*note
        })
        .collect()
}

#[test]
#[ignore = "needs the corpus"]
fn names_the_piece_or_says_that_it_is_unknown() {
    let (prints, pieces) = library();
    let report = |name: &str, shares: Vec<f64>| {
        let held_out = shares
            .iter()
            .zip(&pieces)
            .filter(|(_, piece)| piece.takes[0].held_out);
        let (all, held_out) = (
            mean(shares.iter().copied()),
            mean(held_out.map(|(share, _)| *share)),
        );
        println!("{name}: {all:.1}% (held out {held_out:.1}%)");
        all
    };
    let recogniser = Recogniser::new(prints.clone());
    let right = |name: &str, length: usize, notes_of: fn(&Take) -> Vec<PlayedNote>| {
        let shares = pieces.iter().map(|piece| {
            share(&recogniser, piece, length, notes_of, |found| {
                piece.editions.contains(&found)
            })
        });
        report(&format!("{length} notes, {name}"), shares.collect())
    };
    let found = [10, 20].map(|length| right("as played", length, as_played));
    let varied = [
        right("every tenth wrong", 20, with_wrong_notes),
        right("at half speed", 20, at_half_speed),
        right("right hand alone", 20, |take| {
            one_hand(take, Hand::Right).0.notes
        }),
        right("left hand alone", 20, |take| {
            one_hand(take, Hand::Left).0.notes
        }),
    ];
    let is_named = |piece: &Piece, take: &Take| {
        recogniser
            .identify(&take.performance.notes)
            .is_some_and(|found| piece.editions.contains(&found.piece))
    };
    let whole = report(
        "whole takes",
        pieces
            .iter()
            .map(|piece| percent(piece.takes.iter().map(|take| is_named(piece, take))))
            .collect(),
    );
    let claims: Vec<_> = pieces
        .iter()
        .map(|piece| {
            let others = prints
                .iter()
                .enumerate()
                .filter(|(index, _)| !piece.editions.contains(index));
            let without = Recogniser::new(others.map(|(_, print)| print.clone()).collect());
            let [short, long] =
                [10, 20].map(|length| share(&without, piece, length, as_played, |_| true));
            [
                short,
                long,
                percent(
                    piece
                        .takes
                        .iter()
                        .map(|take| without.identify(&take.performance.notes).is_some()),
                ),
            ]
        })
        .collect();
    let claimed = [(0, "10 notes"), (1, "20 notes"), (2, "whole takes")].map(|(kind, name)| {
        report(
            &format!("false claims, {name}"),
            claims.iter().map(|claims| claims[kind]).collect(),
        )
    });
    assert!(found[0] >= 90.0 && found[1] >= 97.0 && whole >= 99.0);
    assert!(varied.iter().all(|share| *share >= 90.0));
    assert!(claimed[1] < 2.0 && claimed[2] < 2.0);
}
