//! Text from outside: decoding it, and making it safe to show and easy to compare.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_width::UnicodeWidthStr;

pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // Plain ASCII tells the detector nothing, and it is most of a large score.
    if !bytes.is_ascii() {
        for line in bytes
            .split_inclusive(|byte| *byte == b'\n')
            .filter(|line| !line.is_ascii())
            .take(1000)
        {
            detector.feed(&line[..line.len().min(1 << 16)], false);
        }
    }
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0
}

/// `text` with a stand-in for each character that a terminal would obey.
pub fn harmless(text: &str) -> String {
    text.replace(is_command, "\u{fffd}")
}

/// A control code, or a mark that reverses the text after it.
fn is_command(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The words of `text` on one line, with nothing that a terminal would obey.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || is_command(c));
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
        .nfc()
        .collect()
}

/// The words of `text` in lower case, without accents or punctuation.
pub fn searchable(text: &str) -> String {
    let spaced = |c: char| if c.is_alphanumeric() { c } else { ' ' };
    let spaced: String = if text.is_ascii() {
        text.chars()
            .map(|c| spaced(c.to_ascii_lowercase()))
            .collect()
    } else {
        text.nfkd()
            .filter(|c| !is_combining_mark(*c))
            .flat_map(char::to_lowercase)
            .map(spaced)
            .collect()
    };
    spaced.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether each of `words` is somewhere in `text`, whatever their case and accents.
pub fn has_words(text: &str, words: &str) -> bool {
    let text = searchable(text);
    searchable(words).split(' ').all(|word| text.contains(word))
}

/// `text` cut or padded to `width` terminal columns.
pub fn padded(text: &str, width: usize) -> String {
    let mut cut = text.to_owned();
    if cut.width() > width {
        let ends = text
            .char_indices()
            .map(|(end, _)| end)
            .take_while(|end| text[..*end].width() < width);
        cut.truncate(ends.last().unwrap_or(0));
        cut.extend((width > 0).then_some('…'));
    }
    let gap = width.saturating_sub(cut.width());
    cut + &" ".repeat(gap)
}

/// With commas between.
pub fn listed<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(", ")
}

/// Such as "1 take" or "3 takes".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The shape of `values` in at most `width` blocks, on a scale at least `least_span` tall.
pub fn sparkline(values: &[f32], width: usize, least_span: f32) -> String {
    let (low, high) = values
        .iter()
        .fold((f32::MAX, f32::MIN), |(low, high), value| {
            (value.min(low), value.max(high))
        });
    let margin = (least_span - (high - low)).max(0.0) / 2.0;
    let (low, high) = (low - margin, high + margin);
    let peaks = values
        .chunks(values.len().div_ceil(width.max(1)).max(1))
        .map(|chunk| chunk.iter().copied().fold(low, f32::max));
    peaks
        .map(|peak| {
            ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█']
                [(((peak - low) / (high - low) * 7.0).round() as usize).min(7)]
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_codes_and_line_ends_become_spaces() {
        assert_eq!(one_line(" a\x1b[2J\r\nb\0\u{9b}"), "a [2J b");
    }

    #[test]
    fn padding_counts_columns() {
        assert_eq!(
            [padded("月光ソナタ", 6), padded("é", 3), padded("ab", 0)],
            ["月光… ", "é  ", ""]
        );
    }

    #[test]
    fn accents_and_case_do_not_matter() {
        assert_eq!(searchable("Für  Elise (WoO 59)"), "fur elise woo 59");
    }
}
