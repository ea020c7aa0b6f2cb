//! Grading: one piece, longer and longer pieces, and the whole program on Mikrokosmos.
//!
//! `ETUDE_CORPUS` names the corpus folder. The quickest of several runs counts.

use std::error::Error;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use etude::difficulty::Model;
use etude::formats::read_score_file;

const PARSE: &str = "import sys, music21
for path in sys.argv[1:]: music21.converter.parse(path, forceSource=True, storePickle=False)";

fn milliseconds<T>(runs: usize, mut work: impl FnMut() -> T) -> f64 {
    let timed = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed().as_secs_f64() * 1e3
    };
    (0..runs).map(timed).fold(f64::MAX, f64::min)
}

fn main() -> Result<(), Box<dyn Error>> {
    let Some(corpus) = std::env::var_os("ETUDE_CORPUS") else {
        println!("Set ETUDE_CORPUS to the corpus folder to time grading.");
        return Ok(());
    };
    let graded = Path::new(&corpus).join("graded");
    let model = Model::built_in()?;
    println!(
        "Loading the model: {:.1} ms",
        milliseconds(10, Model::built_in)
    );

    // Each copy is in a new key, since a plain repeat would be passed over.
    let movement = read_score_file(&graded.join("cipi/c-1_1.mid"))?;
    let bars = Vec::from_iter(0..movement.measures.len());
    for copies in [1, 4, 16] {
        let mut score = movement.with_bars(&bars.repeat(copies));
        for (index, note) in score.notes.iter_mut().enumerate() {
            let key = note.key() + (index / movement.notes.len()) as u8;
            note.pitch = etude::score::Pitch::spelled(key, 0);
        }
        model.grade(&score)?;
        let time = milliseconds(20, || model.grade(&score));
        println!("{} notes: {time:.1} ms", score.notes.len());
    }

    let files = std::fs::read_dir(graded.join("mikrokosmos"))?.map(|entry| Ok(entry?.path()));
    let files = files.collect::<std::io::Result<Vec<PathBuf>>>()?;
    let home = tempfile::tempdir()?;
    for (name, program, arguments, runs) in [
        (
            "etude grade",
            env!("CARGO_BIN_EXE_etude"),
            ["grade", "--json"],
            10,
        ),
        ("music21, parsing only", "python3", ["-c", PARSE], 1),
    ] {
        let mut command = Command::new(program);
        command
            .args(arguments)
            .args(&files)
            .env("ETUDE_HOME", home.path());
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let mut succeeded = true;
        let time = milliseconds(runs, || {
            succeeded &= command.status().is_ok_and(|status| status.success())
        });
        match succeeded {
            true => println!("{name}, {} files: {time:.0} ms", files.len()),
            false => println!("{name} did not run"),
        }
    }
    Ok(())
}
