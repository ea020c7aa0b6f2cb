//! Keeps the player's place, note by note.

use super::chart::{Chart, Scope};
use super::search::{Reading, Search};
use crate::score::{Micros, Quarters, Score, TempoMap};

/// Steps from chord to chord before a tempo is worth showing.
const STEPS_FOR_TEMPO: u8 = 3;

/// What the follower made of one note.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Heard {
    /// The onset of the matched note, or else of the chord that the player has reached.
    pub position: Quarters,
    /// Index into the score's notes. `None` if it matches nothing.
    pub note: Option<usize>,
    /// Unmatched but no mistake, like the notes of a trill.
    pub excused: bool,
    /// The player has gone back or skipped ahead. Taking or skipping a repeat is no jump.
    pub jumped: bool,
    /// With `jumped`: how many earlier notes came after the jump, and so were misjudged.
    pub misjudged: u32,
}

/// Follows one take of one score. It never looks ahead, and its memory does not grow.
#[derive(Clone, Debug)]
pub struct Follower {
    chart: Chart,
    tempo: TempoMap,
    search: Search,
    /// How many notes came before the last jump that was reported.
    last_jump: u32,
}

impl Follower {
    /// Expects the beginning, but finds a player who starts anywhere.
    pub fn new(score: &Score, scope: Scope) -> Self {
        Self {
            chart: Chart::new(score, scope),
            tempo: score.tempo.clone(),
            search: Search::starting_at(1),
            last_jump: 0,
        }
    }

    /// Forgets what was played, and expects the first notes at or after `position`.
    pub fn start_at(&mut self, position: Quarters) {
        self.search = Search::starting_at(self.chart.chord_from(position));
        self.last_jump = 0;
    }

    /// Takes the next key press. Presses come in time order.
    pub fn hear(&mut self, at: Micros, key: u8) -> Heard {
        let earlier = self.search.heard;
        self.search.hear(&self.chart, at, key);
        let best = self.search.charitable();
        let slot = match best.reading {
            Reading::Written(slot) => Some(&self.chart.slots[slot as usize]),
            Reading::Ornament | Reading::Stray => None,
        };
        let jumped = best.landed_after > self.last_jump;
        self.last_jump = self.last_jump.max(best.landed_after);
        Heard {
            position: slot.map_or(self.chart.chords[best.chord as usize].onset, |slot| {
                slot.onset
            }),
            note: slot.map(|slot| slot.note),
            excused: best.reading == Reading::Ornament,
            jumped,
            misjudged: if jumped {
                earlier - best.landed_after
            } else {
                0
            },
        }
    }

    /// The player's tempo just now, in quarter notes a minute.
    pub fn bpm(&self) -> Option<f64> {
        let best = self.search.best();
        let written = self
            .tempo
            .bpm_at(self.chart.chords[best.chord as usize].onset);
        (best.timed >= STEPS_FOR_TEMPO).then(|| written / f64::from(best.pace))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::listen::fixtures::{BAR_NOTES, Player, piece};

    fn bars(score: &Score, heard: &[Heard]) -> Vec<u32> {
        heard
            .iter()
            .map(|heard| score.bar_at(heard.position))
            .collect()
    }

    #[test]
    fn catches_up_within_a_chord_of_any_jump() {
        let score = piece();
        for landing in [1, 2, 4, 7] {
            let heard = Player::default()
                .bars(&score, 1..=4)
                .bars(&score, landing..=landing)
                .followed(&score);
            let after = &heard[4 * BAR_NOTES as usize..];
            assert_eq!(bars(&score, &after[2..]), [landing as u32; 5]);
            assert!(after.iter().any(|heard| heard.jumped));
        }
    }

    #[test]
    fn a_stop_before_a_reprise_is_not_a_return_to_the_beginning() {
        let mut score = piece().with_bars(&[0, 1, 2, 3, 0, 1, 2, 7]);
        (1..)
            .zip(&mut score.measures)
            .for_each(|(number, bar)| bar.number = number);
        let heard = Player::default()
            .bars(&score, 1..=4)
            .bars(&score, 5..=8)
            .followed(&score);
        assert!(bars(&score, &heard).is_sorted());
    }

    #[test]
    fn a_rolled_chord_is_one_chord_in_any_order() {
        let (score, mut player) = (piece(), Player::of(&piece()));
        player.notes[7..10].reverse();
        for (step, note) in (0..).zip(&mut player.notes[7..10]) {
            note.onset += Micros::from_millis(90 * step);
        }
        let heard = player.followed(&score);
        assert!(
            heard[7..10]
                .iter()
                .all(|heard| heard.note.is_some() && heard.position == Quarters::whole(4))
        );
    }

    #[test]
    fn starts_where_it_is_told_and_learns_the_tempo() {
        let score = piece().with_bars(&[0, 1, 0, 1]);
        let mut follower = Follower::new(&score, Scope::default());
        follower.start_at(Quarters::whole(8));
        assert_eq!(follower.bpm(), None);
        let notes = Player::default().bars(&piece().at_speed(0.75), 1..=2).notes;
        let heard: Vec<_> = notes
            .iter()
            .map(|note| follower.hear(note.onset, note.key))
            .collect();
        assert_eq!(heard[0].position, Quarters::whole(8));
        assert!(follower.bpm().is_some_and(|bpm| (bpm - 90.0).abs() < 2.0));
    }
}
