//! `etude plan`.

use jiff::Timestamp;
use serde_json::json;

use super::context::Context;
use super::output::Output;
use crate::coach::{Coach, Request};
use crate::records::typed;

#[derive(clap::Args)]
pub struct Args {
    /// How long there is
    #[arg(long, value_parser = typed::minutes)]
    minutes: Option<f64>,
}

pub fn run(args: Args, context: &Context, out: &Output) -> anyhow::Result<()> {
    let (library, shelf) = (context.library()?, context.shelf()?);
    let (history, calendar) = (library.history()?, library.calendar());
    let coach = Coach::new(shelf, &history, &calendar, Timestamp::now());
    let suggestions = coach.suggest(Request {
        count: 3,
        childrens_tunes: library.settings.childrens_tunes,
        ..Request::default()
    });
    for step in coach.plan(
        args.minutes
            .map_or(history.preferences.plan_minutes, |minutes| minutes as u32),
        &suggestions,
    ) {
        let (task, what) = (step.task.to_string(), step.what(shelf));
        let record = json!({ "task": task, "minutes": step.minutes, "piece": step.piece, "title": what, "bars": step.passage });
        out.result(
            record,
            [format!("{:>3} min  {task:<14} {what}", step.minutes)],
        )?;
    }
    Ok(())
}
