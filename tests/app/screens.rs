//! How each screen looks, and that no keys and no size can break it.

use crossterm::event::KeyCode;
use etude::records::{LogEntry, Mood};
use etude::score::KeyEvent;
use jiff::SignedDuration;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::support::{Headless, Home, ODE, SAILOR, bars};

/// With three weeks of ratings behind it.
fn lived_in(home: &Home) -> Headless {
    let library = home.library();
    for day in (1..21).filter(|day| day % 4 != 0) {
        let (piece, rating) = if day > 10 { (ODE, 3) } else { (SAILOR, 4) };
        let at = Headless::START - SignedDuration::from_hours(24 * day);
        let entry = LogEntry {
            at,
            piece: Some(piece.into()),
            minutes: 8.0 + 2.0 * day as f64,
            rating: Some(rating),
            mood: Some(Mood::Ok),
            note: "Slow, then up to tempo".into(),
            ..LogEntry::default()
        };
        library.store.save_entry(&entry).unwrap();
    }
    Headless::new(library)
}

#[test]
fn each_screen_at_both_sizes() {
    let home = Home::new();
    let mut app = lived_in(&home);
    let look = |name: &str, app: &mut Headless| {
        insta::assert_snapshot!(name, app.screen_of(80, 24) + "\n" + &app.screen_of(120, 36))
    };
    look("today", &mut app);
    look("help", app.keys("?"));
    look("log_form", app.keys("⎋l4g"));
    look("library", app.keys("⎋2/ode to joy\n"));
    look("practice", app.find(ODE).keys("\n").play(&bars(ODE, 1, 2)));
    look(
        "results",
        app.play(&bars(ODE, 3, 7))
            .hear(KeyEvent::Press {
                key: 61,
                velocity: 60,
            })
            .play(&bars(ODE, 8, 12))
            .keys("\n3"),
    );
    look("details", app.keys("⎋⎋i"));
    look("timer", app.keys("tc").wait(754.5));
    look("log", app.keys("Dy3"));
    look("progress", app.keys("4"));
}

#[test]
fn titles_and_notes_cannot_command_the_terminal() {
    let home = Home::new();
    let library = home.library();
    let piece = Some(
        library
            .add_paper("月光 \u{1b}[31m\u{202e}red", "\u{7}bell", 1.0)
            .unwrap(),
    );
    library
        .store
        .save_entry(&LogEntry {
            at: Headless::START,
            piece,
            note: "one\r\n\u{1b}]0;two\u{9b}".into(),
            ..LogEntry::default()
        })
        .unwrap();
    let mut app = Headless::new(library);
    for keys in ["1", "3", "\n", "⎋4", "\n"] {
        let screen = app.keys(keys).screen_of(80, 24);
        assert!(
            screen.contains("[31m red")
                && !screen.contains(['\u{1b}', '\u{7}', '\u{9b}', '\r', '\u{202e}']),
            "{screen}"
        );
    }
}

#[test]
fn random_keys_notes_and_sizes_never_panic() {
    // Without the keys that quit, or that hand a file to another program.
    let letters: Vec<_> = "abcdefghijklmnprstuvwxyzABDEFGKLMNPRST0123456789!?/+-= é月"
        .chars()
        .collect();
    let named = [
        KeyCode::Esc,
        KeyCode::Esc,
        KeyCode::Enter,
        KeyCode::Tab,
        KeyCode::BackTab,
        KeyCode::Up,
        KeyCode::Down,
        KeyCode::Left,
        KeyCode::Right,
        KeyCode::End,
        KeyCode::PageDown,
        KeyCode::Backspace,
    ];
    for seed in 0..4 {
        let (home, mut random) = (Home::new(), rand_pcg::Pcg64::seed_from_u64(seed));
        let mut app = lived_in(&home);
        for _ in 0..700 {
            let screen = app.screen_of(80, 24);
            match random.random_range(0..100) {
                _ if screen.contains("Open it") || screen.contains("Add a file") => {
                    app.press(KeyCode::Esc)
                }
                0..50 => app.press(KeyCode::Char(*letters.choose(&mut random).unwrap())),
                50..85 => app.press(*named.choose(&mut random).unwrap()),
                85..93 => app.hear(KeyEvent::Press {
                    key: random.random_range(0..128),
                    velocity: 64,
                }),
                93..96 => app.play(&bars(ODE, random.random_range(1..5), 6)),
                _ => app.wait(random.random_range(0.0..25.0)),
            };
            let most = if random.random_bool(0.5) { 8 } else { 130 };
            let (columns, rows) = (
                random.random_range(1..most),
                random.random_range(1..most.min(40)),
            );
            assert_eq!(
                app.screen_of(columns, rows).lines().count(),
                usize::from(rows)
            );
        }
    }
}
