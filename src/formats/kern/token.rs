//! One note or rest.

use crate::formats::ties::Head;
use crate::score::{Hand, Letter, Note, Ornament, Pitch, Quarters};

pub struct Token {
    /// `None` if the token gives none, as the later notes of a chord may not.
    pub duration: Option<Quarters>,
    pub is_grace: bool,
    /// `None` for a rest. Its time, staff and voice are still to be set.
    pub head: Option<Head>,
}

/// `None` if the token is neither a note nor a rest.
pub fn parse(text: &str) -> Option<Token> {
    let bytes = text.as_bytes();
    let has = |signs: &[u8]| bytes.iter().any(|byte| signs.contains(byte));
    let count = |sign: u8| bytes.iter().filter(|byte| **byte == sign).count().min(4) as i8;
    let duration = duration(text, count(b'.'))?;
    let letter = bytes
        .iter()
        .copied()
        .find(|byte| matches!(byte, b'a'..=b'g' | b'A'..=b'G'))
        .filter(|_| !has(b"rR"));
    let head = letter.and_then(|sign| {
        let octave = if sign.is_ascii_lowercase() {
            3 + count(sign) + i8::from(text.matches(char::from(sign)).count() > 4)
        } else {
            4 - count(sign)
        };
        let pitch = Pitch::new(
            Letter::from_char(sign.into())?,
            count(b'#') - count(b'-'),
            octave,
        );
        let ornament = bytes.iter().find_map(|byte| match byte {
            b'T' | b't' => Some(Ornament::Trill),
            b'M' | b'm' | b'W' | b'w' | b'O' => Some(Ornament::Mordent),
            b'S' | b'$' => Some(Ornament::Turn),
            b':' => Some(Ornament::Arpeggio),
            _ => None,
        });
        let note = Note {
            ornament,
            ..Note::new(Quarters::ZERO, Quarters::ZERO, pitch, Hand::Right)
        };
        Some(Head {
            note,
            staff: 0,
            starts_tie: has(b"[_"),
            stops_tie: has(b"]_"),
        })
    });
    (head.is_some() || duration.is_some() || has(b"r")).then_some(Token {
        duration,
        is_grace: has(b"qQ"),
        head,
    })
}

/// `4` is a quarter note, `0` a breve and `3%2` two thirds of a whole note. The outer `None` means
/// that the number is impossible.
fn duration(text: &str, dots: i8) -> Option<Option<Quarters>> {
    let Some(start) = text.find(|c: char| c.is_ascii_digit()) else {
        return Some(None);
    };
    let number = text[start..]
        .split(|c: char| !c.is_ascii_digit() && c != '%')
        .next()?;
    let (parts, wholes): (u16, u16) = match number.split_once('%') {
        Some((parts, wholes)) => (
            parts.parse().ok().filter(|parts| *parts > 0)?,
            wholes.parse().ok()?,
        ),
        None if number.bytes().all(|digit| digit == b'0') => (1, 1 << number.len().min(3)),
        None => (number.parse().ok()?, 1),
    };
    Some(Some(Quarters::ratio(
        4 * i64::from(wholes) * ((2 << dots) - 1),
        i64::from(parts) << dots,
    )))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_pitch_and_length() {
        let read = |text| {
            parse(text).map(|token| {
                (
                    token.head.map(|head| head.note.pitch.to_string()),
                    token.duration,
                )
            })
        };
        assert_eq!(
            read("(8.ee-L"),
            Some((Some("E♭5".into()), Some(Quarters::ratio(3, 4))))
        );
        assert_eq!(
            read("3%2FF#X"),
            Some((Some("F♯2".into()), Some(Quarters::ratio(8, 3))))
        );
        assert_eq!(read("0rGG"), Some((None, Some(Quarters::whole(8)))));
        assert_eq!(read("??"), None);
    }
}
