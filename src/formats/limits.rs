//! The most that the readers accept. Each is several times the largest real score.

use super::ReadError;

#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub most: usize,
    pub unit: &'static str,
}

impl Limit {
    pub fn check(self, amount: usize) -> Result<(), ReadError> {
        if amount > self.most {
            Err(ReadError::TooLarge(self))
        } else {
            Ok(())
        }
    }
}

pub const FILE_MEGABYTES: Limit = Limit {
    most: 64,
    unit: "MB a file",
};
pub const COMPACT_MEGABYTES: Limit = Limit {
    most: 8,
    unit: "MB of MIDI or **kern",
};
pub const UNZIPPED_MEGABYTES: Limit = Limit {
    most: 64,
    unit: "MB once unzipped",
};
pub const XML_TAGS: Limit = Limit {
    most: 2_000_000,
    unit: "XML tags and attributes",
};
pub const XML_ATTRIBUTES: Limit = Limit {
    most: 100,
    unit: "attributes on an XML tag",
};
pub const XML_DEPTH: Limit = Limit {
    most: 100,
    unit: "levels of XML nesting",
};
pub const NOTES: Limit = Limit {
    most: 500_000,
    unit: "notes, repeats included",
};
pub const BARS: Limit = Limit {
    most: 50_000,
    unit: "bars, repeats included",
};
pub const PARTS: Limit = Limit {
    most: 500,
    unit: "parts or spines",
};
pub const QUARTERS: Limit = Limit {
    most: 1_000_000,
    unit: "quarter notes of music",
};
pub const HOURS: Limit = Limit {
    most: 48,
    unit: "hours of music",
};

/// Longer titles, names and directions are cut, not refused.
pub const TEXT_BYTES: usize = 500;
