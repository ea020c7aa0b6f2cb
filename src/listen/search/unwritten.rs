//! Reads a note as an ornament, an extra note or a wrong one.

use super::path::{Path, Reading};
use super::step::Step;
use crate::listen::costs;

impl Step<'_> {
    /// The note is not written.
    pub fn stray(&mut self, path: &Path) {
        let chord = &self.chart.chords[path.chord as usize];
        let next = self
            .chart
            .chords
            .get(path.chord as usize + 1)
            .unwrap_or(chord);
        let near = chord.near.contains(self.key) || next.near.contains(self.key);
        let written_ornament =
            chord.ornament.contains(self.key) || next.ornament.contains(self.key);
        if written_ornament || (near && self.trilling) {
            let cost = if written_ornament {
                costs::ORNAMENT
            } else {
                costs::TRILL
            };
            return self.beam.offer(Path {
                cost: path.cost + cost,
                reading: Reading::Ornament,
                ..*path
            });
        }
        let key = if near && self.flicked {
            costs::FLICK
        } else if chord.keys.contains(self.key) {
            costs::RESTRUCK
        } else if chord.lately.contains(self.key) {
            costs::EXTRA_LATELY
        } else if near {
            costs::EXTRA_NEAR
        } else {
            costs::EXTRA
        };
        let cost =
            key + self.in_chord[0].min(costs::EXTRA_ALONE) - costs::allowance(path.sloppiness);
        self.beam.offer(Path {
            cost: path.cost + cost,
            sloppiness: path.sloppiness + 1.0,
            reading: Reading::Stray,
            ..*path
        });
    }

    /// The note is a wrong key in place of the next chord's.
    pub fn slip(&mut self, path: &Path) {
        if !self.beam.forgives(path.cost + costs::WRONG, path.home) {
            return;
        }
        let mut ahead = self
            .chart
            .chords
            .iter()
            .enumerate()
            .skip(path.chord as usize + 1)
            .take(16);
        if let Some((index, chord)) = ahead.find(|(_, chord)| chord.due[path.hands as usize] != 0)
            && !chord.keys.contains(self.key)
        {
            let next = self.moved(path, index);
            let key = if chord.near.contains(self.key) || chord.lately.contains(self.key) {
                costs::WRONG
            } else {
                costs::WRONG_FAR
            };
            self.beam.offer(Path {
                cost: next.cost + key + self.omissions(path, index, path.hands, path.hands),
                pace: path.pace,
                timed: path.timed,
                sloppiness: path.sloppiness + 1.0,
                reading: Reading::Stray,
                ..next
            });
        }
    }
}
