//! Keeps track of the columns as they split, join, swap and end.

use crate::score::Quarters;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Kern,
    Fingering,
    Other,
}

#[derive(Clone, Copy)]
pub struct Spine {
    pub content: Content,
    /// Which of the columns that the file opened this one comes from.
    pub origin: usize,
    /// When its last note or rest ends.
    pub busy_until: Quarters,
    /// Grace notes since its last ordinary note.
    pub graces: u8,
}

impl Spine {
    pub fn opened(name: &str, origin: usize) -> Self {
        let content = match name {
            "**kern" => Content::Kern,
            "**fing" => Content::Fingering,
            _ => Content::Other,
        };
        Self {
            content,
            origin,
            busy_until: Quarters::ZERO,
            graces: 0,
        }
    }
}

/// The columns after a row of interpretations, which has one field for each of `spines`.
pub fn rearranged(spines: &[Spine], fields: &[&str]) -> Vec<Spine> {
    let mut after = Vec::<Spine>::with_capacity(spines.len() + 2);
    let (mut joining, mut to_swap) = (false, None);
    for (spine, field) in spines.iter().zip(fields) {
        match (*field, after.last_mut()) {
            ("*v", Some(joined)) if joining => {
                joined.busy_until = joined.busy_until.max(spine.busy_until)
            }
            ("*-", _) => {}
            ("*^", _) => after.extend([*spine; 2]),
            ("*+", _) => after.extend([*spine, Spine::opened("", spine.origin)]),
            _ => after.push(*spine),
        }
        joining = *field == "*v";
        if *field == "*x" {
            let here = after.len() - 1;
            match to_swap.take() {
                Some(other) => after.swap(other, here),
                None => to_swap = Some(here),
            }
        }
    }
    after
}
