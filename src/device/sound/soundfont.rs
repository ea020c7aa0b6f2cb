//! Finds and reads the sampled piano.

use std::error::Error;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustysynth::SoundFont;

use crate::device::check::Problem;

/// Where distributions put General MIDI SoundFonts: the system's choice, then the smaller first.
const INSTALLED: [&str; 7] = [
    "/usr/share/sounds/sf2/default-GM.sf2",
    "/usr/share/soundfonts/default.sf2",
    "/usr/share/sounds/sf2/TimGM6mb.sf2",
    "/usr/share/sounds/sf2/FluidR3_GM.sf2",
    "/usr/share/soundfonts/FluidR3_GM.sf2",
    "/usr/local/share/soundfonts/default.sf2",
    "/opt/homebrew/share/soundfonts/default.sf2",
];

/// The `chosen` SoundFont, or else an installed one, if any can be read.
pub fn load_soundfont(chosen: Option<&Path>) -> Result<Option<(PathBuf, Arc<SoundFont>)>, Problem> {
    let Some(path) = chosen else {
        return Ok(INSTALLED.iter().find_map(|path| read(path.as_ref()).ok()));
    };
    read(path).map(Some).map_err(|cause| {
        Problem::new(
            format!("{} is not a usable SoundFont: {cause}.", path.display()),
            "Choose an SF2 file (not SF3); until then the built-in piano plays.",
        )
    })
}

fn read(path: &Path) -> Result<(PathBuf, Arc<SoundFont>), Box<dyn Error>> {
    let font = SoundFont::new(&mut BufReader::new(File::open(path)?))?;
    Ok((path.into(), Arc::new(font)))
}
