//! Turns score time into seconds and back.

use super::Quarters;

/// Where a score's tempo comes from.
#[derive(Clone, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum TempoSource {
    /// A number in the file.
    Marked,
    /// Inferred from this tempo word.
    #[strum(to_string = "inferred from \"{0}\"")]
    Inferred(String),
    /// The file says nothing.
    Assumed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Stretch {
    start: Quarters,
    start_seconds: f64,
    bpm: f64,
}

/// Tempo over a whole score, in quarter notes a minute.
#[derive(Clone, Debug, PartialEq)]
pub struct TempoMap {
    /// Never empty; the first starts at zero.
    stretches: Vec<Stretch>,
    pub source: TempoSource,
}

impl TempoMap {
    /// What Standard MIDI assumes until told otherwise.
    pub const DEFAULT_BPM: f64 = 120.0;

    /// Takes changes in any order. The last given for a moment wins, and tempos that are not
    /// positive are passed over.
    pub fn new(changes: impl IntoIterator<Item = (Quarters, f64)>, source: TempoSource) -> Self {
        let mut changes: Vec<_> = changes
            .into_iter()
            .filter(|(_, bpm)| bpm.is_finite() && *bpm > 0.0)
            .collect();
        changes.sort_by_key(|(start, _)| *start);
        let mut current = Stretch {
            start: Quarters::ZERO,
            start_seconds: 0.0,
            bpm: Self::DEFAULT_BPM,
        };
        let mut stretches = Vec::with_capacity(changes.len() + 1);
        for (start, bpm) in changes {
            if start <= current.start {
                current.bpm = bpm;
            } else if bpm != current.bpm {
                stretches.push(current);
                current = Stretch {
                    start,
                    start_seconds: current.seconds_at(start),
                    bpm,
                };
            }
        }
        stretches.push(current);
        Self { stretches, source }
    }

    /// One marked tempo throughout.
    pub fn steady(bpm: f64) -> Self {
        Self::new([(Quarters::ZERO, bpm)], TempoSource::Marked)
    }

    pub fn changes(&self) -> impl Iterator<Item = (Quarters, f64)> + '_ {
        self.stretches
            .iter()
            .map(|stretch| (stretch.start, stretch.bpm))
    }

    pub fn bpm_at(&self, time: Quarters) -> f64 {
        self.last_where(|stretch| stretch.start <= time).bpm
    }

    pub fn seconds_at(&self, time: Quarters) -> f64 {
        self.last_where(|stretch| stretch.start <= time)
            .seconds_at(time)
    }

    pub fn time_at(&self, seconds: f64) -> Quarters {
        let stretch = self.last_where(|stretch| stretch.start_seconds <= seconds);
        stretch.start + Quarters::from_f64((seconds - stretch.start_seconds) * stretch.bpm / 60.0)
    }

    fn last_where(&self, has_begun: impl FnMut(&Stretch) -> bool) -> &Stretch {
        &self.stretches[self.stretches.partition_point(has_begun).saturating_sub(1)]
    }
}

impl Stretch {
    fn seconds_at(&self, time: Quarters) -> f64 {
        self.start_seconds + (time - self.start).as_f64() * 60.0 / self.bpm
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seconds_follow_tempo_changes_both_ways() {
        let map = TempoMap::new([(Quarters::whole(4), 60.0)], TempoSource::Marked);
        assert_eq!(map.seconds_at(Quarters::whole(6)), 4.0);
        assert_eq!(map.time_at(4.0), Quarters::whole(6));
        assert_eq!(map.bpm_at(Quarters::whole(3)), 120.0);
    }
}
