//! Why a piece is harder than those a little below it, by gradient times input: each descriptor adds
//! its slope times its excess over that easier music.

use strum::VariantArray;

use super::explain::{Evidence, by_bar, peaks};
use super::features::{Layout, PASSAGE_WIDTH, Skill, Topic, topics};
use super::norms::Norms;
use crate::score::{Demand, Hand, Reason};

/// A reason says what makes a piece harder than those this many levels below it.
const STEP_DOWN: f32 = 2.0;
/// Levels that a demand must add to be worth a mention.
const WEAKEST: f32 = 0.08;
/// Standard deviations by which a skill must be more called for, so that none is named for its absence.
const PLAINLY_PRESENT: f32 = 0.25;
const MOST_REASONS: usize = 3;
/// Standard deviations by which one hand must outdo the other to be named.
const ONE_HAND_LEAD: f32 = 0.35;

/// One descriptor's part in the grade.
struct Part {
    topic: Topic,
    /// In standard deviations.
    excess: f32,
    levels: f32,
}

struct Parts(Vec<Part>);

impl Parts {
    fn new(evidence: &Evidence, norms: &Norms) -> Self {
        let easier = evidence.difficulty - STEP_DOWN;
        let excess = norms.excess(evidence.piece, easier);
        let columns = topics().into_iter().zip(excess).zip(evidence.piece_slopes);
        let part = |((topic, excess), slope): ((Topic, f32), &f32)| Part {
            topic,
            excess,
            levels: excess * slope,
        };
        let mut parts: Vec<_> = columns.map(part).collect();
        let passages = evidence.passages.chunks(PASSAGE_WIDTH);
        for (passage, slopes) in passages.zip(evidence.passage_slopes.chunks(PASSAGE_WIDTH)) {
            let columns = parts
                .iter_mut()
                .zip(norms.excess(passage, easier))
                .zip(slopes);
            columns.for_each(|((part, excess), slope)| part.levels += excess * slope);
        }
        Self(parts)
    }

    fn levels(&self, about: impl Fn(Topic) -> bool) -> f32 {
        let parts = self.0.iter().filter(|part| about(part.topic));
        parts.map(|part| part.levels).sum()
    }

    fn of_demand(&self, demand: Demand) -> f32 {
        self.levels(|topic| topic.skill.demand() == demand)
    }

    /// Zero if no descriptor is about that.
    fn excess(&self, about: impl Fn(Topic) -> bool) -> f32 {
        let parts = || self.0.iter().filter(|part| about(part.topic));
        parts().map(|part| part.excess).sum::<f32>() / parts().count().max(1) as f32
    }

    /// The skill of this demand that adds most, and the hand that it mostly falls to.
    fn chief(&self, demand: Demand) -> Option<Topic> {
        let topic = |&skill: &Skill| {
            let in_hand = |hand| {
                self.excess(|topic| {
                    topic
                        == Topic {
                            skill,
                            hand: Some(hand),
                        }
                })
            };
            let lead = in_hand(Hand::Right) - in_hand(Hand::Left);
            let hand = Hand::BOTH[usize::from(lead < 0.0)];
            let is_named = lead.abs() > ONE_HAND_LEAD && demand != Demand::Reading;
            Topic {
                skill,
                hand: is_named.then_some(hand),
            }
        };
        let skills = Skill::VARIANTS
            .iter()
            .filter(|skill| skill.demand() == demand);
        let present =
            |wanted: &Topic| self.excess(|topic| covers(*wanted, topic)) > PLAINLY_PRESENT;
        let adds = |wanted: &Topic| self.levels(|topic| topic.skill == wanted.skill);
        skills
            .map(topic)
            .filter(present)
            .max_by(|a, b| adds(a).total_cmp(&adds(b)))
    }
}

/// A topic without a hand takes in both.
fn covers(wanted: Topic, topic: Topic) -> bool {
    topic.skill == wanted.skill && (wanted.hand.is_none() || topic.hand == wanted.hand)
}

/// Weightiest first, and never empty: if nothing makes the piece hard, says what keeps it easy.
pub fn reasons(layout: &Layout, evidence: &Evidence, norms: &Norms) -> Vec<Reason> {
    let parts = Parts::new(evidence, norms);
    let mut demands = Demand::VARIANTS.to_vec();
    demands.sort_by(|a, b| parts.of_demand(*b).total_cmp(&parts.of_demand(*a)));
    let weighty = demands.iter().filter(|d| parts.of_demand(**d) >= WEAKEST);
    let chief = weighty
        .filter_map(|demand| parts.chief(*demand))
        .take(MOST_REASONS);
    let mut reasons: Vec<_> = chief
        .map(|topic| reason(topic, &parts, layout, evidence))
        .collect();
    if reasons.is_empty() {
        let excess = |demand: &Demand| parts.excess(|topic| topic.skill.demand() == *demand);
        reasons.extend(
            demands
                .into_iter()
                .min_by(|a, b| excess(a).total_cmp(&excess(b)))
                .map(relief),
        );
    }
    reasons
}

fn reason(topic: Topic, parts: &Parts, layout: &Layout, evidence: &Evidence) -> Reason {
    let strength = |passage: &[f32]| -> f32 {
        let columns = parts.0.iter().zip(passage);
        let own = columns.filter(|(part, _)| covers(topic, part.topic));
        own.map(|(_, value)| value).sum()
    };
    let strengths: Vec<_> = evidence
        .passages
        .chunks(PASSAGE_WIDTH)
        .map(strength)
        .collect();
    let place = peaks(&layout.bars, &by_bar(&layout.bars, &strengths), 1).pop();
    // The amount of material belongs to the whole piece.
    let bars = place.filter(|_| topic.skill != Skill::Material);
    let hand = topic.hand.map(|hand| layout.hands[hand as usize]);
    let side = hand.map_or("", |hand| ["right-hand ", "left-hand "][hand as usize]);
    let place = bars.map_or(String::new(), |bars| format!(", {bars}"));
    Reason {
        demand: topic.skill.demand(),
        hand,
        bars,
        text: format!("{side}{}{place}", topic.skill.words()),
    }
}

fn relief(demand: Demand) -> Reason {
    let text = match demand {
        Demand::Speed => "an unhurried pace",
        Demand::Leaps => "little moving about the keyboard",
        Demand::Chords => "few notes at a time",
        Demand::Rhythm => "a plain rhythm",
        Demand::Independence => "little to coordinate",
        Demand::Reading => "few different notes to read",
    };
    Reason {
        demand,
        hand: None,
        bars: None,
        text: text.to_owned(),
    }
}
