//! Shares a window's rows between the staves.
//!
//! Each line and space has a row of its own if there are enough. If not, the staves give up what
//! the page has no notes on: first an outer line moves to the edge of the space next to it, then
//! spaces close up. All five lines are always drawn.

use crate::notation::Places;

const TOP_LINE: i8 = 8;
/// Rows beyond the outer lines that are worth having, for stems, beams and fingering.
const WIDEST_MARGIN: i8 = 7;
/// Empty places in the order in which a staff gets them back, from the middle outwards.
const SPACES: [i8; 4] = [3, 5, 1, 7];

/// The rows of one staff.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rows {
    pub top: i32,
    /// The place that each row shows, from the highest down.
    places: Vec<i8>,
}

impl Rows {
    /// The fewest rows that show `used`.
    fn tightest(used: Places) -> Self {
        let (lowest, highest) = (
            used.iter().next().unwrap_or(4),
            used.iter().next_back().unwrap_or(4),
        );
        let (lowest, highest) = (lowest.min(1), highest.max(TOP_LINE - 1));
        let needed = |place: &i8| {
            used.contains(*place) || place % 2 == 0 || [lowest, highest].contains(place)
        };
        Self {
            top: 0,
            places: (lowest..=highest).rev().filter(needed).collect(),
        }
    }

    pub fn bottom(&self) -> i32 {
        self.top + self.places.len() as i32 - 1
    }

    pub fn contains(&self, y: i32) -> bool {
        (self.top..=self.bottom()).contains(&y)
    }

    pub fn row_of(&self, place: i8) -> Option<i32> {
        Some(self.nearest(place)).filter(|y| self.place_at(*y) == Some(place))
    }

    /// The row of `place`, or of the next place down that has one.
    pub fn nearest(&self, place: i8) -> i32 {
        (self.top + self.places.partition_point(|shown| *shown > place) as i32).min(self.bottom())
    }

    fn place_at(&self, y: i32) -> Option<i8> {
        self.places
            .get(usize::try_from(y - self.top).ok()?)
            .copied()
    }

    /// The row and glyph of each staff line, from the top.
    pub fn lines(&self) -> [(i32, char); 5] {
        [8, 6, 4, 2, 0].map(|place| match self.row_of(place) {
            Some(y) => (y, '─'),
            None if place == TOP_LINE => (self.top, '‾'),
            None => (self.bottom(), '_'),
        })
    }

    fn highest(&self) -> i8 {
        self.places[0]
    }

    fn lowest(&self) -> i8 {
        self.places[self.places.len() - 1]
    }

    fn add(&mut self, place: i8, spare: &mut i32) {
        if *spare > 0 && self.row_of(place).is_none() {
            self.places
                .insert(self.places.partition_point(|shown| *shown > place), place);
            *spare -= 1;
        }
    }

    fn has_every_space(&self) -> bool {
        self.places.len() as i32 == i32::from(self.highest()) - i32::from(self.lowest()) + 1
    }
}

/// The rows of one or two staves, and whether a row above them is left for bar numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct System {
    pub staves: Vec<Rows>,
    pub ruler: Option<i32>,
}

impl System {
    /// `None` if staves that use these places need more than `height` rows.
    pub fn new(used: &[Places], height: i32) -> Option<Self> {
        let mut staves: Vec<_> = used.iter().copied().map(Rows::tightest).collect();
        let mut spare = height
            - staves
                .iter()
                .map(|rows| rows.places.len() as i32)
                .sum::<i32>();
        if spare < 0 {
            return None;
        }
        let spare = &mut spare;
        part(&mut staves, 2, spare);
        for place in SPACES {
            staves.iter_mut().for_each(|rows| rows.add(place, spare));
        }
        for rows in &mut staves {
            (rows.lowest()..rows.highest()).for_each(|place| rows.add(place, spare));
        }
        let ruler = *spare > 0;
        *spare -= i32::from(ruler);
        part(&mut staves, 3, spare);
        // The narrowest margins grow first, so that the staves stay put from page to page.
        for margin in 0..=WIDEST_MARGIN {
            for rows in &mut staves {
                rows.add(TOP_LINE + margin, spare);
                rows.add(-margin, spare);
            }
        }
        let first = *spare / 2;
        let mut top = first + i32::from(ruler);
        for rows in &mut staves {
            rows.top = top;
            top = rows.bottom() + 1;
        }
        Some(Self {
            staves,
            ruler: ruler.then_some(first),
        })
    }

    /// Whether it has its ruler, and no space is closed up.
    pub fn is_regular(&self) -> bool {
        self.ruler.is_some() && self.has_every_space()
    }

    pub fn has_every_space(&self) -> bool {
        self.staves.iter().all(Rows::has_every_space)
    }
}

/// Puts at least `gap` rows between the lines of two staves, so that they do not read as one.
fn part(staves: &mut [Rows], gap: i8, spare: &mut i32) {
    let [upper, lower] = staves else { return };
    while *spare > 0 {
        let (below, above) = (-upper.lowest(), lower.highest() - TOP_LINE);
        if below + above >= gap - 1 {
            break;
        } else if below <= above {
            upper.add(upper.lowest() - 1, spare);
        } else {
            lower.add(lower.highest() + 1, spare);
        }
    }
}
