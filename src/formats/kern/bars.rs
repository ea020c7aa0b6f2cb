//! Barlines, section labels and the playing order.

use crate::formats::repeats::{self, Signs};
use crate::formats::{ReadError, limits};
use crate::score::{Key, Measure, Metre, Quarters, Route};

pub type FinishedBars = (Vec<Measure>, Vec<Signs>, Option<Route>);

/// The bars so far. The last is still open.
pub struct Bars<'a> {
    measures: Vec<Measure>,
    signs: Vec<Signs>,
    /// Each label with the index of its first bar.
    sections: Vec<(&'a str, usize)>,
    /// The labels in playing order, if the file lists them.
    expansion: Vec<&'a str>,
    numbered: bool,
}

impl<'a> Bars<'a> {
    pub fn new() -> Self {
        let first = Measure::new(0, Quarters::ZERO, Metre::COMMON, Key::default());
        Self {
            measures: vec![first],
            signs: vec![Signs::default()],
            sections: Vec::new(),
            expansion: Vec::new(),
            numbered: false,
        }
    }

    pub fn open(&mut self) -> &mut Measure {
        let last = self.measures.len() - 1;
        &mut self.measures[last]
    }

    /// Words stand over the bar that is open, or close the one before if it is still empty.
    pub fn read_words(&mut self, words: &str, now: Quarters) {
        let closes = usize::from(self.open().start == now);
        let index = self.signs.len().saturating_sub(1 + closes);
        self.signs[index].read_words(words);
    }

    pub fn read_barline(&mut self, barline: &str, now: Quarters) -> Result<(), ReadError> {
        self.start_bar(now)?;
        let digits = barline
            .split(|c: char| !c.is_ascii_digit())
            .find_map(|digits| digits.parse::<u16>().ok());
        if let Some(number) = digits {
            self.open().number = number.into();
            self.numbered = true;
        }
        let last = self.signs.len() - 1;
        self.signs[last].repeat_start |= barline.contains("|:") || barline.contains("!:");
        if last > 0 && (barline.contains(":|") || barline.contains(":!")) {
            self.signs[last - 1].repeat_times = Some(2);
        }
        Ok(())
    }

    /// Reads what follows `*>`: a label, or a list such as `[A,A,B]`.
    pub fn read_section(&mut self, text: &'a str, now: Quarters) -> Result<(), ReadError> {
        if let Some(list) = text.strip_prefix('[') {
            self.expansion = list
                .trim_end_matches(']')
                .split(',')
                .map(str::trim)
                .collect();
        } else if !text.contains('[') {
            self.start_bar(now)?;
            self.sections.push((text, self.measures.len() - 1));
        }
        limits::PARTS.check(self.sections.len().max(self.expansion.len() / 4))
    }

    fn start_bar(&mut self, now: Quarters) -> Result<(), ReadError> {
        let open = self.open();
        if now > open.start {
            open.length = now - open.start;
            let next = Measure::new(open.number, now, open.metre, open.key);
            self.measures.push(next);
            self.signs.push(Signs::default());
        }
        limits::BARS.check(self.measures.len())
    }

    pub fn finish(mut self, end: Quarters) -> Result<FinishedBars, ReadError> {
        self.start_bar(end)?;
        let count = (self.measures.len() - 1).max(1);
        self.measures.truncate(count);
        self.signs.truncate(count);
        let opens_full = self.measures[0].length >= self.measures[0].metre.bar_length();
        if !self.numbered {
            self.measures
                .iter_mut()
                .zip(u32::from(opens_full)..)
                .for_each(|(bar, number)| bar.number = number);
        } else if opens_full
            && self
                .measures
                .get(1)
                .is_some_and(|second| second.number == 2)
        {
            self.measures[0].number = 1;
        }
        let ends = self
            .sections
            .iter()
            .skip(1)
            .map(|(_, first)| *first)
            .chain([count]);
        let spans: Vec<_> = self
            .sections
            .iter()
            .zip(ends)
            .map(|(&(label, first), end)| (label, first.min(count)..end.min(count)))
            .collect();
        let span_of = |wanted: &str| {
            spans
                .iter()
                .find(|(label, _)| *label == wanted)
                .map(|(_, bars)| bars.clone())
        };
        let listed: Option<Vec<_>> = self.expansion.iter().map(|label| span_of(label)).collect();
        let Some(listed) = listed.filter(|listed| !listed.is_empty()) else {
            let route = repeats::route(&self.signs)?;
            return Ok((self.measures, self.signs, route));
        };
        // By custom, A1 and A2 are the endings of A.
        for (label, bars) in &spans {
            let stem = label.trim_end_matches(|c: char| c.is_ascii_digit());
            if let (Ok(pass), Some(_)) = (label[stem.len()..].parse::<u8>(), span_of(stem)) {
                self.signs[bars.clone()]
                    .iter_mut()
                    .for_each(|signs| signs.endings = vec![pass.into()]);
            }
        }
        limits::BARS.check(listed.iter().map(ExactSizeIterator::len).sum())?;
        let order = (0..spans[0].1.start)
            .chain(listed.into_iter().flatten())
            .collect();
        let route = repeats::unless_straight(order, &self.signs);
        Ok((self.measures, self.signs, route))
    }
}
