//! The keys of the practice room.

use super::Music;
use crate::practice::{Room, Setup};
use crate::records::typed;
use crate::score::{BarRange, Hands, Repeats};
use crate::tui::action::Action;
use crate::tui::app::App;
use crate::tui::dialogs::{LogForm, Menu, Prompt};

const SPEED_STEP: f64 = 0.05;

impl App {
    pub(in crate::tui) fn act_on_practice(&mut self, action: Action) {
        let Some(practice) = &mut self.practice else {
            return;
        };
        practice.by_ear = false;
        let (now, piece) = (self.now.clock, practice.piece.clone());
        let stepped = |steps: f64| {
            move |setup: &mut Setup| {
                setup.speed = ((setup.speed / SPEED_STEP).round() + steps) * SPEED_STEP
            }
        };
        match action {
            Action::Back => self.leave_room(),
            Action::StartStop => self.in_room(|room| {
                if room.needs_ticks() {
                    room.stop()
                } else {
                    room.start(now)
                }
            }),
            Action::Restart => self.in_room(Room::restart),
            Action::Skip => self.in_room(|room| room.skip(now)),
            Action::PreviousBar => self.in_room(|room| room.seek_bars(-1)),
            Action::NextBar => self.in_room(|room| room.seek_bars(1)),
            Action::Finish => self.show_latest_results(),
            Action::Mode => self.change_setup(|setup| setup.mode = setup.mode.next()),
            Action::Hands => self.change_setup(|setup| {
                setup.hands = match setup.hands {
                    Hands::Both => Hands::Right,
                    Hands::Right => Hands::Left,
                    Hands::Left => Hands::Both,
                }
            }),
            Action::More => self.change_setup(stepped(1.0)),
            Action::Less => self.change_setup(stepped(-1.0)),
            Action::Click => self.change_setup(|setup| setup.metronome ^= true),
            Action::Ramp => self.change_setup(|setup| setup.ramp ^= true),
            Action::Accompany => self.change_setup(|setup| setup.accompany ^= true),
            Action::View => {
                let view = self.preferences.view.next();
                self.prefer(move |preferences| preferences.view = view);
            }
            Action::NoteNames => {
                let on = !self.preferences.note_names;
                self.prefer(move |preferences| preferences.note_names = on);
            }
            Action::Tempo => self.ask_tempo(),
            Action::Loop => self.ask_bars(),
            Action::Passages => self.offer_passages(),
            Action::Repeats => self.switch_repeats(),
            Action::Timer => self.open_timer(&piece),
            Action::Log => self.log_room(),
            _ => {}
        }
    }

    pub(in crate::tui) fn change_setup(&mut self, change: impl FnOnce(&mut Setup)) {
        let Some(practice) = &mut self.practice else {
            return;
        };
        let mut setup = practice.room.setup().clone();
        let task = |setup: &Setup| (setup.mode, setup.hands, setup.passage);
        change(&mut setup);
        if task(&setup) != task(practice.room.setup()) {
            practice.passes.clear();
            self.end_take();
        }
        self.in_room(|room| room.set_up(setup));
    }

    /// Practice that Etude could not hear is worth asking about.
    fn leave_room(&mut self) {
        if self
            .unheard_practice()
            .is_some_and(|entry| entry.minutes >= 2.0)
            && self.preferences.timer.is_none()
        {
            self.log_room();
        }
        self.programme = None;
        self.close_practice();
    }

    fn log_room(&mut self) {
        self.pause_practice();
        self.end_take();
        let form = self.practice.as_ref().map(|practice| {
            LogForm::new(self, &practice.piece.name(), self.entry_for(practice), None)
        });
        self.dialog = form.map(Into::into);
    }

    fn ask_tempo(&mut self) {
        self.show(Prompt::new(
            "Tempo",
            "Clicks of the metronome a minute.",
            |app, text| {
                let bpm = f64::from(typed::tempo(text)?);
                let marked = app.practice.as_ref().map_or(bpm, |practice| {
                    practice
                        .room
                        .score()
                        .beats_a_minute(practice.room.playhead())
                });
                app.change_setup(|setup| setup.speed = bpm / marked);
                Ok(())
            },
        ));
    }

    fn ask_bars(&mut self) {
        let Some(score) = self
            .practice
            .as_ref()
            .map(|practice| practice.room.score().clone())
        else {
            return;
        };
        let whole = score.bar_range();
        self.show(Prompt::new("Loop", format!("Printed bar numbers, such as 9-16. It has {whole}. Leave it empty for the whole piece."), move |app, text| {
            let bars = typed::any_bars(text)?.map(|bars| BarRange { last: bars.last.min(whole.last).max(bars.first), ..bars });
            if bars.is_some_and(|bars| score.find_bars(bars).is_none()) { return Err(format!("It has only {whole}")); }
app.change_setup(|setup| setup.passage = bars); Ok(())
        }));
    }

    fn offer_passages(&mut self) {
        let Some(practice) = &self.practice else {
            return;
        };
        let (id, current) = (practice.piece.id.clone(), practice.room.setup().passage);
        let saved = self
            .data
            .shelf
            .get(&id)
            .map(|piece| piece.marks.passages.clone())
            .unwrap_or_default();
        let choose =
            |passage| move |app: &mut App| app.change_setup(|setup| setup.passage = passage);
        let hint = if current.is_none() {
            format!(
                "Set a loop with {}, and you can save it here.",
                self.key_for(Action::Loop)
            )
        } else {
            String::new()
        };
        let menu = Menu::new("Passages")
            .text(hint)
            .item('0', "The whole piece", choose(None));
        let mut menu = ('1'..='9')
            .zip(saved.iter().rev())
            .fold(menu, |menu, (key, bars)| {
                menu.item(key, bars.to_string(), choose(Some(*bars)))
            });
        match current {
            Some(bars) if saved.contains(&bars) => {
                menu = menu.item('D', format!("Forget {bars}"), move |app| {
                    app.mark(
                        &id,
                        move |marks| marks.passages.retain(|saved| *saved != bars),
                        "Forgotten.".into(),
                    )
                })
            }
            Some(bars) => {
                menu = menu.item('s', format!("Save {bars}"), move |app| {
                    app.mark(
                        &id,
                        move |marks| marks.passages.push(bars),
                        format!("Saved {bars}."),
                    )
                })
            }
            None => {}
        }
        self.show(menu);
    }

    fn switch_repeats(&mut self) {
        let Some(practice) = &self.practice else {
            return;
        };
        let (piece, setup) = (practice.piece.clone(), practice.room.setup().clone());
        let repeats = match practice.repeats {
            Some(Repeats::Taken) => Repeats::Skipped,
            Some(Repeats::Skipped) => Repeats::Taken,
            None => return self.say("It has no repeats."),
        };
        self.end_take();
        self.ask(
            move |library| Music::load(library, piece.clone(), repeats),
            |app, music| app.enter_room(music, setup),
        );
    }
}
