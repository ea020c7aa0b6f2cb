//! Tempo and rhythm, always against the player's own pace.

use super::Verdict;
use crate::listen::chart::Chart;
use crate::listen::median;
use crate::listen::rematch::Timeline;

/// The local tempo is the median over this many steps on each side.
const LOCAL_STEPS: usize = 4;
/// A hesitation takes this many times as long as it should, and this many seconds more. Ordinary
/// rubato stays under one or the other.
const HESITATION_RATIO: f64 = 1.8;
const HESITATION_SECONDS: f64 = 0.4;
/// A chord is early or late when it is out by this share of its step, and by these seconds.
const DISPLACED_SHARE: f64 = 0.25;
const DISPLACED_SECONDS: f64 = 0.08;
/// Tempo is measured over spans of at least these seconds, which even out single notes.
const SPAN_SECONDS: f64 = 1.5;
/// Fewer measurements than this say nothing about steadiness or evenness.
const FEWEST_SAMPLES: usize = 3;
/// The mean deviations, as logarithms of ratios, that score one half.
const HALF_STEADY: f64 = 0.2;
const HALF_EVEN: f64 = 0.25;

/// From one played chord to a later one.
#[derive(Clone, Copy, Default)]
struct Span {
    /// Seconds.
    taken: f64,
    written: f64,
    quarters: f64,
}

impl Span {
    fn pace(&self) -> f64 {
        self.taken / self.written
    }
}

#[derive(Default)]
pub struct PassTiming {
    /// The chords that the player stopped before.
    pub hesitations: Vec<usize>,
    /// The chords that came early or late, in order.
    pub displaced: Vec<(usize, Verdict)>,
}

#[derive(Default)]
pub struct Rhythm {
    spans: Vec<Span>,
    /// For each two successive steps of equal written length, how unequal they were.
    inequalities: Vec<f64>,
}

impl Rhythm {
    pub fn add_pass(&mut self, chart: &Chart, timeline: &Timeline) -> PassTiming {
        let step = |pair: &[(usize, f64)]| {
            let (from, to) = (&chart.chords[pair[0].0], &chart.chords[pair[1].0]);
            let span = Span {
                taken: (pair[1].1 - pair[0].1).max(1e-3),
                written: (to.seconds - from.seconds).max(1e-6),
                quarters: (to.onset - from.onset).as_f64(),
            };
            (pair[1].0, span)
        };
        let steps: Vec<_> = timeline.chords.windows(2).map(step).collect();
        let (mut timing, mut span, mut paces) =
            (PassTiming::default(), Span::default(), Vec::new());
        let (mut previous, mut owed) = (None::<Span>, 0.0);
        let spans_before = self.spans.len();
        for (index, &(chord, step)) in steps.iter().enumerate() {
            let around =
                index.saturating_sub(LOCAL_STEPS)..steps.len().min(index + LOCAL_STEPS + 1);
            paces.clear();
            paces.extend(steps[around].iter().map(|(_, step)| step.pace()));
            let expected = step.written * median(&mut paces).unwrap_or(1.0);
            let error = step.taken - expected;
            // The step after a displaced chord is out the other way, through no fault of its own.
            let tolerance = DISPLACED_SECONDS.max(DISPLACED_SHARE * expected);
            let displaced = error.abs() > tolerance && (error + owed).abs() > tolerance;
            owed = if displaced { error } else { 0.0 };
            if displaced {
                timing.displaced.push((
                    chord,
                    if error < 0.0 {
                        Verdict::Early
                    } else {
                        Verdict::Late
                    },
                ));
            }
            if displaced && step.taken > HESITATION_RATIO * expected && error > HESITATION_SECONDS {
                timing.hesitations.push(chord);
                previous = None;
                continue;
            }
            if let Some(before) = previous
                .replace(step)
                .filter(|before| (before.quarters - step.quarters).abs() < 1e-6)
            {
                self.inequalities
                    .push((step.pace() / before.pace()).ln().abs());
            }
            span.taken += step.taken;
            span.written += step.written;
            span.quarters += step.quarters;
            if span.taken >= SPAN_SECONDS {
                self.spans.push(std::mem::take(&mut span));
            }
        }
        if self.spans.len() == spans_before && steps.len() >= FEWEST_SAMPLES && span.taken > 0.0 {
            self.spans.push(span);
        }
        timing
    }

    fn typical(&self, measure: impl Fn(&Span) -> f64) -> Option<f64> {
        median(&mut self.spans.iter().map(measure).collect::<Vec<_>>())
    }

    pub fn bpm(&self) -> Option<f32> {
        self.typical(|span| 60.0 * span.quarters / span.taken)
            .map(|bpm| bpm as f32)
    }

    pub fn speed(&self) -> Option<f32> {
        self.typical(|span| 1.0 / span.pace())
            .map(|speed| speed as f32)
    }

    pub fn steadiness(&self) -> Option<f32> {
        let usual = self.typical(Span::pace)?;
        let drifts: Vec<_> = self
            .spans
            .iter()
            .map(|span| (span.pace() / usual).ln().abs())
            .collect();
        regularity(&drifts, HALF_STEADY)
    }

    pub fn evenness(&self) -> Option<f32> {
        regularity(&self.inequalities, HALF_EVEN)
    }
}

/// 1 with no deviation, and one half at a mean of `half`.
fn regularity(deviations: &[f64], half: f64) -> Option<f32> {
    let mean = deviations.iter().sum::<f64>() / deviations.len() as f64;
    (deviations.len() >= FEWEST_SAMPLES).then(|| (1.0 / (1.0 + (mean / half).powi(2))) as f32)
}
