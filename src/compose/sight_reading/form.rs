//! Lays a piece out in four-bar phrases: a question, its answer, a contrast and the return.

use rand::RngExt;
use rand_pcg::Pcg64;

use super::stage::Stage;
use super::{pick, rhythm};
use crate::compose::harmony::Chord;
use crate::compose::staves::Signature;
use crate::score::Quarters;

const PHRASE: usize = 4;

/// Each scheme is a question that ends on the dominant, an answer that opens alike and ends at home,
/// and a contrast. They are in C major and A minor, plainest first. A comma divides a bar.
#[rustfmt::skip]
const MAJOR: [[&str; 3]; 7] = [
    ["C G C G", "C G C,G C", "G C F G"],
    ["C C F G", "C C G C", "F C F G"],
    ["C F C G", "C F G7 C", "G7 C Dm G"],
    ["C Am Dm G", "C Am F,G7 C", "F C D7 G"],
    ["C,G Am F,Dm G", "C,G Am Dm,G7 C", "Am Em F,D7 G"],
    ["C,C7 F C,D7 G", "C,C7 F C/G,G7 C", "E7 Am D7 G"],
    ["C,E7 Am,F Dm,D7 G", "C,E7 Am,F C/G,G7 C", "A7,Dm B7,Em Am,D7 G"],
];
#[rustfmt::skip]
const MINOR: [[&str; 3]; 7] = [
    ["Am E Am E", "Am E Am,E Am", "Dm Am Dm E"],
    ["Am Am Dm E", "Am Am E Am", "Dm Am Dm E"],
    ["Am Dm Am E", "Am Dm E7 Am", "G C Dm E"],
    ["Am F Dm E", "Am F Dm,E7 Am", "C G Am E"],
    ["Am,G C F,Dm E", "Am,G C Dm,E7 Am", "Dm,G7 C F,Dm E"],
    ["Am,A7 Dm Am,B7 E", "Am,A7 Dm Am/E,E7 Am", "G7,C C7,F Dm,B7 E"],
    ["Am,E7 F,C Dm,B7 E", "Am,E7 F,C Bb/D,E7 Am", "A7,Dm G7,C F,B7 E"],
];

/// A bar's rhythm and outline: each note's length, and its staff steps above the bar's first.
type Motif = Vec<(Quarters, i32)>;

#[derive(Clone)]
pub struct Bar {
    /// With their offsets in the bar.
    pub chords: Vec<(Quarters, Chord)>,
    pub motif: Motif,
    /// Where the motif should lie, from 0 at the bottom of the compass to 1 at the top.
    pub height: f32,
    /// Ends an answer, on the tonic.
    pub closes: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phrase {
    Question,
    Answer,
    Contrast,
}

pub fn plan(stage: &Stage, signature: Signature, bars: usize, random: &mut Pcg64) -> Vec<Bar> {
    let schemes = if signature.key.minor { &MINOR } else { &MAJOR };
    let schemes = &schemes[stage.schemes.saturating_sub(4)..stage.schemes];
    let theme_scheme = pick(schemes, random);
    let new_motif = |random: &mut Pcg64| motif(stage, signature, random);
    let theme = [new_motif(random), new_motif(random)];
    let opening = random.random_range(0.2..0.7);
    let repose = vec![(signature.metre.bar_length(), 0)];
    let mut plan = Vec::new();
    for phrase in phrases(bars.div_ceil(PHRASE)) {
        let [idea, reply] = theme.clone();
        let (chords, motifs, heights) = match phrase {
            Phrase::Question => (
                theme_scheme[0],
                [idea.clone(), reply, idea],
                [opening, 0.6, 0.7, 0.4],
            ),
            Phrase::Answer => (
                theme_scheme[1],
                [idea, reply, new_motif(random)],
                [opening, 0.6, 0.4, 0.2],
            ),
            // A sequence on a new motif, which holds the high point.
            Phrase::Contrast => {
                let fresh = new_motif(random);
                (
                    pick(schemes, random)[2],
                    [fresh.clone(), fresh, reply],
                    [0.95, 0.8, 0.6, 0.45],
                )
            }
        };
        let motifs = motifs.into_iter().chain([repose.clone()]);
        for (index, (symbols, motif)) in chords.split(' ').zip(motifs).enumerate() {
            let ends_phrase = index + 1 == PHRASE;
            let chords = symbols.split(',').filter_map(Chord::read).map(|chord| {
                let bass = chord.bass.or(ends_phrase.then_some(chord.root));
                Chord { bass, ..chord }.moved(signature.key.fifths)
            });
            let offsets = [Quarters::ZERO, rhythm::second_cell(signature.metre)];
            plan.push(Bar {
                chords: offsets.into_iter().zip(chords).collect(),
                motif,
                height: heights[index],
                closes: phrase == Phrase::Answer && ends_phrase,
            });
        }
    }
    // An odd length shortens the first phrase, so that the piece still starts and ends at home.
    let spare = plan.len() - bars;
    plan.drain(1..1 + spare);
    plan
}

fn phrases(count: usize) -> impl Iterator<Item = Phrase> {
    (0..count).map(move |index| match (index, count - index) {
        (_, 1) | (1, 3..) => Phrase::Answer,
        (0, _) | (4.., 2) => Phrase::Question,
        _ => Phrase::Contrast,
    })
}

/// Mostly steps that keep their direction, with a skip now and then after a longer note.
fn motif(stage: &Stage, signature: Signature, random: &mut Pcg64) -> Motif {
    let reach = (stage.compass + 2) / 2;
    let (mut place, mut direction) = (0i32, pick(&[1, -1], random));
    let mut motif = Vec::new();
    for length in rhythm::bar(signature.metre, stage.rhythms, random) {
        motif.push((length, place));
        let skips = length * 2 >= Quarters::ONE && random.random_ratio(1, 3);
        let size = if skips {
            random.random_range(2..reach.max(3))
        } else {
            1
        };
        if random.random_ratio(1, 5) || (place + direction * size).abs() > reach {
            direction = -direction;
        }
        place += direction * size;
        // A wide leap is answered by turning back.
        if size > 2 {
            direction = -direction;
        }
    }
    motif
}
