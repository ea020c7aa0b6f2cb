//! Scores as MusicXML: one piano part on two staves, with repeats written out.

mod note;
#[cfg(test)]
mod tests;

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesEnd, BytesStart, BytesText, Event as Xml};

use self::note::Place;
use crate::notation::{Bar, Event, Medium, Staff, common_unit, write_out};
use crate::score::{Clef, Measure, Quarters, Repeats, Score, TempoSource};
use crate::text::one_line;

const DOCTYPE: &str = r#"score-partwise PUBLIC "-//Recordare//DTD MusicXML 4.0 Partwise//EN" "http://www.musicxml.org/dtds/partwise.dtd""#;
/// A tempo is printed if it differs by this factor from the last that was, and lasts a bar.
/// Smaller changes are rubato, and are only played.
const NEW_TEMPO: f64 = 1.1;

/// Uncompressed MusicXML 4.0. Bars keep their printed numbers. Notes that lie on no grid, as in
/// a MIDI recording, move to the nearest that can be read.
pub fn write_musicxml(score: &Score) -> String {
    let score = &score.unfolded(Repeats::Taken);
    let bars = write_out(score, Medium::Print);
    let durations = bars
        .iter()
        .flatten()
        .flat_map(Staff::events)
        .map(|event| event.duration);
    let mut writer = ScoreWriter {
        xml: Writer::new_with_indent(Vec::new(), ' ', 1),
        score,
        division: durations.fold(Quarters::ONE, common_unit),
        clefs: [None; 2],
        played_bpm: 0.0,
        printed_bpm: 0.0,
    };
    // Writing to memory cannot fail.
    let bytes = writer.document(&bars).map(|()| writer.xml.into_inner());
    String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()
}

type Attributes<'a> = &'a [(&'a str, &'a str)];

struct ScoreWriter<'a> {
    xml: Writer<Vec<u8>>,
    score: &'a Score,
    /// The unit of every `<duration>`.
    division: Quarters,
    clefs: [Option<Clef>; 2],
    played_bpm: f64,
    printed_bpm: f64,
}

impl ScoreWriter<'_> {
    fn element(
        &mut self,
        name: &str,
        attributes: Attributes,
        content: impl FnOnce(&mut Self) -> io::Result<()>,
    ) -> io::Result<()> {
        self.xml.write_event(Xml::Start(
            BytesStart::new(name).with_attributes(attributes.iter().copied()),
        ))?;
        content(self)?;
        self.xml.write_event(Xml::End(BytesEnd::new(name)))
    }

    fn empty(&mut self, name: &str, attributes: Attributes) -> io::Result<()> {
        self.xml.write_event(Xml::Empty(
            BytesStart::new(name).with_attributes(attributes.iter().copied()),
        ))
    }

    fn text_with(
        &mut self,
        name: &str,
        attributes: Attributes,
        text: impl ToString,
    ) -> io::Result<()> {
        self.element(name, attributes, |out| {
            out.xml
                .write_event(Xml::Text(BytesText::new(&text.to_string())))
        })
    }

    fn text(&mut self, name: &str, text: impl ToString) -> io::Result<()> {
        self.text_with(name, &[], text)
    }

    fn duration(&mut self, length: Quarters) -> io::Result<()> {
        self.text("duration", length.0 / self.division.0)
    }

    fn document(&mut self, bars: &[Bar]) -> io::Result<()> {
        self.xml
            .write_event(Xml::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        self.xml
            .write_event(Xml::DocType(BytesText::from_escaped(DOCTYPE)))?;
        self.element("score-partwise", &[("version", "4.0")], |out| {
            out.heading()?;
            out.element("part", &[("id", "P1")], |out| {
                bars.iter()
                    .enumerate()
                    .try_for_each(|(index, bar)| out.bar(index, bar))
            })
        })
    }

    fn heading(&mut self) -> io::Result<()> {
        // XML has no way to write control characters or these two.
        let [title, composer] = [&self.score.title, &self.score.composer]
            .map(|text| one_line(text).replace(['\u{fffe}', '\u{ffff}'], ""));
        if !title.is_empty() {
            self.element("work", &[], |out| out.text("work-title", title))?;
        }
        self.element("identification", &[], |out| {
            if !composer.is_empty() {
                out.text_with("creator", &[("type", "composer")], composer)?;
            }
            out.element("encoding", &[], |out| out.text("software", "Etude"))
        })?;
        self.element("part-list", &[], |out| {
            out.element("score-part", &[("id", "P1")], |out| {
                out.text("part-name", "Piano")
            })
        })
    }

    fn bar(&mut self, index: usize, bar: &Bar) -> io::Result<()> {
        let measures = &self.score.measures;
        let measure = &measures[index];
        let number = measure.number.to_string();
        let short = measure.length < measure.metre.bar_length();
        let attributes = [("number", number.as_str()), ("implicit", "yes")];
        self.element("measure", &attributes[..1 + usize::from(short)], |out| {
            out.signatures(measures[..index].last(), measure, bar)?;
            let voices = (0..2)
                .flat_map(|staff| (0..bar[staff].voices.len()).map(move |voice| (staff, voice)));
            for (staff, voice) in voices {
                if staff + voice > 0 {
                    out.element("backup", &[], |out| out.duration(measure.length))?;
                }
                out.voice(measure, bar, staff, voice)?;
            }
            if index + 1 == measures.len() {
                out.element("barline", &[("location", "right")], |out| {
                    out.text("bar-style", "light-heavy")
                })?;
            }
            Ok(())
        })
    }

    fn signatures(
        &mut self,
        before: Option<&Measure>,
        measure: &Measure,
        bar: &Bar,
    ) -> io::Result<()> {
        let new_key = before.is_none_or(|before| before.key != measure.key);
        let new_metre = before.is_none_or(|before| before.metre != measure.metre);
        if !new_key && !new_metre && self.clefs == [Some(bar[0].clef), Some(bar[1].clef)] {
            return Ok(());
        }
        self.element("attributes", &[], |out| {
            if before.is_none() {
                out.text("divisions", Quarters::ONE.0 / out.division.0)?;
            }
            if new_key {
                out.element("key", &[], |out| {
                    out.text("fifths", measure.key.fifths)?;
                    out.text("mode", if measure.key.minor { "minor" } else { "major" })
                })?;
            }
            if new_metre {
                out.element("time", &[], |out| {
                    out.text("beats", measure.metre.beats)?;
                    out.text("beat-type", measure.metre.unit)
                })?;
            }
            if before.is_none() {
                out.text("staves", 2)?;
            }
            (0..2).try_for_each(|staff| out.clef(staff, bar[staff].clef))
        })
    }

    /// Writes nothing if `staff` is in that clef already.
    fn clef(&mut self, staff: usize, clef: Clef) -> io::Result<()> {
        if self.clefs[staff].replace(clef) == Some(clef) {
            return Ok(());
        }
        let (sign, line) = if clef == Clef::Treble {
            ("G", 2)
        } else {
            ("F", 4)
        };
        self.element("clef", &[("number", ["1", "2"][staff])], |out| {
            out.text("sign", sign)?;
            out.text("line", line)
        })
    }

    fn voice(
        &mut self,
        measure: &Measure,
        bar: &Bar,
        staff: usize,
        voice: usize,
    ) -> io::Result<()> {
        let events = &bar[staff].voices[voice];
        // Readers expect the lower staff's voices to count from 5.
        let number = if voice < 4 {
            4 * staff + voice + 1
        } else {
            4 * staff + voice + 5
        };
        for (index, event) in events.iter().enumerate() {
            let clef = bar[staff].clef_at(event.offset);
            if voice == 0 && self.clefs[staff] != Some(clef) {
                self.element("attributes", &[], |out| out.clef(staff, clef))?;
            }
            if staff + voice == 0 && event.grace == 0 {
                self.tempo(measure, event)?;
            }
            let place = Place {
                staff,
                voice: number,
                events,
                index,
                fills_bar: event.duration == measure.metre.bar_length(),
            };
            if event.is_rest() {
                self.note(place, None)?;
            }
            event
                .heads
                .iter()
                .enumerate()
                .try_for_each(|head| self.note(place, Some(head)))?;
        }
        Ok(())
    }

    /// The mean tempo during `event`, so that the piece lasts as long as it did.
    fn tempo(&mut self, measure: &Measure, event: &Event) -> io::Result<()> {
        let (tempo, start) = (&self.score.tempo, measure.start + event.offset);
        let mean_over = |length: Quarters| {
            let bpm = 60.0 * length.as_f64()
                / (tempo.seconds_at(start + length) - tempo.seconds_at(start));
            (bpm * 1000.0).round() / 1000.0
        };
        let (bpm, lasting) = (mean_over(event.duration), mean_over(measure.length));
        if tempo.source == TempoSource::Assumed
            || !bpm.is_normal()
            || std::mem::replace(&mut self.played_bpm, bpm) == bpm
        {
            return Ok(());
        }
        let differs = |a: f64, b: f64| a.max(b) > NEW_TEMPO * a.min(b);
        let sound = |out: &mut Self| out.empty("sound", &[("tempo", &bpm.to_string())]);
        let is_new =
            event.offset.0 == 0 && differs(bpm, self.printed_bpm) && !differs(bpm, lasting);
        if start.0 > 0 && !is_new {
            return sound(self);
        }
        self.printed_bpm = bpm;
        self.element("direction", &[("placement", "above")], |out| {
            out.element("direction-type", &[], |out| {
                out.element("metronome", &[], |out| {
                    out.text("beat-unit", "quarter")?;
                    out.text("per-minute", bpm.round())
                })
            })?;
            out.text("staff", 1)?;
            sound(out)
        })
    }
}
