//! `etude model`.

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, json: bool) -> anyhow::Result<()> {
    super::Output::new(json).say(crate::difficulty::model_version())
}
