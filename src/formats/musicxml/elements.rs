//! Parsing XML within the limits, and short ways to ask about elements.

use std::str::FromStr;

use memchr::{memchr_iter, memmem};
use quick_xml::events::Event;
use roxmltree::{Document, Node, ParsingOptions};

use crate::formats::{ReadError, limits};

pub fn parse(text: &str) -> Result<Document<'_>, ReadError> {
    check_shape(text.as_bytes())?;
    let options = ParsingOptions {
        allow_dtd: true,
        ..ParsingOptions::default()
    };
    Ok(Document::parse_with_options(text, options)?)
}

/// The parser reserves memory for every `<` and `=`, and compares a tag's attributes in pairs, so
/// they are counted first.
fn check_shape(bytes: &[u8]) -> Result<(), ReadError> {
    limits::XML_TAGS.check(memchr_iter(b'<', bytes).count() + memchr_iter(b'=', bytes).count())?;
    if memmem::find(bytes, b"<!ENTITY").is_some() {
        return Err(ReadError::XmlEntities);
    }
    let mut reader = quick_xml::Reader::from_reader(bytes);
    let mut depth = 0;
    loop {
        let tag = match reader.read_event() {
            Ok(Event::Start(tag)) => {
                depth += 1;
                limits::XML_DEPTH.check(depth)?;
                tag
            }
            Ok(Event::Empty(tag)) => tag,
            Ok(Event::End(_)) => {
                depth = depth.saturating_sub(1);
                continue;
            }
            // The parser stops there too, and can name the line.
            Ok(Event::Eof) | Err(_) => return Ok(()),
            Ok(_) => continue,
        };
        if tag.len() > limits::XML_ATTRIBUTES.most {
            limits::XML_ATTRIBUTES.check(tag.attributes().with_checks(false).count())?;
        }
    }
}

pub trait Element<'a>: Copy {
    fn name(self) -> &'a str;
    fn elements(self) -> impl Iterator<Item = Self>;
    /// The element's text, trimmed.
    fn content(self) -> &'a str;

    fn all(self, name: &str) -> impl Iterator<Item = Self> {
        self.elements().filter(move |child| child.name() == name)
    }

    fn child(self, name: &str) -> Option<Self> {
        self.all(name).next()
    }

    fn value<T: FromStr>(self, name: &str) -> Option<T> {
        self.child(name)?.content().parse().ok()
    }
}

impl<'a> Element<'a> for Node<'a, 'a> {
    fn name(self) -> &'a str {
        self.tag_name().name()
    }

    fn elements(self) -> impl Iterator<Item = Self> {
        self.children().filter(Node::is_element)
    }

    fn content(self) -> &'a str {
        self.text().unwrap_or_default().trim()
    }
}
