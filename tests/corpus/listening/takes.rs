//! The takes, their scores and their labels.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use etude::formats::{read_performance_file, read_score_file};
use etude::score::{Performance, Quarters, Repeats, Score};

use crate::{corpus, table};

pub struct Take {
    /// `set/piece/take`.
    pub name: String,
    pub piece: String,
    pub score: Arc<Score>,
    pub performance: Performance,
    /// For each played note, the onset of the written note that it is. Empty for a rehearsal.
    pub truth: Vec<Option<Quarters>>,
    /// Every second piece of each set, by name, was kept out of all tuning.
    pub held_out: bool,
    /// One of the 77 on which the peers were measured.
    pub has_peers: bool,
}

impl Take {
    pub fn is_in(&self, set: &str) -> bool {
        self.name.starts_with(set)
    }

    pub fn is_concert(&self) -> bool {
        self.is_in("asap") || self.is_in("batik")
    }

    /// The first of its piece, or a learner's.
    pub fn is_sampled(&self) -> bool {
        let first = TAKES.iter().find(|take| take.piece == self.piece);
        self.is_in("learners") || first.is_some_and(|first| first.name == self.name)
    }

    /// The true onset of each played note that is matched with other than a grace note.
    pub fn true_positions(&self) -> Vec<Option<Quarters>> {
        let graces = self.score.notes.iter().filter(|note| note.velocity == 40);
        let graces: BTreeSet<_> = graces.map(|note| (note.onset, note.key())).collect();
        let notes = self.truth.iter().zip(&self.performance.notes);
        notes
            .map(|(onset, note)| onset.filter(|&onset| !graces.contains(&(onset, note.key))))
            .collect()
    }
}

pub static TAKES: LazyLock<Vec<Take>> = LazyLock::new(|| {
    let peers = table("performances/peers.csv");
    let mut scores = BTreeMap::<String, (Arc<Score>, bool)>::new();
    let mut names: Vec<_> = table("performances/takes.csv")
        .iter()
        .map(|row| row["take"].clone())
        .collect();
    names.sort();
    let take = |name: String| {
        let file = |name: String| corpus("performances").join(name);
        let piece = name.rsplit_once('/').unwrap().0.to_owned();
        let set = name.split_once('/').unwrap().0;
        let held_out = scores.keys().filter(|other| other.starts_with(set)).count() % 2 == 1;
        let (score, held_out) = scores.entry(piece.clone()).or_insert_with(|| {
            let score = read_score_file(&file(format!("{piece}/score.mid"))).unwrap();
            (Arc::new(score.unfolded(Repeats::Taken)), held_out)
        });
        let (performance, _) = read_performance_file(&file(format!("{name}.mid"))).unwrap();
        let labels = std::fs::read_to_string(file(format!("{name}.tsv")));
        Take {
            truth: labels.map_or(Vec::new(), |labels| truth(&labels, &performance)),
            has_peers: peers
                .iter()
                .any(|row| row["take"] == name && row["peer"].ends_with("SLT_OLTW")),
            score: score.clone(),
            held_out: *held_out,
            name,
            piece,
            performance,
        }
    };
    names.into_iter().map(take).collect()
});

pub fn labelled() -> impl Iterator<Item = &'static Take> {
    TAKES.iter().filter(|take| !take.truth.is_empty())
}

fn truth(labels: &str, performance: &Performance) -> Vec<Option<Quarters>> {
    let rows = labels
        .lines()
        .skip(1)
        .map(|line| line.split('\t').collect::<Vec<_>>());
    let played: Vec<_> = rows.filter(|row| row[0] != "deletion").collect();
    assert_eq!(played.len(), performance.notes.len());
    let onset = |(row, note): (&Vec<&str>, &etude::score::PlayedNote)| {
        assert_eq!(row[2], note.key.to_string());
        let quarters: f64 = row[3].parse().ok()?;
        Some(Quarters::ratio((quarters * 480.0).round() as i64, 480))
    };
    played.iter().zip(&performance.notes).map(onset).collect()
}
