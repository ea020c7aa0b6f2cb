//! Reads one part, bar by bar.

use roxmltree::Node;

use super::directions::BarMarks;
use super::elements::Element;
use crate::formats::limits;
use crate::formats::ties::Head;
use crate::score::{Clef, ClefChange, Hand, Key, Letter, Metre, Note, Ornament, Pitch, Quarters};

/// More staves than any instrument has.
const MOST_STAVES: usize = 16;

/// One bar of one part. Times are from the start of the bar.
pub struct PartBar {
    pub heads: Vec<Head>,
    pub length: Quarters,
    pub metre: Metre,
    pub key: Key,
    pub clefs: Vec<ClefChange>,
}

pub struct PartReader<'a> {
    pub staff_count: usize,
    divisions: f64,
    metre: Metre,
    key: Key,
    /// Semitones from the written to the sounding pitch.
    transposition: i8,
    volta: Vec<u32>,
    /// The names of the voices met on each staff.
    voices: [Vec<&'a str>; MOST_STAVES],
    /// In quarter notes from the start of the bar.
    cursor: f64,
    chord_start: f64,
    graces: u8,
}

impl<'a> PartReader<'a> {
    pub fn new() -> Self {
        Self {
            staff_count: 1,
            divisions: 1.0,
            metre: Metre::COMMON,
            key: Key::default(),
            transposition: 0,
            volta: Vec::new(),
            voices: Default::default(),
            cursor: 0.0,
            chord_start: 0.0,
            graces: 0,
        }
    }

    /// The error says what is wrong with the bar.
    pub fn read_bar(&mut self, bar: Node<'a, 'a>, marks: &mut BarMarks) -> Result<PartBar, String> {
        let (mut heads, mut clefs, mut length) = (Vec::new(), Vec::new(), 0.0f64);
        (self.cursor, self.chord_start, self.graces) = (0.0, 0.0, 0);
        if !self.volta.is_empty() {
            marks.signs.endings.clone_from(&self.volta);
        }
        for element in bar.elements() {
            match element.name() {
                "note" => heads.extend(self.read_note(element)?),
                "backup" => {
                    self.cursor = (self.cursor - self.duration(element.child("duration"))?).max(0.0)
                }
                "forward" => {
                    self.cursor = (self.cursor + self.duration(element.child("duration"))?).max(0.0)
                }
                "attributes" => self.read_attributes(element, &mut clefs)?,
                "direction" => marks.read_direction(element, Quarters::from_f64(self.cursor)),
                "sound" => marks.read_sound(element, Quarters::from_f64(self.cursor)),
                "barline" => marks.read_barline(element, &mut self.volta),
                _ => {}
            }
            length = length.max(self.cursor);
            limits::QUARTERS
                .check(length as usize)
                .map_err(|error| error.to_string())?;
        }
        Ok(PartBar {
            heads,
            length: Quarters::from_f64(length),
            metre: self.metre,
            key: self.key,
            clefs,
        })
    }

    /// In quarter notes. MuseScore sometimes moves by a negative amount.
    fn duration(&self, duration: Option<Node>) -> Result<f64, String> {
        let text = duration
            .ok_or("a note or rest has no <duration>")?
            .content();
        let quarters = text.parse::<f64>().ok().map(|count| count / self.divisions);
        quarters
            .filter(|quarters| quarters.abs() <= limits::QUARTERS.most as f64)
            .ok_or_else(|| format!("{text:?} is not a duration"))
    }

    fn read_attributes(
        &mut self,
        attributes: Node,
        clefs: &mut Vec<ClefChange>,
    ) -> Result<(), String> {
        for element in attributes.elements() {
            let upper = element.attribute("number").is_none_or(|staff| staff == "1");
            match element.name() {
                "divisions" => {
                    let divisions = element
                        .content()
                        .parse()
                        .ok()
                        .filter(|count: &f64| count.is_finite() && *count > 0.0);
                    self.divisions = divisions.ok_or("<divisions> is not a positive number")?;
                }
                "staves" => {
                    self.staff_count = self
                        .staff_count
                        .max(element.content().parse().unwrap_or(1))
                        .min(MOST_STAVES)
                }
                "key" if upper => {
                    let minor = element
                        .child("mode")
                        .is_some_and(|mode| mode.content() == "minor");
                    self.key = Key {
                        fifths: element.value::<i8>("fifths").unwrap_or(0).clamp(-7, 7),
                        minor,
                    };
                }
                "time" => self.metre = metre(element).unwrap_or(self.metre),
                "transpose" => {
                    let octaves = element
                        .value::<i8>("octave-change")
                        .unwrap_or(0)
                        .saturating_mul(12);
                    self.transposition = element
                        .value::<i8>("chromatic")
                        .unwrap_or(0)
                        .saturating_add(octaves);
                }
                "clef" => {
                    let clef = if element
                        .child("sign")
                        .is_some_and(|sign| sign.content() == "F")
                    {
                        Clef::Bass
                    } else {
                        Clef::Treble
                    };
                    clefs.push(ClefChange {
                        offset: Quarters::from_f64(self.cursor),
                        hand: if upper { Hand::Right } else { Hand::Left },
                        clef,
                    });
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn read_note(&mut self, element: Node<'a, 'a>) -> Result<Option<Head>, String> {
        let note = Note::new(
            Quarters::ZERO,
            Quarters::ZERO,
            Pitch::new(Letter::C, 0, 4),
            Hand::Right,
        );
        let mut head = Head {
            note,
            staff: 0,
            starts_tie: false,
            stops_tie: false,
        };
        let (mut in_chord, mut is_grace, mut written, mut duration, mut voice) =
            (false, false, None, None, "");
        for child in element.elements() {
            match child.name() {
                "pitch" => {
                    written = Some(pitch(child).ok_or("a <pitch> lacks its step or octave")?)
                }
                "duration" => duration = Some(child),
                "chord" => in_chord = true,
                "grace" => is_grace = true,
                "voice" => voice = child.content(),
                "staff" => {
                    head.staff = child
                        .content()
                        .parse::<usize>()
                        .unwrap_or(1)
                        .clamp(1, MOST_STAVES)
                        - 1
                }
                "tie" => read_tie(child, &mut head),
                "notations" => read_notations(child, &mut head),
                _ => {}
            }
        }
        let length = if is_grace {
            0.0
        } else {
            self.duration(duration)?.max(0.0)
        };
        if !in_chord {
            self.chord_start = self.cursor;
            self.cursor += length;
            self.graces = if is_grace {
                self.graces.saturating_add(1)
            } else {
                0
            };
        }
        let Some(written) = written else {
            return Ok(None);
        };
        self.staff_count = self.staff_count.max(head.staff + 1);
        let voices = &mut self.voices[head.staff];
        if !voices.contains(&voice) && voices.len() < 8 {
            voices.push(voice);
        }
        head.note.voice = voices.iter().position(|known| *known == voice).unwrap_or(0) as u8;
        head.note.onset = Quarters::from_f64(self.chord_start);
        head.note.duration = Quarters::from_f64(self.chord_start + length) - head.note.onset;
        head.note.grace = if is_grace { self.graces.max(1) } else { 0 };
        head.note.pitch = match self.transposition {
            0 => written,
            semitones => Pitch::spelled(
                written.key().saturating_add_signed(semitones).min(127),
                self.key.fifths,
            ),
        };
        Ok(Some(head))
    }
}

fn pitch(element: Node) -> Option<Pitch> {
    let letter = Letter::from_char(element.child("step")?.content().chars().next()?)?;
    // A piano has no quarter tones: they round towards the plain note.
    let alter = element
        .value::<f32>("alter")
        .unwrap_or(0.0)
        .clamp(-3.0, 3.0) as i8;
    Some(Pitch::new(
        letter,
        alter,
        element
            .value("octave")
            .filter(|octave| (-1..=9).contains(octave))?,
    ))
}

fn metre(time: Node) -> Option<Metre> {
    let beats = time
        .child("beats")?
        .content()
        .split('+')
        .try_fold(0u16, |sum, count| {
            sum.checked_add(count.trim().parse().ok()?)
        })?;
    Metre::new(beats, time.value("beat-type")?)
}

fn read_tie(tie: Node, head: &mut Head) {
    head.starts_tie |= matches!(tie.attribute("type"), Some("start" | "continue"));
    head.stops_tie |= matches!(tie.attribute("type"), Some("stop" | "continue"));
}

fn read_notations(notations: Node, head: &mut Head) {
    for mark in notations.descendants().filter(Node::is_element) {
        let note = &mut head.note;
        match mark.name() {
            "tied" => read_tie(mark, head),
            "fingering" => note.finger = note.finger.or(Note::finger_in(mark.content())),
            "trill-mark" | "wavy-line" | "shake" => note.ornament = Some(Ornament::Trill),
            "mordent" | "inverted-mordent" | "schleifer" => note.ornament = Some(Ornament::Mordent),
            "turn" | "inverted-turn" | "delayed-turn" => note.ornament = Some(Ornament::Turn),
            "tremolo" => note.ornament = Some(Ornament::Tremolo),
            "arpeggiate" => note.ornament = note.ornament.or(Some(Ornament::Arpeggio)),
            _ => {}
        }
    }
}
