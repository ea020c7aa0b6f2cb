//! The app's state, and where each event goes.

use crossterm::event::{Event as TerminalEvent, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use super::Look;
use super::action::{Action, Screen};
use super::dialogs::{Dialog, Menu};
use super::ear::Ear;
use super::effect::Effect;
use super::event::{Event, Now, Source};
use super::jobs::Jobs;
use super::programme::Programme;
use super::screens::{Details, Journal, LibraryTab, Practice, Results, TimerPage, Today};
use super::snapshot::Snapshot;
use super::widgets::Cursor;
use crate::config::Settings;
use crate::library::Library;
use crate::practice::Setup;
use crate::records::{Calendar, Preferences};
use crate::score::{Micros, Performance};

const LONGEST_SAVE: Micros = Micros::from_millis(15_000);

/// What the command line asked for.
#[derive(Default)]
pub struct Launch {
    pub piece: Option<String>,
    pub replay: Option<Performance>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Exit {
    Quit,
    /// With the reason that saving failed.
    Unsaved(String),
    Profile(String),
}

/// A line for the learner. It goes with their next key, or once they have had time to read it. A
/// problem waits for a key or a note.
pub struct Notice {
    pub text: String,
    pub is_problem: bool,
    pub read_by: Micros,
}

pub struct App {
    pub(super) look: Look,
    pub(super) settings: Settings,
    pub(super) profile: Option<String>,
    pub(super) calendar: Calendar,
    pub(super) now: Now,
    pub(super) data: Snapshot,
    /// Ahead of the database by the saves that are under way.
    pub(super) preferences: Preferences,
    pub(super) tab: Screen,
    pub(super) today: Today,
    pub(super) library: LibraryTab,
    pub(super) journal: Journal,
    pub(super) progress: Cursor,
    pub(super) details: Option<Details>,
    pub(super) practice: Option<Practice>,
    pub(super) results: Option<Results>,
    pub(super) latest_results: Option<Results>,
    /// What a replay has taken the place of.
    pub(super) before_playback: Option<(Option<Practice>, Option<Results>)>,
    pub(super) timer: Option<TimerPage>,
    pub(super) programme: Option<Programme>,
    pub(super) dialog: Option<Dialog>,
    pub(super) notice: Option<Notice>,
    pub(super) ear: Ear,
    /// When the preview that is playing ends.
    pub(super) preview_ends: Option<Micros>,
    pub(super) jobs: Jobs,
    pub(super) effects: Vec<Effect>,
    /// With the moment at which to stop waiting for the saves.
    leaving: Option<(Exit, Micros)>,
}

impl App {
    pub fn new(look: Look, library: &Library, data: Snapshot) -> Self {
        Self {
            look,
            settings: library.settings.clone(),
            profile: library.paths.profile.clone(),
            calendar: library.calendar(),
            now: Now::default(),
            preferences: data.history.preferences.clone(),
            data,
            tab: Screen::Today,
            today: Today::default(),
            library: LibraryTab::default(),
            journal: Journal::default(),
            progress: Cursor::default(),
            details: None,
            practice: None,
            results: None,
            latest_results: None,
            before_playback: None,
            timer: None,
            programme: None,
            dialog: None,
            notice: None,
            ear: Ear::default(),
            preview_ends: None,
            jobs: Jobs::default(),
            effects: Vec::new(),
            leaving: None,
        }
    }

    pub fn start(&mut self, Launch { piece, replay }: Launch, now: Now) -> Vec<Effect> {
        self.now = now;
        if piece.is_none() && replay.is_none() {
            self.welcome();
            self.ask_about_forgotten_timer();
        }
        let play_in = move |app: &mut Self| {
            app.effects
                .extend(replay.map(|played| Effect::Replay(Some((Source::StandIn, played)))))
        };
        match piece {
            Some(id) => self.practise_then(&id, Setup::default(), play_in),
            None => play_in(self),
        }
        self.do_chores();
        std::mem::take(&mut self.effects)
    }

    pub fn update(&mut self, event: Event, now: Now) -> Vec<Effect> {
        if self.calendar.day_of(now.wall) != self.calendar.day_of(self.now.wall) {
            self.jobs.is_stale = true;
        }
        self.now = now;
        match event {
            Event::Terminal(TerminalEvent::Key(key)) if key.kind != KeyEventKind::Release => {
                self.press(key)
            }
            Event::Terminal(TerminalEvent::Paste(text)) => self.paste(&text),
            Event::Terminal(_) | Event::Wake => {}
            Event::Input(source, event) => self.hear(source, event),
            Event::Done(lane, result) => self.job_done(lane, result),
            Event::Progress(done, total) => self
                .jobs
                .busy
                .iter_mut()
                .for_each(|busy| busy.progress = Some((done, total))),
            Event::SaveWaiting(why) => self.jobs.save_problem = Some(why),
            Event::Outdated => self.jobs.is_stale = true,
            Event::NoSound(problem) => self.say(problem),
            Event::Terminate => self.leave(Exit::Quit),
        }
        self.preview_ends.take_if(|end| *end <= now.clock);
        self.notice
            .take_if(|notice| !notice.is_problem && notice.read_by <= now.clock);
        self.tick_practice();
        self.tick_ear();
        self.refresh_if_stale();
        std::mem::take(&mut self.effects)
    }

    /// When something will change by itself. `None` while the app is idle.
    pub fn next_wake(&self) -> Option<Micros> {
        [
            self.practice_wake(),
            self.ear_wake(),
            self.timer_wake(),
            self.programme_wake(),
            self.notice
                .as_ref()
                .filter(|notice| !notice.is_problem)
                .map(|notice| notice.read_by),
            self.preview_ends,
            self.leaving.as_ref().map(|(_, deadline)| *deadline),
        ]
        .into_iter()
        .flatten()
        .min()
    }

    /// Set once the app is closing, and all is saved that can be.
    pub fn exit(&self) -> Option<Exit> {
        let (exit, deadline) = self.leaving.clone()?;
        let too_slow = (self.now.clock >= deadline).then(|| "saving took too long".into());
        if self.jobs.are_settled() {
            Some(exit)
        } else {
            self.jobs
                .save_problem
                .clone()
                .or(too_slow)
                .map(Exit::Unsaved)
        }
    }

    pub fn screen(&self) -> Screen {
        let pages = [
            (self.timer.is_some(), Screen::Timer),
            (self.results.is_some(), Screen::Results),
            (self.practice.is_some(), Screen::Practice),
            (self.details.is_some(), Screen::Details),
        ];
        pages
            .into_iter()
            .find(|(is_open, _)| *is_open)
            .map_or(self.tab, |(_, screen)| screen)
    }

    pub(super) fn say(&mut self, text: impl ToString) {
        let text = text.to_string();
        let read_by = self.now.clock + Micros::from_millis(3000 + 80 * text.len() as i64);
        self.notice = Some(Notice {
            text,
            is_problem: false,
            read_by,
        });
    }

    pub(super) fn complain(&mut self, problem: impl ToString) {
        self.say(problem);
        self.notice
            .iter_mut()
            .for_each(|notice| notice.is_problem = true);
    }

    /// The key for `action` on the screen that is showing.
    pub(super) fn key_for(&self, action: Action) -> String {
        self.look.keymap.key(self.screen(), action)
    }

    fn press(&mut self, key: KeyEvent) {
        self.notice = None;
        if (key.code, key.modifiers) == (KeyCode::Char('c'), KeyModifiers::CONTROL) {
            self.quit(Exit::Quit);
        } else if let Some(dialog) = self.dialog.take() {
            self.press_in_dialog(dialog, key);
        } else if !self.press_in_search(key)
            && !self.press_on_computer_piano(key)
            && let Some(action) = self.look.keymap.action(self.screen(), key)
        {
            self.act(action);
        }
    }

    fn act(&mut self, action: Action) {
        let tab = Screen::TABS
            .iter()
            .position(|(tab, _)| *tab == self.tab)
            .unwrap_or(0);
        if let Some((tab, _)) = Screen::TABS.iter().find(|(_, shows)| *shows == action) {
            return self.show_tab(*tab);
        }
        match (action, self.screen()) {
            (Action::Quit, _) => self.quit(Exit::Quit),
            (Action::Help, _) => self.dialog = Some(Dialog::Help(0)),
            (Action::Options, _) => self.show_options(),
            (Action::Frustrated, _) => self.offer_ladder("Let's make it easier", None),
            (Action::Listening, _) => self.switch_listening(),
            (Action::ComputerPiano, _) => self.start_computer_piano(),
            (Action::NextTab, _) => self.show_tab(Screen::TABS[(tab + 1) % Screen::TABS.len()].0),
            (Action::PreviousTab, _) => {
                self.show_tab(Screen::TABS[(tab + Screen::TABS.len() - 1) % Screen::TABS.len()].0)
            }
            (Action::Easier, _) => self.switch_easier(!self.data.is_easier, None),
            (Action::NextStep, _) => self.next_step(),
            (Action::Back, _) if self.stop_something() => {}
            (_, Screen::Today) => self.act_on_today(action),
            (_, Screen::Library) => self.act_on_library(action),
            (_, Screen::Log) => self.act_on_journal(action),
            (_, Screen::Progress) => self.act_on_progress(action),
            (_, Screen::Details) => self.act_on_details(action),
            (_, Screen::Practice) => self.act_on_practice(action),
            (_, Screen::Timer) => self.act_on_timer(action),
            (_, Screen::Results) => self.act_on_results(action),
        }
    }

    /// Stops a preview, a replay or a long job. False if there was none.
    fn stop_something(&mut self) -> bool {
        self.stop_preview() || self.stop_playback() || self.cancel_job()
    }

    /// Closes every page, and shows a tab.
    pub(super) fn show_tab(&mut self, tab: Screen) {
        self.close_timer();
        self.close_practice();
        (self.details, self.results, self.programme, self.tab) = (None, None, None, tab);
        self.list_rows();
    }

    /// Brings the lists into line with the snapshot.
    pub(super) fn list_rows(&mut self) {
        match self.tab {
            Screen::Library => self.list_library(),
            Screen::Log => self.list_journal(),
            _ => {}
        }
    }

    pub(super) fn quit(&mut self, exit: Exit) {
        let Some(why) = &self.jobs.save_problem else {
            return self.leave(exit);
        };
        let menu =
            Menu::new("Not saved yet")
                .text(why)
                .item('w', "Wait: Etude keeps trying", |_| {});
        self.show(menu.item('q', "Quit, and lose what is not saved", |app| {
            app.leave(exit)
        }));
    }

    fn leave(&mut self, exit: Exit) {
        self.end_take();
        self.effects
            .extend([Effect::CancelLongJob, Effect::Replay(None), Effect::Hush]);
        self.leaving = Some((exit, self.now.clock + LONGEST_SAVE));
    }
}
