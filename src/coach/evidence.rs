//! Takes and log entries as attempts, each saying how far above a piece the learner is.

use jiff::Timestamp;
use jiff::civil::Date;

use crate::records::{Calendar, History, LogEntry, Mood, Origin, Piece, Shelf, Take};
use crate::score::BarRange;

/// An attempt cannot show more than this many levels of ease or of strain.
pub const WIDEST_MARGIN: f32 = 2.0;
/// The accuracy of a learner who is at a piece's level.
const PAR_ACCURACY: f32 = 0.88;
/// Log-odds of a right note for each level of ease.
const ODDS_A_LEVEL: f32 = 0.8;
/// How many levels easier a piece is at half speed, or for one hand.
const HALVING: f32 = 1.5;
/// Fewer notes than this say nothing, unless they are the whole piece.
const FEWEST_NOTES: u32 = 12;

pub struct Attempt<'a> {
    pub at: Timestamp,
    pub day: Date,
    pub piece: &'a Piece,
    pub passage: Option<BarRange>,
    /// Heard by Etude, as against self-reported.
    pub measured: bool,
    /// The whole piece, with both hands, near its tempo.
    pub complete: bool,
    /// The level of what was asked, given tempo and hands.
    pub asked: f32,
    /// How it went, in levels: 0 is about right and more is easier. `None` if there is no telling.
    pub margin: Option<f32>,
    /// 1 for a full attempt, down to 0 for one that must not move the learner's level.
    pub weight: f32,
}

impl Attempt<'_> {
    pub fn went_well(&self) -> bool {
        self.margin.is_some_and(|margin| margin >= 0.5)
    }

    pub fn went_badly(&self) -> bool {
        self.margin.is_some_and(|margin| margin <= -1.0)
    }

    /// Whether it is music to learn, and not a drill or a thing to read once.
    pub fn is_repertoire(&self) -> bool {
        !matches!(self.piece.origin, Origin::Drill | Origin::SightReading)
    }
}

/// Oldest first.
pub fn attempts<'a>(shelf: &'a Shelf, history: &History, calendar: &Calendar) -> Vec<Attempt<'a>> {
    let begun = |id: &Option<String>, at| {
        let piece = shelf.get(id.as_deref()?)?;
        let weight = f32::from(piece.origin != Origin::Drill);
        Some(Attempt {
            at,
            day: calendar.day_of(at),
            piece,
            passage: None,
            measured: false,
            complete: false,
            asked: piece.level(),
            margin: None,
            weight,
        })
    };
    let mut attempts = Vec::with_capacity(history.takes.len() + history.log.len());
    attempts.extend(
        history
            .takes
            .iter()
            .filter_map(|take| Some(heard(begun(&take.piece, take.at)?, take))),
    );
    attempts.extend(
        history
            .log
            .iter()
            .filter_map(|entry| Some(reported(begun(&entry.piece, entry.at)?, entry))),
    );
    attempts.sort_by_key(|attempt| attempt.at);
    attempts
}

fn heard<'a>(attempt: Attempt<'a>, take: &Take) -> Attempt<'a> {
    let attempt = Attempt {
        measured: true,
        passage: take.passage,
        ..attempt
    };
    let Some(result) = take
        .earned()
        .filter(|result| take.notes >= FEWEST_NOTES || result.coverage >= 0.9)
    else {
        return Attempt {
            weight: 0.0,
            ..attempt
        };
    };
    let log_odds = |share: f32| (share.clamp(0.01, 0.999) / (1.0 - share.clamp(0.01, 0.999))).ln();
    let speed = result.speed.unwrap_or(1.0);
    let one_hand = result.hands_apart;
    Attempt {
        complete: !one_hand && result.coverage >= 0.9 && speed >= 0.8,
        asked: attempt.asked + HALVING * (speed.clamp(0.25, 1.1).log2() - f32::from(one_hand)),
        margin: Some(
            ((log_odds(result.accuracy) - log_odds(PAR_ACCURACY)) / ODDS_A_LEVEL)
                .clamp(-WIDEST_MARGIN, WIDEST_MARGIN),
        ),
        // A few bars, or one hand, may be the easy part of a hard piece.
        weight: attempt.weight
            * result.coverage.clamp(0.05, 1.0)
            * if one_hand { 0.4 } else { 1.0 },
        ..attempt
    }
}

fn reported<'a>(attempt: Attempt<'a>, entry: &LogEntry) -> Attempt<'a> {
    let felt = match entry.mood {
        Some(Mood::Frustrated) => Some(-1.5),
        Some(Mood::Good) => Some(0.5),
        _ => None,
    };
    let margin = entry.rating.map(|rating| f32::from(rating) - 3.0).or(felt);
    let weight = match entry.mood {
        Some(Mood::Tired | Mood::Pain) if margin.is_some_and(|margin| margin < 0.0) => 0.0,
        _ if entry.take.is_some() || entry.bars.is_some() => 0.3,
        _ if entry.rating.is_some() => 0.8,
        // Merely choosing to practise a piece says a little.
        _ => 0.3,
    };
    // A rated take is complete only if it was measured so.
    Attempt {
        passage: entry.bars,
        complete: entry.bars.is_none() && entry.take.is_none(),
        margin,
        weight: attempt.weight * weight,
        ..attempt
    }
}
