//! Puts the parts of a MusicXML score side by side.

use roxmltree::Node;

use super::directions::{BarMarks, settle_coda_signs};
use super::elements::{Element, with_root};
use super::part::{PartBar, PartReader};
use crate::formats::{Document, Instrument, Part, ReadError, limits, repeats, tempo_words, ties};
use crate::score::{HandSource, Key, Measure, Metre, Quarters, Timing};
use crate::text::one_line;

struct WrittenPart<'a> {
    id: Option<&'a str>,
    staff_count: usize,
    bars: Vec<PartBar>,
}

pub fn read(text: &str) -> Result<Document, ReadError> {
    with_root(text, read_score)
}

fn read_score(root: Node) -> Result<Document, ReadError> {
    let (mut marks, mut numbers, mut written) = (Vec::<BarMarks>::new(), Vec::new(), Vec::new());
    for (id, bars) in bars_by_part(root)? {
        limits::BARS.check(bars.len())?;
        let mut reader = PartReader::new();
        let mut read_bars = Vec::with_capacity(bars.len());
        for (index, (label, bar)) in bars.into_iter().enumerate() {
            if index == marks.len() {
                marks.push(BarMarks::default());
                numbers.push(printed_number(label, numbers.last().copied()));
            }
            let in_bar = |problem| ReadError::InBar {
                bar: numbers[index],
                problem,
            };
            read_bars.push(reader.read_bar(bar, &mut marks[index]).map_err(in_bar)?);
        }
        written.push(WrittenPart {
            id,
            staff_count: reader.staff_count,
            bars: read_bars,
        });
    }
    let measures = measures(&written, &numbers)?;
    settle_coda_signs(&mut marks);
    let (mut tempos, mut words, mut signs) = (Vec::new(), Vec::new(), Vec::new());
    for (bar, marks) in measures.iter().zip(marks) {
        tempos.extend(
            marks
                .tempos
                .into_iter()
                .map(|(at, bpm)| (bar.start + at, bpm)),
        );
        words.extend(
            marks
                .words
                .into_iter()
                .map(|(at, text)| (bar.start + at, text)),
        );
        signs.push(marks.signs);
    }
    let landings = repeats::landings(&signs, &measures);
    let parts = written.into_iter().map(|part| {
        let placed = part
            .bars
            .into_iter()
            .zip(&measures)
            .flat_map(|(written, bar)| {
                written.heads.into_iter().map(|mut head| {
                    head.note.onset += bar.start;
                    head
                })
            });
        let (name, instrument) = describe(root, part.id);
        Part {
            name,
            instrument,
            staves: ties::into_staves(placed.collect(), part.staff_count, &landings),
        }
    });
    Ok(Document {
        title: title(root),
        composer: composer(root),
        parts: parts.collect(),
        route: repeats::route(&signs)?,
        tempo: tempo_words::tempo_map(tempos, &words, &measures),
        timing: Timing::Notated,
        divided_by: HandSource::Staff,
        measures,
        warnings: Vec::new(),
    })
}

/// Each part's id, and its bars as the `<measure>` element and the element that holds the music.
type PartBars<'a> = (Option<&'a str>, Vec<(Node<'a, 'a>, Node<'a, 'a>)>);

fn bars_by_part<'a>(root: Node<'a, 'a>) -> Result<Vec<PartBars<'a>>, ReadError> {
    let mut parts = Vec::<PartBars>::new();
    match root.name() {
        "score-partwise" => parts.extend(root.all("part").map(|part| {
            (
                part.attribute("id"),
                part.all("measure").map(|bar| (bar, bar)).collect(),
            )
        })),
        "score-timewise" => {
            for (bar, music) in root
                .all("measure")
                .flat_map(|bar| bar.all("part").map(move |music| (bar, music)))
            {
                match parts
                    .iter_mut()
                    .find(|(id, _)| *id == music.attribute("id"))
                {
                    Some((_, bars)) => bars.push((bar, music)),
                    None => parts.push((music.attribute("id"), vec![(bar, music)])),
                }
                limits::PARTS.check(parts.len())?;
            }
        }
        other => return Err(ReadError::NotMusicXml(other.into())),
    }
    limits::PARTS.check(parts.len())?;
    Ok(parts)
}

/// Bars such as "X1", which print no number, share that of the bar before.
fn printed_number(bar: Node, previous: Option<u32>) -> u32 {
    let label = bar
        .attribute("number")
        .unwrap_or_default()
        .trim()
        .trim_end_matches(char::is_alphabetic);
    let uncounted = bar.attribute("implicit") == Some("yes") || bar.has_attribute("number");
    label
        .parse::<u16>()
        .map(u32::from)
        .unwrap_or(previous.unwrap_or(0) + u32::from(!uncounted))
}

fn measures(parts: &[WrittenPart], numbers: &[u32]) -> Result<Vec<Measure>, ReadError> {
    let grand_staff = parts.iter().find(|part| part.staff_count == 2);
    let mut measures = Vec::<Measure>::with_capacity(numbers.len());
    for (index, &number) in numbers.iter().enumerate() {
        let in_parts = || {
            grand_staff
                .into_iter()
                .chain(parts)
                .filter_map(|part| part.bars.get(index))
        };
        let (metre, key) = in_parts()
            .next()
            .map_or((Metre::COMMON, Key::default()), |bar| (bar.metre, bar.key));
        let mut bar = Measure::new(
            number,
            measures.last().map_or(Quarters::ZERO, Measure::end),
            metre,
            key,
        );
        bar.length = in_parts()
            .map(|bar| bar.length)
            .max()
            .filter(|length| length.0 > 0)
            .unwrap_or(bar.length);
        bar.clefs = grand_staff
            .and_then(|part| part.bars.get(index))
            .map_or(Vec::new(), |bar| bar.clefs.clone());
        limits::QUARTERS.check(bar.end().as_f64() as usize)?;
        measures.push(bar);
    }
    if measures.is_empty() {
        Err(ReadError::NoNotes)
    } else {
        Ok(measures)
    }
}

fn describe(root: Node, id: Option<&str>) -> (String, Instrument) {
    let listed = root
        .all("part-list")
        .flat_map(|list| list.all("score-part"))
        .find(|part| part.attribute("id") == id);
    let text_of = |name| {
        listed
            .iter()
            .flat_map(Node::descendants)
            .find(|node| node.name() == name)
            .map(Element::content)
            .unwrap_or_default()
    };
    let name = one_line(text_of("part-name"));
    let by_program = text_of("midi-program")
        .parse::<u8>()
        .ok()
        .map(|program| Instrument::from_program(program.saturating_sub(1)));
    let by_name =
        Instrument::from_name(&name).or(Instrument::from_name(text_of("instrument-name")));
    // Editors give the piano's program to parts that have none, so only a name is proof.
    let instrument = by_name
        .unwrap_or(by_program.map_or(Instrument::Keyboard, |kind| kind.max(Instrument::Keyboard)));
    (
        if name.is_empty() {
            id.map(one_line).unwrap_or_default()
        } else {
            name
        },
        instrument,
    )
}

fn credit(root: Node, kind: &str) -> Option<String> {
    let credit = root.all("credit").find(|credit| {
        credit
            .all("credit-type")
            .any(|named| named.content() == kind)
    })?;
    Some(one_line(credit.child("credit-words")?.content()))
}

fn title(root: Node) -> String {
    let given = [
        root.child("work").and_then(|work| work.child("work-title")),
        root.child("movement-title"),
    ];
    let placeholder = |title: &String| {
        ["", "title", "untitled", "untitled score", "score"]
            .contains(&title.to_lowercase().as_str())
            || title.ends_with("xml")
            || title.ends_with(".mxl")
    };
    let mut titles: Vec<_> = given
        .into_iter()
        .flatten()
        .map(|title| one_line(title.content()))
        .filter(|title| !placeholder(title))
        .collect();
    titles.dedup();
    if titles.is_empty() {
        credit(root, "title")
            .filter(|title| !placeholder(title))
            .unwrap_or_default()
    } else {
        titles.join(": ")
    }
}

fn composer(root: Node) -> String {
    let creator = root
        .all("identification")
        .flat_map(|about| about.all("creator"))
        .find(|creator| creator.attribute("type") == Some("composer"));
    let name = creator
        .map(|creator| one_line(creator.content()))
        .or_else(|| credit(root, "composer"));
    name.filter(|name| !name.starts_with("Composer") && name != "Music21")
        .unwrap_or_default()
}
