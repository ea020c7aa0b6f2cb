//! Real rehearsals, which have no labels.

use etude::listen::{Follower, Scope, Struggle, StruggleWatch, assess};
use etude::score::Micros;

use super::takes::{TAKES, Take};

/// A silence this long ends a take.
const TAKE_GAP: Micros = Micros::from_millis(5000);

pub fn struggles(take: &Take) -> Vec<Struggle> {
    let (mut follower, mut watch) = (
        Follower::new(&take.score, Scope::default()),
        StruggleWatch::new(),
    );
    let mut found = Vec::new();
    for notes in take
        .performance
        .notes
        .chunk_by(|a, b| b.onset - a.onset < TAKE_GAP)
    {
        for note in notes {
            let heard = follower.hear(note.onset, note.key);
            found.extend(watch.observe(&take.score, note.onset, note.key, &heard));
        }
        found.extend(watch.take_ended(notes[notes.len() - 1].onset));
    }
    found
}

#[test]
#[ignore = "needs the corpus"]
fn real_practice_is_seldom_taken_for_a_struggle() {
    let (mut hours, mut alarms) = (0.0, 0);
    for take in TAKES.iter().filter(|take| take.is_in("practice")) {
        let (found, result) = (
            struggles(take),
            assess(&take.score, &take.performance, Scope::default()),
        );
        let minutes = take.performance.end().as_seconds() / 60.0;
        println!(
            "{}: {minutes:.0} min, accuracy {:.2}, {} restarts, {found:?}",
            take.name, result.accuracy, result.restarts
        );
        hours += minutes / 60.0;
        alarms += found.len();
    }
    println!("{alarms} struggles in {hours:.2} hours");
    assert!((alarms as f64) < hours);
}
