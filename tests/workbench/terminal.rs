//! The real binary in a pseudo-terminal.

use std::io::{Read, Write};
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::common::TestDirectory;

const TDCS: &str = env!("CARGO_BIN_EXE_tdcs");
/// Only a hang takes this long.
const TIMEOUT: Duration = Duration::from_secs(60);

#[track_caller]
fn wait_until(condition: impl Fn() -> bool) {
    let start = std::time::Instant::now();
    while !condition() {
        assert!(start.elapsed() < TIMEOUT);
        std::thread::sleep(Duration::from_millis(10));
    }
}

struct PtyProcess {
    child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    input: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    /// The terminal attributes before the process started.
    initial_termios: String,
}

impl PtyProcess {
    fn spawn(directory: &TestDirectory, source: &str) -> Self {
        let pair = native_pty_system().openpty(PtySize { rows: 24, cols: 80, ..PtySize::default() }).unwrap();
        let initial_termios = format!("{:?}", pair.master.get_termios());
        let mut command = CommandBuilder::new(TDCS);
        command.arg(source);
        command.cwd(directory.get_path(""));
        command.env("TERM", "xterm-256color");
        command.env("XDG_CACHE_HOME", directory.get_path("cache"));
        command.env("XDG_STATE_HOME", directory.get_path("state"));
        let child = pair.slave.spawn_command(command).unwrap();
        let (sender, output) = mpsc::channel();
        let mut reader = pair.master.try_clone_reader().unwrap();
        std::thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(size @ 1..) = reader.read(&mut chunk) {
                _ = sender.send(chunk[..size].to_vec());
            }
        });
        let input = pair.master.take_writer().unwrap();
        Self { child, master: pair.master, input, output, parser: vt100::Parser::default(), initial_termios }
    }

    fn send_keys(&mut self, keys: &str) -> &mut Self {
        self.input.write_all(keys.as_bytes()).unwrap();
        self
    }

    fn send_signal(&mut self, name: &str) -> &mut Self {
        let command = format!("kill -{name} {}", self.child.process_id().unwrap());
        assert!(Command::new("sh").args(["-c", &command]).status().unwrap().success());
        self
    }

    #[track_caller]
    fn wait_for_screen(&mut self, predicate: impl Fn(&vt100::Screen) -> bool) -> &mut Self {
        while !predicate(self.parser.screen()) {
            let Ok(bytes) = self.output.recv_timeout(TIMEOUT) else {
                panic!("timeout; the screen is\n{}", self.parser.screen().contents())
            };
            self.parser.process(&bytes);
        }
        self
    }

    #[track_caller]
    fn wait_for_text(&mut self, text: &str) -> &mut Self {
        self.wait_for_screen(|screen| screen.contents().contains(text))
    }

    #[track_caller]
    fn accept_preview(&mut self) -> &mut Self {
        self.wait_for_text("600 documents").send_keys("\r").wait_for_text("Start a topic")
    }

    /// Asserts that the terminal is restored, and returns the exit code.
    #[track_caller]
    fn wait_for_exit(&mut self) -> u32 {
        let code = self.child.wait().unwrap().exit_code();
        self.wait_for_screen(|screen| {
            !screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste()
        });
        assert_eq!(self.parser.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert_eq!(format!("{:?}", self.master.get_termios()), self.initial_termios);
        code
    }
}

impl Drop for PtyProcess {
    fn drop(&mut self) {
        if self.child.try_wait().is_ok_and(|status| status.is_none()) {
            self.send_signal("KILL");
        }
    }
}

#[test]
fn creates_saves_and_reopens_topic() {
    let directory = TestDirectory::with_corpus(true);
    std::fs::create_dir(directory.get_path("sessions")).unwrap();
    let mut process = PtyProcess::spawn(&directory, "corpus.jsonl");
    process
        .accept_preview()
        .send_keys("aengine, \x1b[200~clutch\ngearbox\x1b[201~\r")
        .wait_for_text("Held-out AUC · cars");
    process
        .send_keys("s")
        .wait_for_text("sessions/engine.ron")
        .send_keys("\r")
        .wait_for_text("Saved")
        .send_keys("q");
    assert_eq!(process.wait_for_exit(), 0);
    let mut process = PtyProcess::spawn(&directory, "sessions/engine.ron");
    process
        .wait_for_text("gearbox")
        .wait_for_text("Held-out AUC · cars")
        .send_keys("?")
        .wait_for_text("Keys")
        .send_keys("\x03");
    assert_eq!(process.wait_for_exit(), 0);
}

#[test]
fn restores_session_after_abnormal_exit() {
    let directory = TestDirectory::with_corpus(true);
    for (signal, word) in [("TERM", "anchor"), ("HUP", "comet"), ("Ctrl-C", "flour"), ("KILL", "piston")] {
        let mut process = PtyProcess::spawn(&directory, "corpus.jsonl");
        process.accept_preview().send_keys(&format!("a{word}\r")).wait_for_text("● test");
        if signal == "KILL" {
            let is_written = || {
                directory
                    .get_path("state/tdcs/recovery")
                    .read_dir()
                    .unwrap()
                    .flatten()
                    .any(|file| file.path().extension().is_some_and(|extension| extension == "ron"))
            };
            wait_until(is_written);
            process.send_signal(signal).child.wait().unwrap();
        } else {
            if signal == "Ctrl-C" { process.send_keys("a\x03") } else { process.send_signal(signal) }
                .wait_for_exit();
        }
        let mut process = PtyProcess::spawn(&directory, "corpus.jsonl");
        process
            .wait_for_text("Restore unsaved")
            .send_keys("y")
            .wait_for_text("● test")
            .wait_for_text(word)
            .send_keys("qn")
            .wait_for_exit();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn restores_terminal_while_suspended() {
    let directory = TestDirectory::with_corpus(true);
    let mut process = PtyProcess::spawn(&directory, "corpus.jsonl");
    process.accept_preview().send_keys("\x1a").wait_for_screen(|screen| !screen.alternate_screen());
    let status = format!("/proc/{}/status", process.child.process_id().unwrap());
    let is_stopped = || std::fs::read_to_string(&status).unwrap().contains("(stopped)");
    wait_until(is_stopped);
    assert_eq!(format!("{:?}", process.master.get_termios()), process.initial_termios);
    assert_eq!(process.send_signal("CONT").wait_for_text("Start a topic").send_keys("q").wait_for_exit(), 0);
}

#[test]
fn exits_with_code_2_on_invalid_corpus() {
    let directory = TestDirectory::with_file("empty.jsonl", "");
    let mut process = PtyProcess::spawn(&directory, "empty.jsonl");
    assert_eq!(process.wait_for_text("tdcs: ").wait_for_exit(), 2);
}

#[test]
fn exits_with_code_2_without_terminal() {
    for (arguments, fragment) in
        [(&[][..], "interactive terminal"), (&["/no/such/corpus.csv"], "/no/such/corpus.csv")]
    {
        let output = Command::new(TDCS).args(arguments).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), output.stdout.len(), message.lines().count()), (Some(2), 0, 1));
        assert!(message.contains(fragment), "{message}");
    }
}
