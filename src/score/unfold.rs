//! From the order on the page to the order of playing.

use super::{Measure, Note, Quarters, Score, TempoMap};

/// Indices into a score's bars, in playing order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    pub with_repeats: Vec<usize>,
    /// Each section once, by its last ending.
    pub without_repeats: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Repeats {
    #[default]
    Taken,
    Skipped,
}

impl Score {
    /// The score as one timeline, whose bars keep their printed numbers.
    pub fn unfolded(&self, repeats: Repeats) -> Self {
        match (&self.route, repeats) {
            (None, _) => self.clone(),
            (Some(route), Repeats::Taken) => self.with_bars(&route.with_repeats),
            (Some(route), Repeats::Skipped) => self.with_bars(&route.without_repeats),
        }
    }

    /// A score of the bars with these indices, end to end. Notes are cut off where the order jumps.
    pub fn with_bars(&self, order: &[usize]) -> Self {
        let (mut notes, mut measures, mut tempos) = (Vec::<Note>::new(), Vec::new(), Vec::new());
        let changes: Vec<_> = self.tempo.changes().collect();
        let mut now = Quarters::ZERO;
        for run in order.chunk_by(|a, b| a + 1 == *b) {
            let bars = &self.measures[run[0]..=run[run.len() - 1]];
            let (from, to) = (bars[0].start, bars[bars.len() - 1].end());
            let shift = now - from;
            measures.extend(bars.iter().map(|bar| Measure {
                start: bar.start + shift,
                ..bar.clone()
            }));
            tempos.push((now, self.tempo.bpm_at(from)));
            let later = &changes[changes.partition_point(|(at, _)| *at <= from)..];
            tempos.extend(
                later
                    .iter()
                    .take_while(|(at, _)| *at < to)
                    .map(|&(at, bpm)| (at + shift, bpm)),
            );
            // Grace notes after the last note sit on the final barline.
            let reach = if to == self.length() {
                to + Quarters(1)
            } else {
                to
            };
            for written in &self.notes[self.notes_between(from, reach)] {
                let duration = written.duration.min(to - written.onset);
                let note = Note {
                    onset: written.onset + shift,
                    duration,
                    tied_in: false,
                    ..*written
                };
                match written
                    .tied_in
                    .then(|| tie_start(&mut notes, &note))
                    .flatten()
                {
                    Some(start) => start.duration += duration,
                    None => notes.push(note),
                }
            }
            now = to + shift;
        }
        let tempo = TempoMap::new(tempos, self.tempo.source.clone());
        self.with_music(notes, measures, tempo)
    }
}

/// Further back than any real tie reaches, in notes.
const TIE_REACH: usize = 256;

fn tie_start<'a>(notes: &'a mut [Note], end: &Note) -> Option<&'a mut Note> {
    notes
        .iter_mut()
        .rev()
        .take(TIE_REACH)
        .find(|note| note.key() == end.key() && note.end() == end.onset)
}
