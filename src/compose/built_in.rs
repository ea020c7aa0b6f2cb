//! The list of built-in pieces, and the score of each.

use super::arrange::Texture;
use super::drills::{Drill, drills};
use super::songbook::{Song, songs};
use crate::score::Score;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Arrangement,
    Drill,
}

/// What is known of a built-in piece without making its score.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BuiltIn {
    pub id: String,
    pub title: String,
    /// "Surname, Given", or "Traditional".
    pub composer: String,
    pub collection: String,
    pub kind: Kind,
    /// Shared by all arrangements of one tune. For a drill, its id.
    pub work: String,
    /// A nursery tune.
    pub for_children: bool,
}

impl BuiltIn {
    fn arrangement(song: &Song, texture: &Texture) -> Self {
        Self {
            id: format!("{}-{}", song.id, texture.id),
            title: format!("{} (arr. {})", song.title, texture.words),
            composer: song.composer.into(),
            collection: song.collection.into(),
            kind: Kind::Arrangement,
            work: song.id.into(),
            for_children: song.is_for_children(),
        }
    }

    fn drill(drill: Drill) -> Self {
        let id = drill.id();
        Self {
            work: id.clone(),
            id,
            title: drill.title(),
            composer: "Traditional".into(),
            collection: drill.collection().into(),
            kind: Kind::Drill,
            for_children: false,
        }
    }

    fn naming(self, score: Score) -> Score {
        Score {
            title: self.title,
            composer: self.composer,
            ..score
        }
    }
}

/// Every arrangement, each tune's plainest first, and then every drill.
pub fn built_in_pieces() -> Vec<BuiltIn> {
    let mut pieces = Vec::new();
    for song in songs() {
        let Ok(tune) = song.tune() else { continue };
        pieces.extend(Texture::suiting(&tune).map(|texture| BuiltIn::arrangement(&song, texture)));
    }
    pieces.extend(drills().map(BuiltIn::drill));
    pieces
}

pub fn built_in_score(id: &str) -> Option<Score> {
    let arrangement = songs().find_map(|song| {
        let texture_id = id.strip_prefix(song.id)?.strip_prefix('-')?;
        let tune = song.tune().ok()?;
        let texture = Texture::suiting(&tune).find(|texture| texture.id == texture_id)?;
        Some(BuiltIn::arrangement(&song, texture).naming(texture.arrange(&tune)))
    });
    arrangement.or_else(|| {
        let drill = drills().find(|drill| drill.id() == id)?;
        Some(BuiltIn::drill(drill).naming(drill.score()))
    })
}
