//! Parsing XML within the limits, and short ways to ask about elements.

use std::str::FromStr;

use memchr::{memchr_iter, memmem};
use roxmltree::{Document, Node, ParsingOptions};

use crate::formats::{ReadError, limits};

/// Parses `text` and hands its root element to `read`.
pub fn with_root<T>(
    text: &str,
    read: impl FnOnce(Node) -> Result<T, ReadError>,
) -> Result<T, ReadError> {
    let options = || ParsingOptions {
        allow_dtd: true,
        ..ParsingOptions::default()
    };
    let compact = without_indents(text)?;
    // Only the text as it came has the line numbers for an error.
    let document = Document::parse_with_options(&compact, options())
        .or_else(|_| Document::parse_with_options(text, options()))?;
    let mut depths = Vec::<u8>::new();
    for node in document.descendants() {
        let depth = node
            .parent()
            .map_or(0, |up| depths[up.id().get_usize()] + 1);
        limits::XML_DEPTH.check(depth.into())?;
        depths.push(depth);
    }
    read(document.root_element())
}

/// Indents would be half of the parser's nodes. It also reserves memory for every `<` and `=`, and
/// compares a tag's attributes in pairs, so these are counted on the way.
fn without_indents(text: &str) -> Result<String, ReadError> {
    let count = |sign, within: &str| memchr_iter(sign, within.as_bytes()).count();
    limits::XML_TAGS.check(count(b'<', text) + count(b'=', text))?;
    if memmem::find(text.as_bytes(), b"<!ENTITY").is_some() {
        return Err(ReadError::XmlEntities);
    }
    let (mut compact, mut start) = (String::with_capacity(text.len()), 0);
    for end in memchr_iter(b'<', text.as_bytes()).chain([text.len()]) {
        // No tag holds a `<`, and an attribute takes five bytes at the least.
        let tag = text[std::mem::replace(&mut start, end)..end].trim_ascii_end();
        if tag.len() > 5 * limits::XML_ATTRIBUTES.most {
            let quoted = (count(b'"', tag) + count(b'\'', tag)) / 2;
            limits::XML_ATTRIBUTES.check(quoted.min(count(b'=', tag)))?;
        }
        compact.push_str(tag);
    }
    Ok(compact)
}

pub trait Element<'a>: Copy {
    fn name(self) -> &'a str;
    fn elements(self) -> impl Iterator<Item = Self>;
    /// The element's text, trimmed and cut to [`limits::TEXT_BYTES`].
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
        let text = self.text().unwrap_or_default().trim();
        &text[..text.floor_char_boundary(limits::TEXT_BYTES)]
    }
}
