//! The readers beside symusic and music21, on a sample of the files under `ETUDE_REPERTOIRE`.
//!
//! Each file is read from memory several times, and its quickest counts.

use std::error::Error;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use etude::formats::{ReadError, read, read_performance};
use walkdir::WalkDir;

const RUNS: usize = 15;

struct Trial {
    name: &'static str,
    ending: &'static str,
    files: usize,
    /// Reads a file and counts its notes.
    read: fn(&[u8]) -> Result<usize, ReadError>,
    /// Each with its number of runs.
    peers: &'static [(&'static str, usize)],
}

fn take(bytes: &[u8]) -> Result<usize, ReadError> {
    Ok(read_performance(bytes)?.0.notes.len())
}

fn score(bytes: &[u8]) -> Result<usize, ReadError> {
    Ok(read(bytes)?.piano_score(&[])?.notes.len())
}

#[rustfmt::skip]
const TRIALS: [Trial; 4] = [
    Trial { name: "MIDI to timed notes", ending: "mid", files: 100, read: take,
            peers: &[("symusic, by the second", RUNS), ("symusic, by the tick", RUNS)] },
    Trial { name: "MIDI to a score", ending: "mid", files: 100, read: score, peers: &[] },
    Trial { name: "MusicXML to a score", ending: "musicxml", files: 16, read: score, peers: &[("music21", 1)] },
    Trial { name: "kern to a score", ending: "krn", files: 100, read: score, peers: &[] },
];

fn main() -> Result<(), Box<dyn Error>> {
    let Some(folder) = std::env::var_os("ETUDE_REPERTOIRE") else {
        println!("Set ETUDE_REPERTOIRE to a folder of scores to time the readers.");
        return Ok(());
    };
    for trial in TRIALS {
        let files = sample(folder.as_ref(), &trial);
        let (mut notes, mut seconds) = (0, Vec::new());
        for file in &files {
            let bytes = std::fs::read(file)?;
            notes += (trial.read)(&bytes)?;
            let timed = |_| {
                let start = Instant::now();
                black_box((trial.read)(black_box(&bytes))).ok();
                start.elapsed().as_secs_f64()
            };
            seconds.push((0..RUNS).map(timed).fold(f64::MAX, f64::min));
        }
        let rate = notes as f64 / seconds.iter().sum::<f64>() / 1e6;
        println!(
            "{}: {} files, {notes} notes, {rate:.2} million a second",
            trial.name,
            files.len()
        );
        for &(peer, runs) in trial.peers {
            let both = peer_seconds(peer, runs, &files)?.into_iter().zip(&seconds);
            let (theirs, ours): (Vec<f64>, Vec<f64>) =
                both.filter(|(theirs, _)| theirs.is_finite()).unzip();
            let ratio = theirs.iter().sum::<f64>() / ours.iter().sum::<f64>();
            println!(
                "  {ratio:.2} times as fast as {peer}, on the {} that it reads",
                theirs.len()
            );
        }
    }
    Ok(())
}

/// Evenly spread over the files in order of name.
fn sample(folder: &Path, trial: &Trial) -> Vec<PathBuf> {
    let entries = WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    let all: Vec<_> = entries
        .map(walkdir::DirEntry::into_path)
        .filter(|path| {
            path.extension()
                .is_some_and(|ending| ending == trial.ending)
        })
        .collect();
    let step = (all.len() / trial.files).max(1);
    all.into_iter().step_by(step).take(trial.files).collect()
}

fn peer_seconds(peer: &str, runs: usize, files: &[PathBuf]) -> Result<Vec<f64>, Box<dyn Error>> {
    let output = Command::new("python3")
        .args(["-c", include_str!("reading.py"), peer, &runs.to_string()])
        .args(files)
        .output()?;
    if !output.status.success() {
        return Err(format!("python3 could not run {peer}: is it installed?").into());
    }
    let lines = String::from_utf8(output.stdout)?;
    Ok(lines.lines().map(str::parse).collect::<Result<_, _>>()?)
}
