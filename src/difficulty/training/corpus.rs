//! The labelled pieces of a corpus folder, pooled, with the works that must not be split.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::difficulty::ModelError;

/// What people said of a piece.
#[derive(Clone, Copy, Debug, Default)]
pub struct Labels {
    /// 0 to 10, for this very movement.
    pub syllabus: Option<f32>,
    /// 1 to 9.
    pub henle: Option<f32>,
    /// The number in Mikrokosmos, 1 to 153.
    pub bartok: Option<f32>,
    /// 0 to 6.
    pub hidden_voices: Option<f32>,
    /// 1 to 5.
    pub piano_library: Option<f32>,
}

impl Labels {
    pub fn henle_index(&self) -> Option<usize> {
        self.henle.map(|henle| (henle - 1.0) as usize)
    }

    /// The class by Mikrokosmos volume, from 0: I and II, III and IV, V and VI.
    pub fn class(&self) -> Option<usize> {
        self.bartok
            .map(|n| usize::from(n > 66.0) + usize::from(n > 121.0))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub id: String,
    pub title: String,
    pub composer: String,
    pub collection: String,
    /// Shared by movements, editions and copies of one work, across all the sets.
    pub work: String,
    /// The movements, in order.
    pub files: Vec<PathBuf>,

    /// Rebuilt from a list of fingered notes, often with passages missing or out of step.
    pub is_rough: bool,
    pub labels: Labels,
    /// False if the file is known not to be the piece that was labelled.
    pub is_sound: bool,
}

#[derive(Deserialize)]
struct GradedRow {
    id: String,
    set: String,
    work_id: String,
    composer: String,
    title: String,
    files: String,

    origin: String,
    henle: Option<f32>,
    other_label: Option<f32>,
    defect: String,
}

#[derive(Deserialize)]
struct RepertoireRow {
    id: String,
    file: String,
    composer: String,
    title: String,
    syllabus_level: Option<f32>,
    henle: Option<f32>,

    work_scope: String,
    henle_scope: String,
    work: String,
}

#[derive(Deserialize)]
struct SameWork {
    id: String,
    graded_work_id: String,
}

#[derive(Deserialize)]
struct Listed {
    id: String,
    collection: String,
}

pub fn table<Row: DeserializeOwned>(corpus: &Path, name: &str) -> Result<Vec<Row>, ModelError> {
    let path = corpus.join(name);
    csv::Reader::from_path(&path)
        .and_then(|mut reader| reader.deserialize().collect())
        .map_err(|cause| ModelError::Table { path, cause })
}

/// The entries of the corpus's `graded` folder.
pub fn graded_entries(corpus: &Path) -> Result<Vec<Entry>, ModelError> {
    let entry = |row: GradedRow| {
        let label_in = |set: &str| row.other_label.filter(|_| row.set == set);

        let misleading = ["wrong-score", "partial", "suspect", "implausible"];
        Entry {
            labels: Labels {
                syllabus: None,
                henle: row.henle,
                bartok: label_in("mikrokosmos"),
                hidden_voices: label_in("hidden-voices"),
                piano_library: label_in("pianolibrary"),
            },
            files: row
                .files
                .split(';')
                .map(|file| corpus.join("graded").join(file))
                .collect(),

            is_rough: row.origin == "note-list",
            is_sound: !misleading.iter().any(|word| row.defect.contains(word)),
            id: row.id,
            title: row.title,
            composer: row.composer,
            collection: row.set,
            work: row.work_id,
        }
    };
    Ok(table(corpus, "graded/pieces.csv")?
        .into_iter()
        .map(entry)
        .collect())
}

/// Every entry with a label of its own. `scores` is the unpacked `repertoire/scores.tar.xz`.
pub fn entries(corpus: &Path, scores: &Path) -> Result<Vec<Entry>, ModelError> {
    let mut collections = HashMap::new();
    for name in ["repertoire/catalogue.csv", "repertoire/mutopia.csv"] {
        collections.extend(
            table(corpus, name)?
                .into_iter()
                .map(|row: Listed| (row.id, row.collection)),
        );
    }
    let mut entries = graded_entries(corpus)?;
    for row in table::<RepertoireRow>(corpus, "repertoire/labels.csv")? {
        entries.push(Entry {
            labels: Labels {
                syllabus: row.syllabus_level.filter(|_| row.work_scope == "movement"),
                henle: row.henle.filter(|_| row.henle_scope == "movement"),
                ..Labels::default()
            },
            files: vec![scores.join(row.file)],

            is_rough: false,
            is_sound: true,
            collection: collections.remove(&row.id).unwrap_or_default(),
            id: row.id,
            title: row.title,
            composer: row.composer,
            work: row.work,
        });
    }
    join_works(&mut entries, &table(corpus, "repertoire/same_work.csv")?);
    entries.retain(|Entry { labels, .. }| {
        [
            labels.syllabus,
            labels.henle,
            labels.hidden_voices,
            labels.piano_library,
        ]
        .iter()
        .any(Option::is_some)
    });
    Ok(entries)
}

/// Gives one name to all works that share notes, however indirectly. A corrected score shares its
/// label with the entry that it corrects, so those are joined too.
fn join_works(entries: &mut [Entry], same: &[SameWork]) {
    let work_of = |id: &str| Some(entries.iter().find(|entry| entry.id == id)?.work.clone());
    let across = same
        .iter()
        .filter_map(|row| Some([work_of(&row.id)?, row.graded_work_id.clone()]));
    let corrected = entries.iter().filter_map(|entry| {
        Some([
            work_of(entry.id.strip_suffix("-fixed")?)?,
            entry.work.clone(),
        ])
    });
    let mut renamed = HashMap::<String, String>::new();
    let latest = |renamed: &HashMap<String, String>, mut name: String| {
        while let Some(next) = renamed.get(&name) {
            name.clone_from(next);
        }
        name
    };
    for link in across.chain(corrected) {
        let [kept, dropped] = link.map(|name| latest(&renamed, name));
        if kept != dropped {
            renamed.insert(dropped, kept);
        }
    }
    for entry in entries {
        entry.work = latest(&renamed, std::mem::take(&mut entry.work));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn works_linked_through_a_third_are_one_work() {
        let entry = |(id, work): (&str, &str)| Entry {
            id: id.into(),
            work: work.into(),
            ..Entry::default()
        };
        let pieces = [
            ("c-1", "a"),
            ("c-1-fixed", "b"),
            ("minuet", "suite"),
            ("gigue", "suite"),
            ("c-2", "z"),
        ];
        let mut entries = pieces.map(entry);
        let link = SameWork {
            id: "minuet".into(),
            graded_work_id: "b".into(),
        };
        join_works(&mut entries, &[link]);
        assert_eq!(entries.map(|entry| entry.work), ["a", "a", "a", "a", "z"]);
    }
}
