//! `etude completions` and `etude man`.

use clap::CommandFactory;
use clap_mangen::Man;

use super::{Args, Output};

pub fn completions(shell: clap_complete::Shell, out: &Output) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Args::command(), "etude", &mut script);
    out.bytes(&script)
}

pub fn man_page(out: &Output) -> anyhow::Result<()> {
    let mut page = Vec::new();
    Man::new(Args::command()).render(&mut page)?;
    out.bytes(&page)
}
