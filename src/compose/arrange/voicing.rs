//! Chooses the left hand's notes for each chord, so that it moves little and leads its voices well.

use crate::compose::harmony::Chord;
use crate::compose::path::{cheapest_path, penalty};
use crate::compose::spelling::Name;
use crate::compose::tune::Tune;
use crate::score::{Note, Pitch, Quarters};

/// C2, the lowest key of a 61-key keyboard.
const LOWEST_BASS: u8 = 36;
/// A3: a bass line above this no longer sounds like one.
const HIGHEST_BASS: u8 = 57;
/// G4, where the bass staff's ledger lines give out.
const HIGHEST_NOTE: u8 = 67;

/// One chord, for at most a bar.
pub struct Span {
    pub start: Quarters,
    pub end: Quarters,
    chord: Chord,
    is_tonic: bool,
    /// The left hand stays below this key.
    ceiling: u8,
    /// The melody's keys at the start and at the end.
    melody: Option<(u8, u8)>,
}

pub fn spans(tune: &Tune, right_hand: &[Note]) -> Vec<Span> {
    let signature = tune.signature;
    let barlines = (0..).map(|bar| signature.pickup + signature.metre.bar_length() * bar);
    let mut cuts: Vec<_> = barlines.take_while(|time| *time <= tune.end()).collect();
    cuts.extend(tune.chords.iter().map(|(start, _)| *start));
    cuts.sort();
    cuts.dedup();
    let span = |cut: &[Quarters]| {
        let (start, end) = (cut[0], cut[1]);
        let sounds = |note: &&Note| note.onset < end && start < note.end();
        let melody = || tune.melody.iter().filter(sounds).map(Note::key);
        let above = right_hand.iter().filter(sounds).map(Note::key);
        let chord = tune.chord_at(start)?;
        Some(Span {
            start,
            end,
            chord,
            is_tonic: chord.root == Name::tonic(signature.key),
            ceiling: above.fold(HIGHEST_NOTE + 1, u8::min),
            melody: melody().next().zip(melody().next_back()),
        })
    };
    cuts.windows(2).filter_map(span).collect()
}

/// Any shape gives up its top note where the melody comes down to meet it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Single,
    /// Three notes within a seventh.
    Close,
    /// Three notes over an octave, such as root, fifth and root.
    Open,
    /// The same with a fourth note on top.
    Wide,
}

/// From the bass up.
type Voicing = Vec<Pitch>;

impl Shape {
    /// One voicing for each span.
    pub fn voice(self, spans: &[Span]) -> Vec<Voicing> {
        let options: Vec<Vec<_>> = spans.iter().map(|span| self.options(span)).collect();
        cheapest_path(&options, |index, previous, voicing| {
            let outermost = index == 0 || index + 1 == spans.len();
            let lead = |previous| {
                self.leading_cost((&spans[index - 1], previous), (&spans[index], voicing))
            };
            self.standing_cost(&spans[index], voicing, outermost) + previous.map_or(0.0, lead)
        })
    }

    fn options(self, span: &Span) -> Vec<Voicing> {
        let chord = span.chord;
        let basses = (LOWEST_BASS..=HIGHEST_BASS).filter_map(|key| chord.pitch_of(key));
        let allowed = basses.filter(|&bass| match chord.bass {
            Some(written) => Name::of(bass) == written,
            None => self == Self::Close || [chord.root, chord.third()].contains(&Name::of(bass)),
        });
        let below_melody = allowed.filter(|bass| bass.key() < span.ceiling);
        below_melody.map(|bass| self.stacked(bass, span)).collect()
    }

    fn stacked(self, bass: Pitch, span: &Span) -> Voicing {
        let chord = span.chord;
        let within =
            |from, to| (bass.key() + from..=bass.key() + to).filter_map(|key| chord.pitch_of(key));
        let mut voicing = vec![bass];
        match self {
            Self::Single => {}
            Self::Close => {
                voicing.extend(within(1, 11));
                // A seventh chord does without its fifth, or over its fifth, without its third.
                if voicing.len() > 3 {
                    let over_fifth = Name::of(bass) == chord.fifth();
                    let spare = if over_fifth {
                        chord.third()
                    } else {
                        chord.fifth()
                    };
                    voicing.retain(|pitch| Name::of(*pitch) != spare);
                }
            }
            Self::Open | Self::Wide => {
                voicing.extend(within(5, 9).next_back());
                voicing.extend(within(10, 12).next());
                voicing.extend(within(14, 17).next());
            }
        }
        voicing.truncate(self.size());
        voicing.retain(|pitch| pitch.key() < span.ceiling);
        voicing
    }

    fn size(self) -> usize {
        match self {
            Self::Single => 1,
            Self::Close | Self::Open => 3,
            Self::Wide => 4,
        }
    }

    fn standing_cost(self, span: &Span, voicing: &Voicing, outermost: bool) -> f32 {
        let (bass, chord) = (voicing[0], span.chord);
        let name = Name::of(bass);
        let inverted = name != chord.bass.unwrap_or(chord.root);
        // The best bass key, and the price of an inversion. Beginners' close chords invert freely to
        // stay under the hand, and turn muddy when low.
        let (home, inversion) = match self {
            Self::Single => (50, 4.0),
            Self::Close => (50, 1.0),
            Self::Open | Self::Wide => (45, 7.0),
        };
        let muddiness =
            penalty(self == Self::Close, 1.5) * f32::from(47u8.saturating_sub(bass.key()));
        let doubles_third =
            name == chord.third() && span.melody.is_some_and(|(first, _)| name.sounds_as(first));
        0.3 * f32::from(bass.key().abs_diff(home))
            + muddiness
            + penalty(inverted, if outermost { 60.0 } else { inversion })
            + penalty(
                inverted && name == chord.fifth(),
                if span.is_tonic { 10.0 } else { 2.5 },
            )
            + penalty(
                voicing.len() < self.size(),
                if inverted { 8.0 } else { 3.0 },
            )
            + penalty(Some(name) == chord.seventh(), 6.0)
            + penalty(inverted && span.is_tonic, 2.0)
            + penalty(doubles_third, 4.0)
            + penalty(voicing.len() + 1 < self.size(), 40.0)
    }

    fn leading_cost(self, (before, from): (&Span, &Voicing), (span, to): (&Span, &Voicing)) -> f32 {
        let (old, new) = (from[0].key(), to[0].key());
        let leap = old.abs_diff(new);
        let consecutives = before
            .melody
            .zip(span.melody)
            .is_some_and(|((_, last), (first, _))| {
                let interval = (first - new) % 12;
                leap % 12 != 0 && (last - old) % 12 == interval && matches!(interval, 0 | 7)
            });
        let augmented = Name::of(from[0]).0.abs_diff(Name::of(to[0]).0) >= 6 && leap > 1;
        f32::from(leap) * if self == Self::Close { 0.8 } else { 0.3 }
            + penalty(leap > 7 && leap != 12, 6.0)
            + penalty(augmented, 6.0)
            // An arpeggio leaves its bass long before the next, which softens them.
+ penalty(consecutives, if matches!(self, Self::Open | Self::Wide) { 6.0 } else { 30.0 })
    }
}
