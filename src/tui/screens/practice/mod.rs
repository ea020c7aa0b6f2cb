//! The practice room on screen: opening it, and passing notes and time to it.

mod controls;
mod view;

use std::collections::VecDeque;
use std::sync::Arc;

use jiff::Timestamp;

use crate::config::SparePedal;
use crate::library::{Library, LibraryError};
use crate::listen::{Struggle, StruggleWatch};
use crate::notation::Engraving;
use crate::practice::{Mode, Pass, Room, RoomEvent, Setup, Switch};
use crate::records::{LogEntry, Origin, Piece};
use crate::score::{KeyEvent, Micros, Repeats, Score};
use crate::tui::action::Action;
use crate::tui::app::App;
use crate::tui::effect::Effect;
use crate::tui::ladder::struggle_in_words;

const TICK: Micros = Micros(1_000_000 / 30);
/// The follower is lost when it matches under half of this many notes.
const RECENT_NOTES: usize = 14;
/// A room left open for longer than this was not practised in all the while.
const LONGEST_MINUTES: f64 = 120.0;

pub struct Practice {
    pub piece: Piece,
    pub room: Room,
    engraving: Arc<Engraving>,
    /// `None` if the piece has none.
    repeats: Option<Repeats>,
    /// Whether Etude opened it on hearing the piece, and the learner has not touched it since.
    pub by_ear: bool,
    /// Time since then is in no take and no entry.
    pub accounted_until: Timestamp,
    has_heard: bool,
    matches: VecDeque<bool>,
    passes: Vec<Pass>,
    watch: StruggleWatch,
    /// Noticed, and not yet offered help with.
    pub struggle: Option<Struggle>,
}

/// What takes time to make, and so is made by a job.
pub struct Music {
    piece: Piece,
    score: Arc<Score>,
    engraving: Arc<Engraving>,
    repeats: Option<Repeats>,
}

impl Music {
    pub fn load(library: &Library, piece: Piece, repeats: Repeats) -> Result<Self, LibraryError> {
        let written = library.score(&piece)?;
        let score = written.unfolded(repeats);
        Ok(Self {
            piece,
            engraving: Arc::new(Engraving::of(&score)),
            score: Arc::new(score),
            repeats: written.route.map(|_| repeats),
        })
    }
}

impl Practice {
    pub fn is_lost(&self) -> bool {
        self.matches.len() >= RECENT_NOTES / 2
            && 2 * self.matches.iter().filter(|matched| **matched).count() < self.matches.len()
    }

    pub fn is_on_the_clock(&self) -> bool {
        self.room.is_running() && matches!(self.room.setup().mode, Mode::InTime | Mode::Listen)
    }
}

impl App {
    pub(in crate::tui) fn practise(&mut self, id: &str, setup: Setup) {
        self.practise_then(id, setup, |_| {});
    }

    /// Opens the room, or the timer for a piece on paper.
    pub(in crate::tui) fn practise_then(
        &mut self,
        id: &str,
        setup: Setup,
        then: impl FnOnce(&mut App) + Send + 'static,
    ) {
        self.stop_preview();
        self.end_take();
        let (id, known) = (
            id.to_owned(),
            self.data
                .shelf
                .get(id)
                .filter(|piece| piece.playable())
                .cloned(),
        );
        let repeats = self
            .practice
            .as_ref()
            .filter(|practice| practice.piece.id == id)
            .and_then(|practice| practice.repeats)
            .unwrap_or_default();
        let load = move |library: &Library| {
            let piece = known.clone().map_or_else(|| library.piece(&id), Ok)?;
            Ok((
                piece
                    .has_score()
                    .then(|| Music::load(library, piece.clone(), repeats))
                    .transpose()?,
                piece,
            ))
        };
        self.ask(load, |app, (music, piece)| match music {
            Some(music) => {
                app.enter_room(music, setup);
                then(app);
            }
            None if piece.origin == Origin::Catalogue => app.offer_fetch(&piece, |app, piece| {
                app.practise_then(&piece.id, setup, then)
            }),
            None => {
                app.close_practice();
                app.results = None;
                app.open_timer(&piece);
                then(app);
            }
        });
    }

    pub(in crate::tui) fn enter_room(
        &mut self,
        Music {
            piece,
            score,
            engraving,
            repeats,
        }: Music,
        setup: Setup,
    ) {
        self.close_timer();
        self.effects
            .extend(self.practice.take().map(|_| Effect::Hush));
        let keyboard = &self.settings.keyboard;
        let pedal = keyboard.restart_pedal.map(|pedal| match pedal {
            SparePedal::Left => Switch::SoftPedal,
            SparePedal::Middle => Switch::MiddlePedal,
        });
        let setup = Setup {
            range: self.preferences.scope().range,
            latency: self.latency(),
            restart_by: keyboard.restart_key.map(Switch::Key).or(pedal),
            ..setup
        };
        self.jobs.is_stale |= self.data.shelf.get(&piece.id).is_none();
        self.results = None;
        self.practice = Some(Practice {
            piece,
            room: Room::new(score, setup),
            engraving,
            repeats,
            by_ear: false,
            accounted_until: self.now.wall,
            has_heard: false,
            matches: VecDeque::new(),
            passes: Vec::new(),
            watch: StruggleWatch::new(),
            struggle: None,
        });
    }

    /// Opens the room on the take that is being played, and catches up with it.
    pub(in crate::tui) fn open_room_by_ear(&mut self, piece: Piece) {
        self.ask(
            move |library| Music::load(library, piece.clone(), Repeats::Taken),
            |app, music| {
                let Some(recording) = app
                    .ear
                    .recording
                    .as_ref()
                    .filter(|recording| recording.take.piece.as_ref() == Some(&music.piece.id))
                else {
                    return;
                };
                let so_far: Vec<_> = recording
                    .events
                    .iter()
                    .map(|(at, event)| (recording.began + *at, *event))
                    .collect();
                app.say(format!("That sounds like {}.", music.piece.name()));
                app.enter_room(
                    music,
                    Setup {
                        accompany: false,
                        ..Setup::default()
                    },
                );
                let Some(practice) = &mut app.practice else {
                    return;
                };
                (practice.by_ear, practice.has_heard) = (true, true);
                so_far
                    .into_iter()
                    .for_each(|(at, event)| drop(practice.room.key(at, event)));
            },
        );
    }

    pub(in crate::tui) fn close_practice(&mut self) {
        if self.practice.is_some() {
            self.end_take();
            self.practice = None;
            self.effects.push(Effect::Hush);
        }
    }

    /// The time in the room, as an entry, if Etude has heard none of it.
    pub(in crate::tui) fn unheard_practice(&self) -> Option<LogEntry> {
        self.practice
            .as_ref()
            .filter(|practice| !practice.has_heard)
            .map(|practice| self.entry_for(practice))
    }

    fn entry_for(&self, practice: &Practice) -> LogEntry {
        let minutes = (self
            .now
            .wall
            .duration_since(practice.accounted_until)
            .as_secs_f64()
            / 60.0)
            .max(0.0);
        let setup = practice.room.setup();
        let bpm = (setup.metronome || setup.mode == Mode::InTime)
            .then(|| practice.room.bpm().round() as u16);
        LogEntry {
            at: self.now.wall,
            piece: Some(practice.piece.id.clone()),
            minutes: if minutes > LONGEST_MINUTES {
                0.0
            } else {
                minutes
            },
            bars: setup.passage,
            bpm,
            ..LogEntry::default()
        }
    }

    pub(in crate::tui) fn play_in_room(&mut self, at: Micros, event: KeyEvent) {
        self.in_room(|room| room.key(at, event));
    }

    pub(in crate::tui) fn pause_practice(&mut self) {
        self.in_room(Room::stop);
    }

    pub(in crate::tui) fn tick_practice(&mut self) {
        let now = self.now.clock;
        self.in_room(|room| {
            if room.needs_ticks() {
                room.tick(now)
            } else {
                Vec::new()
            }
        });
    }

    pub(in crate::tui) fn practice_wake(&self) -> Option<Micros> {
        self.practice
            .as_ref()
            .filter(|practice| practice.room.needs_ticks())
            .map(|_| self.now.clock + TICK)
    }

    /// Does something in the room, and deals with what comes of it.
    fn in_room(&mut self, act: impl FnOnce(&mut Room) -> Vec<RoomEvent>) {
        let Some(practice) = &mut self.practice else {
            return;
        };
        let mut noticed = None;
        for event in act(&mut practice.room) {
            match event {
                RoomEvent::Cues(cues) => self.effects.push(Effect::Schedule(cues)),
                RoomEvent::Hush => self.effects.push(Effect::Hush),
                RoomEvent::Heard(..) if self.ear.is_playing_back => {}
                RoomEvent::Heard(at, key, heard) => {
                    practice.has_heard |= self.ear.recording.is_some();
                    practice
                        .matches
                        .push_front(heard.note.is_some() || heard.excused);
                    practice.matches.truncate(RECENT_NOTES);
                    noticed = practice
                        .watch
                        .observe(practice.room.score(), at, key, &heard)
                        .or(noticed);
                }
                RoomEvent::PassEnded(pass) => {
                    practice.passes.push(pass);
                    self.notice.take_if(|_| practice.struggle.is_none());
                }
                RoomEvent::SpeedChanged(_) => {}
                RoomEvent::Finished => self
                    .ear
                    .recording
                    .iter_mut()
                    .for_each(|recording| recording.finished_at = Some(recording.take.notes)),
            }
        }
        practice.struggle = noticed.or(practice.struggle);
        if let Some(struggle) = noticed {
            self.say(format!(
                "{}. Stop, or press {}, for ways to make it easier.",
                struggle_in_words(struggle).trim_end_matches('?'),
                self.key_for(Action::Frustrated)
            ));
        }
    }

    /// Help is offered in the silence, never over the playing.
    pub(in crate::tui) fn take_ended_in_room(&mut self) {
        let Some(practice) = &mut self.practice else {
            return;
        };
        practice.matches.clear();
        if let Some(struggle) = practice
            .watch
            .take_ended(self.now.clock)
            .or(practice.struggle.take())
            .filter(|_| self.dialog.is_none())
        {
            self.offer_ladder(&struggle_in_words(struggle), struggle.bars);
        }
    }
}
