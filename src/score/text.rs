//! Makes titles and notes safe to show and easy to compare.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The words of `text` on one line, with nothing that a terminal would obey.
pub fn one_line(text: &str) -> String {
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let words = text.split(|c: char| c.is_whitespace() || c.is_control() || reorders(c));
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
        .nfc()
        .collect()
}

/// The words of `text` in lower case, without accents or punctuation.
pub fn searchable(text: &str) -> String {
    let letters = text
        .nfkd()
        .filter(|c| !is_combining_mark(*c))
        .flat_map(char::to_lowercase);
    let spaced: String = letters
        .map(|c| if c.is_alphanumeric() { c } else { ' ' })
        .collect();
    spaced.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_codes_and_line_ends_become_spaces() {
        assert_eq!(one_line(" a\x1b[2J\r\nb\0\u{9b}"), "a [2J b");
    }

    #[test]
    fn accents_and_case_do_not_matter() {
        assert_eq!(searchable("Für  Elise (WoO 59)"), "fur elise woo 59");
    }
}
