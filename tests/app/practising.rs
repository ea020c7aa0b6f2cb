//! The room, the timer, the plan and the ladder, by the keys that a learner presses.

use crossterm::event::{Event as TerminalEvent, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use etude::records::Mood;
use etude::score::{BarRange, Hands, Performance};
use etude::tui::{Effect, Event};
use jiff::SignedDuration;

use crate::support::{Headless, Home, ODE, SAILOR, bars, score};

/// Bars with every right-hand note of `bad` a semitone out.
fn fumbled(first: u32, bad: u32, last: u32) -> Performance {
    let mut score = score(ODE).excerpt(BarRange { first, last }).unwrap();
    let wrong: Vec<_> = score
        .notes
        .iter()
        .map(|note| score.bar_at(note.onset) == bad && note.hand == etude::score::Hand::Right)
        .collect();
    score
        .notes
        .iter_mut()
        .zip(wrong)
        .filter(|(_, wrong)| *wrong)
        .for_each(|(note, _)| note.pitch.alter -= 1);
    score.performed()
}

#[test]
fn homework_is_one_hand_some_bars_and_a_tempo() {
    let home = Home::new();
    let mut app = Headless::new(home.library());
    app.find(ODE)
        .keys("\nhhb40-50\n")
        .shows("It has only bars 1-")
        .keys("⎋b9-12\nT60\nPs")
        .shows("left hand")
        .shows("bars 9-12")
        .shows("60 BPM");
    let passage = score(ODE)
        .for_hands(Hands::Left)
        .excerpt(BarRange { first: 9, last: 12 })
        .unwrap()
        .performed();
    app.play(&passage)
        .play(&passage)
        .wait(1.0)
        .shows("Passes: ✓ ✓")
        .wait(6.0)
        .shows("Take kept: 100% right, bars 9-12, left hand");
    app.keys("⎋\n")
        .shows("no loop")
        .keys("P1")
        .shows("bars 9-12");
}

#[test]
fn one_key_from_the_results_loops_the_worst_bars_and_playing_goes_back_to_the_room() {
    let home = Home::new();
    let mut app = Headless::new(home.library());
    app.find(ODE)
        .keys("\n")
        .play(&fumbled(1, 6, 16))
        .wait(2.0)
        .shows("look at 6")
        .keys("w")
        .shows("bars 5-6");
    app.play(&bars(ODE, 5, 6))
        .keys("\n")
        .shows("100% right")
        .play(&bars(ODE, 5, 5))
        .shows("follow me");
}

#[test]
fn a_piece_for_one_hand_is_learned_on_its_second_good_day() {
    const TUNE: &str = "ode-to-joy-melody";
    let home = Home::new();
    let mut app = Headless::new(home.library());
    app.find(TUNE)
        .keys("\n")
        .play(&score(TUNE).performed())
        .wait(3.0)
        .keys("⎋⎋")
        .shows("learning");
    app.wait(86_400.0)
        .keys("\n")
        .play(&score(TUNE).performed())
        .wait(3.0)
        .keys("⎋⎋")
        .shows("learned");
}

#[test]
fn wait_mode_gets_no_mark_and_moves_no_level() {
    let home = Home::new();
    let mut app = Headless::new(home.library());
    app.find(SAILOR)
        .keys("\nm")
        .shows("wait for me")
        .play(&score(SAILOR).performed())
        .wait(3.0)
        .shows("No mark");
    app.keys("⎋⎋1").shows("Level 2.0");
}

#[test]
fn six_misses_of_a_bar_bring_an_offer_that_changes_nothing_unasked() {
    let home = Home::new();
    let mut app = Headless::new(home.library());
    app.find(ODE).keys("\n");
    for _ in 0..7 {
        app.play(&fumbled(12, 13, 13)).wait(1.0);
    }
    app.wait(6.0)
        .shows("1  Slower")
        .shows("hand alone")
        .shows("An easier version")
        .shows("A break")
        .shows("both hands")
        .shows("no loop")
        .lacks("▼ easier");
    app.keys("3")
        .shows("bars 13-14")
        .keys("!")
        .shows("A similar piece, but easier")
        .keys("4")
        .shows("▼ easier")
        .shows("easier than Ode to Joy");
}

#[test]
fn an_entry_takes_four_keys_and_releases_are_not_presses() {
    let home = Home::new();
    let mut app = Headless::new(home.library());
    app.keys("l2")
        .press(KeyEvent::new_with_kind(
            KeyCode::Char('2'),
            KeyModifiers::NONE,
            KeyEventKind::Release,
        ))
        .keys("p\n")
        .shows("Stop playing for today");
    app.keys("3\nm25\tyesterday 6pm\n")
        .send(Event::Terminal(TerminalEvent::Paste("Dy".into())));
    let entry = app.library.store.log().unwrap().remove(0);
    assert_eq!(
        (
            entry.rating,
            entry.mood,
            entry.minutes,
            entry.at.to_string().as_str()
        ),
        (Some(2), Some(Mood::Pain), 25.0, "2027-02-28T18:00:00Z")
    );
    app.keys("Dy").shows("Nothing here yet");
}

#[test]
fn a_piece_from_a_book_is_timed_with_a_metronome_and_pauses() {
    let home = Home::new();
    let mut app = Headless::new(home.library());
    app.shows("cannot hear you")
        .keys("2bLittle Waltz / Traditional\n2\n\nT72\ncb9-16\n");
    assert!(
        matches!(app.effects.last(), Some(Effect::Metronome(Some(metronome))) if metronome.bpm == 72.0)
    );
    app.wait(300.0)
        .keys(" ")
        .wait(900.0)
        .shows("05:00 paused")
        .keys(" ")
        .wait(60.0)
        .keys("\n4\n");
    let entry = app.library.store.log().unwrap().remove(0);
    assert_eq!(
        (entry.minutes, entry.bpm, entry.bars),
        (6.0, Some(72), Some(BarRange { first: 9, last: 16 }))
    );
}

#[test]
fn a_forgotten_timer_asks() {
    let home = Home::new();
    Headless::new(home.library()).keys("tq");
    let mut app = Headless::launch(
        home.library(),
        Headless::START + SignedDuration::from_hours(9),
    );
    app.shows("The timer ran for 9 h 00").keys("25\n3\n");
    let entry = app.library.store.log().unwrap().remove(0);
    assert_eq!(
        (entry.minutes, entry.at),
        (25.0, Headless::START + SignedDuration::from_mins(25))
    );
    assert_eq!(app.library.store.preferences().unwrap().timer, None);
}

#[test]
fn the_plan_goes_step_by_step_on_ratings_alone() {
    let home = Home::new();
    let mut app = Headless::new(home.library());
    app.keys("s")
        .shows("Warm-up (1 of 3)")
        .wait(400.0)
        .shows("time for the next")
        .keys("n3");
    app.shows("Your piece (2 of 3)")
        .wait(120.0)
        .keys("n4")
        .shows("Sight-reading (3 of 3)")
        .keys("n")
        .shows("today's plan done");
    assert_eq!(
        app.library
            .store
            .log()
            .unwrap()
            .iter()
            .map(|entry| entry.rating)
            .collect::<Vec<_>>(),
        [Some(3), Some(4)]
    );
}

#[test]
fn placement_climbs_with_a_good_reader_in_under_five_minutes() {
    let home = Home::new();
    let mut app = Headless::launch(home.library(), Headless::START);
    app.keys("⎋op");
    let mut levels = Vec::new();
    for step in 1..=6 {
        app.shows(&format!("Placement ({step} of 6)"));
        let excerpt = app
            .library
            .piece(&app.library.store.pieces().unwrap().pop().unwrap().id)
            .unwrap();
        let played = app.library.score(&excerpt).unwrap().performed();
        levels.push(excerpt.level());
        app.wait(20.0)
            .play(&played)
            .keys(if step == 1 { "⎋" } else { "" })
            .wait(2.0);
    }
    app.shows("placement done");
    assert!(
        levels[5] > levels[0] + 2.0 && app.now.clock.as_seconds() < 300.0,
        "{levels:?} in {:?}",
        app.now.clock
    );
}

#[test]
fn a_suggestion_is_previewed_dismissed_and_outranked_by_the_assignment() {
    let home = Home::new();
    let mut app = Headless::new(home.library());
    let first = etude::tui::Snapshot::load(&app.library, app.now.wall)
        .unwrap()
        .suggestions
        .remove(0)
        .piece;
    let name = app.library.piece(&first).unwrap().name();
    assert!(
        matches!(app.keys("p").effects.last(), Some(Effect::Schedule(cues)) if cues.len() > 20)
    );
    assert!(matches!(app.keys("⎋").effects.last(), Some(Effect::Hush)));
    app.keys("m")
        .shows(&format!("Like {name}"))
        .keys("⎋x⎋")
        .lacks(&name);
    app.find(SAILOR).keys("A1").shows("▸ Assigned");
}
