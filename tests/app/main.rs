//! The whole product: the binary on the command line and in a terminal, and the app with no terminal.
#![allow(clippy::unwrap_used, clippy::panic)]

mod commands;
mod downloads;
#[cfg(target_os = "linux")]
mod durability;
mod listening;
mod practising;
mod screens;
mod support;
#[cfg(unix)]
mod terminal;
