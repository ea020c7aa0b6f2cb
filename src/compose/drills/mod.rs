//! Five-finger patterns, scales, arpeggios and cadences in all 24 keys.

mod fingering;

use fingering::Cycle;
use strum::VariantArray;

use super::spelling::{Name, key_name, octaves_up, on_staff_step, sharpened};
use super::staves::Signature;
use crate::score::{Hand, Key, Metre, Note, Pitch, Quarters, Score};

/// A minor key's sixth and seventh, raised or not.
const NATURAL: [bool; 2] = [false, false];
const HARMONIC: [bool; 2] = [false, true];
const MELODIC: [bool; 2] = [true, true];

#[derive(Clone, Copy, PartialEq, Eq, VariantArray)]
enum Form {
    FiveFinger,
    OneOctaveScale,
    Scale,
    MelodicScale,
    Arpeggio,
    Cadence,
}

#[derive(Clone, Copy)]
pub struct Drill {
    form: Form,
    key: Key,
}

/// Form by form, in order of sharps and flats.
pub fn drills() -> impl Iterator<Item = Drill> {
    let signatures = [0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6];
    let keys = signatures.into_iter().flat_map(|fifths| {
        // E♭ minor is read more often than D♯ minor.
        let relative = if fifths == 6 { -6 } else { fifths };
        [
            Key {
                fifths,
                minor: false,
            },
            Key {
                fifths: relative,
                minor: true,
            },
        ]
    });
    let all = Form::VARIANTS
        .iter()
        .flat_map(move |&form| keys.clone().map(move |key| Drill { form, key }));
    all.filter(|drill| drill.key.minor || drill.form != Form::MelodicScale)
}

impl Drill {
    pub fn id(self) -> String {
        let key = key_name(self.key).to_lowercase();
        let key = key
            .replace('♯', "-sharp")
            .replace('♭', "-flat")
            .replace(' ', "-");
        match self.form {
            Form::FiveFinger => format!("five-finger-{key}"),
            Form::OneOctaveScale => format!("scale-{key}-one-octave"),
            Form::Scale => format!("scale-{key}"),
            Form::MelodicScale => format!("scale-{key}-melodic"),
            Form::Arpeggio => format!("arpeggio-{key}"),
            Form::Cadence => format!("cadence-{key}"),
        }
    }

    pub fn title(self) -> String {
        let key = key_name(self.key);
        let harmonic = if self.key.minor { "harmonic, " } else { "" };
        match self.form {
            Form::FiveFinger => format!("{key} five-finger pattern"),
            Form::OneOctaveScale => format!("{key} scale ({harmonic}one octave, hands in turn)"),
            Form::Scale => format!("{key} scale ({harmonic}two octaves)"),
            Form::MelodicScale => format!("{key} scale (melodic, two octaves)"),
            Form::Arpeggio => format!("{key} arpeggio (two octaves)"),
            Form::Cadence => format!("{key} cadences"),
        }
    }

    pub fn collection(self) -> &'static str {
        match self.form {
            Form::FiveFinger => "Five-finger patterns",
            Form::OneOctaveScale | Form::Scale | Form::MelodicScale => "Scales",
            Form::Arpeggio => "Arpeggios",
            Form::Cadence => "Cadences",
        }
    }

    pub fn score(self) -> Score {
        let beats = if self.form == Form::Arpeggio { 3 } else { 4 };
        let signature = Signature {
            key: self.key,
            metre: Metre { beats, unit: 4 },
            bpm: 72.0,
            pickup: Quarters::ZERO,
        };
        let (quarter, eighth) = (Quarters::ONE, Quarters::ONE / 2);
        let (right, left, both) = (&[Hand::Right][..], &[Hand::Left][..], &Hand::BOTH[..]);
        let (turns, step) = match self.form {
            Form::Cadence => return signature.score(self.cadences()),
            Form::FiveFinger => (vec![right, left, both], quarter),
            Form::OneOctaveScale => (vec![right, left], quarter),
            Form::Scale | Form::MelodicScale | Form::Arpeggio => (vec![both], eighth),
        };
        let mut notes: Vec<Note> = Vec::new();
        for hands in turns {
            let start = notes.last().map_or(Quarters::ZERO, Note::end);
            for &hand in hands {
                for (count, (pitch, finger)) in (0..).zip(self.run(hand)) {
                    notes.push(fingered(start + step * count, step, (pitch, finger), hand));
                }
                if let Some(last) = notes.last_mut() {
                    last.duration =
                        signature.metre.bar_length() - signature.offset_in_bar(last.onset);
                }
            }
        }
        signature.score(notes)
    }

    /// `degree` counts from 0 at the hand's lowest tonic.
    fn pitch(self, degree: i32, raised: [bool; 2], hand: Hand) -> Pitch {
        // Two octaves start from as low as G3, to end near the staff; the rest from middle C.
        let long = matches!(self.form, Form::Scale | Form::MelodicScale | Form::Arpeggio);
        let tonic = Name::tonic(self.key).at_or_above(if long { 55 } else { 60 });
        let pitch = on_staff_step(tonic.staff_step() + degree, self.key);
        let pitch = match degree.rem_euclid(7) {
            place @ 5.. if self.key.minor && raised[place as usize - 5] => sharpened(pitch),
            _ => pitch,
        };
        octaves_up(pitch, -i8::from(hand == Hand::Left))
    }

    /// One hand's pitches and fingers, up and down again.
    fn run(self, hand: Hand) -> Vec<(Pitch, u8)> {
        let up_and_down = |top: usize| (0..top).chain((0..=top).rev());
        let scale = |top, rising, falling| {
            let notes = up_and_down(top).enumerate().map(|(count, degree)| {
                let raised = if count < top { rising } else { falling };
                let finger = Cycle::scale(self.key, raised, hand).finger(degree, top);
                (self.pitch(degree as i32, raised, hand), finger)
            });
            notes.collect()
        };
        match self.form {
            Form::OneOctaveScale => scale(7, HARMONIC, HARMONIC),
            Form::Scale => scale(14, HARMONIC, HARMONIC),
            Form::MelodicScale => scale(14, MELODIC, NATURAL),
            Form::Arpeggio => {
                let cycle = Cycle::arpeggio(self.key, hand);
                let note = |index: usize| {
                    let degree = index / 3 * 7 + index % 3 * 2;
                    (
                        self.pitch(degree as i32, NATURAL, hand),
                        cycle.finger(index, 6),
                    )
                };
                up_and_down(6).map(note).collect()
            }
            Form::FiveFinger | Form::Cadence => {
                let degrees = up_and_down(4).chain([2, 4, 2, 0]);
                degrees
                    .map(|degree| self.in_position(degree as i32, hand))
                    .collect()
            }
        }
    }

    /// One of the first five degrees, with a finger to each.
    fn in_position(self, degree: i32, hand: Hand) -> (Pitch, u8) {
        let finger = if hand == Hand::Right {
            1 + degree
        } else {
            5 - degree
        };
        (self.pitch(degree, NATURAL, hand), finger as u8)
    }

    /// I, IV, I over the dominant, V and I, from each position of the right hand's first chord.
    fn cadences(self) -> Vec<Note> {
        const POSITIONS: [[[i32; 3]; 3]; 3] = [
            [[0, 2, 4], [0, 3, 5], [-1, 1, 4]],
            [[2, 4, 7], [3, 5, 7], [1, 4, 6]],
            [[4, 7, 9], [5, 7, 10], [4, 6, 8]],
        ];
        let (mut notes, mut now) = (Vec::new(), Quarters::ZERO);
        for [tonic, subdominant, dominant] in POSITIONS {
            let chords = [
                (tonic, 0, 2),
                (subdominant, 3, 2),
                (tonic, 4, 2),
                (dominant, 4, 2),
                (tonic, 0, 4),
            ];
            for (degrees, bass, quarters) in chords {
                let length = Quarters::whole(quarters);
                let fourth_on_top = degrees[2] - degrees[1] == 3;
                let fingers = [1, if fourth_on_top { 2 } else { 3 }, 5];
                for (degree, finger) in degrees.into_iter().zip(fingers) {
                    let pitch = self.pitch(degree, HARMONIC, Hand::Right);
                    notes.push(fingered(now, length, (pitch, finger), Hand::Right));
                }
                notes.push(fingered(
                    now,
                    length,
                    self.in_position(bass, Hand::Left),
                    Hand::Left,
                ));
                now += length;
            }
        }
        notes
    }
}

fn fingered(onset: Quarters, length: Quarters, (pitch, finger): (Pitch, u8), hand: Hand) -> Note {
    Note {
        finger: Some(finger),
        ..Note::new(onset, length, pitch, hand)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::score::Hands;

    fn line(id: &str, hands: Hands) -> Vec<Note> {
        let drill = drills().find(|drill| drill.id() == id).unwrap();
        drill.score().for_hands(hands).notes
    }

    fn fingers(id: &str, hands: Hands, count: usize) -> String {
        let notes = line(id, hands);
        notes[..count]
            .iter()
            .map(|note| note.finger.unwrap().to_string())
            .collect()
    }

    #[test]
    fn fingering_is_standard() {
        for (id, right, left) in [
            ("scale-c-major", "123123412312345", "543213214321321"),
            ("scale-f-major", "123412312341234", "543213214321321"),
            ("scale-b-major", "123123412312345", "432143213214321"),
            ("scale-b-flat-major", "212312341231234", "321432132143212"),
            ("scale-e-flat-minor", "212341231234123", "214321321432132"),
            (
                "scale-f-sharp-minor-melodic",
                "23123412312341321321",
                "43213214321321212312",
            ),
            ("arpeggio-c-major", "1231235", "5421421"),
            ("arpeggio-d-major", "1231235", "5321321"),
            ("arpeggio-a-flat-major", "2124124", "2142142"),
        ] {
            assert_eq!(fingers(id, Hands::Right, right.len()), right, "{id}");
            assert_eq!(fingers(id, Hands::Left, left.len()), left, "{id}");
        }
    }

    #[test]
    fn scales_keep_the_thumb_off_black_keys_and_cross_only_with_it() {
        for drill in drills().filter(|drill| drill.collection() == "Scales") {
            for hand in Hand::BOTH {
                for pair in drill.run(hand).windows(2) {
                    let ((pitch, from), (_, to)) = (pair[0], pair[1]);
                    assert!(
                        from != 1 || !Pitch::is_black_key(pitch.key()),
                        "{}",
                        drill.id()
                    );
                    let crosses = from.min(to) == 1 && (3..=4).contains(&from.max(to));
                    assert!(from.abs_diff(to) == 1 || crosses, "{}", drill.id());
                }
            }
        }
    }

    #[test]
    fn minor_scales_are_spelled_by_their_form() {
        let names = |id, range: std::ops::Range<usize>| {
            let notes = line(id, Hands::Right);
            notes[range]
                .iter()
                .map(|note| note.pitch.name())
                .collect::<String>()
        };
        assert_eq!(names("scale-g-sharp-minor", 0..8), "G♯A♯BC♯D♯EF♯♯G♯");
        assert_eq!(names("scale-c-minor-melodic", 11..18), "GABCB♭A♭G");
        assert_eq!(names("cadence-d-minor", 9..12), "C♯EA");
    }

    #[test]
    fn every_form_comes_in_every_key_and_fills_its_bars() {
        assert_eq!(drills().count(), 5 * 24 + 12);
        for drill in drills() {
            let score = drill.score();
            let last = score.notes.last().unwrap();
            assert_eq!(last.end(), score.length(), "{}", drill.id());
            assert!(Name::tonic(drill.key).sounds_as(score.notes[0].key()));
        }
    }
}
