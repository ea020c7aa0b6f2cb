//! What each stroke asks of the hand that plays it.

use strum::{EnumCount, VariantArray};

use super::moments::Keys;
use super::topic::Skill;

/// Strokes that make up "just now" for a hand.
const RECENT: usize = 8;
/// Semitones under five fingers, and within an open hand.
const REACHES: [f32; 2] = [7.0, 12.0];
/// Seconds. Anything quicker is a spread chord or an ornament, and anything slower is a rest.
const GAPS: (f32, f32) = (0.07, 5.0);

/// One thing measured at every stroke of a hand. None is negative.
#[derive(Clone, Copy, Debug, EnumCount, VariantArray)]
pub enum HandMeasure {
    Rate,
    Rush,
    Flying,
    Running,
    Walking,
    Moving,
    Scales,
    Repetition,
    Turning,
    ChordSize,
    FullChords,
    Span,
    Octaves,
    QuickChords,
    ShapeChange,
    Movement,
    Leaps,
    WideLeaps,
    QuickLeaps,
    Shifts,
    QuickShifts,
    Compass,
    HeldVoice,

    RhythmChange,
    SharpRhythm,
    BlackKeys,
    KeysInUse,
    Irregularity,
    Semitones,
}

impl HandMeasure {
    pub fn skill(self) -> Skill {
        use HandMeasure::*;
        match self {
            Rate | Walking | Moving | Repetition | Turning => Skill::Pace,
            Rush | Flying | Running | Scales => Skill::Runs,
            ChordSize | FullChords | Span | QuickChords | ShapeChange => Skill::Chords,
            Octaves => Skill::Stretches,
            Movement | Leaps | WideLeaps | QuickLeaps | QuickShifts => Skill::Leaps,
            Shifts | Compass => Skill::Shifts,
            HeldVoice => Skill::Voices,
            RhythmChange | SharpRhythm => Skill::Rhythms,
            BlackKeys | Semitones => Skill::Accidentals,
            KeysInUse | Irregularity => Skill::Material,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Stroke {
    pub keys: Keys,
    pub onset: f64,
    /// Seconds since the hand's last stroke, within [`GAPS`].
    pub gap: f32,
    /// Semitones up from the last stroke.
    pub step: f32,
    /// The last two gaps were alike.
    pub is_even: bool,
}

/// Follows one hand through a piece.
#[derive(Default)]
pub struct HandTrack {
    /// Latest first.
    recent: [Stroke; RECENT],
    played: usize,
    /// The keys played since the hand last had to move, for each of [`REACHES`].
    positions: [Keys; 2],
    held_until: f64,
}

impl HandTrack {
    pub fn last(&self) -> Option<&Stroke> {
        self.recent[..self.played.min(1)].first()
    }

    pub fn strike(&mut self, keys: Keys, onset: f64, until: f64) -> [f32; HandMeasure::COUNT] {
        // The first stroke is taken to follow one like itself.
        let first = Stroke {
            keys,
            onset: onset - (until - onset),
            gap: ((until - onset) as f32).clamp(GAPS.0, GAPS.1),
            step: 0.0,
            is_even: false,
        };
        let last = *self.last().unwrap_or(&first);
        let gap = ((onset - last.onset) as f32).clamp(GAPS.0, GAPS.1);
        let step = keys.centre() - last.keys.centre();
        let earlier = &self.recent[..self.played.min(RECENT)];

        // Over three strokes, so that one uneven note or a grace note is not taken for speed.
        let rate = 3.0 / (gap + last.gap + earlier.get(1).map_or(last.gap, |stroke| stroke.gap));
        let (size, span, moved) = (keys.count(), keys.span(), step.abs().min(24.0));
        let is_chord = f32::from(size > 1.0);
        let in_use = earlier.iter().fold(keys, |all, old| all.with(old.keys));
        let [shift, wide_shift] = std::array::from_fn(|size| {
            let joined = self.positions[size].with(keys);
            let shifts = joined.span() > REACHES[size].max(span) && keys != last.keys;
            self.positions[size] = if shifts { keys } else { joined };
            f32::from(shifts)
        });
        // Legato playing overlaps notes a little; a second voice lasts well into the next note.
        let holds = self.held_until > onset + f64::from(0.7 * gap.max(0.12));
        let last_gap = if self.played < 2 { gap } else { last.gap };
        let quicker_than = |seconds: f32| (2.0 * (seconds / gap - 0.75)).clamp(0.0, 1.0);

        let follows_pattern = earlier.iter().any(|old| old.step == step);

        let measure = |which| match which {
            HandMeasure::Rate => rate,
            HandMeasure::Rush => (rate - 5.0).max(0.0),
            HandMeasure::Flying => quicker_than(0.11),
            HandMeasure::Running => quicker_than(0.2),
            HandMeasure::Walking => quicker_than(0.38),
            HandMeasure::Moving => quicker_than(0.75),
            HandMeasure::Scales => rate * f32::from(moved <= 2.0 && step * last.step > 0.0),
            HandMeasure::Repetition => rate * f32::from(keys.0 & last.keys.0 != 0),
            HandMeasure::Turning => rate * f32::from(step * last.step < 0.0),
            HandMeasure::ChordSize => size.min(5.0) - 1.0,
            HandMeasure::FullChords => (size.min(5.0) - 2.0).max(0.0),
            HandMeasure::Span => span.min(16.0),
            HandMeasure::Octaves => f32::from(span >= 12.0) * rate.sqrt(),
            HandMeasure::QuickChords => is_chord * f32::from(keys != last.keys) / gap,
            HandMeasure::ShapeChange => is_chord * f32::from(keys.shape() != last.keys.shape()),
            HandMeasure::Movement => moved,
            HandMeasure::Leaps => (moved - 5.0).clamp(0.0, 4.0),
            HandMeasure::WideLeaps => (keys.with(last.keys).span() - 12.0).clamp(0.0, 12.0),
            HandMeasure::QuickLeaps => (moved - 4.0).max(0.0) / gap,
            HandMeasure::Shifts => shift,
            HandMeasure::QuickShifts => wide_shift / gap,
            HandMeasure::Compass => in_use.span().min(36.0),
            HandMeasure::HeldVoice => f32::from(holds),

            HandMeasure::RhythmChange => change_of_pace(gap, last_gap),
            HandMeasure::SharpRhythm => {
                (gap.max(last_gap) / gap.min(last_gap) - 2.2).clamp(0.0, 1.0)
            }
            HandMeasure::BlackKeys => Keys(keys.0 & Keys::BLACK.0).count() / size,
            HandMeasure::KeysInUse => in_use.count(),
            HandMeasure::Irregularity => f32::from(!follows_pattern),
            HandMeasure::Semitones => Keys(in_use.0 & in_use.0 >> 1 & in_use.0 >> 2).count(),
        };
        let measures = std::array::from_fn(|index| measure(HandMeasure::VARIANTS[index]));

        self.recent.rotate_right(1);
        self.recent[0] = Stroke {
            keys,
            onset,
            gap,
            step,
            is_even: change_of_pace(gap, last_gap) == 0.0,
        };
        self.played += 1;
        self.held_until = self.held_until.max(until);
        measures
    }
}

/// From 0 for gaps that differ no more than in even playing, to 1 for a note twice as long.
pub fn change_of_pace(gap: f32, other: f32) -> f32 {
    ((gap.max(other) / gap.min(other) - 1.3) / 0.6).clamp(0.0, 1.0)
}
