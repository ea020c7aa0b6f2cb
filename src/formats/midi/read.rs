//! A MIDI file as a score, or as a performance.

use std::collections::BTreeMap;

use super::bars::measures;
use super::sequence::{RawNote, Sequence};
use crate::formats::{Document, Instrument, Part, ReadError, limits, spelling, tempo_words};
use crate::score::{
    Hand, HandSource, Micros, Note, PedalChange, Performance, Pitch, PlayedNote, Quarters,
    TempoMap, Timing,
};
use crate::text::searchable;

/// Every pitched note with its time, and any warnings.
pub fn read_performance(bytes: &[u8]) -> Result<(Performance, Vec<String>), ReadError> {
    let sequence = Sequence::parse(bytes)?;
    let tempo = sequence
        .tempo()
        .unwrap_or(TempoMap::steady(TempoMap::DEFAULT_BPM));
    let mut clock = TickClock::new(&tempo, sequence.ticks_a_quarter);
    let pitched = sequence
        .notes
        .iter()
        .filter(|note| !sequence.drum_channels[usize::from(note.channel)]);
    let mut notes = Vec::with_capacity(sequence.notes.len());
    notes.extend(pitched.map(|note| PlayedNote {
        onset: clock.at(note.on),
        release: clock.at(note.off),
        key: note.key,
        velocity: note.velocity,
    }));
    // Each track is in order already, so this only merges them.
    notes.sort_by_key(|note| note.onset);
    for chord in notes.chunk_by_mut(|a, b| a.onset == b.onset) {
        chord.sort_unstable_by_key(|note| note.key);
    }
    let mut pedals: Vec<_> = sequence
        .pedals
        .iter()
        .map(|&(tick, pedal, down)| PedalChange {
            at: clock.at(tick),
            pedal,
            down,
        })
        .collect();
    pedals.sort_by_key(|change| change.at);
    let performance = Performance { notes, pedals };
    limits::HOURS.check((performance.end().as_seconds() / 3600.0) as usize)?;
    Ok((performance, sequence.warnings))
}

/// A tempo map in ticks that remembers its place, because nearly every question is about the same
/// stretch as the one before.
struct TickClock {
    /// First tick, microseconds then, and microseconds a tick.
    stretches: Vec<(f64, f64, f64)>,
    place: usize,
}

impl TickClock {
    fn new(tempo: &TempoMap, ticks_a_quarter: f64) -> Self {
        let stretch = |(at, bpm): (Quarters, f64)| {
            (
                at.as_f64() * ticks_a_quarter,
                tempo.seconds_at(at) * 1e6,
                60e6 / bpm / ticks_a_quarter,
            )
        };
        Self {
            stretches: tempo.changes().map(stretch).collect(),
            place: 0,
        }
    }

    fn at(&mut self, tick: u64) -> Micros {
        let tick = tick as f64;
        if tick < self.stretches[self.place].0
            || self
                .stretches
                .get(self.place + 1)
                .is_some_and(|next| next.0 <= tick)
        {
            self.place = self.stretches.partition_point(|stretch| stretch.0 <= tick) - 1;
        }
        let (first, micros, rate) = self.stretches[self.place];
        Micros((micros + (tick - first) * rate + 0.5) as i64)
    }
}

pub fn read_document(bytes: &[u8]) -> Result<Document, ReadError> {
    let sequence = Sequence::parse(bytes)?;
    let measures = measures(&sequence)?;
    let mut lines = BTreeMap::<_, Vec<&RawNote>>::new();
    for run in sequence
        .notes
        .chunk_by(|a, b| (a.track, a.channel) == (b.track, b.channel))
    {
        lines
            .entry((run[0].track, run[0].channel))
            .or_default()
            .extend(run);
    }
    let one_track = lines
        .keys()
        .all(|(track, _)| *track == sequence.notes[0].track);
    let parts = lines.values().map(|raw| {
        let mut notes: Vec<_> = raw.iter().map(|raw| note(&sequence, raw)).collect();
        spelling::spell(&mut notes, |note| {
            measures[measures.partition_point(|bar| bar.start <= note.onset) - 1].key
        });
        let (track, channel) = (usize::from(raw[0].track), usize::from(raw[0].channel));
        let name = match sequence.track_names[track].as_str() {
            _ if one_track && lines.len() > 1 => format!("channel {}", channel + 1),
            "" => format!("track {}", track + 1),
            name => name.to_owned(),
        };
        let instrument = match raw[0].program.or(sequence.programs[channel]) {
            _ if sequence.drum_channels[channel] => Instrument::Drums,
            program => Instrument::from_program(program.unwrap_or(0)),
        };
        Part {
            name,
            instrument,
            staves: vec![notes],
        }
    });
    let words: Vec<_> = sequence
        .words
        .iter()
        .map(|(at, text)| (sequence.quarters(*at), text.clone()))
        .collect();
    Ok(Document {
        title: title(&sequence),
        composer: String::new(),
        parts: parts.collect(),
        route: None,
        tempo: sequence
            .tempo()
            .unwrap_or_else(|| tempo_words::tempo_map(Vec::new(), &words, &measures)),
        timing: timing(&sequence),
        divided_by: if one_track {
            HandSource::Channel
        } else {
            HandSource::Track
        },
        measures,
        warnings: sequence.warnings,
    })
}

fn note(sequence: &Sequence, raw: &RawNote) -> Note {
    let onset = sequence.quarters(raw.on);
    let plain = Note::new(
        onset,
        sequence.quarters(raw.off) - onset,
        Pitch::spelled(raw.key, 0),
        Hand::Right,
    );
    Note {
        velocity: raw.velocity,
        ..plain
    }
}

/// The first track's name, unless it names an instrument or the track's job.
fn title(sequence: &Sequence) -> String {
    let name = &sequence.track_names[0];
    let jobs = [
        "track",
        "tempo",
        "conductor",
        "control",
        "untitled",
        "staff",
        "sequence",
        "master",
        "midi",
        "new song",
        "meta",
    ];
    let words = searchable(name);
    let is_part = sequence.track_names.len() > 1
        && sequence.notes.first().is_some_and(|note| note.track == 0);
    let is_instrument = Instrument::from_name(name).is_some()
        && words.split(' ').count() <= 3
        && !words.contains("sonat");
    let is_title = !is_part && !is_instrument && !jobs.iter().any(|job| words.starts_with(job));
    if is_title {
        name.clone()
    } else {
        String::new()
    }
}

/// Written music starts most notes on a simple fraction of the beat; playing hardly ever does.
fn timing(sequence: &Sequence) -> Timing {
    let on_grid = |note: &&RawNote| {
        let twelfths = note.on as f64 / sequence.ticks_a_quarter * 12.0;
        (twelfths - twelfths.round()).abs() < 0.07
    };
    let written = sequence.notes.iter().filter(on_grid).count() * 3 >= sequence.notes.len();
    if written {
        Timing::Notated
    } else {
        Timing::Recorded
    }
}
