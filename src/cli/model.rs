//! `etude model`.

use std::path::{Path, PathBuf};
use std::process;

use anyhow::{Context, Result, ensure};
use clap::value_parser;

use super::output::{Output, progress_bar};
use crate::difficulty::evaluation::{self, Part};
use crate::difficulty::paper::{self, Architecture, Scores, Settings};
use crate::difficulty::training::{self, Recipe, Sample};
use crate::library::write_file;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Train on every labelled piece. Etude takes in new weights when it is next built
    Train {
        #[command(flatten)]
        options: Options,
        /// Where the weights go; a --paper network needs a file of its own
        #[arg(long, value_name = "FILE", default_value = "models/difficulty.ot")]
        #[arg(required_if_eq_any = [("paper", "lstm"), ("paper", "bi-lstm"), ("paper", "att-lstm")])]
        output: PathBuf,
    },
    /// Train without each benchmark's test works, and measure on them
    Evaluate {
        #[command(flatten)]
        options: Options,
        /// Measure on the validation pieces instead, as when choosing a recipe
        #[arg(long, conflicts_with = "paper")]
        validation: bool,
        /// Write each fold's estimates of the syllabus pieces, as JSON lines
        #[arg(long, value_name = "FILE", conflicts_with = "paper")]
        estimates: Option<PathBuf>,
        /// How many of the published Mikrokosmos splits to use
        #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u8).range(1..=50))]
        #[arg(requires = "paper", help_heading = PAPER)]
        splits: u8,
    },
}

const PAPER: &str = "The paper's networks";

#[derive(clap::Args)]
struct Options {
    /// The folder that holds `graded` and `repertoire`
    corpus: PathBuf,
    /// The unpacked repertoire/scores.tar.xz; otherwise `tar` unpacks it for this run
    #[arg(long, value_name = "DIR")]
    scores: Option<PathBuf>,
    #[arg(long, value_name = "N", default_value_t = Recipe::default().seed)]
    seed: u64,
    /// Training steps for each branch of the network
    #[arg(long, value_name = "N", default_value_t = Recipe::default().steps as u32)]
    #[arg(conflicts_with = "paper", value_parser = value_parser!(u32).range(1..))]
    steps: u32,
    /// Use a network of Gan and He (2023) on Mikrokosmos piano rolls, in place of Etude's
    #[arg(long, value_name = "NETWORK", help_heading = PAPER)]
    paper: Option<Network>,
    #[command(flatten)]
    rolls: PaperOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Network {
    Lstm,
    BiLstm,
    AttLstm,
}

#[derive(clap::Args)]
#[command(next_help_heading = PAPER)]
#[group(requires = "paper")]
struct PaperOptions {
    /// Columns of the roll to a quarter note
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u32).range(1..=64))]
    steps_per_beat: u32,
    /// Pitch-shifted copies for each class; 0 trains on the pieces themselves
    #[arg(long, value_name = "N", default_value_t = 292)]
    copies: usize,
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = value_parser!(u16).range(1..))]
    epochs: u16,
    /// Rolls in a training step
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = value_parser!(u16).range(1..))]
    batch: u16,
}

impl Options {
    fn recipe(&self) -> Recipe {
        Recipe {
            steps: self.steps as usize,
            seed: self.seed,
        }
    }

    fn paper_settings(&self) -> Option<Settings> {
        Some(Settings {
            architecture: match self.paper? {
                Network::Lstm => Architecture::Lstm,
                Network::BiLstm => Architecture::BiLstm,
                Network::AttLstm => Architecture::AttLstm,
            },
            steps_per_beat: self.rolls.steps_per_beat,
            copies: self.rolls.copies,
            epochs: self.rolls.epochs.into(),
            batch: self.rolls.batch.into(),
            seed: self.seed,
        })
    }

    fn samples(&self) -> Result<Vec<Sample>> {
        let load = |scores: &Path| Ok(training::load(&self.corpus, scores, &progress("Reading"))?);
        if let Some(scores) = &self.scores {
            return load(scores);
        }
        let archive = self.corpus.join("repertoire/scores.tar.xz");
        let advice = || {
            format!(
                "{}: cannot unpack it; name its unpacked folder with --scores",
                archive.display()
            )
        };
        ensure!(
            archive.is_file(),
            "{} is missing; is this the corpus folder?",
            archive.display()
        );
        let folder = tempfile::tempdir().with_context(advice)?;
        let mut tar = process::Command::new("tar");
        tar.arg("-xf").arg(&archive).arg("-C").arg(folder.path());
        ensure!(tar.status().with_context(advice)?.success(), advice());
        load(folder.path())
    }
}

fn progress(label: &'static str) -> impl Fn(usize, usize) {
    let bar = progress_bar(label);
    move |done, total| {
        bar(done, total);
    }
}

pub fn run(args: Args, json: bool) -> Result<()> {
    let out = &Output::new(json);
    match args.command {
        Command::Train { options, output } => train(&options, &output, out),
        Command::Evaluate {
            options,
            validation,
            estimates,
            splits,
        } => {
            let Some(settings) = options.paper_settings() else {
                let part = if validation {
                    Part::Validation
                } else {
                    Part::Test
                };
                return evaluate(&options, part, estimates.as_deref(), out);
            };
            let all = paper::evaluate(
                &options.corpus,
                settings,
                splits.into(),
                &progress("Training"),
            )?;
            all.iter().try_for_each(|scores| show(scores, out))
        }
    }
}

fn train(options: &Options, output: &Path, out: &Output) -> Result<()> {
    let weights = if let Some(settings) = options.paper_settings() {
        let (weights, scores) = paper::train(&options.corpus, settings, &progress("Training"))?;
        show(&scores, out)?;
        weights
    } else {
        let samples = options.samples()?;
        let samples: Vec<_> = samples.iter().collect();
        training::fit(&samples, options.recipe(), &progress("Training"))?.to_bytes()?
    };
    write_file(output, &weights)?;
    out.wrote(output)
}

fn evaluate(options: &Options, part: Part, estimates: Option<&Path>, out: &Output) -> Result<()> {
    let (samples, recipe) = (options.samples()?, options.recipe());
    let results = evaluation::evaluate(
        &options.corpus,
        &samples,
        part,
        recipe,
        &progress("Training"),
    )?;
    out.say(format_args!("{:46}{:16}Note count", "", "Model"))?;
    for figure in &results.figures {
        let baseline = figure.note_count.map(|spread| spread.to_string());
        let (measure, baseline) = (figure.measure, baseline.unwrap_or_default());
        out.result(
            figure,
            [format!("{measure:46}{:16}{baseline}", figure.model)],
        )?;
    }
    if let Some(path) = estimates {
        let mut lines = String::new();
        for estimate in &results.estimates {
            lines += &(serde_json::to_string(estimate)? + "\n");
        }
        write_file(path, lines.as_bytes())?;
    }
    Ok(())
}

fn show(scores: &Scores, out: &Output) -> Result<()> {
    let Scores {
        tested_on,
        accuracy,
        precision,
        recall,
        f1,
        confusion,
    } = scores;
    let heading = [
        format!("On {tested_on}:"),
        format!("  accuracy {accuracy}, precision {precision}, recall {recall}, F1 {f1}"),
    ];
    let classes = ["beginner", "moderate", "professional"]
        .iter()
        .zip(confusion);
    let rows = classes.map(|(class, shares)| format!("  {class:13}{shares:.2?}"));
    out.result(scores, heading.into_iter().chain(rows))
}
