//! The tunes that are built in.

use super::tune::{Tune, TuneError};

const NURSERY: &str = "Nursery tunes";
const BOOKS: [(&str, &str); 5] = [
    ("Classical themes", include_str!("tunes/classical.txt")),
    ("Folk songs", include_str!("tunes/folk.txt")),
    ("Hymns and spirituals", include_str!("tunes/hymns.txt")),
    ("Carols", include_str!("tunes/carols.txt")),
    (NURSERY, include_str!("tunes/nursery.txt")),
];

/// A tune whose music has not been read yet.
#[derive(Clone, Copy)]
pub struct Song {
    pub id: &'static str,
    pub title: &'static str,
    pub composer: &'static str,
    pub collection: &'static str,
    signature: &'static str,
    music: &'static str,
}

impl Song {
    pub fn tune(&self) -> Result<Tune, TuneError> {
        Tune::read(self.signature, self.music)
    }

    pub fn is_for_children(&self) -> bool {
        self.collection == NURSERY
    }
}

pub fn songs() -> impl Iterator<Item = Song> {
    BOOKS.into_iter().flat_map(|(collection, text)| {
        text.split("# ").filter_map(move |entry| {
            let (heading, music) = entry.split_once('\n')?;
            let mut fields = heading.trim_end().splitn(4, "; ");
            Some(Song {
                id: fields.next()?,
                title: fields.next()?,
                composer: fields.next()?,
                collection,
                signature: fields.next()?,
                music,
            })
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compose::spelling::Name;
    use crate::score::Quarters;

    #[test]
    fn every_tune_has_full_bars_and_ends_at_home() {
        let headings = BOOKS.iter().flat_map(|(_, text)| text.lines());
        assert_eq!(
            songs().count(),
            headings.filter(|line| line.starts_with('#')).count()
        );
        assert!(songs().count() >= 44);
        for song in songs() {
            let tune = song
                .tune()
                .unwrap_or_else(|error| panic!("{}: {error}", song.id));
            let (last, chord) = (tune.melody.last().unwrap(), tune.chords.last().unwrap().1);
            assert_eq!(chord.root, Name::tonic(tune.signature.key), "{}", song.id);
            assert!(chord.pitch_of(last.key()).is_some(), "{}", song.id);
            assert_eq!(tune.signature.offset_in_bar(tune.end()), Quarters::ZERO);
            assert_eq!(tune.chords[0].0, tune.signature.pickup, "{}", song.id);
        }
    }

    /// A stressed note outside its chord must lean on a neighbour: it moves on by step, or by a third
    /// in a pentatonic tune.
    #[test]
    fn melodies_agree_with_their_chords() {
        let mut faults = Vec::new();
        for song in songs() {
            let tune = song.tune().unwrap();
            let mut outside = Quarters::ZERO;
            for pair in tune.melody.windows(2) {
                let chord = tune.chord_at(pair[0].onset);
                if chord.is_some_and(|chord| chord.pitch_of(pair[0].key()).is_none()) {
                    outside += pair[0].duration;
                    let leaps = pair[0].key().abs_diff(pair[1].key()) > 3;
                    if tune.signature.is_stressed(pair[0].onset) && leaps {
                        faults.push(format!("{} at {}", song.id, pair[0].onset.as_f64()));
                    }
                }
            }
            if outside * 3 > tune.end() {
                faults.push(format!("a third of {} is outside its chords", song.id));
            }
        }
        assert!(faults.is_empty(), "{faults:#?}");
    }
}
