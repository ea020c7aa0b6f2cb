//! Journeys through the real binary.

use crate::support::{Home, ODE, Pty, new_piece, score, wait_for};

fn level(record: &serde_json::Value) -> f64 {
    record["level"].as_f64().unwrap()
}

#[test]
fn add_time_log_as_frustrating_get_easier_pieces_and_find_it_all_again() {
    let home = Home::new();
    home.write_score("scores/hard.musicxml", &new_piece("Zigzag Toccata", 5.0, 1));
    home.write_score("scores/more/easy.mid", &new_piece("Quiet Evening", 1.0, 2));
    let mut app = Pty::start(&home, &[]);
    app.sees("Roughly what do you play?")
        .keys("3")
        .sees("Level 3.0");
    app.keys("2ascores\r").sees("2 added").sees("Quiet Evening");
    std::fs::remove_dir_all(home.path().join("scores")).unwrap();
    app.keys("/zigzag\r")
        .sees("1 piece ")
        .keys("t")
        .sees("00:01 practised");
    app.keys("l2f\r")
        .sees("Something easier")
        .sees("easier than Zigzag Toccata")
        .keys("q")
        .ends_cleanly();

    let mut app = Pty::start(&home, &[]);
    app.sees("Something easier")
        .keys("3")
        .sees("Zigzag Toccata")
        .sees("a struggle, frustrated");
    app.keys("2/zigzag\r\r")
        .sees("follow me")
        .keys("q")
        .ends_cleanly();
    let hard = level(&home.json(&["grade", "zigzag"])[0]);
    assert!(
        home.json(&["next"])
            .iter()
            .all(|piece| level(piece) < hard - 0.5)
    );
}

#[test]
fn a_replayed_take_is_recognised_followed_and_judged() {
    let home = Home::new();
    home.write_score("take.mid", &score(ODE).at_speed(5.0));
    Pty::start(&home, &["practice", "--replay", "take.mid"])
        .sees("100% right")
        .sees("Ode to Joy")
        .keys("4")
        .sees("Logged")
        .keys("q")
        .ends_cleanly();
    let (takes, log) = (home.json(&["takes", "list"]), home.json(&["log", "list"]));
    assert_eq!(
        (takes.len(), &takes[0]["piece"], &log[0]["rating"]),
        (1, &ODE.into(), &4.into())
    );
}

#[test]
fn every_way_out_restores_the_terminal() {
    let home = Home::new();
    Pty::start(&home, &[])
        .sees("Welcome")
        .keys("\x03")
        .ends_cleanly();
    for signal in ["TERM", "INT", "HUP"] {
        Pty::start(&home, &[])
            .sees("Play next")
            .signal(signal)
            .ends_cleanly();
    }
}

#[test]
fn commands_and_a_second_app_work_while_the_app_is_open() {
    let home = Home::new();
    let (mut first, mut second) = (
        Pty::start(&home, &[]),
        Pty::start(&home, &["practice", ODE]),
    );
    first.sees("Play next");
    second
        .sees("follow me")
        .keys("l5\tfrom the second\r")
        .sees("Logged");
    home.json(&[
        "log",
        "add",
        ODE,
        "--minutes",
        "7",
        "--note",
        "from a script",
    ]);
    first
        .keys("3")
        .sees("Level")
        .keys("3")
        .sees("from a script")
        .sees("from the second");
}

#[test]
fn a_take_that_is_killed_halfway_is_there_at_the_next_start() {
    let home = Home::new();
    home.write_score("take.mid", &score(ODE));
    let library = home.library();
    let mut app = Pty::start(&home, &["practice", ODE, "--replay", "take.mid"]);
    let saved = wait_for(|| {
        library
            .store
            .takes()
            .unwrap()
            .first()
            .map(|take| take.notes)
            .filter(|notes| *notes >= 8)
    })
    .unwrap();
    assert_ne!(app.signal("KILL").exit_code(), 0);
    Pty::start(&home, &[])
        .sees("A take that was cut off")
        .keys("3")
        .sees("100% right");
    assert!(library.store.takes().unwrap()[0].notes >= saved);
}

#[cfg(target_os = "linux")]
#[test]
fn a_take_is_kept_until_the_disk_has_room_for_it() {
    let home = Home::new();
    let mut app = Pty::start(&home, &["practice", ODE]);
    app.sees("follow me")
        .aim("prlimit", &["--fsize=0:", "--pid"]);
    app.keys("Kddfggfds\r")
        .sees("Not saved yet")
        .sees("How did it feel?")
        .keys("q")
        .sees("Quit, and lose")
        .keys("w");
    app.aim("prlimit", &["--fsize=unlimited:", "--pid"])
        .sees("Saving works again")
        .keys("q")
        .ends_cleanly();
    assert_eq!(home.library().store.performance(1).unwrap().notes.len(), 8);
}

#[test]
fn a_mistake_in_the_keys_is_told_before_the_app_opens() {
    let home = Home::new();
    home.write("keys.toml", "[piece]\r\nlog = \"t\"\r\n");
    assert_eq!(
        Pty::start(&home, &[]).sees("keys.toml, line 2").exit_code(),
        1
    );
}
