//! Works out the playing order from repeat signs, voltas and jumps.

use super::{ReadError, limits};
use crate::score::{Measure, Quarters, Route};
use crate::text::searchable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Jump {
    DaCapo,
    DalSegno,
}

/// The signs on one bar.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signs {
    pub repeat_start: bool,
    /// How often in all the section that ends here is played.
    pub repeat_times: Option<u32>,
    /// The passes, from 1, on which this bar is played. Empty outside a volta.
    pub endings: Vec<u32>,
    pub segno: bool,
    pub coda: bool,
    pub to_coda: bool,
    pub fine: bool,
    pub jump: Option<Jump>,
}

impl Signs {
    /// Takes note of a direction such as "D.C. al Fine".
    pub fn read_words(&mut self, words: &str) {
        let words = format!("{} ", searchable(words));
        let begins = |starts: &[&str]| starts.iter().any(|start| words.starts_with(start));
        if begins(&["d s ", "ds al "]) || words.contains("dal segno") {
            self.jump = Some(Jump::DalSegno);
        } else if begins(&["d c ", "dc al "]) || words.contains("da capo") {
            self.jump = Some(Jump::DaCapo);
        } else if words == "fine " {
            self.fine = true;
        } else if begins(&["to coda ", "al coda "]) {
            self.to_coda = true;
        }
    }
}

/// The route through bars with these signs, or `None` if they are played straight through.
pub fn route(signs: &[Signs]) -> Result<Option<Route>, ReadError> {
    Ok(unless_straight(walk(signs)?, signs))
}

pub fn unless_straight(with_repeats: Vec<usize>, signs: &[Signs]) -> Option<Route> {
    let last_pass = last_passes(signs);
    let without_repeats = (0..signs.len())
        .filter(|&bar| plays_on(&signs[bar], last_pass[bar]))
        .collect();
    let straight = with_repeats.is_empty() || with_repeats.iter().copied().eq(0..signs.len());
    (!straight).then_some(Route {
        with_repeats,
        without_repeats,
    })
}

/// Where second endings and codas begin.
pub fn landings(signs: &[Signs], measures: &[Measure]) -> Vec<Quarters> {
    let lands = |pair: &[Signs]| {
        pair[1].coda || (pair[0].endings != pair[1].endings && pair[1].endings.first() > Some(&1))
    };
    signs
        .windows(2)
        .zip(&measures[1..])
        .filter(|(pair, _)| lands(pair))
        .map(|(_, bar)| bar.start)
        .collect()
}

fn plays_on(signs: &Signs, pass: u32) -> bool {
    signs.endings.is_empty() || signs.endings.contains(&pass)
}

/// For each bar of a set of endings, the pass that leads on from them.
fn last_passes(signs: &[Signs]) -> Vec<u32> {
    let sets =
        signs.chunk_by(|a, b| !a.endings.is_empty() && !b.endings.is_empty() && !b.repeat_start);
    sets.flat_map(|set| {
        let highest = set
            .iter()
            .flat_map(|bar| bar.endings.iter().copied())
            .max()
            .unwrap_or(0);
        // A first ending with no second: the music simply goes on after it.
        let turns_back = set.iter().any(|bar| bar.repeat_times.is_some()) && highest == 1;
        std::iter::repeat_n(highest + u32::from(turns_back), set.len())
    })
    .collect()
}

/// Repeats are not taken again after a jump, and a jump is taken once.
fn walk(signs: &[Signs]) -> Result<Vec<usize>, ReadError> {
    let last_pass = last_passes(signs);
    let mut jumped_from = vec![false; signs.len()];
    let mut order = Vec::with_capacity(signs.len());
    let (mut bar, mut section_start, mut pass) = (0, 0, 1);
    // The bars before this one are being played again after a jump.
    let mut replay_until = 0;
    let mut steps = 0;
    while let Some(here) = signs.get(bar) {
        steps += 1;
        limits::BARS.check(order.len().max(steps / 16))?;
        let replaying = bar < replay_until;
        let leaves_endings =
            bar > 0 && here.endings.is_empty() && !signs[bar - 1].endings.is_empty();
        if (here.repeat_start || leaves_endings) && bar != section_start {
            (section_start, pass) = (bar, 1);
        }
        if !plays_on(here, if replaying { last_pass[bar] } else { pass }) {
            bar += 1;
            continue;
        }
        order.push(bar);
        let times = here.repeat_times.map(|times| {
            if here.endings.is_empty() {
                times
            } else {
                last_pass[bar].max(2)
            }
        });
        if replaying && here.fine {
            break;
        } else if let Some(coda) = (replaying && here.to_coda)
            .then(|| coda_after(signs, bar, replay_until))
            .flatten()
        {
            (bar, section_start, pass, replay_until) = (coda, coda, 1, 0);
        } else if !replaying && times.is_some_and(|times| pass < times) {
            (bar, pass) = (section_start, pass + 1);
        } else if let Some(target) = here
            .jump
            .filter(|_| !jumped_from[bar])
            .and_then(|jump| jump_target(signs, bar, jump))
        {
            jumped_from[bar] = true;
            (bar, replay_until) = (target, bar + 1);
        } else {
            bar += 1;
            if times.is_some() && signs.get(bar).is_some_and(|next| next.endings.is_empty()) {
                (section_start, pass) = (bar, 1);
            }
        }
    }
    Ok(order)
}

fn jump_target(signs: &[Signs], from: usize, jump: Jump) -> Option<usize> {
    match jump {
        Jump::DaCapo => Some(0),
        Jump::DalSegno => signs[..=from].iter().rposition(|bar| bar.segno),
    }
}

fn coda_after(signs: &[Signs], bar: usize, after_jump: usize) -> Option<usize> {
    let marked = (bar + 1..signs.len()).find(|&later| signs[later].coda);
    marked.or((after_jump < signs.len()).then_some(after_jump))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One word a bar: `[` and `]` repeat, digits are endings, then Segno, Fine, To coda, cOda,
    /// da Capo and Dal segno.
    fn order(bars: &str) -> Vec<usize> {
        let signs = |bar: &str| Signs {
            repeat_start: bar.contains('['),
            repeat_times: bar.contains(']').then_some(2),
            endings: bar.chars().filter_map(|c| c.to_digit(10)).collect(),
            segno: bar.contains('S'),
            coda: bar.contains('O'),
            to_coda: bar.contains('T'),
            fine: bar.contains('F'),
            jump: bar
                .contains('C')
                .then_some(Jump::DaCapo)
                .or(bar.contains('D').then_some(Jump::DalSegno)),
        };
        walk(&bars.split(' ').map(signs).collect::<Vec<_>>()).unwrap()
    }

    #[test]
    fn a_repeat_goes_back_to_its_sign_or_the_last_section() {
        assert_eq!(order(". ] . ] [ ]"), [0, 1, 0, 1, 2, 3, 2, 3, 4, 5, 4, 5]);
    }

    #[test]
    fn endings_are_taken_in_turn() {
        assert_eq!(order(". 12] 3 . ]"), [0, 1, 0, 1, 0, 2, 3, 4, 3, 4]);
        assert_eq!(order(". 1] ."), [0, 1, 0, 2]);
    }

    #[test]
    fn a_da_capo_skips_repeats_and_stops_at_fine() {
        assert_eq!(order(". 1] 2F [ ]C"), [0, 1, 0, 2, 3, 4, 3, 4, 0, 2]);
    }

    #[test]
    fn a_dal_segno_leaves_for_the_coda() {
        assert_eq!(order(". S T D O"), [0, 1, 2, 3, 1, 2, 4]);
    }
}
