//! Chord symbols.

use super::spelling::Name;
use crate::score::Pitch;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quality {
    Major,
    Minor,
    DominantSeventh,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chord {
    pub root: Name,
    pub quality: Quality,
    /// `None` leaves the inversion to the arranger.
    pub bass: Option<Name>,
}

impl Chord {
    /// Reads `C`, `F#m`, `Bb7` or `C/G`.
    pub fn read(symbol: &str) -> Option<Self> {
        let (root, rest) = Name::read(symbol)?;
        let (quality, bass) = match rest.split_once('/') {
            Some((quality, bass)) => (quality, Some(Name::read(bass)?.0)),
            None => (rest, None),
        };
        let quality = match quality {
            "" => Quality::Major,
            "m" => Quality::Minor,
            "7" => Quality::DominantSeventh,
            _ => return None,
        };
        Some(Self {
            root,
            quality,
            bass,
        })
    }

    pub fn moved(self, fifths: i8) -> Self {
        Self {
            root: self.root.above(fifths),
            bass: self.bass.map(|bass| bass.above(fifths)),
            ..self
        }
    }

    pub fn third(self) -> Name {
        self.root.above(if self.quality == Quality::Minor {
            -3
        } else {
            4
        })
    }

    pub fn fifth(self) -> Name {
        self.root.above(1)
    }

    pub fn seventh(self) -> Option<Name> {
        (self.quality == Quality::DominantSeventh).then(|| self.root.above(-2))
    }

    pub fn names(self) -> impl Iterator<Item = Name> {
        [self.root, self.third(), self.fifth()]
            .into_iter()
            .chain(self.seventh())
    }

    /// The MIDI key as this chord spells it, if it belongs to the chord.
    pub fn pitch_of(self, key: u8) -> Option<Pitch> {
        let name = self.names().find(|name| name.sounds_as(key))?;
        Some(name.at_or_above(key))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symbols_spell_their_notes() {
        let spelled = |symbol| {
            let names = Chord::read(symbol).unwrap().names();
            names
                .map(|name| name.at_or_above(60).name())
                .collect::<String>()
        };
        assert_eq!(spelled("Bbm"), "B♭D♭F");
        assert_eq!(spelled("F#7"), "F♯A♯C♯E");
        assert_eq!(Chord::read("C/G").unwrap().bass, Some(Name(1)));
        assert_eq!(Chord::read("Csus"), None);
    }
}
