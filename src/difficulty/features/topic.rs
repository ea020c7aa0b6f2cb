//! What each descriptor is about, in a teacher's words.

use strum::VariantArray;

use super::hand::HandMeasure;
use super::material::MaterialMeasure;
use super::together::JointMeasure;
use crate::score::{Demand, Hand};

/// One of the things that a [`Demand`] is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Skill {
    Pace,
    Runs,
    Chords,
    Stretches,
    Leaps,
    Shifts,
    Voices,
    Coordination,
    Rhythms,
    CrossRhythms,
    Accidentals,
    Material,
}

impl Skill {
    pub fn demand(self) -> Demand {
        match self {
            Self::Pace | Self::Runs => Demand::Speed,
            Self::Chords | Self::Stretches => Demand::Chords,
            Self::Leaps | Self::Shifts => Demand::Leaps,
            Self::Voices | Self::Coordination => Demand::Independence,
            Self::Rhythms | Self::CrossRhythms => Demand::Rhythm,
            Self::Accidentals | Self::Material => Demand::Reading,
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Pace => "quick notes",
            Self::Runs => "running notes",
            Self::Chords => "chords",
            Self::Stretches => "octaves and stretches",
            Self::Leaps => "leaps",
            Self::Shifts => "changes of position",
            Self::Voices => "notes held against a moving line",
            Self::Coordination => "hands doing different things",
            Self::Rhythms => "changing rhythms",
            Self::CrossRhythms => "cross-rhythms",
            Self::Accidentals => "sharps and flats",
            Self::Material => "many different notes to read",
        }
    }
}

/// `hand` is `None` if the descriptor concerns both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Topic {
    pub skill: Skill,
    pub hand: Option<Hand>,
}

/// The topic of each piece descriptor. A passage's descriptors have the first of them.
pub fn topics() -> Vec<Topic> {
    let mut topics = Vec::new();
    let about = |hand| move |skill| Topic { skill, hand };
    for hand in Hand::BOTH {
        let skills = HandMeasure::VARIANTS.iter().map(|measure| measure.skill());
        topics.extend(skills.map(about(Some(hand))));
    }
    let skills = JointMeasure::VARIANTS.iter().map(|measure| measure.skill());
    topics.extend(skills.map(about(None)));
    for hand in [Some(Hand::Right), Some(Hand::Left), None] {
        let skills = MaterialMeasure::VARIANTS
            .iter()
            .map(|measure| measure.skill());
        topics.extend(skills.map(about(hand)));
    }
    topics
}
