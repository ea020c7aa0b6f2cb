//! Corpus checks of listening. The measures are those of the corpus's `performances/README.md`.

mod following;
mod jumps;
mod recognition;
mod rehearsals;
mod struggles;
mod takes;

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values
        .into_iter()
        .fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

fn percent(outcomes: impl IntoIterator<Item = bool>) -> f64 {
    100.0 * mean(outcomes.into_iter().map(f64::from))
}
