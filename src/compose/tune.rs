//! A melody with chord symbols, and the text in which it is written (see `docs/built-in-music.md`).

use super::harmony::Chord;
use super::spelling::{Name, on_staff_step};
use super::staves::Signature;
use crate::score::{Hand, Key, KeyRange, Letter, Metre, Note, Pitch, Quarters};

#[derive(Clone, Debug, PartialEq)]
pub struct Tune {
    pub signature: Signature,
    /// One note at a time, in order.
    pub melody: Vec<Note>,
    /// Each lasts until the next. A pickup has none.
    pub chords: Vec<(Quarters, Chord)>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum TuneError {
    #[error("cannot read `{0}`")]
    Unreadable(String),
    #[error("bar {0} is not full")]
    WrongLength(u32),
}

impl Tune {
    /// `signature` is such as `Am; 6/8; 69`.
    pub fn read(signature: &str, music: &str) -> Result<Self, TuneError> {
        let unreadable = |text: &str| TuneError::Unreadable(text.into());
        let mut reader = Reader {
            tune: Self {
                signature: read_signature(signature).ok_or_else(|| unreadable(signature))?,
                melody: Vec::new(),
                chords: Vec::new(),
            },
            now: Quarters::ZERO,
            bar_start: Quarters::ZERO,
            bars: 0,
            tied: false,
        };
        let mut lines: Vec<Vec<&str>> = Vec::new();
        for line in music.lines() {
            let mut words = Vec::new();
            for word in line.split_whitespace() {
                match word.strip_prefix('@') {
                    Some(number) => {
                        let index = number.parse::<usize>().ok().and_then(|n| n.checked_sub(1));
                        let earlier = index.and_then(|index| lines.get(index));
                        words.extend(earlier.ok_or_else(|| unreadable(word))?);
                    }
                    None => words.push(word),
                }
            }
            lines.push(words);
        }
        for word in lines.into_iter().flatten() {
            match word {
                "|" => reader.barline()?,
                _ => reader.chord_or_note(word).ok_or_else(|| unreadable(word))?,
            }
        }
        if reader.now > reader.bar_start {
            reader.barline()?;
        }
        Ok(reader.tune)
    }

    pub fn end(&self) -> Quarters {
        self.melody.last().map_or(Quarters::ZERO, Note::end)
    }

    pub fn range(&self) -> KeyRange {
        KeyRange::spanning(self.melody.iter().map(Note::key)).unwrap_or(KeyRange::PIANO)
    }

    pub fn chord_at(&self, time: Quarters) -> Option<Chord> {
        let begun = self.chords.partition_point(|(start, _)| *start <= time);
        Some(self.chords[begun.checked_sub(1)?].1)
    }

    /// The tune under a signature of `fifths`, with its lowest note in the octave from the key `floor`.
    pub fn placed(&self, fifths: i8, floor: u8) -> Self {
        let shift = fifths - self.signature.key.fifths;
        let lowest = i32::from(self.range().lowest);
        let floor = i32::from(floor);
        let semitones = floor + (lowest + 7 * i32::from(shift) - floor).rem_euclid(12) - lowest;
        let mut tune = self.clone();
        tune.signature.key.fifths = fifths;
        for note in &mut tune.melody {
            let key = note.key().saturating_add_signed(semitones as i8);
            note.pitch = Name::of(note.pitch).above(shift).at_or_above(key);
        }
        for (_, chord) in &mut tune.chords {
            *chord = chord.moved(shift);
        }
        tune
    }
}

fn read_signature(text: &str) -> Option<Signature> {
    let mut fields = text.split("; ");
    let (tonic, mode) = Name::read(fields.next()?)?;
    let minor = mode == "m";
    let (beats, unit) = fields.next()?.split_once('/')?;
    Some(Signature {
        key: Key {
            fifths: tonic.0 - if minor { 3 } else { 0 },
            minor,
        },
        metre: Metre::new(beats.parse().ok()?, unit.parse().ok()?)?,
        bpm: fields.next()?.parse().ok()?,
        pickup: Quarters::ZERO,
    })
}

struct Reader {
    tune: Tune,
    now: Quarters,
    bar_start: Quarters,
    /// Full bars so far.
    bars: u32,
    tied: bool,
}

impl Reader {
    fn barline(&mut self) -> Result<(), TuneError> {
        let signature = &mut self.tune.signature;
        let (length, full) = (self.now - self.bar_start, signature.metre.bar_length());
        if length == full {
            self.bars += 1;
        } else if self.bar_start == Quarters::ZERO && length < full {
            signature.pickup = length;
        } else {
            return Err(TuneError::WrongLength(self.bars + 1));
        }
        self.bar_start = self.now;
        Ok(())
    }

    fn chord_or_note(&mut self, word: &str) -> Option<()> {
        if let Some(symbol) = word.strip_prefix('[') {
            let chord = Chord::read(symbol.strip_suffix(']')?)?;
            if self.tune.chord_at(self.now) != Some(chord) {
                self.tune.chords.push((self.now, chord));
            }
            return Some(());
        }
        let signature = self.tune.signature;
        let (pitch, marks) = match word.strip_prefix('z') {
            Some(marks) => (None, marks),
            None => read_pitch(word, signature.key).map(|(pitch, marks)| (Some(pitch), marks))?,
        };
        let unit = Quarters::ratio(4, signature.metre.unit.into());
        let length = read_length(marks.trim_end_matches('-'), unit)?;
        if std::mem::replace(&mut self.tied, marks.ends_with('-')) {
            let held = self
                .tune
                .melody
                .last_mut()
                .filter(|held| Some(held.pitch) == pitch);
            held?.duration += length;
        } else if let Some(pitch) = pitch {
            self.tune
                .melody
                .push(Note::new(self.now, length, pitch, Hand::Right));
        }
        self.now += length;
        Some(())
    }
}

fn read_pitch(word: &str, key: Key) -> Option<(Pitch, &str)> {
    let accidental = "_=^"
        .find(word.chars().next()?)
        .map(|index| index as i8 - 1);
    let mut characters = word[usize::from(accidental.is_some())..].chars();
    let letter = characters.next()?;
    let marks = characters.as_str().trim_start_matches(',');
    let commas = (characters.as_str().len() - marks.len()) as i32;
    let octave = 4 + i32::from(letter.is_lowercase()) - commas;
    let mut pitch = on_staff_step(octave * 7 + Letter::from_char(letter)? as i32, key);
    pitch.alter = accidental.unwrap_or(pitch.alter);
    Some((pitch, marks))
}

/// A digit multiplies `unit`, `/` halves it and `.` dots it.
pub fn read_length(marks: &str, unit: Quarters) -> Option<Quarters> {
    marks.chars().try_fold(unit, |length, mark| match mark {
        '/' => Some(length / 2),
        '.' => Some(length * 3 / 2),
        _ => Some(length * mark.to_digit(10)?.into()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(tune: &Tune) -> String {
        let notes = tune.melody.iter();
        let words = notes.map(|note| format!("{}:{} ", note.pitch, note.duration.as_f64()));
        words.collect()
    }

    #[test]
    fn reads_pickups_accidentals_ties_and_repeated_lines() {
        let tune = Tune::read("Dm; 2/4; 90", "A, |\n[Dm] B/. ^c// d- | d z |\n@2").unwrap();
        assert_eq!(tune.signature.pickup, Quarters::ONE);
        assert_eq!(
            written(&tune),
            "A3:1 B♭4:0.75 C♯5:0.25 D5:2 B♭4:0.75 C♯5:0.25 D5:2 "
        );
        assert_eq!(tune.chord_at(Quarters::ZERO), None);
        assert_eq!(tune.chord_at(Quarters::ONE), Chord::read("Dm"));
    }

    #[test]
    fn refuses_a_short_bar_and_a_tie_between_pitches() {
        let read = |music| Tune::read("C; 2/4; 90", music);
        assert_eq!(read("C D | E | F2 |"), Err(TuneError::WrongLength(2)));
        assert_eq!(read("C- D |"), Err(TuneError::Unreadable("D".into())));
    }

    #[test]
    fn placing_keeps_the_spelling() {
        let tune = Tune::read("Am; 2/4; 90", "[Am] A ^G |")
            .unwrap()
            .placed(3, 60);
        assert_eq!(written(&tune), "F♯4:1 E♯4:1 ");
        assert_eq!(tune.chord_at(Quarters::ZERO), Chord::read("F#m"));
    }
}
