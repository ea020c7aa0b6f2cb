//! A piano on the computer's keyboard.

/// Rising by semitones: the home row is the white keys, and the row above it the black.
const LAYOUT: &str = "awsedftgyhujkolp;";
const MIDDLE_C: i32 = 60;

/// The MIDI key under a letter. With no shift, `a` is middle C.
pub fn computer_key(letter: char, octave_shift: i8) -> Option<u8> {
    let semitones = LAYOUT.find(letter.to_ascii_lowercase())? as i32;
    let key = MIDDLE_C + semitones + 12 * i32::from(octave_shift);
    (0..=127).contains(&key).then_some(key as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_home_row_is_c_major() {
        let keys: Vec<_> = "asdfghjkl;"
            .chars()
            .filter_map(|letter| computer_key(letter, 0))
            .collect();
        assert_eq!(keys, [60, 62, 64, 65, 67, 69, 71, 72, 74, 76]);
        assert_eq!(computer_key('W', -1), Some(49));
        assert_eq!(computer_key('q', 0), None);
        assert_eq!(computer_key('a', i8::MAX), None);
    }
}
