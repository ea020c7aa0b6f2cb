//! The classifiers of Gan and He (2023), on Mikrokosmos.
//!
//! The paper trains on transposed copies of the pieces that it then tests. Each training here also
//! holds pieces out, so that one run is scored both in the paper's way and on unseen music.

mod classifier;
mod roll;

use std::path::Path;

use rand::SeedableRng;
use rand_pcg::Pcg64;
use serde::Serialize;

use self::classifier::Classifier;
use self::roll::{Roll, shifted_copies};
use super::ModelError;
use super::evaluation::Spread;
use super::evaluation::metrics::Confusion;
use super::evaluation::splits::Splits;
use super::training::Progress;
use super::training::corpus::graded_entries;
use crate::formats::read_score_file;

const CLASSES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Architecture {
    Lstm,
    BiLstm,
    AttLstm,
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub architecture: Architecture,
    pub steps_per_beat: u32,
    /// Pitch-shifted copies for each class, or 0 to train on the pieces themselves.
    pub copies: usize,
    pub epochs: usize,
    /// Rolls in a step, at least 1.
    pub batch: usize,
    pub seed: u64,
}

/// The paper's measures, each over the splits.
#[derive(Clone, Debug, Serialize)]
pub struct Scores {
    pub tested_on: &'static str,
    pub accuracy: Spread,
    pub precision: Spread,
    pub recall: Spread,
    pub f1: Spread,
    /// For each true class, the share taken for each class, over all splits.
    pub confusion: Vec<Vec<f32>>,
}

const SEEN: &str = "the pieces trained on";

impl Scores {
    /// `splits` hold the true and the predicted class of each piece.
    fn new(tested_on: &'static str, splits: &[Vec<(usize, usize)>]) -> Self {
        let confusion = |pairs: &Vec<_>| Confusion::new(CLASSES, pairs.iter().copied());
        let over = |measure: fn(&Confusion) -> f32| {
            Spread::of(splits.iter().map(|pairs| measure(&confusion(pairs))))
        };
        Self {
            tested_on,
            accuracy: over(Confusion::accuracy),
            precision: over(Confusion::precision),
            recall: over(Confusion::recall),
            f1: over(Confusion::f1),
            confusion: confusion(&splits.concat()).shares(),
        }
    }
}

/// Trains on all of Mikrokosmos, and gives the weights file with its scores by the paper's protocol.
pub fn train(
    corpus: &Path,
    settings: Settings,
    progress: Progress,
) -> Result<(Vec<u8>, Scores), ModelError> {
    let pieces = mikrokosmos(corpus, settings)?;
    let rolls: Vec<_> = pieces.iter().map(|(_, roll)| roll).collect();
    let classifier = fit(&rolls, settings, progress)?;
    let mut weights = Vec::new();
    classifier.store.save_to_stream(&mut weights)?;
    Ok((weights, Scores::new(SEEN, &[verdicts(&classifier, &rolls)])))
}

/// Scores by the paper's protocol, then on unseen pieces, over the first published `splits`.
pub fn evaluate(
    corpus: &Path,
    settings: Settings,
    splits: usize,
    progress: Progress,
) -> Result<[Scores; 2], ModelError> {
    let pieces = mikrokosmos(corpus, settings)?;
    let published = Splits::read(corpus, "graded/splits_mikrokosmos.csv")?;
    let (mut seen, mut unseen) = (Vec::new(), Vec::new());
    for split in 0..splits {
        let [training, test] = ["train", "test"].map(|role| {
            let ids = published.ids(split, role);
            let chosen = pieces.iter().filter(|(id, _)| ids.contains(id.as_str()));
            chosen.map(|(_, roll)| roll).collect::<Vec<_>>()
        });
        let report = |done, total| progress(split * total + done, splits * total);
        let classifier = fit(&training, settings, &report)?;
        seen.push(verdicts(&classifier, &training));
        unseen.push(verdicts(&classifier, &test));
    }
    Ok([
        Scores::new(SEEN, &seen),
        Scores::new("unseen pieces", &unseen),
    ])
}

fn mikrokosmos(corpus: &Path, settings: Settings) -> Result<Vec<(String, Roll)>, ModelError> {
    let mut pieces = Vec::new();
    for entry in graded_entries(corpus)? {
        if let (Some(class), [file]) = (entry.labels.class(), entry.files.as_slice()) {
            let roll = Roll::new(&read_score_file(file)?, settings.steps_per_beat, class);
            pieces.push((entry.id, roll));
        }
    }
    Ok(pieces)
}

fn fit(rolls: &[&Roll], settings: Settings, progress: Progress) -> Result<Classifier, ModelError> {
    if settings.copies == 0 {
        return Classifier::trained(rolls, settings, progress);
    }
    let mut random = Pcg64::seed_from_u64(settings.seed);
    let copies = shifted_copies(rolls, settings.copies, &mut random);
    Classifier::trained(&copies.iter().collect::<Vec<_>>(), settings, progress)
}

fn verdicts(classifier: &Classifier, rolls: &[&Roll]) -> Vec<(usize, usize)> {
    let verdict = |roll: &&Roll| (roll.class, classifier.class_of(roll));
    rolls.iter().map(verdict).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::score::{Hand, Note, Pitch, Quarters, Score, TempoMap};

    #[test]
    fn each_network_learns_to_tell_three_registers_apart() {
        let rolls = [0, 1, 2].map(|class| {
            let note = |at: i64| {
                let pitch = Pitch::spelled(40 + 20 * class + at as u8, 0);
                Note::new(Quarters::whole(at), Quarters::ONE, pitch, Hand::Right)
            };
            let notes = (0..4).map(note).collect();
            let score = Score::new(notes, Vec::new(), TempoMap::steady(60.0));
            Roll::new(&score, 2, usize::from(class))
        });
        use Architecture::*;
        for architecture in [Lstm, BiLstm, AttLstm] {
            let settings = Settings {
                architecture,
                steps_per_beat: 2,
                copies: 0,
                epochs: 40,
                batch: 3,
                seed: 1,
            };
            let classifier = fit(&rolls.each_ref(), settings, &|_, _| ()).expect("it trains");
            let verdicts = verdicts(&classifier, &rolls.each_ref());
            assert_eq!(verdicts, [(0, 0), (1, 1), (2, 2)], "{architecture:?}");
        }
    }
}
