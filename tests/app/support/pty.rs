//! The real binary in a pseudo-terminal.

use std::io::{Read, Write};
use std::sync::{Arc, Mutex};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use super::{Home, wait_for};

pub struct Pty {
    child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    keys: Box<dyn Write + Send>,
    terminal: Arc<Mutex<vt100::Parser>>,
    modes_before: String,
}

impl Pty {
    pub fn start(home: &Home, args: &[&str]) -> Self {
        let pair = native_pty_system()
            .openpty(PtySize {
                rows: 24,
                cols: 80,
                ..PtySize::default()
            })
            .unwrap();
        let modes_before = format!("{:?}", pair.master.get_termios());
        // Writing past a limit on file size is then an error, as on a full disk, and not a signal.
        let mut command = CommandBuilder::from_argv(
            ["sh", "-c", "trap '' XFSZ; exec \"$0\" \"$@\"", Home::BINARY]
                .map(Into::into)
                .into(),
        );
        command.args(args);
        command.cwd(home.path());
        command.env("ETUDE_HOME", home.path());
        command.env("TERM", "xterm-256color");
        let child = pair.slave.spawn_command(command).unwrap();
        let terminal = Arc::<Mutex<vt100::Parser>>::default();
        let (mut output, shared) = (
            pair.master.try_clone_reader().unwrap(),
            Arc::clone(&terminal),
        );
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = output.read(&mut bytes) {
                shared.lock().unwrap().process(&bytes[..count]);
            }
        });
        Self {
            child,
            keys: pair.master.take_writer().unwrap(),
            master: pair.master,
            terminal,
            modes_before,
        }
    }

    pub fn keys(&mut self, keys: &str) -> &mut Self {
        self.keys.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn screen(&self) -> String {
        self.terminal.lock().unwrap().screen().contents()
    }

    #[track_caller]
    pub fn sees(&mut self, words: &str) -> &mut Self {
        let seen = wait_for(|| self.screen().contains(words).then_some(()));
        assert!(seen.is_some(), "{words:?} never came to\n{}", self.screen());
        self
    }

    /// Runs a command whose last argument is the app's process id.
    pub fn aim(&mut self, program: &str, args: &[&str]) -> &mut Self {
        let id = self.child.process_id().unwrap().to_string();
        assert!(
            std::process::Command::new(program)
                .args(args)
                .arg(id)
                .status()
                .unwrap()
                .success()
        );
        self
    }

    pub fn signal(&mut self, name: &str) -> &mut Self {
        self.aim("sh", &["-c", &format!("kill -{name} \"$0\"")])
    }

    pub fn exit_code(&mut self) -> u32 {
        wait_for(|| self.child.try_wait().unwrap())
            .unwrap()
            .exit_code()
    }

    /// Waits for the app to end well, and to leave the terminal as it found it.
    #[track_caller]
    pub fn ends_cleanly(&mut self) {
        assert_eq!(self.exit_code(), 0, "{}", self.screen());
        let is_restored = |screen: &vt100::Screen| {
            !screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste()
        };
        assert!(
            wait_for(|| is_restored(self.terminal.lock().unwrap().screen()).then_some(()))
                .is_some()
        );
        assert_eq!(
            format!("{:?}", self.master.get_termios()),
            self.modes_before
        );
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        // It has usually ended already.
        let _ = self.child.kill();
    }
}
