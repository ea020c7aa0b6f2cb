//! Real rehearsals, which have no labels.

use etude::listen::{Scope, assess};

use super::struggles::struggles;
use super::takes::TAKES;

#[test]
#[ignore = "needs the corpus"]
fn real_practice_is_seldom_taken_for_a_struggle() {
    let (mut hours, mut alarms) = (0.0, 0);
    for take in TAKES.iter().filter(|take| take.is_in("practice")) {
        let (found, result) = (
            struggles(&take.score, &take.performance.notes),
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
