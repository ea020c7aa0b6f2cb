//! The coach's advice in a musician's words.

use strum::VariantArray;

use super::recommend::Anchor;
use super::{Learner, Role};
use crate::records::{Estimate, Piece};
use crate::score::Demand;

/// One line on why `piece` is suggested.
pub fn reason(piece: &Piece, role: Role, anchor: &Anchor, learner: &Learner) -> String {
    let from = anchor.piece.map_or("what you played", |piece| &piece.title);
    let (step_down, above_learner) = (
        anchor.level - piece.level(),
        piece.level() - learner.prepared.level,
    );
    let why = match role {
        Role::Assigned => return "Set by your teacher".into(),
        Role::Easier if step_down >= 0.1 && anchor.piece.is_some() => {
            format!("{step_down:.1} levels easier than {from}")
        }
        Role::Easier if step_down >= 0.1 => format!("{step_down:.1} levels easier"),
        Role::Easier => "One of the gentlest pieces there are".into(),
        Role::Change if step_down.abs() < 1.0 => format!("A change from {from}, at the same level"),
        Role::Similar if step_down.abs() < 1.0 => format!("Asks much the same as {from}"),
        Role::Change | Role::Similar => format!("The nearest to {from} that you can play now"),
        _ if above_learner < -1.2 => "Well within your reach".into(),
        _ if above_learner < -0.3 => "A little below your level".into(),
        _ if above_learner < 0.4 => "At your level".into(),
        _ => "A step above your level".into(),
    };
    let Some(estimate) = &piece.estimate else {
        return why;
    };
    match (
        learner
            .weakest()
            .filter(|weak| estimate.demands[*weak as usize] > 0.5),
        shared_demand(estimate, &anchor.estimate),
        estimate.main_demand(),
    ) {
        (Some(weak), ..) if role != Role::Easier => {
            format!("{why}; builds up your {}", weak.words())
        }
        (_, Some(shared), _) if why.contains(from) => {
            format!("{why}; both work on {}", shared.words())
        }
        (_, Some(shared), _) if anchor.is_played => {
            format!("{why}; works on {}, like {from}", shared.words())
        }
        (.., Some(main)) => format!("{why}; works on {}", main.words()),
        _ => why,
    }
}

fn shared_demand(a: &Estimate, b: &Estimate) -> Option<Demand> {
    let in_both = |demand: &Demand| a.demands[*demand as usize].min(b.demands[*demand as usize]);
    Demand::VARIANTS
        .iter()
        .copied()
        .filter(|demand| in_both(demand) > 0.3)
        .max_by(|x, y| in_both(x).total_cmp(&in_both(y)))
}
