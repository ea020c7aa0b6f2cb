//! What the learner waits for: suggestions and screens with a huge library and history, and the
//! frame that answers a note.
#![allow(clippy::unwrap_used)]

#[allow(dead_code)]
#[path = "../tests/app/support/headless.rs"]
mod headless;

use std::time::Instant;

use etude::coach::{Coach, Request};
use etude::config::{Paths, Settings};
use etude::library::{Library, write_score};
use etude::records::{LogEntry, Measured, Origin, Piece, Take};
use etude::score::{Repeats, Score};
use etude::store::{Analysis, Source, StoredPiece};
use etude::tui::Snapshot;
use headless::Headless;
use jiff::SignedDuration;
use rand::{RngExt, SeedableRng};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;

/// The quickest of several runs, in milliseconds.
fn time<T>(mut work: impl FnMut() -> T) -> f64 {
    let once = |_| {
        let began = Instant::now();
        std::hint::black_box(work());
        1000.0 * began.elapsed().as_secs_f64()
    };
    (0..7).map(once).fold(f64::MAX, f64::min)
}

/// Brings the shelf up to `pieces` with variants of the catalogue's, and adds three takes and an entry a day.
fn fill(library: &Library, pieces: usize, days: i64) {
    let (shelf, mut random) = (library.shelf().unwrap(), rand_pcg::Pcg64::seed_from_u64(1));
    let originals: Vec<_> = shelf.listed().collect();
    let variant = |(number, original): (usize, &&Piece)| {
        let mut estimate = original.estimate.clone().unwrap();
        estimate
            .embedding
            .iter_mut()
            .for_each(|value| *value += random.random_range(-0.1..0.1));
        let analysis = Analysis {
            version: etude::library::analysis_version(),
            estimate,
            range: original.range.unwrap(),
            signature: original.signature.unwrap(),
            fingerprint: Vec::new(),
        };
        let piece = Piece {
            id: format!("p{number}"),
            work: format!("p{number}"),
            title: format!("{} {number}", original.title),
            origin: Origin::File,
            ..(*original).clone()
        };
        StoredPiece {
            piece,
            source: Source::default(),
            file: None,
            analysis: Some(analysis),
        }
    };
    library
        .store
        .save_pieces(
            &(originals.len()..pieces)
                .zip(originals.iter().cycle())
                .map(variant)
                .collect::<Vec<_>>(),
        )
        .unwrap();
    for day in (1..=days).rev() {
        let (at, piece) = (
            Headless::START - SignedDuration::from_hours(24 * day),
            Some(originals[(day / 5) as usize % originals.len()].id.clone()),
        );
        for _ in 0..3 {
            let measured = Some(Measured {
                accuracy: random.random_range(0.8..1.0),
                coverage: 1.0,
                bpm: Some(80.0),
                ..Measured::default()
            });
            library
                .store
                .save_take(
                    &Take {
                        at,
                        piece: piece.clone(),
                        seconds: 300.0,
                        notes: 400,
                        measured,
                        ..Take::default()
                    },
                    &[],
                    true,
                )
                .unwrap();
        }
        library
            .store
            .save_entry(&LogEntry {
                at,
                piece,
                minutes: 20.0,
                rating: Some(random.random_range(2..=5)),
                note: "Slow practice".into(),
                ..LogEntry::default()
            })
            .unwrap();
    }
}

/// Draws to escape codes, as for a real terminal.
fn terminal() -> Terminal<CrosstermBackend<std::io::Sink>> {
    let viewport = ratatui::Viewport::Fixed(ratatui::layout::Rect::new(0, 0, 120, 36));
    Terminal::with_options(
        CrosstermBackend::new(std::io::sink()),
        ratatui::TerminalOptions { viewport },
    )
    .unwrap()
}

fn screens(library: Library, pieces: usize, days: i64) {
    fill(&library, pieces, days);
    let (shelf, history, calendar) = (
        library.shelf().unwrap(),
        library.history().unwrap(),
        library.calendar(),
    );
    println!("{} pieces, {days} days of history", shelf.listed().count());
    let suggesting = time(|| {
        Coach::new(&shelf, &history, &calendar, Headless::START).suggest(Request {
            count: 6,
            ..Request::default()
        })
    });
    println!(
        "  suggestions {suggesting:.1} ms; loading all that the screens show {:.1} ms",
        time(|| Snapshot::load(&library, Headless::START).unwrap())
    );
    let (mut app, mut terminal) = (Headless::new(library), terminal());
    for (name, keys) in [
        ("Today", "1"),
        ("Library", "2"),
        ("Log", "3"),
        ("Progress", "4"),
        ("library search", "2/s⎋"),
        ("log search", "3/s⎋"),
        ("details", "1i"),
        ("room", "1\n⎋"),
    ] {
        println!(
            "  {name} {:.1} ms",
            time(|| terminal
                .draw(|frame| app.keys(keys).app.draw(frame))
                .map(drop))
        );
    }
}

fn notes_to_frames(library: Library, score: &Score) {
    let file = library.paths.data().join("piece.musicxml");
    write_score(&file, score).unwrap();
    let id = library.add_file(&file).unwrap().id;
    let (mut app, mut terminal) = (Headless::new(library), terminal());
    app.find(&id).keys("\n");
    let events = score.performed().events();
    let mut times = Vec::new();
    for pair in events[..events.len().min(4000)].windows(2) {
        let began = Instant::now();
        terminal
            .draw(|frame| app.hear(pair[0].1).app.draw(frame))
            .unwrap();
        times.push(1000.0 * began.elapsed().as_secs_f64());
        app.wait((pair[1].0 - pair[0].0).as_seconds());
    }
    times.sort_by(f64::total_cmp);
    println!(
        "{} notes: event to finished frame {:.2} ms, 99th percentile {:.2} ms",
        score.notes.len(),
        times[times.len() / 2],
        times[times.len() * 99 / 100]
    );
}

fn main() {
    let homes = tempfile::tempdir().unwrap();
    let library = |name: &str| {
        Library::open(
            &Paths::under(&homes.path().join(name)),
            &Settings::default(),
        )
        .unwrap()
    };
    screens(library("usual"), 0, 365);
    screens(library("huge"), 20_000, 3650);
    let built_in = |id| Score {
        title: "Timed".into(),
        ..etude::compose::built_in_score(id)
            .unwrap()
            .unfolded(Repeats::Taken)
    };
    notes_to_frames(library("short"), &built_in("ode-to-joy-chords"));
    let tune = built_in("drunken-sailor-recital");
    let mut long = tune.with_bars(
        &(0..tune.measures.len())
            .collect::<Vec<_>>()
            .repeat(20_000 / tune.notes.len() + 1),
    );
    long.measures
        .iter_mut()
        .zip(1..)
        .for_each(|(bar, number)| bar.number = number);
    notes_to_frames(library("long"), &long);
}
