//! Heads, rests, and the small signs around them.

use ratatui::style::{Modifier, Style};

use super::super::NoteMark;
use super::super::canvas::Canvas;
use super::layout::Stave;
use super::stems::{Placed, draw_beam};
use crate::notation::{Event, Head, Stem};
use crate::score::{Hand, Ornament};

/// The accidental for an alteration in semitones.
pub fn sign(alter: i8) -> &'static str {
    ["♭♭", "♭", "♮", "♯", "♯♯"][(alter.clamp(-2, 2) + 2) as usize]
}

impl Stave<'_> {
    /// Draws in layers, so that nothing covers a head and labels find the room that is left.
    pub fn draw_music(&self, canvas: &mut Canvas) {
        let mut voices = Vec::new();
        for bar in self.layout.bars() {
            voices.extend(
                self.staff(bar)
                    .voices
                    .iter()
                    .map(|voice| self.place(bar, voice)),
            );
        }
        let shown = || {
            voices
                .iter()
                .flatten()
                .filter(|placed| self.layout.shows(placed.x))
        };
        shown().for_each(|placed| self.draw_ledger_lines(canvas, placed));
        shown()
            .filter(|placed| placed.has_stem())
            .for_each(|placed| self.draw_stem(canvas, placed));
        for group in voices
            .iter()
            .flat_map(|voice| voice.chunk_by(under_one_beam))
        {
            if group[0].beamed {
                draw_beam(canvas, group);
            }
        }
        shown()
            .filter(|placed| placed.event.is_rest())
            .for_each(|rest| self.draw_rest(canvas, rest));
        // Where two voices share a head, the hollow one tells more.
        for hollow in [false, true] {
            for placed in shown().filter(|placed| placed.event.value.is_hollow() == hollow) {
                placed
                    .event
                    .heads
                    .iter()
                    .for_each(|head| self.draw_head(canvas, placed, head));
            }
        }
        voices
            .iter()
            .for_each(|voice| self.draw_tuplets(canvas, voice));
        shown().for_each(|placed| self.draw_labels(canvas, placed));
        shown().for_each(|placed| self.draw_ties(canvas, placed));
    }

    fn place<'a>(&self, bar: usize, voice: &'a [Event]) -> Vec<Placed<'a>> {
        let view = self.layout.view;
        let place = |event: &'a Event| {
            let row = |head: Option<&Head>| self.rows.nearest(head.map_or(4, |head| head.place));
            let others = event
                .heads
                .iter()
                .all(|head| view.mark(head.note) == NoteMark::NotYours);
            let muted = if event.is_rest() {
                !view.hands.includes(self.hand)
            } else {
                others
            };
            Placed {
                event,
                x: self.layout.x_of(bar, event),
                top: row(event.heads.last()),
                bottom: row(event.heads.first()),
                stem: event.stem,
                tip: row(event.heads.last()),
                beamed: false,
                style: if muted {
                    view.styles.note_muted
                } else {
                    view.styles.note
                },
            }
        };
        let mut placed: Vec<_> = voice
            .iter()
            .filter(|event| !event.hidden)
            .map(place)
            .collect();
        placed
            .chunk_by_mut(under_one_beam)
            .for_each(|group| self.aim(group));
        placed
    }

    fn draw_ledger_lines(&self, canvas: &mut Canvas, placed: &Placed) {
        let (Some(lowest), Some(highest)) = (placed.event.heads.first(), placed.event.heads.last())
        else {
            return;
        };
        let places = (lowest.place..0)
            .chain(10..=highest.place)
            .filter(|place| place % 2 == 0);
        let (left, right) = match placed.stem {
            _ if !placed.has_stem() => (1, 1),
            Stem::Up => (1, 2),
            Stem::Down => (2, 1),
        };
        for y in places.filter_map(|place| self.rows.row_of(place)) {
            for x in placed.x - left..=placed.x + right {
                canvas.put_if_free(x, y, '─', placed.style);
            }
        }
    }

    fn draw_rest(&self, canvas: &mut Canvas, rest: &Placed) {
        let (value, middle) = (rest.event.value, self.rows.nearest(4));
        let (y, glyphs) = match value.halvings {
            0 => (self.rows.nearest(6), "▄▄"),
            1 => (middle, "▀▀"),
            2 => (middle, "ξ"),
            _ => (middle - 1, "γ"),
        };
        for y in (y..)
            .take(value.flags().max(1).into())
            .filter(|y| self.rows.contains(*y))
        {
            canvas.text(rest.x, y, glyphs, rest.style);
        }
        let dots = "·".repeat(value.dots.into());
        canvas.text(
            rest.x + glyphs.chars().count() as i32,
            middle - 1,
            &dots,
            rest.style,
        );
    }

    fn head_style(&self, placed: &Placed, head: &Head) -> Style {
        let view = self.layout.view;
        let due = placed.x == self.layout.on_canvas(self.layout.cursor) && !head.tied_back;
        let waiting = if due {
            view.styles.cursor.add_modifier(Modifier::BOLD)
        } else {
            view.styles.note
        };
        view.styles.of_mark(view.mark(head.note), waiting)
    }

    fn draw_head(&self, canvas: &mut Canvas, placed: &Placed, head: &Head) {
        let (y, style) = (self.rows.nearest(head.place), self.head_style(placed, head));
        let glyph = match self.layout.view.mark(head.note) {
            NoteMark::Waiting | NoteMark::NotYours if placed.event.grace > 0 => '♪',
            mark => mark.head(placed.event.value.is_hollow()),
        };
        canvas.put(placed.x, y, glyph, style);
        if let Some(sign) = head.accidental.map(sign) {
            let behind_stem = canvas.holds(placed.x - 1, y, &["╭", "├", "│"]);
            canvas.text(
                placed.x - i32::from(behind_stem) - sign.chars().count() as i32,
                y,
                sign,
                style,
            );
        }
        let behind_stem = canvas.holds(placed.x + 1, y, &["╯", "┤", "│"]);
        let mut after = "·".repeat(placed.event.value.dots.into());
        if self.layout.view.note_names && !head.tied_back {
            after += &head.pitch.name();
        }
        canvas.text(placed.x + 1 + i32::from(behind_stem), y, &after, style);
    }

    /// Fingering, then ornaments, each in the nearest free cell.
    fn draw_labels(&self, canvas: &mut Canvas, placed: &Placed) {
        let view = self.layout.view;
        let (above, below) = ((placed.x, placed.top - 1), (placed.x, placed.bottom + 1));
        let own_rows =
            |&(_, y): &(i32, i32)| self.rows.contains(y) || Some(y) == self.layout.system.ruler;
        let notes = || {
            let struck = placed.event.heads.iter().filter(|head| !head.tied_back);
            struck.filter_map(|head| {
                Some((
                    self.rows.nearest(head.place),
                    view.score.notes.get(head.note)?,
                ))
            })
        };
        for (y, finger) in notes().filter_map(|(y, note)| Some((y, note.finger?))) {
            let mut spots = [
                above,
                below,
                (placed.x + 1, y),
                (placed.x - 1, y),
                (placed.x + 2, y),
                (placed.x - 2, y),
            ];
            if self.hand == Hand::Left {
                spots.swap(0, 1);
            }
            // In a chord, only a digit beside its head is clear.
            let skipped = if placed.event.heads.len() > 1 { 2 } else { 0 };
            canvas.label(
                spots.into_iter().skip(skipped).filter(own_rows),
                &finger.to_string(),
                view.styles.label,
            );
        }
        if let Some(ornament) = notes().find_map(|(_, note)| note.ornament) {
            let sign = match ornament {
                Ornament::Trill => "tr",
                Ornament::Mordent => "w",
                Ornament::Turn => "~",
                Ornament::Tremolo => "≋",
                Ornament::Arpeggio => "↟",
            };
            let spots = [
                above,
                (placed.x, placed.top - 2),
                (placed.x - 1, placed.top - 1),
                below,
            ];
            canvas.label(spots.into_iter().filter(own_rows), sign, view.styles.label);
        }
    }

    /// A curve after the first head and another before the second.
    fn draw_ties(&self, canvas: &mut Canvas, placed: &Placed) {
        for head in &placed.event.heads {
            let y = self.rows.nearest(head.place);
            for (tied, step) in [(head.tied_on, 1), (head.tied_back, -1)] {
                if tied {
                    canvas.label(
                        (1..=5).map(|cells| (placed.x + step * cells, y)),
                        "‿",
                        placed.style,
                    );
                }
            }
        }
    }

    /// The number goes in the middle of the beam, or else between the stems' tips.
    fn draw_tuplets(&self, canvas: &mut Canvas, voice: &[Placed]) {
        let goes_on = |a: &Placed, _: &Placed| {
            a.event.grace > 0 || a.event.tuplet.is_some_and(|tuplet| !tuplet.link.last)
        };
        for group in voice.chunk_by(goes_on) {
            let last = &group[group.len() - 1];
            let Some((tuplet, lead)) = last
                .event
                .tuplet
                .zip(group.iter().find(|placed| placed.has_stem()))
            else {
                continue;
            };
            let x = group[0].stem_x().midpoint(last.stem_x());
            let (number, style) = (tuplet.actual.to_string(), lead.style);
            let on_beam = [x + 1, x - 1, x]
                .into_iter()
                .find(|&x| canvas.holds(x, lead.tip, &["━", "═", "≡", "≣"]));
            match on_beam {
                Some(x) => canvas.text(x, lead.tip, &number, style),
                None => {
                    let rows = [lead.tip + lead.outwards(), lead.tip]
                        .into_iter()
                        .filter(|y| self.rows.contains(*y));
                    let spots = rows.flat_map(|y| [(x - 1, y), (x, y), (x + 1, y)]);
                    canvas.label(spots, &format!("‹{number}›"), style);
                }
            }
        }
    }
}

fn under_one_beam(left: &Placed, _: &Placed) -> bool {
    left.event.beam.is_some_and(|link| !link.last)
}
