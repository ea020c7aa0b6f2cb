//! Accuracy that has fallen, and stays down.

use super::{Press, Tally};
use crate::score::Micros;

/// Accuracy is measured over spells of at least this many notes and this long, so that one fluffed
/// run, however many notes it has, is only one spell.
const SPELL_NOTES: u32 = 16;
const SPELL_TIME: Micros = Micros::from_millis(8000);
/// It has fallen when this many spells on end have this share of mistakes, and this much more than
/// as many earlier ones among those remembered.
const FALLEN_SPELLS: usize = 4;
const FALLEN_SHARE: f32 = 0.17;
const FALLEN_BY: f32 = 0.15;
const REMEMBERED_SPELLS: usize = 32;

#[derive(Clone, Debug, Default)]
pub struct Accuracy {
    spell: Option<Tally>,
    /// The share of mistakes in each.
    spells: Vec<f32>,
}

impl Accuracy {
    pub fn falls_with(&mut self, press: Press) -> bool {
        let spell = self.spell.get_or_insert(Tally::from(press.at));
        spell.add(press);
        if spell.notes < SPELL_NOTES || press.at - spell.at < SPELL_TIME {
            return false;
        }
        if self.spells.len() == REMEMBERED_SPELLS {
            self.spells.remove(0);
        }
        self.spells
            .extend(self.spell.take().map(|spell| spell.share()));
        let (earlier, latest) = self
            .spells
            .split_at(self.spells.len().saturating_sub(FALLEN_SPELLS));
        let mean = |spells: &[f32]| spells.iter().sum::<f32>() / FALLEN_SPELLS as f32;
        latest.iter().all(|&share| share >= FALLEN_SHARE)
            && earlier
                .windows(FALLEN_SPELLS)
                .any(|spells| mean(spells) + FALLEN_BY <= mean(latest))
    }
}
