//! Turns MIDI bytes into paired notes and the events that give them meaning.

use midly::{Format, MetaMessage, Timing, TrackEventKind};

use super::events::{CONTROLLER, Event, Events, NOTE_OFF, NOTE_ON, PROGRAM};
use crate::formats::{ReadError, limits};
use crate::score::{Key, Metre, Pedal, Quarters, TempoMap, TempoSource};

const DRUM_CHANNEL: u8 = 9;

#[derive(Clone, Copy)]
pub struct RawNote {
    pub on: u64,
    pub off: u64,
    pub track: u16,
    pub channel: u8,
    pub key: u8,
    pub velocity: u8,
    /// The program of its channel, if its own track has set one.
    pub program: Option<u8>,
}

/// Times are in ticks, and text is not yet decoded.
#[derive(Default)]
pub struct Sequence<'a> {
    /// Track by track, each in order of onset. The drum channel is left out.
    pub notes: Vec<RawNote>,
    pub pedals: Vec<(u64, Pedal, bool)>,
    pub metres: Vec<(u64, Metre)>,
    pub keys: Vec<(u64, Key)>,
    /// What stands at the very start, where a tempo word would.
    pub words: Vec<&'a [u8]>,
    pub track_names: Vec<&'a [u8]>,
    /// The first program that each channel gets anywhere.
    pub programs: [Option<u8>; 16],
    /// Channels that GS, XG or GM2 messages turn into drums.
    pub drum_channels: [bool; 16],
    pub warnings: Vec<String>,
    pub ticks_a_quarter: f64,
    tempos: Vec<(u64, f64)>,
    smpte: bool,
}

impl<'a> Sequence<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, ReadError> {
        limits::COMPACT_MEGABYTES.check(bytes.len() >> 20)?;
        refuse_impossible_frame_rate(bytes)?;
        let unreadable = |error: midly::Error| ReadError::Midi(error.kind().message().into());
        let (header, tracks) = midly::parse(bytes).map_err(unreadable)?;
        let mut sequence = Self {
            notes: Vec::with_capacity((bytes.len() / 7).min(1 << 16)),
            ..Self::default()
        };
        (sequence.ticks_a_quarter, sequence.smpte) = match header.timing {
            Timing::Metrical(ticks) => (ticks.as_int().into(), false),
            Timing::Timecode(rate, ticks) => (
                f64::from(rate.as_f32()) * f64::from(ticks) * 60.0 / TempoMap::DEFAULT_BPM,
                true,
            ),
        };
        if sequence.ticks_a_quarter == 0.0 {
            return Err(ReadError::Midi(
                "its header gives zero ticks to a beat".into(),
            ));
        }
        let announced = tracks.size_hint().0;
        let mut start = 0;
        for events in tracks {
            limits::PARTS.check(sequence.track_names.len() + 1)?;
            let end = sequence.read_track(events.map_err(unreadable)?.unread(), start)?;
            if header.format == Format::Sequential {
                start = end;
            }
        }
        let found = sequence.track_names.len();
        if found == 0 {
            return Err(ReadError::Midi("it has no tracks".into()));
        } else if found < announced {
            sequence.warnings.push(format!(
                "only {found} of its {announced} tracks are there; the file is cut short or damaged"
            ));
        }
        Ok(sequence)
    }

    pub fn quarters(&self, ticks: u64) -> Quarters {
        Quarters::from_f64(ticks as f64 / self.ticks_a_quarter)
    }

    /// `None` if the file gives no tempo.
    pub fn tempo(&self) -> Option<TempoMap> {
        let changes = self
            .tempos
            .iter()
            .filter(|_| !self.smpte)
            .map(|&(at, bpm)| (self.quarters(at), bpm));
        (self.smpte || !self.tempos.is_empty()).then(|| TempoMap::new(changes, TempoSource::Marked))
    }

    /// Returns the tick at which the track ends.
    fn read_track(&mut self, bytes: &'a [u8], start: u64) -> Result<u64, ReadError> {
        let track = self.track_names.len();
        self.track_names.push(&[]);
        let mut pairing = Pairing::new(self.notes.len(), bytes.len() / 6);
        let mut programs = [None; 16];
        let (mut now, mut ended) = (start, false);
        let mut events = Events::new(bytes);
        for (delta, event) in &mut events {
            now += u64::from(delta);
            let (channel, kind, number, value) = match event {
                Event::Channel([status, number, value]) => {
                    (status & 0xf, status >> 4, number, value)
                }
                Event::Other(event) => {
                    ended |= matches!(event, TrackEventKind::Meta(MetaMessage::EndOfTrack));
                    self.read_other(event, now, track);
                    continue;
                }
            };
            match kind {
                _ if channel == DRUM_CHANNEL => {}
                NOTE_ON if value > 0 => {
                    limits::NOTES.check(self.notes.len() + 1)?;
                    pairing.press(channel, number);
                    self.notes.push(RawNote {
                        on: now,
                        off: u64::MAX,
                        track: track as u16,
                        channel,
                        key: number,
                        velocity: value,
                        program: programs[usize::from(channel)],
                    });
                }
                NOTE_ON | NOTE_OFF => {
                    if let Some(index) = pairing.release(channel, number) {
                        self.notes[index].off = now;
                    }
                }
                PROGRAM => {
                    programs[usize::from(channel)] = Some(number);
                    self.programs[usize::from(channel)].get_or_insert(number);
                }
                CONTROLLER => match Pedal::from_controller(number) {
                    Some(pedal) => self.pedals.push((now, pedal, value >= 64)),
                    None if number == 0 => {
                        self.drum_channels[usize::from(channel)] = matches!(value, 120 | 127)
                    }
                    None => {}
                },
                _ => {}
            }
        }
        limits::QUARTERS.check((now as f64 / self.ticks_a_quarter) as usize)?;
        for note in self.notes[pairing.first..]
            .iter_mut()
            .filter(|note| note.off == u64::MAX)
        {
            note.off = now;
        }
        // More than one broken event, and not mere padding.
        let damaged = events.unread.iter().filter(|byte| **byte > 0).count() > 8;
        if damaged || !ended {
            let beat = (now as f64 / self.ticks_a_quarter).round();
            let state = if damaged {
                "is damaged"
            } else {
                "is cut short"
            };
            self.warnings.push(format!(
                "track {} {state} after {beat} beats, so later notes may be missing",
                track + 1
            ));
        }
        Ok(now)
    }

    fn read_other(&mut self, event: TrackEventKind<'a>, now: u64, track: usize) {
        match event {
            TrackEventKind::Meta(MetaMessage::Tempo(micros)) => {
                self.tempos.push((now, 60e6 / f64::from(micros.as_int())))
            }
            TrackEventKind::Meta(MetaMessage::TimeSignature(beats @ 1.., power @ 0..=7, ..)) => {
                self.metres.push((
                    now,
                    Metre {
                        beats: beats.into(),
                        unit: 1 << power,
                    },
                ));
            }
            TrackEventKind::Meta(MetaMessage::KeySignature(fifths @ -7..=7, minor)) => {
                self.keys.push((now, Key { fifths, minor }))
            }
            TrackEventKind::Meta(MetaMessage::TrackName(name))
                if self.track_names[track].is_empty() =>
            {
                self.track_names[track] = name;
            }
            TrackEventKind::Meta(MetaMessage::Marker(text) | MetaMessage::Text(text))
                if now == 0 && self.words.len() < 16 =>
            {
                self.words.push(text);
            }
            // Roland GS "use for rhythm part". Its parts are numbered 10, 1-9, 11-16.
            TrackEventKind::SysEx(
                &[0x41, _, 0x42, 0x12, 0x40, part @ 0x11..=0x1f, 0x15, map, ..],
            ) => {
                self.drum_channels[usize::from(part - 0x10) - usize::from(part < 0x1a)] = map > 0;
            }
            _ => {}
        }
    }
}

/// The notes of one track that are still sounding, oldest first for each channel and key.
struct Pairing {
    /// Index of the track's first note. The other fields count from it, plus one.
    first: usize,
    queues: [(u32, u32); 16 * 128],
    next: Vec<u32>,
}

impl Pairing {
    fn new(first: usize, expected: usize) -> Self {
        let mut next = Vec::with_capacity(expected + 1);
        next.push(0);
        Self {
            first,
            queues: [(0, 0); 16 * 128],
            next,
        }
    }

    fn press(&mut self, channel: u8, key: u8) {
        let note = self.next.len() as u32;
        self.next.push(0);
        let (oldest, newest) = &mut self.queues[usize::from(channel) * 128 + usize::from(key)];
        if *oldest == 0 {
            *oldest = note
        } else {
            self.next[*newest as usize] = note
        }
        *newest = note;
    }

    fn release(&mut self, channel: u8, key: u8) -> Option<usize> {
        let (oldest, _) = &mut self.queues[usize::from(channel) * 128 + usize::from(key)];
        let note = (*oldest as usize).checked_sub(1)?;
        *oldest = self.next[note + 1];
        Some(self.first + note)
    }
}

/// midly overflows on a frame rate of -128.
fn refuse_impossible_frame_rate(bytes: &[u8]) -> Result<(), ReadError> {
    // A file has one header, but midly parses any that it meets.
    let mut headers = memchr::memmem::find_iter(bytes, b"MThd");
    if headers.any(|start| bytes.get(start + 12) == Some(&0x80)) {
        return Err(ReadError::Midi(
            "its header gives an impossible frame rate".into(),
        ));
    }
    Ok(())
}
