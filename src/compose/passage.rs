//! The easiest stretch of a hard piece that is worth playing by itself.

use std::collections::BTreeMap;

use crate::score::{BarRange, Score};

const BARS: usize = 8;
/// Fewer attacks a bar than this, on average, are held chords and rests, and not a passage.
const FEWEST_ATTACKS_A_BAR: usize = 2;
/// In levels: what a passage gains by starting where a four-bar phrase is likely to.
const PHRASE_START_BONUS: f32 = 0.1;

/// `curve` is [`crate::score::Grade::curve`]. `None` if the piece is no longer than a passage, or has
/// no eight bars in a row that all have notes.
pub fn easiest_passage(score: &Score, curve: &[(u32, f32)]) -> Option<BarRange> {
    // The halves of a split bar share a number.
    let mut attacks = BTreeMap::<u32, usize>::new();
    for bar in &score.measures {
        let notes = &score.notes[score.notes_between(bar.start, bar.end())];
        *attacks.entry(bar.number).or_default() +=
            notes.chunk_by(|a, b| a.onset == b.onset).count();
    }
    let levels: BTreeMap<_, _> = curve
        .iter()
        .copied()
        .filter(|(_, level)| level.is_finite())
        .collect();
    let bars: Vec<_> = (levels.into_iter())
        .filter_map(|(number, level)| Some((number, level, *attacks.get(&number)?)))
        .filter(|(number, ..)| *number > 0)
        .collect();
    let graded = |run: &[(u32, f32, usize)]| {
        let range = BarRange {
            first: run[0].0,
            last: run[BARS - 1].0,
        };
        let attacks = || run.iter().map(|(.., attacks)| *attacks);
        let whole =
            (range.last - range.first) as usize + 1 == BARS && attacks().all(|count| count > 0);
        let levels = || run.iter().map(|(_, level, _)| *level);
        // One hard bar spoils a passage, so the peak counts as much as the mean.
        let level = (levels().sum::<f32>() / BARS as f32 + levels().fold(0.0, f32::max)) / 2.0;
        let bonus = if range.first % 4 == 1 {
            PHRASE_START_BONUS
        } else {
            0.0
        };
        (whole && attacks().sum::<usize>() >= FEWEST_ATTACKS_A_BAR * BARS)
            .then_some((level - bonus, range))
    };
    let easiest = bars
        .windows(BARS)
        .filter_map(graded)
        .min_by(|a, b| a.0.total_cmp(&b.0));
    easiest
        .filter(|_| bars.len() > BARS)
        .map(|(_, range)| range)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compose::tune::Tune;

    fn score(music: &str) -> Score {
        let tune = Tune::read("C; 2/4; 90", music).unwrap();
        tune.signature.score(tune.melody)
    }

    #[test]
    fn passes_over_rests_for_the_easiest_real_music() {
        let (notes, rests) = ("C D | ".repeat(12), "z2 | ".repeat(8));
        let score = score(&format!("{notes}{rests}{notes}"));
        let level = |bar| match bar {
            13..=20 => 0.0,
            23..=30 => 3.0,
            _ => 7.0,
        };
        let curve: Vec<_> = (1..=32).map(|bar| (bar, level(bar))).collect();
        assert_eq!(
            easiest_passage(&score, &curve),
            Some(BarRange {
                first: 23,
                last: 30
            })
        );
        assert_eq!(easiest_passage(&score, &curve[..8]), None);
        assert_eq!(easiest_passage(&score, &[]), None);
    }
}
