//! Holds what is scheduled, and opens and closes the outputs as they are needed.

use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rustysynth::SoundFont;

use super::{MidiOut, MixerCommand, SoundSettings, Speaker, load_soundfont};
use crate::device::check::Problem;
use crate::device::{Clock, Metronome};
use crate::practice::{Cue, CueSound};
use crate::score::{KeyEvent, Micros};

/// How early the mixer is given a cue: more than the delay of Bluetooth headphones.
const LOOKAHEAD: Micros = Micros::from_millis(500);
/// A note or click that is this late, because a device was slow to open, is better left out.
const STALE: Micros = Micros::from_millis(500);
/// After so long a silence the sound device is closed, and costs nothing until the next note.
const SPEAKER_IDLE: Micros = Micros::from_millis(60_000);
/// After so long a silence MIDI out is opened afresh, since replugging breaks it without a word.
const MIDI_IDLE: Micros = Micros::from_millis(3_000);
/// Between tries to open an output that failed.
const RETRY: Micros = Micros::from_millis(5_000);
/// Between looks at a sound device that is in use.
const WATCH: Micros = Micros::from_millis(1_000);
/// How long the mixer is given to make room for more cues.
const BACK_OFF: Micros = Micros::from_millis(5);

pub enum Request {
    Key(Micros, KeyEvent),
    Schedule(Vec<Cue>),
    Metronome(Option<Metronome>),
    Hush,
}

/// Cues by time, and at one time in the order given.
#[derive(Default)]
struct Timetable {
    cues: BTreeMap<(Micros, u64), CueSound>,
    added: u64,
}

impl Timetable {
    fn add(&mut self, cue: Cue) {
        self.added += 1;
        self.cues.insert((cue.at, self.added), cue.sound);
    }

    fn next(&self) -> Option<Micros> {
        self.cues.first_key_value().map(|((at, _), _)| *at)
    }

    /// The first cue within `ahead` of `now`. Stale releases still count, or notes would hang.
    fn take(&mut self, now: Micros, ahead: Micros) -> Option<Cue> {
        while self.next()? <= now + ahead {
            let ((at, _), sound) = self.cues.pop_first()?;
            if at > now - STALE || !strikes(sound) {
                return Some(Cue { at, sound });
            }
        }
        None
    }
}

fn strikes(sound: CueSound) -> bool {
    matches!(
        sound,
        CueSound::Click { .. } | CueSound::Key(KeyEvent::Press { .. })
    )
}

/// An output that is opened when it is needed.
struct Output<Device> {
    device: Option<Device>,
    failure: Option<(Micros, Problem)>,
    last_used: Micros,
}

impl<Device> Output<Device> {
    const CLOSED: Self = Self {
        device: None,
        failure: None,
        last_used: Micros::ZERO,
    };

    fn need(&mut self, now: Micros, open: impl FnOnce() -> Result<Device, Problem>) {
        self.last_used = now;
        let may_try = (self.failure.as_ref()).is_none_or(|(at, _)| now - *at >= RETRY);
        if self.device.is_none() && may_try {
            (self.device, self.failure) = match open() {
                Ok(device) => (Some(device), None),
                Err(problem) => (None, Some((now, problem))),
            };
        }
    }

    fn problem(&self) -> Option<&Problem> {
        self.failure.as_ref().map(|(_, problem)| problem)
    }
}

pub struct Conductor {
    clock: Clock,
    settings: SoundSettings,
    font: Result<Option<Arc<SoundFont>>, Problem>,
    speaker: Output<Speaker>,
    midi: Output<MidiOut>,
    for_speaker: Timetable,
    for_midi: Timetable,
    metronome: Option<Metronome>,
}

impl Conductor {
    pub fn new(clock: Clock, settings: SoundSettings) -> Self {
        let font = load_soundfont(settings.soundfont.as_deref());
        let mut conductor = Self {
            clock,
            settings,
            font: font.map(|font| font.map(|(_, font)| font)),
            speaker: Output::CLOSED,
            midi: Output::CLOSED,
            for_speaker: Timetable::default(),
            for_midi: Timetable::default(),
            metronome: None,
        };
        conductor.need_midi();
        conductor.need_speaker();
        conductor
    }

    /// Runs until `requests` is hung up, keeping `problem` up to date.
    pub fn serve(mut self, requests: &Receiver<Request>, problem: &Mutex<Option<String>>) {
        loop {
            let wake = [self.run_midi(), self.run_speaker()].into_iter().flatten();
            let wait = wake.min().map_or(Duration::MAX, |at| self.clock.until(at));
            if let Ok(mut problem) = problem.lock() {
                let worst = self.speaker.problem().or(self.midi.problem());
                *problem = worst.or(self.font.as_ref().err()).map(Problem::to_string);
            }
            match requests.recv_timeout(wait) {
                Ok(request) => self.handle(request),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    fn handle(&mut self, request: Request) {
        match request {
            Request::Key(at, event) => {
                if self.clock.now() - at < STALE || !strikes(CueSound::Key(event)) {
                    self.need_speaker();
                    self.tell_mixer(MixerCommand::Key(event));
                }
            }
            Request::Schedule(cues) => {
                self.need_midi();
                for cue in cues {
                    match (cue.sound, &self.midi.device) {
                        (CueSound::Key(_), Some(_)) => self.for_midi.add(cue),
                        _ => self.for_speaker.add(cue),
                    }
                }
            }
            Request::Metronome(metronome) => {
                self.metronome = metronome;
                self.tell_mixer(MixerCommand::Metronome(metronome));
            }
            Request::Hush => {
                (self.for_speaker, self.for_midi) = Default::default();
                self.tell_mixer(MixerCommand::Hush);
                if let Some(port) = &mut self.midi.device {
                    port.release_all();
                }
            }
        }
    }

    fn tell_mixer(&mut self, command: MixerCommand) {
        if let Some(speaker) = &mut self.speaker.device {
            speaker.send(command);
        }
    }

    fn need_speaker(&mut self) {
        self.speaker.device.take_if(|speaker| speaker.has_failed());
        self.speaker.need(self.clock.now(), || {
            let font = self.font.as_ref().ok().and_then(Option::as_ref);
            let mut speaker = Speaker::open(self.clock, font, self.settings.volume)?;
            speaker.send(MixerCommand::Metronome(self.metronome));
            Ok(speaker)
        });
    }

    fn need_midi(&mut self) {
        if let Some(name) = &self.settings.midi_out {
            self.midi.need(self.clock.now(), || MidiOut::open(name));
        }
    }

    /// Sends the notes that are due, and says when there is next something to do.
    fn run_midi(&mut self) -> Option<Micros> {
        let (port, now) = (self.midi.device.as_mut()?, self.clock.now());
        while let Some(cue) = self.for_midi.take(now, Micros::ZERO) {
            if let CueSound::Key(event) = cue.sound {
                port.play(event);
                self.midi.last_used = now;
            }
        }
        if self.for_midi.next().is_some() || !port.is_silent() {
            return self.for_midi.next();
        }
        let closing = self.midi.last_used + MIDI_IDLE;
        self.midi.device.take_if(|_| now >= closing);
        (now < closing).then_some(closing)
    }

    /// Hands over the cues that are near, and says when there is next something to do.
    fn run_speaker(&mut self) -> Option<Micros> {
        let in_use = self.metronome.is_some() || self.for_speaker.next().is_some();
        if in_use {
            self.need_speaker();
        }
        let now = self.clock.now();
        while self.speaker.device.as_ref().is_none_or(Speaker::has_room)
            && let Some(cue) = self.for_speaker.take(now, LOOKAHEAD)
        {
            self.tell_mixer(MixerCommand::Cue(cue));
        }
        if in_use {
            let next = self.for_speaker.next().map(|at| at - LOOKAHEAD);
            return Some(
                next.unwrap_or(now + WATCH)
                    .clamp(now + BACK_OFF, now + WATCH),
            );
        }
        let closing = self.speaker.last_used + SPEAKER_IDLE;
        self.speaker.device.take_if(|_| now >= closing);
        self.speaker.device.as_ref().map(|_| closing)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stale_notes_are_left_out_but_never_their_releases() {
        let (key, velocity) = (60, 80);
        let press = |at| Cue::key(Micros::from_millis(at), KeyEvent::Press { key, velocity });
        let release = |at| Cue::key(Micros::from_millis(at), KeyEvent::Release { key });
        let mut timetable = Timetable::default();
        for cue in [
            press(9_000),
            release(5_000),
            press(5_000),
            press(0),
            release(1),
        ] {
            timetable.add(cue);
        }
        let due = std::iter::from_fn(|| timetable.take(Micros::from_millis(4_900), LOOKAHEAD));
        assert_eq!(
            due.collect::<Vec<_>>(),
            [release(1), release(5_000), press(5_000)]
        );
    }

    #[test]
    fn an_output_that_failed_is_tried_again_after_a_while() {
        let mut output = Output::CLOSED;
        output.need(Micros::ZERO, || Err(Problem::new("Gone.", "Plug it in.")));
        output.need(RETRY / 2, || Ok(()));
        assert_eq!(output.problem().unwrap().to_string(), "Gone. Plug it in.");
        output.need(RETRY, || Ok(()));
        assert_eq!((output.device, output.problem()), (Some(()), None));
    }
}
