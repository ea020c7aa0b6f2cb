//! A MIDI file as a score, or as a performance.

use std::collections::BTreeMap;
use std::ops::Range;

use super::bars::measures;
use super::sequence::{RawNote, Sequence};
use crate::formats::{Document, Instrument, Part, ReadError, limits, spelling, tempo_words};
use crate::score::{
    Hand, HandSource, Micros, Note, PedalChange, Performance, Pitch, PlayedNote, Quarters,
    TempoMap, Timing,
};
use crate::text::{decode_text, one_line, searchable};

/// Every pitched note with its time, and any warnings.
pub fn read_performance(bytes: &[u8]) -> Result<(Performance, Vec<String>), ReadError> {
    let mut sequence = Sequence::parse(bytes)?;
    let tempo = sequence
        .tempo()
        .unwrap_or(TempoMap::steady(TempoMap::DEFAULT_BPM));
    let mut clock = TickClock::new(&tempo, sequence.ticks_a_quarter);
    let drums = sequence.drum_channels;
    if drums.contains(&true) {
        sequence
            .notes
            .retain(|note| !drums[usize::from(note.channel)]);
    }
    let played = |note: RawNote| PlayedNote {
        onset: clock.at(note.on),
        release: clock.at(note.off),
        key: note.key,
        velocity: note.velocity,
    };
    let mut notes: Vec<_> = sequence.notes.into_iter().map(played).collect();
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
    stretches: Vec<Stretch>,
    current: Stretch,
}

/// Ticks at one tempo, which fall at `origin + tick * rate` microseconds.
#[derive(Clone, Default)]
struct Stretch {
    ticks: Range<u64>,
    origin: f64,
    rate: f64,
}

impl TickClock {
    fn new(tempo: &TempoMap, ticks_a_quarter: f64) -> Self {
        let mut stretches = Vec::<Stretch>::new();
        for (at, bpm) in tempo.changes() {
            let (first, rate) = (
                (at.as_f64() * ticks_a_quarter).round(),
                60e6 / bpm / ticks_a_quarter,
            );
            if let Some(before) = stretches.last_mut() {
                before.ticks.end = first as u64;
            }
            stretches.push(Stretch {
                ticks: first as u64..u64::MAX,
                origin: tempo.seconds_at(at) * 1e6 - first * rate,
                rate,
            });
        }
        Self {
            stretches,
            current: Stretch::default(),
        }
    }

    #[inline]
    fn at(&mut self, tick: u64) -> Micros {
        if !self.current.ticks.contains(&tick) {
            self.move_to(tick);
        }
        // By way of `i64`, which converts in one instruction.
        Micros((self.current.origin + tick as i64 as f64 * self.current.rate + 0.5) as i64)
    }

    fn move_to(&mut self, tick: u64) {
        let begun = self
            .stretches
            .partition_point(|stretch| stretch.ticks.start <= tick);
        self.current = self.stretches[begun - 1].clone();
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
        let name = match text(sequence.track_names[track]).as_str() {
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
        .map(|words| (Quarters::ZERO, text(words)))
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

fn text(bytes: &[u8]) -> String {
    one_line(&decode_text(bytes))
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
    let name = text(sequence.track_names[0]);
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
    let words = searchable(&name);
    let is_part = sequence.track_names.len() > 1
        && sequence.notes.first().is_some_and(|note| note.track == 0);
    let is_instrument = Instrument::from_name(&name).is_some()
        && words.split(' ').count() <= 3
        && !words.contains("sonat");
    let is_title = !is_part && !is_instrument && !jobs.iter().any(|job| words.starts_with(job));
    if is_title { name } else { String::new() }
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
