//! `etude doctor`.

use super::context::Context;
use super::output::Output;
use crate::config::Settings;
use crate::device::{self, Finding};
use crate::store::{Store, automatic_backups};
use crate::tui;

pub fn run(context: &Context, out: &Output) -> anyhow::Result<()> {
    let paths = context.paths()?;
    let (settings, store) = (Settings::load(&paths), Store::open(&paths.database()));
    let remembered = store
        .as_ref()
        .ok()
        .and_then(|store| store.preferences().ok())
        .and_then(|preferences| preferences.port);
    let usable = settings.as_ref().cloned().unwrap_or_default();
    let mut findings = {
        // ALSA prints its own complaints, which the findings put into words.
        let _quiet = gag::Gag::stderr();
        device::check(
            &tui::sound_settings(&usable),
            usable.keyboard.port.as_deref().or(remembered.as_deref()),
        )
    };
    findings.push(tui::check_terminal());
    let look = settings.and_then(|settings| tui::Look::load(&paths, &settings, None));
    findings.push(finding(
        "Settings",
        paths.config.display().to_string(),
        look.err().map(|error| error.to_string()),
    ));
    let database = format!(
        "{}, with {} automatic backups",
        paths.database().display(),
        automatic_backups(&paths.database()).len()
    );
    findings.push(finding(
        "Data",
        database,
        store
            .and_then(|store| store.check())
            .err()
            .map(|error| error.to_string()),
    ));
    findings.push(finding("Profiles", paths.profiles().join(", "), None));
    let model = crate::library::model().err().map(|error| error.to_string());
    findings.push(finding(
        "Model",
        crate::difficulty::model_version().into(),
        model,
    ));
    for Finding {
        topic,
        ok,
        found,
        advice,
    } in findings
    {
        let lines = [format!(
            "{} {topic:<12} {found}",
            if ok { '✓' } else { '✗' }
        )]
        .into_iter()
        .chain(advice.iter().map(|advice| format!("{:15}{advice}", "")));
        out.result(
            serde_json::json!({ "topic": topic, "ok": ok, "found": found, "advice": advice }),
            lines,
        )?;
    }
    Ok(())
}

fn finding(topic: &'static str, found: String, problem: Option<String>) -> Finding {
    Finding {
        topic,
        ok: problem.is_none(),
        found,
        advice: problem,
    }
}
