//! What `etude doctor` says about the keyboard and sound.

use super::ports::{self, BUSY_ADVICE, NO_KEYBOARD_ADVICE, NO_MIDI_ADVICE};
use super::sound::{MidiOut, Speaker};
use super::{Clock, SoundSettings, load_soundfont};

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Finding {
    pub topic: &'static str,
    pub ok: bool,
    pub found: String,
    pub advice: Option<String>,
}

/// Something that does not work, in words for the player.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{found} {advice}")]
pub struct Problem {
    found: String,
    advice: &'static str,
}

impl Problem {
    pub(super) fn new(found: impl Into<String>, advice: &'static str) -> Self {
        let found = found.into();
        Self { found, advice }
    }
}

/// Tries the keyboard, the sound output, the piano voice and MIDI out, making no sound.
pub fn check(settings: &SoundSettings, preferred: Option<&str>) -> Vec<Finding> {
    // ALSA and JACK print their own account of every failure.
    let _quiet = gag::Gag::stderr();
    let speaker = Speaker::open(Clock::start(), None, 0.0).map(|speaker| speaker.description);
    let voice = load_soundfont(settings.soundfont.as_deref()).map(|font| match font {
        Some((path, _)) => path.display().to_string(),
        None => "the built-in piano".into(),
    });
    let mut findings = vec![
        finding("MIDI input", keyboard(preferred)),
        finding("Sound", speaker),
        finding("Piano voice", voice),
    ];
    if let Some(name) = &settings.midi_out {
        let port = MidiOut::open(name).map(|port| port.name.clone());
        findings.push(finding("MIDI output", port));
    }
    findings
}

fn finding(topic: &'static str, outcome: Result<String, Problem>) -> Finding {
    let (found, advice) = match outcome {
        Ok(found) => (found, None),
        Err(Problem { found, advice }) => (found, Some(advice.into())),
    };
    Finding {
        topic,
        ok: advice.is_none(),
        found,
        advice,
    }
}

fn keyboard(preferred: Option<&str>) -> Result<String, Problem> {
    let no_midi = || Problem::new("MIDI is not available.", NO_MIDI_ADVICE);
    let client = ports::input_client().ok_or_else(no_midi)?;
    let (names, found): (Vec<_>, Vec<_>) = ports::instruments(&client).into_iter().unzip();
    let all = names.join(", ");
    let index = match preferred {
        _ if names.is_empty() => {
            return Err(Problem::new("No keyboard found.", NO_KEYBOARD_ADVICE));
        }
        None if names.len() > 1 => return Ok(format!("{all} (the first to send a note is used)")),
        None => 0,
        Some(wanted) => ports::find(names.iter(), wanted).ok_or_else(|| {
            let advice = "Plug it in, or just play one of the others.";
            Problem::new(format!("{wanted} is not among {all}."), advice)
        })?,
    };
    let name = &names[index];
    match client.connect(&found[index], "in", |_, _, ()| {}, ()) {
        Ok(_) => Ok(name.clone()),
        Err(_) => Err(Problem::new(format!("{name} would not open."), BUSY_ADVICE)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_soundfont_and_a_missing_port_are_named_with_advice() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let settings = SoundSettings {
            soundfont: Some(file.path().into()),
            midi_out: Some("No Such Piano".into()),
            ..SoundSettings::default()
        };
        let findings = check(&settings, None);
        let [.., voice, output] = &findings[..] else {
            panic!("{findings:?}");
        };
        assert!(voice.found.contains(file.path().to_str().unwrap()));
        assert!(output.found.contains("No Such Piano"));
        for finding in [voice, output] {
            assert!(!finding.ok && finding.advice.is_some());
        }
    }
}
