//! Sitting down and playing, from any screen.

use etude::score::{KeyEvent, Micros, Pedal};
use etude::tui::Effect;

use crate::support::{Headless, Home, ODE, SAILOR, bars, new_piece, score};

const PRESS: KeyEvent = KeyEvent::Press {
    key: 60,
    velocity: 70,
};

fn sounded_keys(app: &mut Headless) -> usize {
    app.effects
        .drain(..)
        .filter(|effect| matches!(effect, Effect::SoundKey(KeyEvent::Press { .. })))
        .count()
}

#[test]
fn playing_from_the_middle_opens_the_piece_and_silence_shows_the_results() {
    let home = Home::new();
    let mut app = Headless::new(home.library());
    app.keys("4")
        .play(&bars(SAILOR, 9, 14))
        .shows("Drunken Sailor")
        .shows("follow me")
        .shows("● recording");
    app.wait(6.0)
        .shows("100% right")
        .shows("bars 9-14")
        .keys("3")
        .keys("4");
    assert_eq!(
        app.library
            .store
            .log()
            .unwrap()
            .iter()
            .map(|entry| (entry.rating, entry.take))
            .collect::<Vec<_>>(),
        [(Some(4), Some(1))]
    );
    app.play(&bars(ODE, 1, 8))
        .wait(6.0)
        .shows("Ode to Joy")
        .shows("The first take like this");
    app.play(&bars(ODE, 1, 8)).wait(6.0).shows("Last like it");
}

#[test]
fn notes_are_saved_within_a_second_and_idling_is_not_practice() {
    let home = Home::new();
    let mut app = Headless::new(home.library());
    assert_eq!(app.app.next_wake(), None);
    app.hear(PRESS).wait(0.5);
    assert_eq!(app.library.store.performance(1).unwrap().notes.len(), 1);
    let played = bars(ODE, 1, 4);
    app.hear(KeyEvent::Release { key: 60 })
        .play(&played)
        .wait(600.0)
        .hear(KeyEvent::Pedal {
            pedal: Pedal::Sustain,
            down: true,
        });
    let takes = app.library.store.takes().unwrap();
    assert!(
        takes.len() == 1 && (takes[0].seconds - 0.5 - played.end().as_seconds()).abs() < 0.1,
        "{takes:?}"
    );
    assert_eq!(app.app.next_wake(), None);
}

#[test]
fn the_off_switch_records_nothing_and_is_remembered() {
    let home = Home::new();
    Headless::new(home.library()).keys("L");
    let mut app = Headless::new(home.library());
    app.shows("recording off")
        .play(&bars(ODE, 1, 8))
        .wait(10.0)
        .shows("Play next");
    assert_eq!(app.library.store.takes().unwrap(), []);
}

#[test]
fn free_play_is_graded_leads_the_suggestions_and_can_become_a_piece() {
    let home = Home::new();
    let (mut app, played) = (
        Headless::new(home.library()),
        new_piece("", 4.0, 7).performed(),
    );
    app.play(&played)
        .shows("about level")
        .wait(6.0)
        .shows("Free play")
        .shows("About level");
    app.keys("SMy own tune\n")
        .shows("My own tune")
        .shows("% right")
        .keys("⎋");
    app.play(&played).shows("My own tune").shows("follow me");
}

#[test]
fn new_music_that_begins_like_a_known_tune_stays_free_play() {
    let home = Home::new();
    let mut app = Headless::new(home.library());
    for seed in 0..24 {
        app.play(&new_piece("", (seed % 6) as f32, seed).performed())
            .wait(6.0);
    }
    let takes = app.library.store.takes().unwrap();
    let named: Vec<_> = takes
        .iter()
        .filter_map(|take| take.piece.as_ref())
        .collect();
    assert!(takes.len() == 24 && named.is_empty(), "{named:?}");
}

#[test]
fn a_wrong_note_in_every_bar_does_not_lose_the_piece() {
    let home = Home::new();
    let (mut app, mut played) = (Headless::new(home.library()), bars(SAILOR, 1, 14));
    for note in played.notes.iter_mut().skip(3).step_by(6) {
        note.key += 1;
    }
    app.play(&played).shows("Drunken Sailor").shows("follow me");
}

#[test]
fn the_learner_corrects_the_piece_and_the_rating_follows() {
    let home = Home::new();
    let mut app = Headless::new(home.library());
    app.play(&bars(ODE, 1, 8))
        .wait(6.0)
        .keys("5code to joy right hand\n")
        .shows("for right hand")
        .shows("[5 easy]");
    let history = app.library.history().unwrap();
    assert_eq!(
        [
            history.takes[0].piece.as_deref(),
            history.log[0].piece.as_deref()
        ],
        [Some("ode-to-joy-melody"); 2]
    );
}

#[test]
fn playing_never_takes_the_screen_from_someone_who_is_typing() {
    let home = Home::new();
    let mut app = Headless::new(home.library());
    app.keys("l\thalf a no")
        .play(&bars(ODE, 1, 8))
        .wait(6.0)
        .keys("te\n");
    let history = app.library.history().unwrap();
    assert_eq!(
        (
            history.log[0].note.as_str(),
            history.takes[0].piece.as_deref()
        ),
        ("half a note", Some(ODE))
    );
}

#[test]
fn a_cable_that_falls_out_keeps_the_take() {
    let home = Home::new();
    let mut app = Headless::new(home.library());
    app.plug_in(Some("Stage Piano"))
        .play(&bars(ODE, 1, 4))
        .plug_in(None)
        .shows("Stage Piano has gone")
        .wait(2.0);
    app.plug_in(Some("Stage Piano"))
        .play(&bars(ODE, 5, 8))
        .wait(6.0)
        .shows("100% right")
        .shows("bars 1-8");
    assert_eq!(
        app.library.store.preferences().unwrap().port.as_deref(),
        Some("Stage Piano")
    );
}

#[test]
fn a_new_keyboard_sounds_at_once_and_is_asked_about_once() {
    let home = Home::new();
    let mut app = Headless::launch(home.library(), Headless::START);
    app.keys("3").hear(PRESS).shows("make its own sound?");
    assert_eq!(sounded_keys(&mut app), 1);
    app.keys("y")
        .shows("lowest key")
        .hear(KeyEvent::Press {
            key: 36,
            velocity: 70,
        })
        .hear(KeyEvent::Press {
            key: 96,
            velocity: 70,
        })
        .shows("61 keys, C2 to C7");
    assert_eq!(sounded_keys(app.hear(PRESS).lacks("own sound")), 0);
}

#[test]
fn an_old_take_is_replayed_without_being_recorded_again() {
    let home = Home::new();
    let mut app = Headless::new(home.library());
    app.play(&score(ODE).performed())
        .wait(6.0)
        .keys("⎋3\n")
        .shows("100% right")
        .keys("p")
        .shows("▸ replay");
    let Some(Effect::Replay(Some((source, played)))) = app.effects.pop() else {
        panic!("no replay")
    };
    for (at, event) in played
        .events()
        .into_iter()
        .filter(|(at, _)| *at < Micros::from_millis(5000))
    {
        app.send(etude::tui::Event::Input(
            source,
            etude::device::InputEvent::Key(at, event),
        ));
    }
    app.shows("◆")
        .keys("⎋")
        .shows("How did it feel?")
        .wait(30.0);
    assert_eq!(app.library.store.takes().unwrap().len(), 1);
}

#[test]
fn an_arrangement_is_told_from_those_that_begin_like_it() {
    let home = Home::new();
    let mut app = Headless::new(home.library());
    for texture in [
        "bass",
        "chords",
        "broken-chords",
        "harmony",
        "flowing",
        "recital",
    ] {
        let id = format!("amazing-grace-{texture}");
        app.play(&bars(&id, 1, 12))
            .wait(6.0)
            .shows("100% right")
            .keys("⎋⎋");
        let takes = app.library.history().unwrap().takes;
        assert_eq!(takes.last().unwrap().piece, Some(id));
    }
}
