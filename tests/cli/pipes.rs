//! `tdcs score` as a filter.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use crate::common::TestDirectory;
use crate::support::{assert_error_output, assert_success, generate_corpus};

/// Only turns a hang into a failure.
const READ_TIMEOUT: Duration = Duration::from_secs(120);

fn spawn_score(directory: &TestDirectory, flags: &str) -> Child {
    directory.build_command(&format!("score -t water.ron {flags}")).stdin(Stdio::piped()).spawn().unwrap()
}

#[test]
fn writes_each_row_before_next_document_arrives() {
    let directory = TestDirectory::with_topics();
    let cases = [
        ("", "", r#"{"id": "ID", "text": "a leak"}"#),
        ("- --format csv --keep-columns", "", r#"{"id": "ID", "text": "a leak"}"#),
        ("--input-format csv --keep text", "id,text\n", "ID,a leak"),
        ("--input-format lines --keep text", "", "ID leak"),
    ];
    for (flags, header, record) in cases {
        let mut child = spawn_score(&directory, flags);
        let mut input = child.stdin.take().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        input.write_all(header.as_bytes()).unwrap();
        for id in ["first", "second", "third"] {
            writeln!(input, "{}", record.replace("ID", id)).unwrap();
            while !lines.recv_timeout(READ_TIMEOUT).expect(flags).contains(id) {}
        }
        drop(input);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn exits_quietly_when_output_closes() {
    let directory = TestDirectory::with_topics();
    let mut child = spawn_score(&directory, "");
    drop(child.stdout.take());
    let mut input = child.stdin.take().unwrap();
    let documents = generate_corpus(100);
    assert!(
        (0..100_000).any(|_| input.write_all(documents.as_bytes()).is_err()),
        "the process did not close its input"
    );
    assert_eq!(assert_success(child.wait_with_output().unwrap()).stderr, "");
}

#[test]
fn reports_malformed_line_while_pipe_is_open() {
    let directory = TestDirectory::with_topics();
    let mut child = spawn_score(&directory, "");
    let mut input = child.stdin.take().unwrap();
    writeln!(input, "{}not json", generate_corpus(2)).unwrap();
    assert_error_output(&child.wait_with_output().unwrap(), &["standard input", "line 3"]);
}

#[cfg(target_os = "linux")]
#[test]
fn uses_constant_memory() {
    let directory = TestDirectory::with_topics();
    for flags in ["--keep-columns", "--top 10"] {
        let mut command = directory.build_command(&format!("score -t water.ron {flags}"));
        let mut child = command
            .env("RAYON_NUM_THREADS", "2")
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        let mut input = child.stdin.take().unwrap();
        let megabyte = generate_corpus(7500);
        let [early_peak, late_peak] = [8, 48].map(|megabytes| {
            (0..megabytes).for_each(|_| input.write_all(megabyte.as_bytes()).unwrap());
            let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
            status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap().parse::<u64>().unwrap()
        });
        drop(input);
        assert!(child.wait().unwrap().success());
        assert!(
            late_peak < early_peak + 20_000,
            "{flags}: the peak rose from {early_peak} to {late_peak} kB"
        );
    }
}
