//! What following, aligning and recognising cost on the ten concert takes that peers were timed on.
//! `docs/following.md` has the figures.

use std::collections::HashMap;
use std::error::Error;
use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use etude::formats::{has_score_extension, read_performance_file, read_score_file};
use etude::listen::{Fingerprint, Follower, Recogniser, Scope, align, assess};
use etude::score::{Performance, Repeats, Score};

/// The quickest of this many runs counts, since other work only ever adds time.
const RUNS: usize = 9;

fn main() -> Result<(), Box<dyn Error>> {
    let folders = ["ETUDE_CORPUS", "ETUDE_REPERTOIRE"].map(std::env::var_os);
    let [Some(corpus), Some(repertoire)] = folders else {
        println!(
            "skipped: ETUDE_CORPUS and ETUDE_REPERTOIRE must name the corpus and its unpacked scores"
        );
        return Ok(());
    };
    let takes = concert_takes(PathBuf::from(corpus).join("performances"))?;
    let notes: usize = takes.iter().map(|(_, take)| take.notes.len()).sum();
    let over_takes = |work: &dyn Fn(&Score, &Performance)| -> f64 {
        takes
            .iter()
            .map(|(score, take)| milliseconds(|| work(score, take)))
            .sum()
    };
    let following = over_takes(&|score, take| {
        let mut follower = Follower::new(score, Scope::default());
        for note in &take.notes {
            black_box(follower.hear(note.onset, note.key));
        }
    });
    println!("following: {:.4} ms a note", following / notes as f64);
    let aligning = over_takes(&|score, take| drop(black_box(align(score, take, Scope::default()))));
    println!("aligning: {:.1} ms a take", aligning / takes.len() as f64);
    let assessing =
        over_takes(&|score, take| drop(black_box(assess(score, take, Scope::default()))));
    println!(
        "aligning and assessing: {:.1} ms a take",
        assessing / takes.len() as f64
    );

    let mut prints: Vec<_> = takes
        .iter()
        .map(|(score, _)| Fingerprint::of(score))
        .collect();
    for entry in walkdir::WalkDir::new(repertoire) {
        let file = entry?.into_path();
        if has_score_extension(&file) {
            prints.push(Fingerprint::of(
                &read_score_file(&file)?.unfolded(Repeats::Taken),
            ));
        }
    }
    let indexing = milliseconds(|| drop(black_box(Recogniser::new(prints.clone()))));
    println!("indexing {} scores: {indexing:.0} ms", prints.len());
    let recogniser = Recogniser::new(prints);
    // Played backwards, a take is in no score, and every search is tried in vain.
    for (name, length, backwards) in [
        ("known", 10, false),
        ("known", 20, false),
        ("unknown", 20, true),
    ] {
        let mut times = Vec::new();
        for notes in takes
            .iter()
            .flat_map(|(_, take)| take.notes.chunks_exact(length).take(20))
        {
            let mut query = notes.to_vec();
            if backwards {
                query
                    .iter_mut()
                    .zip(notes.iter().rev())
                    .for_each(|(note, other)| note.key = other.key);
            }
            times.push(milliseconds(|| {
                black_box(recogniser.identify(&query));
            }));
        }
        println!(
            "recognising {length} {name} notes: {:.2} ms",
            times.iter().sum::<f64>() / times.len() as f64
        );
    }
    Ok(())
}

fn concert_takes(folder: PathBuf) -> Result<Vec<(Score, Performance)>, Box<dyn Error>> {
    let mut takes = Vec::new();
    for row in csv::Reader::from_path(folder.join("peers.csv"))?.deserialize() {
        let row: HashMap<String, String> = row?;
        let is_concert = ["asap", "batik"]
            .iter()
            .any(|set| row["take"].starts_with(set));
        if is_concert && row["peer"].ends_with("SLT_OLTW") && row["metric"] == "pos_exact" {
            let file = folder.join(format!("{}.mid", row["take"]));
            takes.push((
                read_score_file(&file.with_file_name("score.mid"))?,
                read_performance_file(&file)?.0,
            ));
        }
    }
    Ok(takes)
}

fn milliseconds(work: impl Fn()) -> f64 {
    let run = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64() * 1e3
    };
    (0..RUNS).map(run).fold(f64::INFINITY, f64::min)
}
