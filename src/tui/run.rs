//! The loop: wait for an event, take the rest, carry out the effects, draw once.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use jiff::Timestamp;

use super::app::{App, Exit, Launch};
use super::effect::Effect;
use super::event::{Event, Now, Source};
use super::snapshot::Snapshot;
use super::terminal::{self, Terminal};
use super::worker::Workers;
use super::{Look, sound_settings};
use crate::config::{ConfigError, Paths, Settings};
use crate::device::{Clock, MidiIn, Replay, Sound};
use crate::library::{Library, LibraryError};
use crate::score::Micros;

const FRAME: Micros = Micros(1_000_000 / 60);
/// Frames may come closer together for a moment, so that a note is never kept waiting for one.
const BURST: Micros = Micros(FRAME.0 * 6);

#[derive(Debug, thiserror::Error)]
pub enum TuiError {
    #[error("the app needs a terminal; `etude --help` lists the commands that do not")]
    NoTerminal,
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error(transparent)]
    Library(#[from] LibraryError),
    #[error("the terminal failed: {0}")]
    Terminal(#[from] std::io::Error),
    #[error("stopped by a fault in Etude; what was saved is safe. {0}")]
    Fault(String),
    #[error("the last changes were not saved: {0}")]
    Unsaved(String),
}

pub fn run(paths: &Paths, settings: &Settings, mut launch: Launch) -> Result<(), TuiError> {
    if !terminal::is_interactive() {
        return Err(TuiError::NoTerminal);
    }
    let (sender, events) = mpsc::channel();
    let fault = report_panics(sender.clone());
    forward_signals(sender.clone())?;
    let mut paths = paths.clone();
    let mut reader = None;
    loop {
        let library = Library::open(&paths, settings)?;
        let data = Snapshot::load(&library, Timestamp::now())?;
        let app = App::new(
            Look::load(&paths, settings, data.history.preferences.theme.as_deref())?,
            &library,
            data,
        );
        let runtime = Runtime::start(&library, &app, &sender)?;
        let terminal = Terminal::enter(&paths.data().join("etude.log"))?;
        reader.get_or_insert_with(|| forward_keys(sender.clone()));
        // Unwinding drops the terminal and the sound, so the fault is told on a restored screen.
        let turn = std::panic::AssertUnwindSafe(|| {
            runtime.serve(app, terminal, std::mem::take(&mut launch), &events)
        });
        let exit = std::panic::catch_unwind(turn).unwrap_or(Ok(Exit::Quit));
        match (fault.get(), exit?) {
            (Some(fault), _) => return Err(TuiError::Fault(fault.clone())),
            (None, Exit::Quit) => return Ok(()),
            (None, Exit::Unsaved(why)) => return Err(TuiError::Unsaved(why)),
            (None, Exit::Profile(name)) => paths = paths.for_profile(Some(&name))?,
        }
        // These answer the profile that has closed.
        events.try_iter().for_each(drop);
    }
}

struct Runtime {
    clock: Clock,
    events: Sender<Event>,
    replay: Option<Replay>,
    keyboard: MidiIn,
    /// Opened with the first sound, so that a silent app leaves the audio device alone.
    sound: Option<Sound>,
    settings: Settings,
    workers: Workers,
}

impl Runtime {
    fn start(library: &Library, app: &App, events: &Sender<Event>) -> Result<Self, TuiError> {
        let (clock, settings) = (Clock::start(), library.settings.clone());
        let port = settings
            .keyboard
            .port
            .clone()
            .or(app.preferences.port.clone());
        let keyboard = MidiIn::start(clock, port, forward_input(Source::Keyboard, events.clone()));
        Ok(Self {
            clock,
            events: events.clone(),
            replay: None,
            keyboard,
            sound: None,
            settings,
            workers: Workers::start(library, events)?,
        })
    }

    fn serve(
        mut self,
        mut app: App,
        mut terminal: Terminal,
        launch: Launch,
        events: &Receiver<Event>,
    ) -> Result<Exit, TuiError> {
        let effects = app.start(launch, self.now());
        self.carry_out(effects);
        let (mut paid_until, mut changed) = (Micros::ZERO, true);
        let mut broken = None;
        let mut sound_problem = None;
        loop {
            if let Some(exit) = app.exit() {
                return broken.map_or(Ok(exit), |error| Err(TuiError::Terminal(error)));
            }
            if changed && broken.is_none() && self.clock.now() >= paid_until - BURST {
                (paid_until, changed) = (paid_until.max(self.clock.now()) + FRAME, false);
                broken = terminal.draw(|frame| app.draw(frame)).err();
                if broken.is_some() {
                    let _ = self.events.send(Event::Terminate);
                }
            }
            let frame = (changed && broken.is_none()).then_some(paid_until - BURST);
            let wait = frame
                .into_iter()
                .chain(app.next_wake())
                .min()
                .map_or(Duration::MAX, |moment| self.clock.until(moment));
            for event in [events.recv_timeout(wait).unwrap_or(Event::Wake)]
                .into_iter()
                .chain(events.try_iter())
            {
                let effects = app.update(event, self.now());
                self.carry_out(effects);
                changed = true;
            }
            let problem = self.sound.as_ref().and_then(Sound::problem);
            if problem != sound_problem {
                sound_problem = problem.clone();
                problem.map(|problem| self.events.send(Event::NoSound(problem)));
            }
        }
    }

    fn now(&self) -> Now {
        Now {
            wall: Timestamp::now(),
            clock: self.clock.now(),
        }
    }

    fn sound(&mut self) -> &Sound {
        self.sound
            .get_or_insert_with(|| Sound::start(self.clock, sound_settings(&self.settings)))
    }

    fn carry_out(&mut self, effects: Vec<Effect>) {
        for effect in effects {
            match effect {
                Effect::Job(lane, job) => self.workers.send(lane, job),
                Effect::CancelLongJob => self.workers.cancel(),
                Effect::WarmSound => drop(self.sound()),
                Effect::SoundKey(event) => self.sound().key(event),
                Effect::Schedule(cues) => self.sound().schedule(&cues),
                Effect::Hush => self.sound.iter().for_each(Sound::hush),
                Effect::Metronome(None) => {
                    self.sound.iter().for_each(|sound| sound.metronome(None))
                }
                Effect::Metronome(metronome) => self.sound().metronome(metronome),
                Effect::PreferPort(name) => self.keyboard.prefer(name),
                Effect::Replay(replay) => {
                    self.replay = None;
                    self.replay = replay.map(|(source, played)| {
                        Replay::start(
                            self.clock,
                            &played,
                            1.0,
                            forward_input(source, self.events.clone()),
                        )
                    });
                }
            }
        }
    }
}

fn forward_input(
    source: Source,
    events: Sender<Event>,
) -> impl Fn(crate::device::InputEvent) + Send + Sync {
    move |event| drop(events.send(Event::Input(source, event)))
}

fn forward_keys(events: Sender<Event>) {
    std::thread::spawn(move || {
        while crossterm::event::read()
            .is_ok_and(|event| events.send(Event::Terminal(event)).is_ok())
        {}
        events.send(Event::Terminate).ok()
    });
}

#[cfg(unix)]
fn forward_signals(events: Sender<Event>) -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    std::thread::spawn(move || {
        signals
            .forever()
            .try_for_each(|_| events.send(Event::Terminate).ok())
    });
    Ok(())
}

#[cfg(not(unix))]
fn forward_signals(_events: Sender<Event>) -> std::io::Result<()> {
    Ok(())
}

/// A panic on any thread closes the app in good order. Its message is kept for afterwards.
fn report_panics(events: Sender<Event>) -> Arc<OnceLock<String>> {
    let fault = Arc::new(OnceLock::new());
    let kept = Arc::clone(&fault);
    std::panic::set_hook(Box::new(move |panic| {
        kept.get_or_init(|| crate::text::one_line(&panic.to_string()));
        let _ = events.send(Event::Terminate);
    }));
    fault
}
