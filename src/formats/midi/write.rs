//! Scores and takes as Standard MIDI files.

use midly::{Format, Header, MetaMessage, MidiMessage, Timing, TrackEvent, TrackEventKind};

use crate::score::{Hand, KeyEvent, Metre, Performance, Quarters, Repeats, Score, TempoMap};

/// Holds triplets, quintuplets and septuplets exactly, and a take to a tenth of a millisecond.
const TICKS_A_QUARTER: u16 = 6720;
const GRACE_TICKS: i64 = TICKS_A_QUARTER as i64 / 16;

type Timed<'a> = (i64, TrackEventKind<'a>);

/// A tempo track and a track for each hand, with repeats written out.
pub fn write_score(score: &Score) -> Vec<u8> {
    let score = score.unfolded(Repeats::Taken);
    let meta = TrackEventKind::Meta;
    let mut conductor = vec![(0, meta(MetaMessage::TrackName(score.title.as_bytes())))];
    conductor.extend(
        score
            .tempo
            .changes()
            .map(|(at, bpm)| (ticks(at), tempo(bpm))),
    );
    let (mut last_metre, mut last_key) = (None, None);
    for bar in &score.measures {
        let Metre { beats, unit } = metre_of_length(bar.metre, bar.length);
        if last_metre.replace((beats, unit)) != Some((beats, unit)) {
            conductor.push((
                ticks(bar.start),
                meta(MetaMessage::TimeSignature(
                    beats.min(255) as u8,
                    unit.ilog2() as u8,
                    24,
                    8,
                )),
            ));
        }
        if last_key.replace(bar.key) != Some(bar.key) {
            conductor.push((
                ticks(bar.start),
                meta(MetaMessage::KeySignature(bar.key.fifths, bar.key.minor)),
            ));
        }
    }
    let hand_track = |hand: Hand, name: &'static str| {
        let mut events = vec![(0, meta(MetaMessage::TrackName(name.as_bytes())))];
        for note in score.notes.iter().filter(|note| note.hand == hand) {
            let on = (ticks(note.onset) - GRACE_TICKS * i64::from(note.grace)).max(0);
            let off = if note.is_grace() {
                on + GRACE_TICKS
            } else {
                ticks(note.end()).max(on + 1)
            };
            events.push((
                on,
                key_event(
                    KeyEvent::Press {
                        key: note.key(),
                        velocity: note.velocity,
                    },
                    hand as u8,
                ),
            ));
            events.push((
                off,
                key_event(KeyEvent::Release { key: note.key() }, hand as u8),
            ));
        }
        events
    };
    file(vec![
        conductor,
        hand_track(Hand::Right, "Piano right hand"),
        hand_track(Hand::Left, "Piano left hand"),
    ])
}

pub fn write_performance(performance: &Performance) -> Vec<u8> {
    let ticks_a_second = f64::from(TICKS_A_QUARTER) * TempoMap::DEFAULT_BPM / 60.0;
    let played = performance.events().into_iter().map(|(at, event)| {
        (
            (at.as_seconds() * ticks_a_second).round() as i64,
            key_event(event, 0),
        )
    });
    file(vec![
        [(0, tempo(TempoMap::DEFAULT_BPM))]
            .into_iter()
            .chain(played)
            .collect(),
    ])
}

/// MIDI has no pickups, so a short bar gets a time signature of its own.
fn metre_of_length(metre: Metre, length: Quarters) -> Metre {
    let fitting = (0..4)
        .map(|doublings| metre.unit.saturating_mul(1 << doublings))
        .find_map(|unit| {
            let beat = Quarters::ratio(4, unit.into());
            (length.0 % beat.0 == 0).then(|| Metre {
                beats: (length.0 / beat.0).clamp(1, 255) as u16,
                unit,
            })
        });
    fitting.unwrap_or(metre)
}

fn ticks(time: Quarters) -> i64 {
    (time.as_f64() * f64::from(TICKS_A_QUARTER)).round() as i64
}

fn tempo(bpm: f64) -> TrackEventKind<'static> {
    TrackEventKind::Meta(MetaMessage::Tempo(
        ((60e6 / bpm).round() as u32).min(0xff_ffff).into(),
    ))
}

fn key_event(event: KeyEvent, channel: u8) -> TrackEventKind<'static> {
    let message = match event {
        KeyEvent::Press { key, velocity } => MidiMessage::NoteOn {
            key: key.into(),
            vel: velocity.into(),
        },
        KeyEvent::Release { key } => MidiMessage::NoteOff {
            key: key.into(),
            vel: 0.into(),
        },
        KeyEvent::Pedal { pedal, down } => MidiMessage::Controller {
            controller: pedal.controller().into(),
            value: (127 * u8::from(down)).into(),
        },
    };
    TrackEventKind::Midi {
        channel: channel.into(),
        message,
    }
}

fn file(tracks: Vec<Vec<Timed>>) -> Vec<u8> {
    let format = if tracks.len() == 1 {
        Format::SingleTrack
    } else {
        Format::Parallel
    };
    let tracks: Vec<_> = tracks.into_iter().map(track).collect();
    let mut bytes = Vec::new();
    midly::write_std(
        &Header::new(format, Timing::Metrical(TICKS_A_QUARTER.into())),
        &tracks,
        &mut bytes,
    )
    .expect("three tracks fit in a file in memory");
    bytes
}

fn track(mut events: Vec<Timed>) -> Vec<TrackEvent> {
    events.sort_by_key(|(at, _)| *at);
    events.push((
        events.last().map_or(0, |(at, _)| *at),
        TrackEventKind::Meta(MetaMessage::EndOfTrack),
    ));
    let mut last = 0;
    events
        .into_iter()
        .map(|(at, kind)| TrackEvent {
            delta: ((at - std::mem::replace(&mut last, at)) as u32).into(),
            kind,
        })
        .collect()
}
