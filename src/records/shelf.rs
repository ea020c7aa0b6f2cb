//! Every known piece, and searching among them.

use std::sync::OnceLock;

use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Matcher, Utf32Str};
use rustc_hash::FxHashMap;

use super::{Origin, Piece};
use crate::score::KeyRange;
use crate::text::searchable;

#[derive(Debug, Default)]
pub struct Shelf {
    pieces: Vec<Piece>,
    places: FxHashMap<String, usize>,
    words: OnceLock<Vec<String>>,
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Sort {
    #[default]
    Level,
    Title,
    Composer,
}

#[derive(Clone, Debug, Default)]
pub struct Query {
    /// Matched loosely against title, composer, opus and collection.
    pub text: String,
    pub levels: Option<(f32, f32)>,
    pub collection: Option<String>,
    pub playable: bool,
    pub own: bool,
    pub favourites: bool,
    pub fits: Option<KeyRange>,
    /// Among equally good matches.
    pub sort: Sort,
}

impl Shelf {
    /// A later piece replaces an earlier one with its id.
    pub fn new(pieces: impl IntoIterator<Item = Piece>) -> Self {
        let mut shelf = Self::default();
        for piece in pieces {
            match shelf.places.get(&piece.id) {
                Some(&place) => shelf.pieces[place] = piece,
                None => {
                    shelf.places.insert(piece.id.clone(), shelf.pieces.len());
                    shelf.pieces.push(piece);
                }
            }
        }
        shelf
    }

    /// Finds removed pieces too.
    pub fn get(&self, id: &str) -> Option<&Piece> {
        self.places.get(id).map(|&place| &self.pieces[place])
    }

    /// The title of a piece that the history mentions, or "Free play".
    pub fn name_of(&self, id: Option<&str>) -> String {
        id.map_or("Free play".into(), |id| {
            self.get(id).map_or(id.into(), Piece::name)
        })
    }

    /// The pieces on offer.
    pub fn listed(&self) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().filter(|piece| is_listed(piece))
    }

    /// Each piece's facts as searchable words.
    pub fn words(&self) -> &[String] {
        let words = |piece: &Piece| {
            searchable(&format!(
                "{} {} {} {}",
                piece.title, piece.opus, piece.composer, piece.collection
            ))
        };
        self.words
            .get_or_init(|| self.pieces.iter().map(words).collect())
    }

    /// The pieces that `name` could mean: those with that title if there are any, else those whose
    /// title holds it, else those that have all of its words.
    pub fn named(&self, name: &str) -> Vec<&Piece> {
        let name = searchable(name);
        let has_words = |words: &str| name.split(' ').all(|word| words.contains(word));
        let loose = self
            .pieces
            .iter()
            .zip(self.words())
            .filter(|(piece, words)| is_listed(piece) && !name.is_empty() && has_words(words));
        let closeness = |piece: &Piece, words: &str| {
            let (title, full) = (searchable(&piece.title), searchable(&piece.name()));
            let whole_words = name
                .split(' ')
                .all(|word| words.split(' ').any(|other| other == word));
            // The learner means their own copy sooner than one that they have never seen.
            (
                title == name || full == name,
                whole_words,
                piece.is_own(),
                full.contains(&name),
            )
        };
        let ranked: Vec<_> = loose
            .map(|(piece, words)| (closeness(piece, words), piece))
            .collect();
        let best = ranked.iter().map(|(closeness, _)| *closeness).max();
        ranked
            .into_iter()
            .filter(|(closeness, _)| Some(*closeness) == best)
            .map(|(_, piece)| piece)
            .collect()
    }

    /// The best matches first.
    pub fn search(&self, query: &Query) -> Vec<&Piece> {
        let text = searchable(&query.text);
        let pattern = Pattern::new(
            &text,
            CaseMatching::Ignore,
            Normalization::Never,
            AtomKind::Fuzzy,
        );
        let collection = query.collection.as_deref().map(searchable);
        let wanted = |piece: &Piece| {
            is_listed(piece)
                && query
                    .levels
                    .is_none_or(|(low, high)| (low..=high).contains(&piece.level()))
                && (!query.playable || piece.playable())
                && (!query.own || piece.is_own())
                && (!query.favourites || piece.marks.favourite || piece.marks.assigned)
                && piece.fits(query.fits)
                && collection
                    .as_ref()
                    .is_none_or(|name| searchable(&piece.collection).contains(name))
        };
        let (mut matcher, mut buffer) = (Matcher::default(), Vec::new());
        let mut score = |place: usize| {
            if text.is_empty() {
                Some(0)
            } else {
                pattern.score(
                    Utf32Str::new(&self.words()[place], &mut buffer),
                    &mut matcher,
                )
            }
        };
        let mut found: Vec<_> = (0..self.pieces.len())
            .filter(|&place| wanted(&self.pieces[place]))
            .filter_map(|place| Some((score(place)?, place)))
            .collect();
        // Letters scattered through a long title match almost anything.
        let best = found.iter().map(|(score, _)| *score).max().unwrap_or(0);
        found.retain(|(score, _)| score * 10 >= best * 8);
        found.sort_by(|&(a_score, a), &(b_score, b)| {
            let by_title = || self.words()[a].cmp(&self.words()[b]);
            let (a, b) = (&self.pieces[a], &self.pieces[b]);
            b_score.cmp(&a_score).then_with(|| match query.sort {
                Sort::Level => a.level().total_cmp(&b.level()),
                Sort::Title => by_title(),
                Sort::Composer => a.surname().cmp(b.surname()).then_with(by_title),
            })
        });
        found
            .into_iter()
            .map(|(_, place)| &self.pieces[place])
            .collect()
    }
}

fn is_listed(piece: &Piece) -> bool {
    !piece.removed && piece.origin != Origin::SightReading
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shelf() -> Shelf {
        let piece = |(id, title): (&str, &str)| Piece {
            id: id.into(),
            title: title.into(),
            ..Piece::default()
        };
        Shelf::new([("a", "Study 1"), ("b", "Study 12"), ("c", "Für Elise")].map(piece))
    }

    #[test]
    fn a_whole_title_beats_a_part_of_one() {
        let shelf = shelf();
        let ids = |name| {
            shelf
                .named(name)
                .iter()
                .map(|piece| piece.id.as_str())
                .collect::<String>()
        };
        assert_eq!(
            [ids("study 1"), ids("STUDY"), ids("fur el"), ids("")],
            ["a", "ab", "c", ""]
        );
    }

    #[test]
    fn search_forgives_accents_and_missing_letters() {
        let shelf = shelf();
        assert_eq!(
            shelf.search(&Query {
                text: "fur else".into(),
                ..Query::default()
            })[0]
                .id,
            "c"
        );
    }
}
