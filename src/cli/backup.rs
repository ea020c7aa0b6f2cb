//! `etude backup` and `etude restore`.

use std::path::Path;

use anyhow::Result;
use jiff::Timestamp;

use super::context::Context;
use super::output::Output;
use crate::store;

pub fn back_up(file: &Path, context: &Context, out: &Output) -> Result<()> {
    context.library()?.store.back_up(file)?;
    out.wrote(file)
}

pub fn restore(file: &Path, context: &Context, out: &Output) -> Result<()> {
    let kept = store::restore(&context.paths()?.database(), file, Timestamp::now())?;
    let record = serde_json::json!({ "restored": file.to_string_lossy(), "previous": kept.as_deref().map(Path::to_string_lossy) });
    let aside = kept
        .as_ref()
        .map(|kept| format!("What was there before is kept as {}", kept.display()));
    out.result(
        record,
        [format!("Restored {}", file.display())]
            .into_iter()
            .chain(aside),
    )
}
