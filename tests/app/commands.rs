//! The command line, as scripts rely on it.

use serde_json::Value;

use crate::support::{Home, ODE, SAILOR, new_piece, score};

#[track_caller]
fn has_fields(record: &Value, fields: &str) {
    fields
        .split(' ')
        .for_each(|field| assert!(record.get(field).is_some(), "no {field} in {record}"));
}

fn number(record: &Value, field: &str) -> f64 {
    record[field].as_f64().unwrap()
}

#[test]
fn json_has_the_promised_fields() {
    let home = Home::new();
    home.write_score("a.musicxml", &new_piece("Lantern", 3.0, 1));
    home.write_score("a.mid", &new_piece("Lantern", 3.0, 1));
    for (args, fields) in [
        (
            "inspect a.musicxml",
            "file notes lowest highest seconds quarters parts warnings",
        ),
        (
            "grade a.musicxml",
            "file title level level_low level_high henle class hardest_bars reasons embedding",
        ),
        (
            "library add a.musicxml",
            "id title composer level playable file",
        ),
        (
            "library list lantern",
            "id title composer level playable file",
        ),
        (
            "log add lantern --minutes 5",
            "id at piece minutes rating mood note",
        ),
        ("next", "id title composer level distance reason playable"),
        (
            "assess lantern a.mid",
            "correct missed extra accuracy worst_bars",
        ),
        ("identify a.mid --first 20", "take id file bar confidence"),
        ("plan --minutes 15", "task minutes piece"),
        ("doctor", "topic ok found advice"),
    ] {
        has_fields(&home.json(&args.split(' ').collect::<Vec<_>>())[0], fields);
    }
}

#[test]
fn a_bad_file_fails_by_name_and_stops_nothing() {
    let home = Home::new();
    home.write("scores/broken.mid", "MThd");
    home.write_score("scores/Fine Piece É.MID", &new_piece("Fine", 1.0, 1));
    let ran = home.run(&["library", "add", "scores"]);
    assert!(
        ran.code == Some(1)
            && ran.err.contains("broken.mid")
            && ran.out.contains("1 added, 0 already there, 1 failed"),
        "{}{}",
        ran.out,
        ran.err
    );
    assert_eq!(
        home.run(&["log", "add", ODE, "--minutes", "soon"]).code,
        Some(2)
    );
    assert!(
        home.run(&["grade", "ode to joy"])
            .err
            .contains("could be any of")
    );
    assert!(home.run(&[]).err.contains("needs a terminal"));
}

#[test]
fn entries_are_back_dated_edited_and_removed() {
    let home = Home::new();
    home.json(&[
        "library",
        "add",
        "--paper",
        "Minuet from my book",
        "--level",
        "grade 2",
    ]);
    let added = home
        .json(&[
            "log",
            "add",
            "my book",
            "--minutes",
            "1h30",
            "--at",
            "2026-03-01 18:30",
            "--mood",
            "Tired",
        ])
        .remove(0);
    assert_eq!(
        (number(&added, "minutes"), &added["at"], &added["mood"]),
        (90.0, &"2026-03-01T18:30:00Z".into(), &"tired".into())
    );
    home.json(&["log", "edit", "1", "--rating", "4"]);
    let listed = home.json(&["log", "list"]).remove(0);
    assert_eq!(
        (number(&listed, "rating"), &listed["at"]),
        (4.0, &added["at"])
    );
    home.json(&["log", "remove", "1"]);
    assert_eq!(
        (
            home.json(&["log", "list"]).len(),
            home.run(&["log", "remove", "1"]).code
        ),
        (0, Some(1))
    );
}

#[test]
fn suggestions_are_near_varied_playable_and_easier_after_frustration() {
    let home = Home::new();
    assert!(
        home.json(&["next"])
            .iter()
            .any(|piece| piece["playable"] == true)
    );
    let like = home.json(&["next", "--like", SAILOR, "--count", "8"]);
    assert!(like.is_sorted_by_key(|piece| number(piece, "distance")) && like.len() == 8);
    assert!(
        like.iter()
            .all(|piece| !piece["id"].as_str().unwrap().starts_with("drunken-sailor"))
    );
    let level = number(
        &home.json(&["library", "list", "drunken sailor recital"])[0],
        "level",
    );
    home.json(&[
        "log",
        "add",
        SAILOR,
        "--minutes",
        "10",
        "--mood",
        "frustrated",
    ]);
    assert!(
        home.json(&["next"])
            .iter()
            .all(|piece| number(piece, "level") < level - 0.5)
    );
}

#[test]
fn removing_a_piece_keeps_its_history_and_profiles_keep_apart() {
    let home = Home::new();
    home.write_score("a.mid", &new_piece("Lantern", 2.0, 1));
    home.json(&["log", "add", "a.mid", "--minutes", "5"]);
    home.json(&["library", "remove", "lantern"]);
    assert_eq!(home.json(&["library", "list", "--mine"]), [] as [Value; 0]);
    assert_eq!(home.json(&["log", "list"])[0]["title"], "Lantern");
    assert_eq!(
        home.json(&["--profile", "Second Child", "log", "list"])
            .len(),
        0
    );
    assert_eq!(
        home.run(&["--profile", "../up", "log", "list"]).code,
        Some(1)
    );
}

#[test]
fn a_new_model_grades_the_library_again_and_keeps_overrides() {
    let home = Home::new();
    home.write_score("a.mid", &new_piece("Lantern", 4.0, 1));
    let graded = number(&home.json(&["library", "add", "a.mid"])[0], "level");
    home.json(&["library", "set", "lantern", "--level", "9"]);
    let database = rusqlite::Connection::open(home.path().join("etude.db")).unwrap();
    database
        .execute(
            "UPDATE analyses SET version = 'older', estimate = zeroblob(length(estimate))",
            [],
        )
        .unwrap();
    assert_eq!(
        number(&home.json(&["library", "list", "--mine"])[0], "level"),
        9.0
    );
    assert_eq!(
        number(
            &home.json(&["library", "set", "lantern", "--model-level"])[0],
            "level"
        ),
        graded
    );
}

#[test]
fn what_people_write_stays_text() {
    const NOTE: &str = "=1+1 <script>x</script> \u{1b}[2J\u{9b} '; DROP TABLE log; -- 月光";
    let home = Home::new();
    home.json(&[
        "library",
        "add",
        "--paper",
        "@<b>Bold</b> \u{1b}]0;x",
        "--level",
        "1",
    ]);
    assert_eq!(
        home.json(&[
            "log",
            "add",
            "b bold b",
            "--minutes",
            "5",
            "--note",
            NOTE,
            "--mood",
            "bored"
        ])[0]["note"],
        NOTE
    );
    for args in [
        &["log", "list"][..],
        &["log", "list", "--json"],
        &["library", "list", "--mine"],
        &["export", "--format", "json"],
    ] {
        assert!(
            !home.run(args).out.contains(['\u{1b}', '\u{9b}']),
            "{args:?}"
        );
    }
    let table = home.run(&["export", "--format", "csv"]).out;
    assert!(
        table.contains("'=1+1") && table.contains("'@<b>"),
        "{table}"
    );
    let (private, full) = (
        home.run(&["report", "-o", "-"]).out,
        home.run(&["report", "-o", "-", "--notes"]).out,
    );
    assert!(
        private.contains("&lt;b&gt;Bold") && !private.contains("1+1") && !private.contains("bored")
    );
    assert!(full.contains("&lt;script&gt;") && !full.contains("<script>"));
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_ends_quietly() {
    let ran = Home::new().shell(r#"("$0" library list --json; echo "status $?" >&2) | head -n 1"#);
    assert_eq!(
        (ran.out.lines().count(), ran.err.as_str()),
        (1, "status 0\n")
    );
}

#[test]
fn exports_and_easier_versions_come_back_in() {
    let home = Home::new();
    home.json(&["library", "export", SAILOR, "out.musicxml"]);
    assert_eq!(
        number(&home.json(&["inspect", "out.musicxml"])[0], "notes"),
        score(SAILOR).notes.len() as f64
    );
    let version = home.json(&["library", "easier", SAILOR]).remove(0);
    let kept = home
        .json(&[
            "library",
            "easier",
            SAILOR,
            "--keep",
            version["name"].as_str().unwrap(),
        ])
        .remove(0);
    assert!((number(&kept, "level") - number(&version, "level")).abs() < 0.02);
}

#[test]
fn completions_and_the_manual_page_name_the_commands() {
    let home = Home::new();
    assert!(
        home.run(&["completions", "fish"]).out.contains("identify")
            && home.run(&["man"]).out.contains(".TH etude")
    );
}

#[test]
fn the_catalogue_was_graded_by_this_model_and_has_every_built_in_piece() {
    assert_eq!(
        etude::library::catalogue_version(),
        etude::difficulty::model_version(),
        "run `etude catalogue`"
    );
    let shelf = Home::new().library().shelf().unwrap();
    for piece in etude::compose::built_in_pieces() {
        let notes =
            etude::score::Signature::of(&etude::compose::built_in_score(&piece.id).unwrap());
        assert_eq!(
            shelf
                .get(&piece.id)
                .map(|listed| (&listed.title, listed.signature)),
            Some((&piece.title, Some(notes))),
            "run `etude catalogue`"
        );
    }
}
