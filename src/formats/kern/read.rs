//! Reads a Humdrum file row by row.

use super::bars::Bars;
use super::spines::{self, Content, Spine};
use super::token;
use crate::formats::ties::{self, Head};
use crate::formats::{Document, Instrument, Part, ReadError, limits, repeats, tempo_words};
use crate::score::{Clef, ClefChange, Hand, HandSource, Metre, Note, Quarters, Timing};
use crate::text::one_line;

/// Odd tuplets are rounded, so times this close are the same.
const ROUNDING: Quarters = Quarters(1000);
const KEYBOARDS: [&str; 7] = [
    "piano", "forte", "cemba", "clavi", "organ", "empty", "hammd",
];

/// One of the columns that the file opens with.
#[derive(Default)]
struct Column {
    heads: Vec<Head>,
    clefs: Vec<(Quarters, Clef)>,
    staff: Option<u8>,
    other_instrument: Option<String>,
}

struct Reader<'a> {
    now: Quarters,
    spines: Vec<Spine>,
    columns: Vec<Column>,
    bars: Bars<'a>,
    tempos: Vec<(Quarters, f64)>,
    words: Vec<(Quarters, String)>,
    references: Vec<(&'a str, &'a str)>,
    note_count: usize,
    warnings: Vec<String>,
}

pub fn read(text: &str) -> Result<Document, ReadError> {
    limits::COMPACT_MEGABYTES.check(text.len() >> 20)?;
    let mut reader = Reader {
        now: Quarters::ZERO,
        spines: Vec::new(),
        columns: Vec::new(),
        bars: Bars::new(),
        tempos: Vec::new(),
        words: Vec::new(),
        references: Vec::new(),
        note_count: 0,
        warnings: Vec::new(),
    };
    let mut fields = Vec::new();
    for (line, row) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
        fields.clear();
        fields.extend(
            row.split('\t')
                .map(str::trim)
                .filter(|field| !field.is_empty())
                .take(limits::PARTS.most + 1),
        );
        limits::PARTS.check(fields.len())?;
        reader.read_row(row.trim(), &fields, line)?;
    }
    reader.finish()
}

impl<'a> Reader<'a> {
    fn read_row(&mut self, row: &'a str, fields: &[&'a str], line: usize) -> Result<(), ReadError> {
        match row.as_bytes() {
            [] => {}
            [b'!', b'!', b'!', ..] => self.read_reference(&row[3..]),
            [b'!', ..] => fields
                .iter()
                .filter(|field| field.contains("LO:TX"))
                .for_each(|field| self.read_text(field)),
            [b'*', b'*', ..] if self.spines.is_empty() => {
                self.spines = fields
                    .iter()
                    .enumerate()
                    .map(|(origin, name)| Spine::opened(name, origin))
                    .collect();
                self.columns
                    .resize_with(self.columns.len().max(fields.len()), Column::default);
            }
            _ if row.bytes().any(|byte| byte < b' ' && byte != b'\t') => {
                let problem = "it has control codes in it".into();
                return Err(ReadError::InLine { line, problem });
            }
            _ if fields.len() != self.spines.len() => {
                let problem = format!(
                    "it has {} tab-separated fields, but {} spines are open",
                    fields.len(),
                    self.spines.len()
                );
                return Err(ReadError::InLine { line, problem });
            }
            [b'*', ..] => {
                for (index, field) in fields.iter().enumerate() {
                    self.read_interpretation(index, field)?;
                }
                self.spines = spines::rearranged(&self.spines, fields);
            }
            [b'=', ..] => self.bars.read_barline(fields[0], self.now)?,
            _ => self.read_notes(fields, line)?,
        }
        Ok(())
    }

    fn read_reference(&mut self, record: &'a str) {
        let Some((name, value)) = record
            .split_once(':')
            .filter(|(_, value)| !value.trim().is_empty())
        else {
            return;
        };
        if name.starts_with("OMD") && !self.ended() {
            self.words.push((self.now, one_line(value)));
        }
        self.references.push((name, value));
    }

    fn ended(&self) -> bool {
        self.spines.is_empty() && !self.columns.is_empty()
    }

    fn read_text(&mut self, layout: &str) {
        for words in layout.split(':').filter_map(|parameter| {
            parameter
                .strip_prefix("t=")
                .or(parameter.strip_prefix("mod="))
        }) {
            self.bars.read_words(words, self.now);
            self.words
                .push((self.now, one_line(&words.replace("&colon;", ":"))));
        }
    }

    fn read_interpretation(&mut self, index: usize, field: &'a str) -> Result<(), ReadError> {
        let spine = &mut self.spines[index];
        if field.starts_with("**") {
            *spine = Spine::opened(field, self.columns.len());
            self.columns.push(Column::default());
            return limits::PARTS.check(self.columns.len());
        }
        let (Content::Kern, Some(field)) = (spine.content, field.strip_prefix('*')) else {
            return Ok(());
        };
        let column = &mut self.columns[spine.origin];
        if let Some(bpm) = field.strip_prefix("MM") {
            self.tempos
                .extend(bpm.parse().ok().map(|bpm| (self.now, bpm)));
        } else if let Some((beats, unit)) = field
            .strip_prefix('M')
            .and_then(|metre| metre.split_once('/'))
        {
            let bar = self.bars.open();
            bar.metre = beats
                .parse()
                .ok()
                .zip(unit.parse().ok())
                .and_then(|(beats, unit)| Metre::new(beats, unit))
                .unwrap_or(bar.metre);
        } else if let Some(signature) = field.strip_prefix("k[") {
            let count = |sign| signature.matches(sign).count().min(7) as i8;
            self.bars.open().key.fifths = count('#') - count('-');
        } else if let Some(clef) = field.strip_prefix("clef") {
            column.clefs.push((
                self.now,
                if clef.starts_with('F') {
                    Clef::Bass
                } else {
                    Clef::Treble
                },
            ));
        } else if let Some(staff) = field.strip_prefix("staff") {
            column.staff = column.staff.or(staff.parse().ok());
        } else if let Some(section) = field.strip_prefix('>') {
            if self.spines[..index]
                .iter()
                .all(|spine| spine.content != Content::Kern)
            {
                self.bars.read_section(section, self.now)?;
            }
        } else if let Some(code) = field
            .strip_prefix('I')
            .filter(|code| code.starts_with(char::is_lowercase))
        {
            column.other_instrument = (!KEYBOARDS.contains(&code)).then(|| one_line(code));
        } else if field.len() <= 3 && field.ends_with(':') {
            self.bars.open().key.minor = field.starts_with(char::is_lowercase);
        }
        Ok(())
    }

    fn read_notes(&mut self, fields: &[&str], line: usize) -> Result<(), ReadError> {
        let mut takes_time = false;
        // The column and first index of the chord that a fingering spine would belong to.
        let mut chord = None;
        for (index, field) in fields
            .iter()
            .enumerate()
            .filter(|(_, field)| **field != ".")
        {
            let Spine {
                content, origin, ..
            } = self.spines[index];
            match (content, chord) {
                (Content::Kern, _) => {
                    // A note takes a letter and a space at the least.
                    limits::NOTES.check(field.len() / 2)?;
                    let first = self.columns[origin].heads.len();
                    takes_time |= self.read_chord(index, field, line);
                    let added = self.columns[origin].heads.len() - first;
                    self.note_count += added;
                    chord = chord
                        .filter(|&(column, _)| column == origin)
                        .or((added > 0).then_some((origin, first)));
                }
                (Content::Fingering, Some((column, first))) => {
                    for (head, finger) in self.columns[column].heads[first..]
                        .iter_mut()
                        .zip(field.split(' '))
                    {
                        head.note.finger = Note::finger_in(finger);
                    }
                }
                _ => {}
            }
        }
        let ends = self
            .spines
            .iter()
            .map(|spine| spine.busy_until)
            .filter(|end| *end > self.now + ROUNDING);
        if let Some(next) = ends.min().filter(|_| takes_time) {
            let grid = Quarters::ratio(1, 192);
            let nearest = grid * ((next + grid / 2).0 / grid.0);
            self.now = if (nearest - next).0.abs() < ROUNDING.0 {
                nearest
            } else {
                next
            };
        }
        limits::NOTES.check(self.note_count)?;
        limits::QUARTERS.check(self.now.as_f64() as usize)
    }

    /// Returns whether the chord takes any time.
    fn read_chord(&mut self, index: usize, field: &str, line: usize) -> bool {
        let origin = self.spines[index].origin;
        let voice = self.spines[..index]
            .iter()
            .filter(|spine| spine.origin == origin)
            .count()
            .min(3) as u8;
        let spine = &mut self.spines[index];
        let mut length = None;
        for text in field.split_whitespace().filter(|text| *text != ".") {
            let Some(token) = token::parse(text) else {
                if self.warnings.len() < 20 {
                    self.warnings.push(format!(
                        "line {line}: {text:?} is not a note or rest, and was passed over"
                    ));
                }
                continue;
            };
            let duration = if token.is_grace {
                Quarters::ZERO
            } else {
                token.duration.or(length).unwrap_or_default()
            };
            if length.is_none() {
                length = Some(duration);
                spine.graces = if duration.0 == 0 {
                    spine.graces.saturating_add(1)
                } else {
                    0
                };
            }
            self.columns[origin]
                .heads
                .extend(token.head.map(|mut head| {
                    (head.note.onset, head.note.duration, head.note.voice) =
                        (self.now, duration, voice);
                    head.note.grace = if duration.0 == 0 {
                        spine.graces.max(1)
                    } else {
                        0
                    };
                    head
                }));
        }
        let length = length.unwrap_or_default();
        if length.0 > 0 {
            spine.busy_until = self.now + length;
        }
        length.0 > 0
    }

    fn reference(&self, wanted: &str) -> Option<String> {
        let named = |name: &str| name.split('@').next() == Some(wanted);
        self.references
            .iter()
            .find(|(name, _)| named(name))
            .map(|(_, value)| one_line(value))
    }

    fn finish(mut self) -> Result<Document, ReadError> {
        if self.columns.is_empty() {
            return Err(ReadError::UnknownFormat);
        } else if !self.spines.is_empty() {
            self.warnings.push(
                "the file stops before its closing *- line, so later notes may be missing".into(),
            );
        }
        let title = [self.reference("OPR"), self.reference("OTL")]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(": ");
        let composer = self.reference("COM").unwrap_or_default();
        let last_release = self
            .columns
            .iter()
            .flat_map(|column| &column.heads)
            .map(|head| head.note.end())
            .max();
        let (mut measures, signs, route) = self
            .bars
            .finish(last_release.unwrap_or_default().max(self.now))?;
        let landings = repeats::landings(&signs, &measures);
        // Columns run from the lowest staff to the highest.
        let sounding = self
            .columns
            .into_iter()
            .rev()
            .filter(|column| !column.heads.is_empty());
        let (others, mut piano): (Vec<_>, Vec<_>) =
            sounding.partition(|column| column.other_instrument.is_some());
        piano.sort_by_key(|column| column.staff);
        let staves: Vec<_> = piano
            .chunk_by_mut(|a, b| a.staff.is_some() && a.staff == b.staff)
            .collect();
        let (staff_count, mut heads) = (staves.len(), Vec::new());
        for (staff, columns) in staves.into_iter().enumerate() {
            for &(at, clef) in columns[0].clefs.iter().filter(|_| staff_count == 2) {
                let index = measures.partition_point(|bar| bar.start <= at) - 1;
                let offset = at - measures[index].start;
                measures[index].clefs.push(ClefChange {
                    offset,
                    hand: Hand::BOTH[staff],
                    clef,
                });
            }
            heads.extend(
                columns
                    .iter_mut()
                    .flat_map(|column| column.heads.drain(..))
                    .map(|head| Head { staff, ..head }),
            );
        }
        let mut parts = vec![Part {
            name: "Piano".into(),
            instrument: Instrument::Piano,
            staves: ties::into_staves(heads, staff_count, &landings),
        }];
        parts.extend(others.into_iter().map(|column| Part {
            name: column.other_instrument.unwrap_or_default(),
            instrument: Instrument::Other,
            staves: ties::into_staves(column.heads, 1, &landings),
        }));
        // A title such as "Mazurka" says something about the tempo when nothing else does.
        self.words.push((Quarters::ZERO, title.clone()));
        self.words.sort_by_key(|(at, _)| *at);
        let tempo = tempo_words::tempo_map(self.tempos, &self.words, &measures);
        Ok(Document {
            title,
            composer,
            parts,
            measures,
            route,
            tempo,
            timing: Timing::Notated,
            divided_by: HandSource::Staff,
            warnings: self.warnings,
        })
    }
}
