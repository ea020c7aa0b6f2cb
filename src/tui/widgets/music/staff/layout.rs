//! Decides which bars and staves a window shows.

use std::ops::Range;

use super::super::MusicView;
use super::super::canvas::Canvas;
use super::rows::{Rows, System};
use crate::notation::{CLEF_WIDTH, Event, Page, Places, Spacing, Staff, signature};
use crate::score::{Hand, Hands};

/// Fewer cells than this hold too few notes to read ahead.
const NARROWEST_PAGE: i32 = 16;
/// Widths to fall back on, gutter included: about three bars of easy music, and two.
const SHORTER_PAGES: [i32; 3] = [80, 62, 46];
/// How far from the cursor the ends of a loop are looked for, in bars.
const LOOP_REACH: usize = 64;

pub struct Layout<'a> {
    pub(super) view: &'a MusicView<'a>,
    pub(super) spacing: &'a Spacing,
    pub(super) page: Page,
    /// Cells before the page, for the clef and signatures.
    pub(super) gutter: i32,
    /// In the system's x.
    pub(super) cursor: i32,
    pub(super) hands: &'static [Hand],
    pub(super) system: System,
}

/// One staff of a layout.
#[derive(Clone, Copy)]
pub struct Stave<'a> {
    pub layout: &'a Layout<'a>,
    pub hand: Hand,
    pub rows: &'a Rows,
}

impl<'a> Layout<'a> {
    /// `None` if the staves that are being played do not fit. A shorter page has fewer pitches to
    /// find rows for, and is less of a jolt than another view.
    pub fn new(view: &'a MusicView<'a>, width: i32, height: i32) -> Option<Self> {
        let shorter = SHORTER_PAGES.into_iter().filter(|shorter| *shorter < width);
        std::iter::once(width)
            .chain(shorter)
            .find_map(|width| Self::filling(view, width, height))
    }

    fn filling(view: &'a MusicView<'a>, width: i32, height: i32) -> Option<Self> {
        let engraving = view.engraving;
        let gutter = 1
            + CLEF_WIDTH
            + engraving.key_width
            + i32::from(engraving.key_width > 0)
            + engraving.metre_width;
        if width - gutter < NARROWEST_PAGE {
            return None;
        }
        let spacing = engraving.spacing(view.note_names);
        let cursor = spacing.x_at(engraving.written_time(view.score, view.position));
        let page = spacing.page(
            cursor,
            width - gutter,
            bars_in_play(view, spacing.bar_at(cursor)),
        );
        let system = System {
            staves: Vec::new(),
            ruler: None,
        };
        let layout = Self {
            view,
            spacing,
            page,
            gutter,
            cursor,
            hands: &[],
            system,
        };
        let on_page = Hand::BOTH.map(|hand| layout.places_on_page(hand));
        let played: &[Hand] = match (
            view.hands,
            on_page.map(|places| places == Places::default()),
        ) {
            (Hands::Right, _) | (Hands::Both, [_, true]) => &[Hand::Right],
            (Hands::Left, _) | (Hands::Both, [true, _]) => &[Hand::Left],
            (Hands::Both, _) => &Hand::BOTH,
        };
        let (hands, system) = [&Hand::BOTH[..], played].into_iter().find_map(|hands| {
            let system = |places: [Places; 2]| {
                System::new(
                    &hands
                        .iter()
                        .map(|hand| places[*hand as usize])
                        .collect::<Vec<_>>(),
                    height,
                )
            };
            let signed = |places: [Places; 2]| {
                system(Hand::BOTH.map(|hand| layout.with_signature(hand, places[hand as usize])))
            };
            // Rows that suit the whole piece never change.
            let steady = signed(engraving.places).filter(System::is_regular);
            let roomy = steady.or_else(|| signed(on_page).filter(System::has_every_space));
            Some((hands, roomy.or_else(|| system(on_page))?))
        })?;
        Some(Self {
            hands,
            system,
            ..layout
        })
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        canvas.narrow(self.on_canvas(self.page.right));
        self.staves()
            .for_each(|stave| stave.draw_lines_and_gutter(canvas));
        canvas.margin = self.gutter;
        for stave in self.staves() {
            self.bars()
                .for_each(|bar| stave.draw_bar_signs(canvas, bar));
            stave.draw_music(canvas);
        }
        self.draw_guides(canvas);
        canvas.margin = 0;
    }

    pub(super) fn staves(&self) -> impl Iterator<Item = Stave<'_>> {
        self.hands
            .iter()
            .zip(&self.system.staves)
            .map(|(&hand, rows)| Stave {
                layout: self,
                hand,
                rows,
            })
    }

    /// Indices of the bars that are at least partly on the page.
    pub(super) fn bars(&self) -> Range<usize> {
        self.spacing.bar_at(self.page.left)..self.spacing.bar_at(self.page.right - 1) + 1
    }

    /// From the system's x to the canvas's.
    pub(super) fn on_canvas(&self, x: i32) -> i32 {
        x - self.page.left + self.gutter
    }

    /// Where the heads of `event`, in bar `bar`, are on the canvas or beyond its sides.
    pub(super) fn x_of(&self, bar: usize, event: &Event) -> i32 {
        let column = self
            .spacing
            .column_of(&self.view.score.measures[bar], event);
        self.on_canvas(column.map_or(self.spacing.end(), |column| column.x))
    }

    pub(super) fn shows(&self, x: i32) -> bool {
        (self.gutter..self.on_canvas(self.page.right)).contains(&x)
    }

    /// `places`, and those of the key signature at the start of the page.
    fn with_signature(&self, hand: Hand, mut places: Places) -> Places {
        let bar = self.bars().start;
        let clef = self.view.engraving.bars[bar][hand as usize].clef;
        signature(self.view.score.measures[bar].key, clef).for_each(|place| places.insert(place));
        places
    }

    fn places_on_page(&self, hand: Hand) -> Places {
        let in_bar = |bar: usize| {
            let events = self.view.engraving.bars[bar][hand as usize].events();
            events.filter(move |event| self.shows(self.x_of(bar, event)))
        };
        self.bars()
            .flat_map(in_bar)
            .flat_map(|event| &event.heads)
            .map(|head| head.place)
            .collect()
    }
}

impl Stave<'_> {
    pub fn staff(&self, bar: usize) -> &Staff {
        &self.layout.view.engraving.bars[bar][self.hand as usize]
    }
}

/// The loop, if bar `now` is in it and its start is near, else the whole score.
fn bars_in_play(view: &MusicView, now: usize) -> Range<usize> {
    let bars = &view.score.measures;
    let joins_last = |bar: usize| {
        bar > 0
            && view.in_passage(bar - 1)
            && view.in_passage(bar)
            && bars[bar - 1].number <= bars[bar].number
    };
    let start = (0..=now)
        .rev()
        .take(LOOP_REACH)
        .find(|&bar| !joins_last(bar));
    let end = (now + 1..).take(LOOP_REACH).find(|&bar| !joins_last(bar));
    match start.filter(|_| view.in_passage(now)) {
        Some(start) => start..end.unwrap_or(bars.len()),
        None => 0..bars.len(),
    }
}
