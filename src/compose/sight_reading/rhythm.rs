//! The rhythm of a bar, drawn from two cells. A chord may change where they meet.

use rand_pcg::Pcg64;

use super::pick;
use crate::compose::tune::read_length;
use crate::score::{Metre, Quarters};

/// Cells for each of six degrees of difficulty, in the note lengths of the tune files.
type Cells = [&'static [&'static str]; 6];

const ONE_BEAT: Cells = [
    &["1"],
    &["1", "1", "/ /"],
    &["1", "/ /"],
    &["1", "/ /", "/. //"],
    &["/ /", "/ // //", "// // // //"],
    &["/ // //", "// // // //"],
];
const TWO_BEATS: Cells = [
    &["1 1", "1 1", "2"],
    &["1 1", "2", "/ / 1", "1 / /"],
    &["1 1", "1. /", "/ / 1", "1 / /", "/ / / /"],
    &[
        "1. /",
        "/ / / /",
        "/. // 1",
        "/ 1 /",
        "1 / /",
        "/ // // / /",
    ],
    &[
        "// // // // / /",
        "/ // // / /",
        "/. // /. //",
        "1 // // // //",
        "/ / / /",
    ],
    &[
        "// // // // // // // //",
        "/ // // // // // //",
        "// // // // / /",
        "/. // // // // //",
    ],
];
/// In eighths.
const DOTTED_BEAT: Cells = [
    &["3", "2 1"],
    &["3", "2 1"],
    &["2 1", "1 1 1", "1 1 1"],
    &["2 1", "1 1 1", "1. / 1"],
    &["2 / /", "1 / / 1", "1. / 1", "1 / / / /"],
    &["/ / / / / /", "1 / / / /", "/ / / / 1"],
];

/// Where the second cell starts.
pub fn second_cell(metre: Metre) -> Quarters {
    if metre.unit == 8 {
        metre.beat_length()
    } else {
        Quarters::whole(2)
    }
}

/// The lengths of the notes of a bar.
pub fn bar(metre: Metre, difficulty: usize, random: &mut Pcg64) -> Vec<Quarters> {
    let cells = match metre.beats {
        6 => [DOTTED_BEAT, DOTTED_BEAT],
        3 => [TWO_BEATS, ONE_BEAT],
        _ => [TWO_BEATS, TWO_BEATS],
    };
    let unit = Quarters::ratio(4, metre.unit.into());
    let words = cells
        .into_iter()
        .flat_map(|cells| pick(cells[difficulty], random).split(' '));
    words.filter_map(|word| read_length(word, unit)).collect()
}
