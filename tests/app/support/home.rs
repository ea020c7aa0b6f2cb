//! A data folder of a test's own, and the binary run on it.

use std::path::{Path, PathBuf};
use std::process::Command;

use etude::config::{Paths, Settings};
use etude::library::{Library, write_score};
use etude::score::Score;
use serde_json::Value;

pub struct Home(tempfile::TempDir);

pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            code: output.status.code(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Home {
    pub const BINARY: &str = env!("CARGO_BIN_EXE_etude");

    /// Its mirrors are a closed port on this machine, so that no test can reach the real hosts.
    pub fn new() -> Self {
        let home = Self(tempfile::tempdir().unwrap());
        home.use_mirror("http://127.0.0.1:1");
        home
    }

    pub fn use_mirror(&self, base: &str) {
        self.write(
            "settings.toml",
            format!("[mirrors]\ngithub = '{base}'\nmutopia = '{base}'\ntimeout_seconds = 2\n"),
        );
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }

    pub fn write_score(&self, name: &str, score: &Score) -> PathBuf {
        let path = self.write(name, "");
        write_score(&path, score).unwrap();
        path
    }

    pub fn library(&self) -> Library {
        let paths = Paths::under(self.path());
        Library {
            zone: jiff::tz::TimeZone::UTC,
            ..Library::open(&paths, &Settings::load(&paths).unwrap()).unwrap()
        }
    }

    /// `program` with this home as its data folder and its working folder.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.path())
            .env("ETUDE_HOME", self.path())
            .env("TZ", "UTC")
            .env("NO_PROXY", "*");
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        Ran::of(self.command(Self::BINARY).args(args))
    }

    /// Runs the binary through `script`, in which it is `"$0"`.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Ran {
        Ran::of(self.command("sh").args(["-c", script, Self::BINARY]))
    }

    /// The records of a command that must succeed.
    pub fn json(&self, args: &[&str]) -> Vec<Value> {
        let ran = self.run(&[&["--json"], args].concat());
        assert_eq!(ran.code, Some(0), "{args:?}: {}", ran.err);
        ran.out
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}
