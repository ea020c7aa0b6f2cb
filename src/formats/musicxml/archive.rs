//! The score inside an `.mxl` file.

use std::io::Cursor;

use zip::ZipArchive;
use zip::result::ZipError;

use super::elements::with_root;
use crate::formats::{ReadError, bounded_bytes, limits};
use crate::text::decode_text;

pub fn unzip(bytes: &[u8]) -> Result<Vec<u8>, ReadError> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let listed = archive
        .index_for_name("META-INF/container.xml")
        .map(|index| entry(&mut archive, index))
        .transpose()?;
    let listed = listed.and_then(|container| {
        let index = with_root(&decode_text(&container), |root| {
            let path = root
                .descendants()
                .find_map(|node| node.attribute("full-path"));
            Ok(path.and_then(|path| archive.index_for_name(path)))
        });
        index.ok()?
    });
    let is_score = |name: &str| {
        name.to_lowercase().ends_with("xml")
            && !name.starts_with("META-INF")
            && !name.starts_with("__MACOSX")
    };
    let unlisted = || {
        archive
            .file_names()
            .position(|name| name.is_ok_and(|name| is_score(&name)))
    };
    let index = listed
        .or_else(unlisted)
        .ok_or(ZipError::InvalidArchive("it holds no MusicXML".into()))?;
    entry(&mut archive, index)
}

fn entry(archive: &mut ZipArchive<Cursor<&[u8]>>, index: usize) -> Result<Vec<u8>, ReadError> {
    let entry = archive.by_index(index)?;
    let size = entry.size();
    limits::UNZIPPED_MEGABYTES.check((size >> 20) as usize)?;
    bounded_bytes(entry, size, limits::UNZIPPED_MEGABYTES)
}
