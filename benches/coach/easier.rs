//! Whether easier mode's pieces are easier by the human labels.

use etude::coach::Request;
use etude::records::{History, LogEntry, Mood};
use jiff::Timestamp;

use super::Fold;

pub fn report(folds: &[Fold]) {
    // The labelled shelf has few easy pieces, so below level 5 there is often nothing to step down to.
    for lowest in [0.0, 5.0] {
        report_from(folds, lowest);
    }
}

fn report_from(folds: &[Fold], lowest: f32) {
    let mut steps = Vec::new();
    let mut empty_handed = 0;
    for (fold, piece) in folds
        .iter()
        .flat_map(|fold| fold.shelf.listed().map(move |piece| (fold, piece)))
        .filter(|(fold, piece)| fold.human[&piece.id] >= lowest)
    {
        let entry = LogEntry {
            piece: Some(piece.id.clone()),
            mood: Some(Mood::Frustrated),
            ..LogEntry::default()
        };
        let history = History {
            log: vec![entry],
            ..History::default()
        };
        let suggestions = fold.ask(&history, Timestamp::UNIX_EPOCH, |coach| {
            coach.suggest(Request {
                count: 3,
                ..Request::default()
            })
        });
        empty_handed += usize::from(suggestions.is_empty());
        steps.extend(
            suggestions
                .iter()
                .map(|suggestion| fold.human[&piece.id] - fold.human[&suggestion.piece]),
        );
    }
    steps.sort_by(f32::total_cmp);
    let share = |holds: fn(&&f32) -> bool| {
        100.0 * steps.iter().filter(holds).count() as f32 / steps.len() as f32
    };
    println!(
        "  easier mode from level {lowest} up, {} suggestions: {:.1}% no harder, {:.1}% easier, median {} levels down, {empty_handed} pieces with none",
        steps.len(),
        share(|step| **step >= 0.0),
        share(|step| **step > 0.0),
        steps[steps.len() / 2],
    );
}
