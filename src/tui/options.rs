//! The options menu, and the few questions that Etude asks once.

use super::action::Screen;
use super::app::{App, Exit};
use super::dialogs::{Dialog, Menu, Prompt};
use super::effect::Effect;
use super::terminal::colours;
use super::theme::Theme;
use crate::coach::Step;
use crate::config::Paths;
use crate::practice::{Cue, RangeLearner};
use crate::score::{KeyEvent, KeyRange, Micros, Pedal, Pitch};

impl App {
    pub(super) fn welcome(&mut self) {
        if !self.preferences.welcomed
            && self.data.history.log.is_empty()
            && self.data.history.takes.is_empty()
        {
            self.prefer(|preferences| preferences.welcomed = true);
            self.ask_level("Welcome to Etude");
        }
    }

    fn ask_level(&mut self, title: &str) {
        let words = |grade: u8| match grade {
            0 => "Just beginning".into(),
            9 => "Diploma".into(),
            _ => format!("Grade {grade}"),
        };
        let menu = Menu::new(title)
            .text("Roughly what do you play? Etude finds out the rest as you go.")
            .fleeting();
        let answer = |grade: u8| {
            move |app: &mut App| {
                app.prefer(move |preferences| {
                    preferences.starting_level = Some(f32::from(grade).max(0.3))
                })
            }
        };
        self.show(('0'..='9').zip(0..).fold(menu, |menu, (key, grade)| {
            menu.item(key, words(grade), answer(grade))
        }));
    }

    pub(super) fn show_options(&mut self) {
        let keyboard = self.ear.status.connected.as_deref().unwrap_or("none");
        let range = range_in_words(self.preferences.instrument.unwrap_or(KeyRange::PIANO));
        let sounds = if self.preferences.sound_keys == Some(false) {
            "no"
        } else {
            "yes"
        };
        let menu = Menu::new("Options")
            .item('m', format!("MIDI keyboard: {keyboard}"), Self::choose_port)
            .item('r', format!("Its range: {range}"), |app| {
                app.dialog = Some(Dialog::Range(RangeLearner::default()))
            })
            .item(
                's',
                format!("The computer sounds its keys: {sounds}"),
                Self::ask_about_speakers,
            )
            .item('n', "Play a test note", Self::play_test_note)
            .item(
                'd',
                format!("Measure the latency: {} ms", self.latency().0 / 1000),
                Self::measure_latency,
            )
            .item('t', "Theme", Self::choose_theme)
            .item('l', "Say roughly what level I am", |app| {
                app.ask_level("Your level")
            })
            .item(
                'p',
                "Find my level: a placement test of four minutes",
                |app| app.start_programme(Step::placement()),
            )
            .item(
                'u',
                format!(
                    "Profile: {}",
                    self.profile.as_deref().unwrap_or(Paths::DEFAULT_PROFILE)
                ),
                Self::choose_profile,
            );
        self.show(menu);
    }

    fn play_test_note(&mut self) {
        let at = |millis| self.now.clock + Micros::from_millis(millis);
        let note = [
            Cue::key(
                at(200),
                KeyEvent::Press {
                    key: 69,
                    velocity: 90,
                },
            ),
            Cue::key(at(1500), KeyEvent::Release { key: 69 }),
        ];
        self.effects.push(Effect::Schedule(note.into()));
        self.say("That is the A above middle C. If you hear nothing, `etude doctor` says why.");
    }

    fn choose_port(&mut self) {
        let choose = |port: Option<String>| {
            move |app: &mut App| {
                app.effects.push(Effect::PreferPort(port.clone()));
                app.prefer(move |preferences| preferences.port.clone_from(&port));
            }
        };
        let menu = Menu::new("MIDI keyboard")
            .text(self.ear.status.problem.clone().unwrap_or_default())
            .item('0', "Whichever is played first", choose(None));
        self.show(
            ('1'..='9')
                .zip(&self.ear.status.ports)
                .fold(menu, |menu, (key, port)| {
                    menu.item(key, port, choose(Some(port.clone())))
                }),
        );
    }

    pub(super) fn ask_about_speakers(&mut self) {
        let answer = |sound_keys: bool| {
            move |app: &mut App| {
                if app.preferences.sound_keys.is_none() && app.preferences.instrument.is_none() {
                    app.dialog = Some(Dialog::Range(RangeLearner::default()));
                }
                // The computer must let go of what it is sounding, since it may never hear the release.
                let pedal = KeyEvent::Pedal {
                    pedal: Pedal::Sustain,
                    down: false,
                };
                app.effects.extend(
                    app.ear
                        .held
                        .iter()
                        .map(|&key| KeyEvent::Release { key })
                        .chain([pedal])
                        .map(Effect::SoundKey),
                );
                app.prefer(move |preferences| preferences.sound_keys = Some(sound_keys));
            }
        };
        self.show(
            Menu::new("Does your keyboard make its own sound?")
                .item('y', "Yes: the computer keeps quiet", answer(false))
                .item('n', "No: the computer plays what I play", answer(true)),
        );
    }

    pub(super) fn set_range(&mut self, range: KeyRange) {
        self.dialog = None;
        self.prefer(move |preferences| preferences.instrument = Some(range));
        self.change_setup(|setup| setup.range = range);
        self.say(format!(
            "{}. Notes beyond them are played for you.",
            range_in_words(range)
        ));
    }

    fn choose_theme(&mut self) {
        self.ask(
            |library| Ok(Theme::names(&library.paths.themes())),
            |app, names| {
                let menu = Menu::new("Theme").text(if app.settings.theme.is_some() {
                    "The theme in settings.toml comes back at the next start."
                } else {
                    ""
                });
                app.show(
                    ('1'..='9')
                        .chain('a'..='i')
                        .zip(names)
                        .fold(menu, |menu, (key, name)| {
                            menu.item(key, name.clone(), |app| app.use_theme(name))
                        }),
                );
            },
        );
    }

    fn use_theme(&mut self, name: String) {
        let wanted = name.clone();
        self.ask(
            move |library| {
                Ok(Theme::load(
                    Some(&wanted),
                    &library.paths.themes(),
                    colours(),
                ))
            },
            |app, theme| match theme {
                Ok(theme) => {
                    app.look.theme = theme;
                    app.prefer(move |preferences| preferences.theme = Some(name.clone()));
                }
                Err(error) => app.complain(error),
            },
        );
    }

    fn choose_profile(&mut self) {
        let menu = Menu::new("Profile").text("Each profile has its own library and history.");
        let menu = ('1'..='9')
            .zip(self.data.profiles.clone())
            .fold(menu, |menu, (key, name)| {
                menu.item(key, name.clone(), |app| app.quit(Exit::Profile(name)))
            });
        self.show(menu.item('n', "A new one", |app| {
            app.show(Prompt::new("New profile", "Whose is it?", |app, name| {
                let name = Paths::profile_name(name).map_err(|error| error.to_string())?;
                app.show_tab(Screen::Today);
                app.quit(Exit::Profile(name));
                Ok(())
            }));
        }));
    }
}

pub fn range_in_words(range: KeyRange) -> String {
    format!(
        "{} keys, {} to {}",
        range.highest - range.lowest + 1,
        Pitch::spelled(range.lowest, 0),
        Pitch::spelled(range.highest, 0)
    )
}
