//! Nothing that was acknowledged is lost.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use etude::config::{Paths, Settings};
use etude::library::{Library, write_score};
use etude::records::{LogEntry, Take};
use etude::score::{KeyEvent, Micros};
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use crate::support::{Headless, Home, ODE, bars, new_piece, score};

const KILLS: u64 = 200;
const WORK: [&str; 4] = ["takes", "imports", "edits", "migrations"];

fn open(folder: &Path) -> Library {
    Library::open(&Paths::under(folder), &Settings::default()).unwrap()
}

/// The process that is killed. It prints a line after each thing that it has saved.
#[test]
#[ignore = "run by the test of kills"]
fn work_until_killed() {
    let (Ok(work), Some(home)) = (std::env::var("WORK"), std::env::var_os("ETUDE_HOME")) else {
        panic!("run by the test of kills")
    };
    let (library, home) = (open(Path::new(&home)), Path::new(&home));
    let first = library
        .store
        .log()
        .unwrap()
        .last()
        .map_or(0, |entry| entry.minutes as i64);
    let (take, tune) = (
        Take {
            id: library
                .store
                .save_take(&Take::default(), &[], false)
                .unwrap(),
            ..Take::default()
        },
        score(ODE),
    );
    for turn in 1..100_000 {
        let proof = match work.as_str() {
            "takes" => library
                .store
                .save_take(
                    &take,
                    &[(
                        Micros(turn),
                        KeyEvent::Press {
                            key: 60,
                            velocity: 1,
                        },
                    )],
                    false,
                )
                .map(|id| format!("{id} {turn}"))
                .unwrap(),
            "imports" => {
                write_score(
                    &home.join("new.mid"),
                    &etude::score::Score {
                        title: format!("{} {turn}", take.id),
                        ..tune.clone()
                    },
                )
                .unwrap();
                library.add_file(&home.join("new.mid")).unwrap().id
            }
            "edits" => library
                .store
                .save_entry(&LogEntry {
                    id: 1,
                    minutes: (first + turn) as f64,
                    ..LogEntry::default()
                })
                .map(|_| (first + turn).to_string())
                .unwrap(),
            _ => open(&home.join(format!("{}-{turn}", take.id)))
                .store
                .save_entry(&LogEntry::default())
                .map(|_| format!("{}-{turn}", take.id))
                .unwrap(),
        };
        println!("\nsaved {proof}");
    }
}

/// Returns what was acknowledged before the kill.
fn kill_during(work: &str, home: &Home, delay: Duration) -> Vec<String> {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command
        .args([
            "--exact",
            "durability::work_until_killed",
            "--ignored",
            "--nocapture",
        ])
        .env("WORK", work)
        .env("ETUDE_HOME", home.path());
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut saved = BufReader::new(child.stdout.take().unwrap())
        .lines()
        .map_while(Result::ok)
        .filter_map(|line| Some(line.strip_prefix("saved ")?.to_owned()));
    let first = saved.next().unwrap();
    std::thread::sleep(delay);
    child.kill().unwrap();
    assert_eq!(child.wait().unwrap().code(), None, "it ended by itself");
    [first].into_iter().chain(saved).collect()
}

#[test]
fn two_hundred_kills_lose_nothing_that_was_acknowledged() {
    WORK.par_iter().for_each(|&work| {
        let (home, mut random) = (Home::new(), rand_pcg::Pcg64::seed_from_u64(KILLS));
        for _ in 0..KILLS as usize / WORK.len() {
            let saved = kill_during(
                work,
                &home,
                Duration::from_micros(random.random_range(0..40_000)),
            );
            let (library, last) = (home.library(), saved.last().unwrap());
            library.store.check().unwrap();
            match (work, last.split_once([' ', '-'])) {
                ("takes", Some((id, notes))) => assert!(
                    library
                        .store
                        .performance(id.parse().unwrap())
                        .unwrap()
                        .notes
                        .len()
                        >= notes.parse().unwrap()
                ),
                ("imports", _) => {
                    let shelf = library.shelf().unwrap();
                    saved.iter().for_each(|id| {
                        assert_eq!(
                            library.score(shelf.get(id).unwrap()).unwrap().notes.len(),
                            score(ODE).performed().notes.len()
                        )
                    });
                }
                ("edits", _) => {
                    assert!(library.store.log().unwrap()[0].minutes >= last.parse().unwrap())
                }
                (_, run_and_turn) => {
                    saved.iter().for_each(|folder| {
                        assert_eq!(
                            open(&home.path().join(folder)).store.log().unwrap().len(),
                            1
                        )
                    });
                    let (run, turn) = run_and_turn.unwrap();
                    open(
                        &home
                            .path()
                            .join(format!("{run}-{}", turn.parse::<u32>().unwrap() + 1)),
                    )
                    .store
                    .check()
                    .unwrap();
                }
            }
        }
    });
}

/// A piece, a rated take, an entry and an override.
fn lived_in() -> Home {
    let home = Home::new();
    home.write_score("a.musicxml", &new_piece("Lantern", 2.0, 1));
    home.json(&[
        "log",
        "add",
        "a.musicxml",
        "--minutes",
        "12",
        "--note",
        "Émilie's tempo",
        "--at",
        "2026-05-01",
    ]);
    home.json(&["library", "set", "lantern", "--level", "2.5", "--favourite"]);
    Headless::new(home.library())
        .play(&bars(ODE, 1, 8))
        .wait(6.0)
        .keys("4");
    home
}

fn everything(home: &Home) -> impl PartialEq + std::fmt::Debug + use<> {
    let library = home.library();
    let piece = etude::library::find(&library.shelf().unwrap(), "lantern")
        .unwrap()
        .clone();
    (
        home.run(&["export", "--format", "json"]).out,
        library.score(&piece).unwrap(),
        piece,
        library.store.performance(1).unwrap(),
        library.store.preferences().unwrap(),
    )
}

#[test]
fn a_backup_gives_back_everything_in_another_home() {
    let (old, new) = (lived_in(), Home::new());
    let file = old.path().join("Sauvegarde d'été.db");
    old.json(&["backup", file.to_str().unwrap()]);
    new.json(&["log", "add", ODE, "--minutes", "1"]);
    let replaced = new.json(&["restore", file.to_str().unwrap()]).remove(0);
    assert_eq!(everything(&new), everything(&old));
    new.json(&["restore", replaced["previous"].as_str().unwrap()]);
    assert_eq!(new.json(&["log", "list"]).len(), 1);
    assert!(
        old.run(&["backup", "a.musicxml"])
            .err
            .contains("is not a backup")
            && old
                .run(&["restore", "a.musicxml"])
                .err
                .contains("not an intact")
    );
}

#[test]
fn a_damaged_database_is_left_alone_and_names_the_way_back() {
    let home = lived_in();
    let mut bytes = std::fs::read(home.path().join("etude.db")).unwrap();
    bytes[100..].fill(0x55);
    let database = home.write("etude.db", &bytes);
    let ran = home.run(&["log", "add", ODE, "--minutes", "5"]);
    assert!(
        ran.code == Some(1) && std::fs::read(database).unwrap() == bytes,
        "{}",
        ran.err
    );
    home.json(&["restore", ran.err.split('"').nth(1).unwrap()]);
    assert_eq!(home.json(&["log", "list"])[0]["note"], "Émilie's tempo");
}

#[test]
fn automatic_backups_rotate() {
    let home = Home::new();
    let library = home.library();
    (0..10).for_each(|day| {
        library
            .store
            .back_up_daily(jiff::Timestamp::from_second(day * 86_400).unwrap())
            .unwrap()
    });
    let kept = etude::store::automatic_backups(&library.paths.database());
    assert!(
        kept.len() == 7 && kept[0].ends_with("daily-1970-01-04.db"),
        "{kept:?}"
    );
}

#[test]
fn a_database_from_a_newer_version_is_refused() {
    let home = Home::new();
    home.library();
    rusqlite::Connection::open(home.path().join("etude.db"))
        .unwrap()
        .pragma_update(None, "user_version", 99)
        .unwrap();
    assert!(
        home.run(&["log", "list"])
            .err
            .contains("written by a newer Etude")
    );
}

#[test]
fn a_full_disk_and_a_read_only_folder_are_reported() {
    let home = lived_in();
    let before = everything(&home);
    let full = home.shell(&format!(
        r#"trap '' XFSZ; ulimit -f 0; exec "$0" log add {ODE} --minutes 5"#
    ));
    // Root ignores permissions until it gives up the right to.
    let read_only = home.shell(&format!(
        r#"chmod -R a-w .; [ "$(id -u)" = 0 ] && humbly="setpriv --bounding-set -dac_override --inh-caps -dac_override"
           $humbly "$0" log add {ODE} --minutes 5; status=$?; chmod -R u+w .; exit $status"#
    ));
    [full, read_only].iter().for_each(|ran| {
        assert!(
            ran.code == Some(1) && ran.err.contains("cannot write to"),
            "{}",
            ran.err
        )
    });
    assert_eq!(everything(&home), before);
}

#[test]
fn first_runs_at_the_same_moment_all_save() {
    let home = Home::new();
    let ran = home.shell(&format!(
        r#"for each in 1 2 3 4 5 6; do "$0" log add {ODE} --minutes $each & done; wait"#
    ));
    assert_eq!(
        (ran.err.as_str(), home.json(&["log", "list"]).len()),
        ("", 6)
    );
}

/// Every released format stays here, and must always open whole.
#[test]
fn the_first_database_format_opens() {
    let home = Home::new();
    home.write(
        "etude.db",
        include_bytes!("../fixtures/databases/version-1.db"),
    );
    let (log, takes) = (home.json(&["log", "list"]), home.json(&["takes", "list"]));
    assert_eq!(
        (
            log.len(),
            &log[0]["note"],
            &log[0]["title"],
            &takes[0]["piece"]
        ),
        (2, &"Émilie's tempo".into(), &"Lantern".into(), &ODE.into())
    );
    let library = home.library();
    let piece = library.piece(log[0]["piece"].as_str().unwrap()).unwrap();
    assert!(
        piece.level() == 2.5
            && piece.marks.favourite
            && library.score(&piece).unwrap().notes.len() > 20
    );
    assert_eq!(
        library.store.performance(1).unwrap().notes.len() as u32,
        library.store.take(1).unwrap().notes
    );
}
