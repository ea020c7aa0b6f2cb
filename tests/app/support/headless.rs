//! The app with no terminal, threads or devices: jobs run in place, and time moves when told to.

use std::collections::VecDeque;

use crossterm::event::{Event as TerminalEvent, KeyCode, KeyEvent as TypedKey};
use etude::device::{InputEvent, InputStatus};
use etude::library::Library;
use etude::score::{KeyEvent, Micros, Performance};
use etude::tui::{App, Effect, Event, Launch, Look, Now, Snapshot, Source};
use jiff::{SignedDuration, Timestamp};
use ratatui::Terminal;
use ratatui::backend::TestBackend;

pub struct Headless {
    pub app: App,
    pub library: Library,
    pub now: Now,
    /// Every effect but the jobs.
    pub effects: Vec<Effect>,
}

impl Headless {
    /// A Monday evening.
    pub const START: Timestamp = Timestamp::constant(1_803_924_000, 0);

    /// Past the welcome, for a learner of level 2 whose piano has speakers.
    pub fn new(library: Library) -> Self {
        library
            .store
            .change_preferences(|set| {
                (set.welcomed, set.starting_level, set.sound_keys) = (true, Some(2.0), Some(false))
            })
            .unwrap();
        Self::launch(library, Self::START)
    }

    pub fn launch(library: Library, wall: Timestamp) -> Self {
        let look = Look::load(&library.paths, &library.settings, None).unwrap();
        let app = App::new(look, &library, Snapshot::load(&library, wall).unwrap());
        let mut headless = Self {
            app,
            library,
            now: Now {
                wall,
                clock: Micros::ZERO,
            },
            effects: Vec::new(),
        };
        let effects = headless.app.start(Launch::default(), headless.now);
        headless.carry_out(effects);
        headless
    }

    pub fn send(&mut self, event: Event) -> &mut Self {
        let effects = self.app.update(event, self.now);
        self.carry_out(effects);
        self
    }

    fn carry_out(&mut self, effects: Vec<Effect>) {
        let mut effects = VecDeque::from(effects);
        while let Some(effect) = effects.pop_front() {
            match effect {
                Effect::Job(lane, mut job) => effects.extend(self.app.update(
                    Event::Done(lane, job(&self.library, &|_, _| true)),
                    self.now,
                )),
                other => self.effects.push(other),
            }
        }
    }

    pub fn press(&mut self, key: impl Into<TypedKey>) -> &mut Self {
        self.send(Event::Terminal(TerminalEvent::Key(key.into())))
    }

    /// Types `keys`, in which a line end is Enter, a tab is Tab and `⎋` is Esc.
    pub fn keys(&mut self, keys: &str) -> &mut Self {
        keys.chars().fold(self, |headless, key| {
            headless.press(match key {
                '\n' => KeyCode::Enter,
                '\t' => KeyCode::Tab,
                '⎋' => KeyCode::Esc,
                letter => KeyCode::Char(letter),
            })
        })
    }

    /// Puts the library's cursor on a piece.
    pub fn find(&mut self, id: &str) -> &mut Self {
        let name = self.library.piece(id).unwrap().name();
        self.keys(&format!("2⎋/{name}\n"))
    }

    /// Moves time on to `moment`, waking the app whenever it asks.
    fn pass_until(&mut self, moment: Micros) {
        while self.now.clock < moment {
            let next = self.app.next_wake().map_or(moment, |wake| {
                wake.clamp(self.now.clock + Micros(1), moment)
            });
            self.now = Now {
                wall: self.now.wall + SignedDuration::from_micros((next - self.now.clock).0),
                clock: next,
            };
            self.send(Event::Wake);
        }
    }

    pub fn wait(&mut self, seconds: f64) -> &mut Self {
        self.pass_until(self.now.clock + Micros::from_seconds(seconds));
        self
    }

    pub fn plug_in(&mut self, port: Option<&str>) -> &mut Self {
        let status = InputStatus {
            ports: port.iter().map(|port| port.to_string()).collect(),
            connected: port.map(Into::into),
            problem: None,
        };
        self.send(Event::Input(Source::Keyboard, InputEvent::Status(status)))
    }

    pub fn hear(&mut self, event: KeyEvent) -> &mut Self {
        self.send(Event::Input(
            Source::Keyboard,
            InputEvent::Key(self.now.clock, event),
        ))
    }

    pub fn play(&mut self, played: &Performance) -> &mut Self {
        let start = self.now.clock;
        for (at, event) in played.events() {
            self.pass_until(start + at);
            self.hear(event);
        }
        self
    }

    pub fn screen_of(&self, columns: u16, rows: u16) -> String {
        let mut terminal = Terminal::new(TestBackend::new(columns, rows)).unwrap();
        let frame = terminal.draw(|frame| self.app.draw(frame)).unwrap();
        let line = |cells: &[ratatui::buffer::Cell]| {
            cells
                .iter()
                .map(|cell| cell.symbol())
                .collect::<String>()
                .trim_end()
                .to_owned()
                + "\n"
        };
        frame
            .buffer
            .content
            .chunks(columns.into())
            .map(line)
            .collect()
    }

    #[track_caller]
    pub fn shows(&mut self, words: &str) -> &mut Self {
        let screen = self.screen_of(100, 32);
        assert!(screen.contains(words), "{words:?} is not in\n{screen}");
        self
    }

    #[track_caller]
    pub fn lacks(&mut self, words: &str) -> &mut Self {
        let screen = self.screen_of(100, 32);
        assert!(!screen.contains(words), "{words:?} is in\n{screen}");
        self
    }
}
