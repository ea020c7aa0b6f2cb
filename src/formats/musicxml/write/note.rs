//! The `<note>` element.

use std::io;

use super::ScoreWriter;
use crate::notation::{Event, Head, Link, Stem, Value};
use crate::score::{Note, Ornament};

const VALUE_NAMES: [&str; 9] = [
    "whole", "half", "quarter", "eighth", "16th", "32nd", "64th", "128th", "256th",
];

impl ScoreWriter<'_> {
    /// A rest, or one head with its index in the chord.
    pub(super) fn note(&mut self, place: Place, head: Option<(usize, &Head)>) -> io::Result<()> {
        let event = &place.events[place.index];
        let leads = head.is_none_or(|(index, _)| index == 0);
        let head = head.map(|(_, head)| head);
        let bar_rest = head.is_none() && place.fills_bar;
        self.element(
            "note",
            if event.hidden {
                &[("print-object", "no")]
            } else {
                &[]
            },
            |out| {
                if event.grace > 0 {
                    out.empty("grace", &[])?;
                }
                if !leads {
                    out.empty("chord", &[])?;
                }
                match head {
                    Some(head) => out.pitch(head)?,
                    None => {
                        out.empty("rest", if bar_rest { &[("measure", "yes")] } else { &[] })?
                    }
                }
                if event.grace == 0 {
                    out.duration(event.duration)?;
                }
                ties(head).try_for_each(|end| out.empty("tie", &[("type", end)]))?;
                out.text("voice", place.voice)?;
                if !bar_rest {
                    out.shape(event, head)?;
                }
                out.text("staff", place.staff + 1)?;
                if leads {
                    out.beams(place)?;
                }
                out.notations(event, head, leads)
            },
        )
    }

    fn pitch(&mut self, head: &Head) -> io::Result<()> {
        self.element("pitch", &[], |out| {
            out.text("step", format!("{:?}", head.pitch.letter))?;
            if head.pitch.alter != 0 {
                out.text("alter", head.pitch.alter)?;
            }
            out.text("octave", head.pitch.octave)
        })
    }

    fn shape(&mut self, event: &Event, head: Option<&Head>) -> io::Result<()> {
        self.text("type", VALUE_NAMES[usize::from(event.value.halvings)])?;
        (0..event.value.dots).try_for_each(|_| self.empty("dot", &[]))?;
        if let Some(alter) = head.and_then(|head| head.accidental) {
            let names = [
                "triple-flat",
                "flat-flat",
                "flat",
                "natural",
                "sharp",
                "double-sharp",
                "triple-sharp",
            ];
            self.text("accidental", names[(alter.clamp(-3, 3) + 3) as usize])?;
        }
        if let Some(tuplet) = event.tuplet {
            self.element("time-modification", &[], |out| {
                out.text("actual-notes", tuplet.actual)?;
                out.text("normal-notes", tuplet.normal)
            })?;
        }
        if head.is_some() && event.value.halvings > Value::WHOLE.halvings {
            self.text("stem", if event.stem == Stem::Up { "up" } else { "down" })?;
        }
        Ok(())
    }

    fn beams(&mut self, Place { events, index, .. }: Place) -> io::Result<()> {
        let Some(Link { first, last }) = events[index].beam else {
            return Ok(());
        };
        (1..=events[index].value.flags()).try_for_each(|level| {
            let reaches = |neighbour: usize| events[neighbour].value.flags() >= level;
            let role = match (!first && reaches(index - 1), !last && reaches(index + 1)) {
                (true, true) => "continue",
                (true, false) => "end",
                (false, true) => "begin",
                (false, false) if first => "forward hook",
                (false, false) => "backward hook",
            };
            self.text_with("beam", &[("number", &level.to_string())], role)
        })
    }

    fn notations(&mut self, event: &Event, head: Option<&Head>, leads: bool) -> io::Result<()> {
        let link = event.tuplet.filter(|_| leads).map(|tuplet| tuplet.link);
        let brackets = || {
            ends(
                link.is_some_and(|link| link.first),
                link.is_some_and(|link| link.last),
                ["start", "stop"],
            )
        };
        let struck = head
            .filter(|head| !head.tied_back)
            .map(|head| self.score.notes[head.note]);
        let marked = |note: &Note| note.finger.is_some() || note.ornament.is_some();
        if ties(head).chain(brackets()).next().is_none() && !struck.as_ref().is_some_and(marked) {
            return Ok(());
        }
        self.element("notations", &[], |out| {
            ties(head).try_for_each(|end| out.empty("tied", &[("type", end)]))?;
            let unseen = [("show-number", "none"), ("bracket", "no")];
            let unseen = if event.hidden { &unseen[..] } else { &[] };
            brackets()
                .try_for_each(|end| out.empty("tuplet", &[&[("type", end)], unseen].concat()))?;
            if let Some((finger, hand)) = struck.and_then(|note| Some((note.finger?, note.hand))) {
                let side = [("placement", ["above", "below"][hand as usize])];
                out.element("technical", &[], |out| {
                    out.text_with("fingering", &side, finger)
                })?;
            }
            struck
                .and_then(|note| note.ornament)
                .map_or(Ok(()), |ornament| out.ornament(ornament))
        })
    }

    fn ornament(&mut self, ornament: Ornament) -> io::Result<()> {
        let name = match ornament {
            Ornament::Arpeggio => return self.empty("arpeggiate", &[]),
            Ornament::Tremolo => {
                return self.element("ornaments", &[], |out| out.text("tremolo", 3));
            }
            Ornament::Trill => "trill-mark",
            Ornament::Mordent => "inverted-mordent",
            Ornament::Turn => "turn",
        };
        self.element("ornaments", &[], |out| out.empty(name, &[]))
    }
}

/// An event among its neighbours.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    /// 0 is the upper staff.
    pub staff: usize,
    /// As numbered in the file.
    pub voice: usize,
    pub events: &'a [Event],
    pub index: usize,
    pub fills_bar: bool,
}

fn ties(head: Option<&Head>) -> impl Iterator<Item = &'static str> {
    ends(
        head.is_some_and(|head| head.tied_back),
        head.is_some_and(|head| head.tied_on),
        ["stop", "start"],
    )
}

fn ends(first: bool, second: bool, names: [&'static str; 2]) -> impl Iterator<Item = &'static str> {
    [first, second]
        .into_iter()
        .zip(names)
        .filter_map(|(present, name)| present.then_some(name))
}
