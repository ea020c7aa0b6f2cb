//! Which pieces each training holds out, and which of those it is judged on.

use std::collections::HashSet;
use std::path::Path;

use serde::Deserialize;

use crate::difficulty::ModelError;
use crate::difficulty::training::Sample;
use crate::difficulty::training::corpus::table;

/// CIPI and the syllabus each have this many splits.
pub const FOLDS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// For reporting.
    Test,
    /// For choosing. The test pieces of the same split are then neither trained on nor judged.
    Validation,
}

#[derive(Deserialize)]
struct SplitRow {
    id: String,
    fold: usize,
    #[serde(default)]
    role: String,
}

/// A benchmark's table of splits.
pub struct Splits(Vec<SplitRow>);

impl Splits {
    pub fn read(corpus: &Path, name: &str) -> Result<Self, ModelError> {
        table(corpus, name).map(Self)
    }

    /// `role` is empty in a table that is a plain partition.
    pub fn ids(&self, fold: usize, role: &str) -> HashSet<&str> {
        let rows = self.0.iter();
        let chosen = rows.filter(|row| row.fold == fold && row.role == role);
        chosen.map(|row| row.id.as_str()).collect()
    }
}

/// One training. It holds out a Mikrokosmos split, and a split of either CIPI or the syllabus:
/// those two share many works, so holding out both would lose a third of the data.
pub struct Round<'a> {
    pub fold: usize,
    pub training: Vec<&'a Sample>,
    pub cipi: Vec<&'a Sample>,
    pub syllabus: Vec<&'a Sample>,
    pub mikrokosmos: Vec<&'a Sample>,
}

pub fn rounds<'a>(
    corpus: &Path,
    samples: &'a [Sample],
    part: Part,
) -> Result<Vec<Round<'a>>, ModelError> {
    let cipi = Splits::read(corpus, "graded/splits_cipi.csv")?;
    let mikrokosmos = Splits::read(corpus, "graded/splits_mikrokosmos.csv")?;
    let syllabus = Splits::read(corpus, "repertoire/splits_syllabus.csv")?;
    let select = |splits: &Splits, fold: usize, role: &str| -> Vec<&'a Sample> {
        let ids = splits.ids(fold, role);
        samples
            .iter()
            .filter(|s| ids.contains(s.entry.id.as_str()))
            .collect()
    };
    let round = |index: usize| {
        let (fold, is_cipi) = (index % FOLDS, index < FOLDS);
        let (mut main, mut bartok) = match is_cipi {
            true => (
                select(&cipi, fold, "test"),
                select(&mikrokosmos, index, "test"),
            ),
            false => (
                select(&syllabus, fold, ""),
                select(&mikrokosmos, index, "test"),
            ),
        };
        let mut unseen = works(main.iter().chain(&bartok));
        if part == Part::Validation {
            main = match is_cipi {
                true => select(&cipi, fold, "val"),
                false => select(&syllabus, (fold + 1) % FOLDS, ""),
            };
            let training = select(&mikrokosmos, index, "train");
            bartok = training.into_iter().skip(index % 4).step_by(4).collect();
            unseen.extend(works(main.iter().chain(&bartok)));
        }
        let (cipi, syllabus) = if is_cipi {
            (main, Vec::new())
        } else {
            (Vec::new(), main)
        };
        Round {
            fold,
            training: samples
                .iter()
                .filter(|s| !unseen.contains(s.entry.work.as_str()))
                .collect(),
            cipi,
            syllabus,
            mikrokosmos: bartok,
        }
    };
    Ok((0..2 * FOLDS).map(round).collect())
}

fn works<'a, 'b: 'a>(samples: impl Iterator<Item = &'a &'b Sample>) -> HashSet<&'b str> {
    samples.map(|sample| sample.entry.work.as_str()).collect()
}
