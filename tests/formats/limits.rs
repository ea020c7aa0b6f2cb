//! Files beyond each limit are refused in words that state it.

use etude::formats::limits::{self, Limit};
use etude::formats::{ReadError, read_file};

use crate::midi::{TICKS, file};
use crate::notation::zipped;
use crate::{piano, refusal};

fn assert_beyond(limit: Limit, bytes: impl AsRef<[u8]>) {
    assert_eq!(
        refusal(bytes.as_ref()),
        ReadError::TooLarge(limit).to_string()
    );
}

fn xml(bars: &str) -> String {
    format!("<score-partwise><part>{bars}</part></score-partwise>")
}

#[test]
fn a_file_or_what_it_unzips_to() {
    let huge = tempfile::NamedTempFile::new().unwrap();
    huge.as_file().set_len(1 << 30).unwrap();
    assert!(
        read_file(huge.path())
            .unwrap_err()
            .to_string()
            .ends_with("64 MB a file")
    );
    assert_beyond(
        limits::UNZIPPED_MEGABYTES,
        zipped(&[("a.xml", &vec![b' '; 65 << 20])]),
    );
}

#[test]
fn midi_and_kern_have_less_room_and_long_titles_are_cut() {
    assert_beyond(
        limits::COMPACT_MEGABYTES,
        file(0, TICKS, &[&vec![0; 9 << 20]]),
    );
    assert_beyond(limits::COMPACT_MEGABYTES, "!".repeat(9 << 20));
    let wordy = format!("!!!OTL: {}\n**kern\n4c\n*-", "月".repeat(1000));
    assert_eq!(
        piano(wordy.as_bytes()).title,
        "月".repeat(limits::TEXT_BYTES / 3)
    );
}

#[test]
fn the_shape_of_xml() {
    assert_beyond(limits::XML_DEPTH, "<a>".repeat(200) + &"</a>".repeat(200));
    assert_beyond(limits::XML_TAGS, xml(&"<a/>".repeat(limits::XML_TAGS.most)));
    let attributes: String = (0..200).map(|index| format!(" a{index}='>'")).collect();
    assert_beyond(
        limits::XML_ATTRIBUTES,
        xml(&format!("<measure{attributes}/>")),
    );
    assert!(refusal(b"<!DOCTYPE a [<!ENTITY b 'c'>]><a>&b;</a>").contains("entities"));
}

#[test]
fn notes_and_parts() {
    let many = limits::NOTES.most + 1;
    assert_beyond(
        limits::NOTES,
        file(0, TICKS, &[&[0, 0x90, 60, 64].repeat(many)]),
    );
    assert_beyond(limits::NOTES, format!("**kern\n{}", "4c ".repeat(many)));
    let many = limits::PARTS.most + 1;
    assert_beyond(limits::PARTS, file(1, TICKS, &vec![&[][..]; many]));
    assert_beyond(limits::PARTS, "**kern\t".repeat(many));
    assert_beyond(limits::PARTS, xml(&"</part><part>".repeat(many)));
}

#[test]
fn repeats_count_towards_bars_and_notes() {
    let repeated = |chord: usize, times: u32| {
        let note = "<note><chord/><pitch><step>C</step><octave>4</octave></pitch><duration>1</duration></note>";
        let sign = format!("<barline><repeat direction='backward' times='{times}'/></barline>");
        xml(&format!("<measure>{}{sign}</measure>", note.repeat(chord)))
    };
    assert_beyond(limits::BARS, repeated(1, u32::MAX));
    assert_beyond(limits::NOTES, repeated(100, 10_000));
}

#[test]
fn length_in_beats_and_in_hours() {
    let long_note = [0, 0x90, 60, 64, 0xff, 0xff, 0xff, 0x7f, 60, 0];
    assert_beyond(limits::QUARTERS, file(0, TICKS, &[&long_note]));
    assert_beyond(
        limits::HOURS,
        format!("**kern\n*MM1\n{}", "0c\n".repeat(400)),
    );
}
