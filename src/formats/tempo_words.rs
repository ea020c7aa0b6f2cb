//! A tempo for scores that give only words.

use crate::score::{Measure, Metre, Quarters, TempoMap, TempoSource};
use crate::text::searchable;

/// Beats a minute by the start of a word; a longer start comes before one that it begins with.
#[rustfmt::skip]
const WORDS: [(&str, f64); 46] = [
    ("prestissimo", 192.0), ("presto", 168.0), ("vivacissimo", 164.0), ("vivac", 148.0), ("vivo", 148.0),
    ("allegrett", 108.0), ("allegr", 128.0), ("moderat", 100.0), ("modere", 96.0), ("andantino", 84.0),
    ("andante", 76.0), ("adagietto", 66.0), ("adagio", 56.0), ("larghetto", 58.0), ("largo", 48.0),
    ("lent", 56.0), ("grave", 42.0), ("maestoso", 84.0), ("sostenuto", 72.0), ("agitato", 132.0),
    ("anim", 120.0), ("vif", 144.0), ("schnell", 140.0), ("rasch", 140.0), ("lebhaft", 132.0),
    ("munter", 116.0), ("maßig", 96.0), ("langsam", 60.0), ("fast", 132.0), ("lively", 132.0),
    ("quick", 132.0), ("slow", 66.0), ("marc", 108.0), ("marsz", 108.0), ("menuet", 116.0),
    ("minuet", 116.0), ("vals", 156.0), ("walc", 156.0), ("waltz", 156.0), ("mazur", 138.0),
    ("polon", 92.0), ("polka", 108.0), ("galop", 138.0), ("gavot", 120.0), ("saraband", 60.0), ("gigue", 112.0),
];

/// The marked tempos if there are any, else those that `words` suggest.
pub fn tempo_map(
    marked: Vec<(Quarters, f64)>,
    words: &[(Quarters, String)],
    measures: &[Measure],
) -> TempoMap {
    let metre_at = |time| {
        measures[measures
            .partition_point(|bar| bar.start <= time)
            .saturating_sub(1)]
        .metre
    };
    let plausible = |(_, bpm): &(Quarters, f64)| (1.0..=2000.0).contains(bpm);
    let mut marked: Vec<_> = marked.into_iter().filter(plausible).collect();
    marked.extend(
        words
            .iter()
            .filter(|_| marked.is_empty())
            .filter_map(|(at, text)| Some((*at, written_mark(text)?)))
            .filter(plausible)
            .collect::<Vec<_>>(),
    );
    let read = |(at, text): &(Quarters, String)| {
        Some((*at, quarters_a_minute(text, metre_at(*at))?, text.clone()))
    };
    // Words within the first bar or so head the piece; later ones count only if they are capitalised.
    let heads = |(at, text): &&(Quarters, String)| {
        *at <= Quarters::whole(4) || text.starts_with(char::is_uppercase)
    };
    let inferred: Vec<_> = words.iter().filter(heads).filter_map(read).collect();
    let opening = inferred
        .first()
        .filter(|(at, ..)| *at <= Quarters::whole(4));
    match (marked.iter().min_by_key(|(at, _)| *at).copied(), opening) {
        (Some((at, bpm)), _) => {
            let opening = opening
                .filter(|_| at > Quarters::whole(4))
                .map_or(bpm, |(_, bpm, _)| *bpm);
            TempoMap::new(
                [(Quarters::ZERO, opening)].into_iter().chain(marked),
                TempoSource::Marked,
            )
        }
        (None, Some((_, bpm, text))) => {
            let later = inferred
                .iter()
                .filter(|(at, ..)| *at > Quarters::whole(4))
                .map(|(at, bpm, _)| (*at, *bpm));
            TempoMap::new(
                [(Quarters::ZERO, *bpm)].into_iter().chain(later),
                TempoSource::Inferred(text.clone()),
            )
        }
        (None, None) => TempoMap::new([], TempoSource::Assumed),
    }
}

/// The tempo that words such as "Allegro assai" suggest in a metre.
pub fn quarters_a_minute(text: &str, metre: Metre) -> Option<f64> {
    let text = searchable(text);
    if text
        .split(' ')
        .any(|word| matches!(word, "piu" | "meno" | "marcato"))
    {
        return None;
    }
    let tempo_of = |word: &str| {
        WORDS
            .iter()
            .find(|(start, _)| word.starts_with(start))
            .map(|(_, bpm)| *bpm)
    };
    let bpm = text.split(' ').find_map(tempo_of)?;
    let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
    let strength = if has(&["molto", "assai", "con brio", "sehr", "tres"]) {
        1.3
    } else if has(&["non troppo", "non tanto", "moderato", "not ", "nicht"]) {
        0.5
    } else {
        1.0
    };
    // Long beats are counted more slowly than the word alone says, and short ones faster.
    Some((96.0 + (bpm - 96.0) * strength).max(36.0) * metre.beat_length().as_f64().powf(0.45))
}

/// Reads a metronome mark in text, such as `[quarter-dot] = 80` or `♩ = 96`.
fn written_mark(text: &str) -> Option<f64> {
    let (unit, rest) = text.split_once('=')?;
    let count: f64 = rest
        .split(|c: char| !c.is_ascii_digit())
        .find(|digits| !digits.is_empty())?
        .parse()
        .ok()?;
    let units = [
        ("half", 2.0),
        ("quarter", 1.0),
        ("♩", 1.0),
        ("eighth", 0.5),
        ("♪", 0.5),
    ];
    let (_, length) = units.iter().find(|(name, _)| unit.contains(name))?;
    let dotted = unit.contains("-dot") || unit.trim_end().ends_with('.');
    Some(count * length * if dotted { 1.5 } else { 1.0 })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn map(words: &str) -> TempoMap {
        tempo_map(
            Vec::new(),
            &[(Quarters::ZERO, words.into())],
            &Measure::covering(Quarters::ONE, Metre::COMMON, Default::default()),
        )
    }

    #[test]
    fn a_word_gives_an_inferred_tempo() {
        assert_eq!(map("ANDANTE con moto.").bpm_at(Quarters::ZERO), 76.0);
        assert_eq!(map("Mäßig").source, TempoSource::Inferred("Mäßig".into()));
        assert_eq!(map("dolce").source, TempoSource::Assumed);
    }

    #[test]
    fn a_mark_in_words_beats_the_word() {
        assert_eq!(map("Allegro ([quarter-dot]=80)"), TempoMap::steady(120.0));
    }
}
