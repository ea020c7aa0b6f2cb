//! What each moment asks of the two hands together.

use strum::{EnumCount, VariantArray};

use super::hand::{Stroke, change_of_pace};
use super::moments::{Keys, Moment};
use super::topic::Skill;

/// Moments that make up the present harmony.
const RECENT: usize = 12;
/// The note names of C major, one bit each.
const MAJOR_SCALE: u32 = 0b1010_1011_0101;

/// One thing measured at every moment. None is negative.
#[derive(Clone, Copy, Debug, EnumCount, VariantArray)]
pub enum JointMeasure {
    MomentRate,
    NoteRate,
    BothRunning,
    Thickness,
    Width,
    BothLeaping,
    Coinciding,
    DifferentMotion,
    Alternation,
    Interlocking,
    CrossRhythm,
    PulseChange,
    FineDivision,
    NamesInUse,
    OutOfKey,
    Clashes,
    Seconds,
    Thirds,
    Fifths,
    Tritones,
    Doubling,
}

impl JointMeasure {
    pub fn skill(self) -> Skill {
        use JointMeasure::*;
        match self {
            MomentRate | NoteRate | BothRunning => Skill::Pace,
            Thickness | Thirds | Fifths | Doubling => Skill::Chords,
            BothLeaping => Skill::Leaps,
            Width => Skill::Shifts,
            Coinciding | DifferentMotion | Alternation | Interlocking => Skill::Coordination,
            CrossRhythm => Skill::CrossRhythms,
            PulseChange | FineDivision => Skill::Rhythms,
            NamesInUse | OutOfKey => Skill::Accidentals,
            Clashes | Seconds | Tritones => Skill::Material,
        }
    }
}

#[derive(Clone, Copy)]
struct Past {
    keys: Keys,
    classes: u16,
    gap: f32,
}

/// Follows both hands through a piece.
#[derive(Default)]
pub struct JointTrack {
    /// Latest first.
    recent: Vec<Past>,
    last: Option<Moment>,
}

impl JointTrack {
    /// `strokes` are each hand's latest, this moment's included.
    pub fn strike(
        &mut self,
        moment: &Moment,
        strokes: [Option<&Stroke>; 2],
    ) -> [f32; JointMeasure::COUNT] {
        let keys = moment.all_keys();
        let since = |last: Moment| (moment.onset - last.onset) as f32;
        let length = (moment.until[0].max(moment.until[1]) - moment.onset) as f32;
        let gap = self.last.map_or(length, since).clamp(0.05, 5.0);
        let classes = keys.classes();
        self.recent.truncate(RECENT - 1);
        self.recent.insert(0, Past { keys, classes, gap });
        let recent = &self.recent;

        let latest = &recent[..recent.len().min(4)];
        let seconds: f32 = latest.iter().map(|past| past.gap).sum();
        let notes: f32 = latest.iter().map(|past| past.keys.count()).sum();
        let names = recent.iter().fold(0, |all, past| all | past.classes);
        let around = latest.iter().fold(keys, |all, past| all.with(past.keys));
        let (shortest, longest) = recent.iter().fold((gap, gap), |(low, high), past| {
            (low.min(past.gap), high.max(past.gap))
        });
        let plays = moment.keys.map(|keys| !keys.is_empty());
        let played = self.last.map_or(plays, |m| m.keys.map(|k| !k.is_empty()));
        let together = plays == [true; 2];
        let of_both = |measure: &dyn Fn(&Stroke, &Stroke) -> f32| match strokes {
            [Some(right), Some(left)] => measure(right, left),
            _ => 0.0,
        };
        let waited = |stroke: &Stroke| stroke.gap.max((moment.onset - stroke.onset) as f32);
        let doubled = u32::from(classes) | u32::from(classes) << 12;
        let has_interval =
            |semitones: u32| f32::from(u32::from(classes) & doubled >> semitones != 0);

        let measure = |which| match which {
            JointMeasure::MomentRate => latest.len() as f32 / seconds,
            JointMeasure::NoteRate => notes / seconds,
            JointMeasure::BothRunning => of_both(&|a, b| 1.0 / waited(a).max(waited(b))),
            JointMeasure::Thickness => keys.count().min(10.0) - 1.0,
            JointMeasure::Width => around.span(),
            JointMeasure::BothLeaping => of_both(&|a, b| {
                (a.step.abs().min(b.step.abs()) - 2.0).clamp(0.0, 12.0) / waited(a).max(waited(b))
            }),
            JointMeasure::Coinciding => f32::from(together),
            JointMeasure::DifferentMotion => {
                of_both(&|a, b| f32::from(together && a.step * b.step != 0.0 && a.step != b.step))
            }
            JointMeasure::Alternation => f32::from(plays != played),
            JointMeasure::Interlocking => f32::from(plays == played.map(|did| !did)),
            JointMeasure::CrossRhythm => of_both(&|a, b| {
                let ratio = a.gap.max(b.gap) / a.gap.min(b.gap);
                // Both hands go evenly, or it would be a dotted rhythm.
                f32::from(!together && a.is_even && b.is_even && (1.28..1.65).contains(&ratio))
            }),
            JointMeasure::PulseChange => recent
                .get(1)
                .map_or(0.0, |last| change_of_pace(gap, last.gap)),
            JointMeasure::FineDivision => (longest / shortest).min(8.0) - 1.0,
            JointMeasure::NamesInUse => names.count_ones() as f32,
            JointMeasure::OutOfKey => outside_any_scale(names),
            JointMeasure::Clashes => has_interval(1),
            JointMeasure::Seconds => has_interval(2),
            JointMeasure::Thirds => has_interval(3).max(has_interval(4)),
            JointMeasure::Fifths => has_interval(7),
            JointMeasure::Tritones => has_interval(6),
            JointMeasure::Doubling => keys.count() - classes.count_ones() as f32,
        };
        let measures = std::array::from_fn(|index| measure(JointMeasure::VARIANTS[index]));
        self.last = Some(*moment);
        measures
    }
}

/// How many of these note names need an accidental in the key that suits them best.
fn outside_any_scale(names: u16) -> f32 {
    let scales = MAJOR_SCALE | MAJOR_SCALE << 12;
    let outside = |tonic: u32| (u32::from(names) & !(scales >> tonic)).count_ones();
    (0..12).map(outside).min().unwrap_or(0) as f32
}
