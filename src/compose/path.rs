//! Chooses one option at each step so that the whole sequence costs least (Viterbi's algorithm).

/// `cost(step, previous, option)` prices an option after the one before it, if there is one. A step
/// without options ends the path.
pub fn cheapest_path<T: Clone>(
    steps: &[Vec<T>],
    cost: impl Fn(usize, Option<&T>, &T) -> f32,
) -> Vec<T> {
    // For each option of each step: the cheapest total that reaches it, and through which option.
    let mut reached: Vec<Vec<(f32, usize)>> = Vec::with_capacity(steps.len());
    for (step, options) in steps.iter().take_while(|step| !step.is_empty()).enumerate() {
        let reach = |option| match reached.last() {
            None => (cost(step, None, option), 0),
            Some(totals) => cheapest(
                (totals.iter().zip(&steps[step - 1]))
                    .map(|((total, _), previous)| total + cost(step, Some(previous), option)),
            ),
        };
        reached.push(options.iter().map(reach).collect());
    }
    let last_totals = reached.last().into_iter().flatten();
    let (_, mut choice) = cheapest(last_totals.map(|(total, _)| *total));
    let mut path = Vec::with_capacity(reached.len());
    for (options, totals) in steps.iter().zip(&reached).rev() {
        path.push(options[choice].clone());
        choice = totals[choice].1;
    }
    path.reverse();
    path
}

/// The least cost and its index.
fn cheapest(costs: impl Iterator<Item = f32>) -> (f32, usize) {
    let least = costs.zip(0..).min_by(|a, b| a.0.total_cmp(&b.0));
    least.unwrap_or_default()
}

/// `weight` where a rule is broken, and otherwise nothing.
pub fn penalty(broken: bool, weight: f32) -> f32 {
    if broken { weight } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn looks_past_the_cheapest_first_step() {
        let steps = [vec![0, 8], vec![1, 9], vec![10]];
        let path = cheapest_path(&steps, |_, previous: Option<&i32>, option| {
            previous.map_or(*option, |previous| (option - previous).pow(2)) as f32
        });
        assert_eq!(path, [8, 9, 10]);
    }
}
