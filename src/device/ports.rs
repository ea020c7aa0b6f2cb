//! Finds the MIDI ports that may be an instrument, and names them the same way every day.

use midir::{MidiIO, MidiInput, MidiOutput};

use crate::text::one_line;

/// What other programs see us as.
pub const CLIENT: &str = "Etude";

/// Parts of the names of ports that only pass on what programs send them.
const LOOPBACKS: [&str; 7] = [
    "midi through",
    "midi-through",
    "iac driver",
    "loopmidi",
    "loopbe",
    "loopback",
    "virmidi",
];

pub const NO_MIDI_ADVICE: &str = if cfg!(feature = "jack") {
    "This build uses JACK for MIDI: start the JACK server."
} else if cfg!(target_os = "linux") {
    "Load the ALSA sequencer with `sudo modprobe snd-seq`, and check that you may use /dev/snd/seq."
} else {
    "Plug the keyboard in again, or restart the computer."
};

pub const NO_KEYBOARD_ADVICE: &str = if cfg!(windows) {
    "Plug one in by USB and switch it on. Bluetooth pianos are not visible on Windows."
} else {
    "Plug one in by USB and switch it on."
};

pub const BUSY_ADVICE: &str = "Another program may be holding it: close that program.";

/// Spares libasound from printing its own complaint.
fn sequencer_may_exist() -> bool {
    cfg!(any(feature = "jack", not(target_os = "linux")))
        || std::path::Path::new("/dev/snd/seq").exists()
}

pub fn input_client() -> Option<MidiInput> {
    sequencer_may_exist().then(|| MidiInput::new(CLIENT).ok())?
}

pub fn output_client() -> Option<MidiOutput> {
    sequencer_may_exist().then(|| MidiOutput::new(CLIENT).ok())?
}

/// The names that [`SoundSettings::midi_out`](super::SoundSettings::midi_out) can take.
pub fn output_ports() -> Vec<String> {
    let ports = output_client().map_or_else(Vec::new, |client| instruments(&client));
    ports.into_iter().map(|(name, _)| name).collect()
}

/// Every port but loopbacks and our own, each under a name of its own.
pub fn instruments<Client: MidiIO>(client: &Client) -> Vec<(String, Client::Port)> {
    let ports = client.ports().into_iter();
    named(ports.filter_map(|port| Some((client.port_name(&port).ok()?, port))))
}

fn named<Port>(ports: impl IntoIterator<Item = (String, Port)>) -> Vec<(String, Port)> {
    let mut found: Vec<(String, Port)> = Vec::new();
    for (raw, port) in ports {
        if is_loopback(&raw) {
            continue;
        }
        let stem = lasting_name(&raw);
        let (mut name, mut twins) = (stem.clone(), 1);
        while found.iter().any(|(taken, _)| *taken == name) {
            twins += 1;
            name = format!("{stem} ({twins})");
        }
        found.push((name, port));
    }
    found
}

fn is_loopback(raw: &str) -> bool {
    // JACK numbers a second client of one name: `Etude-01`.
    let ours = raw.split([':', '-']).next() == Some(CLIENT);
    let raw = raw.to_lowercase();
    ours || LOOPBACKS.iter().any(|part| raw.contains(part))
}

/// ALSA says `Piano:Piano MIDI 1 24:0`, where the numbers depend on the order of plugging in.
fn lasting_name(raw: &str) -> String {
    let is_address = |word: &str| {
        word.split_once(':')
            .is_some_and(|(client, port)| [client, port].iter().all(|n| n.parse::<u8>().is_ok()))
    };
    let name = match raw.rsplit_once(' ') {
        Some((name, last)) if is_address(last) => name,
        _ => raw,
    };
    one_line(match name.split_once(':') {
        Some((client, port)) if port.starts_with(client) => port,
        _ => name,
    })
}

/// Where `wanted` is among `names`: its whole name, or else the first that it is a part of.
pub fn find<'a>(names: impl Iterator<Item = &'a String> + Clone, wanted: &str) -> Option<usize> {
    let wanted = lasting_name(wanted).to_lowercase();
    let mut names = names.map(|name| name.to_lowercase());
    let exact = names.clone().position(|name| name == wanted);
    exact.or_else(|| names.position(|name| !wanted.is_empty() && name.contains(&wanted)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(raw: &[&str]) -> Vec<String> {
        let ports = named(raw.iter().map(|name| (name.to_string(), ())));
        ports.into_iter().map(|(name, ())| name).collect()
    }

    #[test]
    fn loopbacks_and_our_own_ports_are_never_offered() {
        let raw = [
            "Midi Through:Midi Through Port-0 14:0",
            "IAC Driver Bus 1",
            "Etude:out 129:0",
            "Etude-01:out",
            "Digital Piano:Digital Piano MIDI 1 24:0",
        ];
        assert_eq!(names(&raw), ["Digital Piano MIDI 1"]);
    }

    #[test]
    fn twins_are_told_apart_and_names_are_safe_to_show() {
        let raw = ["P:P 1 20:0", "P:P 1 24:0", "Odd\x1b[2J"];
        assert_eq!(names(&raw), ["P 1", "P 1 (2)", "Odd [2J"]);
    }

    #[test]
    fn a_port_is_found_again_under_another_number_or_by_part_of_its_name() {
        let ports = names(&["P:P MIDI 10 20:0", "P:P MIDI 1 20:1", "CASIO USB-MIDI"]);
        assert_eq!(find(ports.iter(), "P:P MIDI 1 28:1"), Some(1));
        assert_eq!(find(ports.iter(), "casio"), Some(2));
        assert_eq!(find(ports.iter(), "roland"), None);
        assert_eq!(find(ports.iter(), ""), None);
    }
}
