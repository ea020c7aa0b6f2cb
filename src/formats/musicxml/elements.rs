//! Parsing XML within the limits, and short ways to ask about elements.

use std::str::FromStr;

use roxmltree::{Document, Node, ParsingOptions};

use crate::formats::{ReadError, limits};

pub fn parse(text: &str) -> Result<Document<'_>, ReadError> {
    check_shape(text)?;
    let options = ParsingOptions {
        allow_dtd: true,
        nodes_limit: limits::XML_NODES.most as u32,
        ..ParsingOptions::default()
    };
    Document::parse_with_options(text, options).map_err(|error| match error {
        roxmltree::Error::NodesLimitReached => ReadError::TooLarge(limits::XML_NODES),
        error => error.into(),
    })
}

/// The parser recurses into elements and reserves memory for every tag, so both are counted first.
fn check_shape(text: &str) -> Result<(), ReadError> {
    let bytes = text.as_bytes();
    let (mut depth, mut tags, mut in_opening_tag) = (0usize, 0, false);
    for at in memchr::memchr2_iter(b'<', b'>', bytes) {
        if bytes[at] == b'>' {
            depth -= usize::from(
                std::mem::take(&mut in_opening_tag) && bytes[at - 1] == b'/' && depth > 0,
            );
            continue;
        }
        tags += 1;
        match bytes.get(at + 1) {
            Some(b'/') => depth = depth.saturating_sub(1),
            Some(b'!') if bytes[at..].starts_with(b"<!ENTITY") => {
                return Err(ReadError::NotMusicXml("!ENTITY".into()));
            }
            Some(b'!' | b'?') => {}
            _ => (depth, in_opening_tag) = (depth + 1, true),
        }
        limits::XML_DEPTH.check(depth)?;
        limits::XML_NODES.check(tags)?;
    }
    Ok(())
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
