//! Tempo marks, words, repeat signs and jumps.

use roxmltree::Node;

use super::elements::Element;
use crate::formats::repeats::{Jump, Signs};
use crate::score::Quarters;
use crate::text::one_line;

/// What all parts together say about one bar. Times are from the start of the bar.
#[derive(Default)]
pub struct BarMarks {
    pub signs: Signs,
    pub tempos: Vec<(Quarters, f64)>,
    pub words: Vec<(Quarters, String)>,
    /// A coda sign whose meaning the file leaves open.
    pub coda_sign: bool,
}

impl BarMarks {
    pub fn read_direction(&mut self, direction: Node, at: Quarters) {
        let sound = direction.child("sound");
        let sound_says = |names: &[&str]| {
            sound.is_some_and(|sound| names.iter().any(|name| sound.has_attribute(*name)))
        };
        for mark in direction.all("direction-type").flat_map(Element::elements) {
            match mark.name() {
                "words" => {
                    self.signs.read_words(mark.content());
                    self.words.push((at, one_line(mark.content())));
                }
                "metronome" => self.tempos.extend(metronome(mark).map(|bpm| (at, bpm))),
                "segno" if !sound_says(&["dalsegno"]) => self.signs.segno = true,
                "coda" if !sound_says(&["coda", "tocoda"]) => self.coda_sign = true,
                _ => {}
            }
        }
        if let Some(sound) = sound {
            self.read_sound(sound, at);
        }
    }

    pub fn read_sound(&mut self, sound: Node, at: Quarters) {
        for attribute in sound.attributes() {
            match attribute.name() {
                "tempo" => self
                    .tempos
                    .extend(attribute.value().trim().parse().ok().map(|bpm| (at, bpm))),
                "segno" => self.signs.segno = true,
                "coda" => self.signs.coda = true,
                "tocoda" => self.signs.to_coda = true,
                "fine" => self.signs.fine = true,
                "dacapo" if attribute.value() != "no" => self.signs.jump = Some(Jump::DaCapo),
                "dalsegno" => self.signs.jump = Some(Jump::DalSegno),
                _ => {}
            }
        }
    }

    /// `volta` holds the passes of an ending that is still open.
    pub fn read_barline(&mut self, barline: Node, volta: &mut Vec<u32>) {
        for sign in barline.elements() {
            match (
                sign.name(),
                sign.attribute("direction").or(sign.attribute("type")),
            ) {
                ("repeat", Some("forward")) => self.signs.repeat_start = true,
                ("repeat", Some("backward")) => {
                    self.signs.repeat_times = Some(
                        sign.attribute("times")
                            .and_then(|times| times.parse().ok())
                            .unwrap_or(2),
                    );
                }
                ("ending", Some("start")) => {
                    let numbers = sign
                        .attribute("number")
                        .unwrap_or_default()
                        .split(|c: char| !c.is_ascii_digit());
                    *volta = numbers
                        .filter_map(|number| number.parse::<u16>().ok().map(u32::from))
                        .take(64)
                        .collect();
                    self.signs.endings.clone_from(volta);
                }
                ("ending", _) => volta.clear(),
                ("segno", _) => self.signs.segno = true,
                ("coda", _) => self.coda_sign = true,
                _ => {}
            }
        }
        if self.signs.repeat_times.is_some() {
            volta.clear();
        }
    }
}

/// A coda sign before the jump says where to leave, and one after it where to arrive.
pub fn settle_coda_signs(bars: &mut [BarMarks]) {
    let Some(jump) = bars.iter().position(|bar| bar.signs.jump.is_some()) else {
        return;
    };
    for (index, bar) in bars.iter_mut().enumerate().filter(|(_, bar)| bar.coda_sign) {
        bar.signs.to_coda |= index < jump;
        bar.signs.coda |= index > jump;
    }
}

/// In quarter notes a minute.
fn metronome(mark: Node) -> Option<f64> {
    let count = mark
        .child("per-minute")?
        .content()
        .split(|c: char| !c.is_ascii_digit() && c != '.')
        .find_map(|number| number.parse::<f64>().ok())?;
    let halvings = [
        "breve", "whole", "half", "quarter", "eighth", "16th", "32nd",
    ]
    .iter()
    .position(|unit| Some(*unit) == mark.child("beat-unit").map(Element::content))?;
    let dotted = if mark.child("beat-unit-dot").is_some() {
        1.5
    } else {
        1.0
    };
    Some(count * dotted * 8.0 / f64::from(1 << halvings))
}
