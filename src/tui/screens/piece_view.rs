//! A piece as every list and pane shows it.

use ratatui::style::Styled;
use ratatui::text::{Line, Span};
use strum::VariantArray;

use crate::coach::Suggestion;
use crate::library::listing;
use crate::records::{Origin, Piece};
use crate::score::Demand;
use crate::text::{listed, padded};
use crate::tui::app::App;
use crate::tui::options::range_in_words;
use crate::tui::theme::Theme;
use crate::tui::widgets::gauge;

/// Level, sign, title and composer, in `width` columns.
pub fn piece_line(piece: &Piece, theme: &Theme, width: usize) -> Line<'static> {
    let signs = [
        (piece.marks.assigned, '✎'),
        (piece.marks.favourite, '★'),
        (!piece.playable(), '↓'),
        (piece.origin == Origin::Paper, '▤'),
    ];
    let sign = signs
        .into_iter()
        .find(|(applies, _)| *applies)
        .map_or(' ', |(_, sign)| sign);
    let composer = if width >= 50 { 12 } else { 0 };
    Line::from(vec![
        format!("{:>4.1} {sign} ", piece.level()).set_style(theme.accent),
        padded(&piece.name(), width.saturating_sub(composer + 8)).into(),
        format!(" {}", padded(piece.surname(), composer)).set_style(theme.quiet),
    ])
}

impl App {
    /// What it is for, the piece, and underneath the reason.
    pub(super) fn offer_lines(
        &self,
        purpose: &str,
        id: &str,
        reason: &str,
        width: usize,
    ) -> [Line<'static>; 2] {
        const PURPOSE: usize = 11;
        let theme = &self.look.theme;
        let mut line = self
            .data
            .shelf
            .get(id)
            .map(|piece| piece_line(piece, theme, width.saturating_sub(PURPOSE)))
            .unwrap_or_default();
        line.spans
            .insert(0, padded(purpose, PURPOSE).set_style(theme.quiet));
        let indent = if width >= 100 { PURPOSE + 7 } else { 2 }.min(width);
        [
            line,
            Line::from(
                format!("{:indent$}{}", "", padded(reason, width - indent)).set_style(theme.quiet),
            ),
        ]
    }

    pub(super) fn suggestion_lines(
        &self,
        Suggestion {
            piece,
            role,
            reason,
            ..
        }: &Suggestion,
        width: usize,
    ) -> [Line<'static>; 2] {
        self.offer_lines(&role.to_string(), piece, reason, width)
    }

    /// Where it comes from, and what the learner has made of it.
    pub(super) fn piece_facts(&self, piece: &Piece) -> Vec<Line<'static>> {
        let theme = &self.look.theme;
        let kind = match piece.origin {
            Origin::Catalogue => Some("not fetched yet"),
            Origin::Paper => Some("on paper"),
            Origin::Arrangement => Some("arranged by Etude"),
            Origin::Reduction => Some("made easier by Etude"),
            _ => None,
        };
        let named = [piece.composer.as_str(), &piece.collection]
            .into_iter()
            .filter(|words| !words.is_empty())
            .chain(kind);
        let stage = self
            .data
            .stages
            .get(&piece.id)
            .copied()
            .unwrap_or_default()
            .to_string();
        let marks = [
            (piece.marks.assigned, "set by your teacher"),
            (piece.marks.favourite, "a favourite"),
        ]
        .into_iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, words)| words);
        let mut lines = vec![Line::from(named.collect::<Vec<_>>().join(" · "))];
        lines.extend(listing(&piece.id).map(|listing| {
            Line::styled(
                format!("{}; {}", listing.licence, listing.credit),
                theme.quiet,
            )
        }));
        let above = piece.level() - self.data.learner.prepared.level;
        let reach = match above {
            1.5.. => "well above your level",
            0.4.. => "a step above your level",
            -0.6.. => "at your level",
            _ => "within easy reach",
        };
        let set = if piece.marks.level.is_some() {
            " (set by you)"
        } else {
            ""
        };
        let standing = listed([reach, &stage].into_iter().chain(marks));
        lines.push(Line::from(vec![
            format!("Level {:.1}{set}", piece.level()).set_style(theme.title),
            format!(", {standing}").set_style(if above >= 1.5 {
                theme.warning
            } else {
                theme.text
            }),
        ]));
        let beyond = piece
            .range
            .filter(|_| !piece.fits(self.preferences.instrument));
        lines.extend(beyond.map(|range| {
            Line::styled(
                format!(
                    "It spans {}: what your keyboard lacks is played for you.",
                    range_in_words(range)
                ),
                theme.warning,
            )
        }));
        lines
    }
}

/// How much each demand stands out among pieces of the level.
pub fn demand_lines(piece: &Piece, theme: &Theme) -> Vec<Line<'static>> {
    let demands = piece
        .estimate
        .iter()
        .flat_map(|estimate| Demand::VARIANTS.iter().zip(estimate.demands));
    let line = |(demand, amount): (&Demand, f32)| {
        [Span::styled(format!("{:18}", demand.words()), theme.quiet)]
            .into_iter()
            .chain(gauge(
                f64::from(amount + 2.0) / 4.0,
                12,
                theme.accent,
                theme.border,
            ))
            .collect()
    };
    demands.map(line).collect()
}
