//! Runs the binary in a test directory that has its own cache.

use std::process::{Command, Output, Stdio};

use serde_json::Value;

use crate::common::{CITY_CORPUS, TestDirectory, assert_contains_all};

pub const DOCUMENT_COUNT: usize = 240;

pub const SESSION: &str = r#"Session(version: 1, corpus: "corpus.jsonl", topics: [
    (definition: (name: "water", keywords: ["leak", "pipe"])),
    (definition: (name: "roads", keywords: ["pothole", "lane"])),
])"#;

/// Seeded, labeled documents on three subjects, as JSON Lines.
pub fn generate_corpus(document_count: usize) -> String {
    CITY_CORPUS.generate_json_lines(document_count, true)
}

pub struct CapturedOutput {
    pub stdout: String,
    pub stderr: String,
}

impl TestDirectory {
    /// With `corpus.jsonl`.
    pub fn with_corpus() -> Self {
        let directory = Self::new();
        directory.write_file("corpus.jsonl", generate_corpus(DOCUMENT_COUNT));
        directory
    }

    /// With `corpus.jsonl`, `water.ron` and `roads.ron`.
    pub fn with_topics() -> Self {
        let directory = Self::with_corpus();
        directory.run_command("distill corpus.jsonl -k leak -k pipe --name water -o water.ron");
        directory.run_command("distill corpus.jsonl -k pothole -k lane --name roads -o roads.ron");
        directory
    }

    /// `arguments` are separated by spaces, and `~` stands for a space within one.
    pub fn build_command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tdcs"));
        command.args(arguments.split_whitespace().map(|argument| argument.replace('~', " ")));
        command.current_dir(self.get_root()).env_remove("TDCS_CACHE_MB");
        command.env("XDG_CACHE_HOME", self.get_path("cache")).env("XDG_STATE_HOME", self.get_path("state"));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    #[track_caller]
    pub fn run_capturing_stderr(&self, arguments: &str) -> CapturedOutput {
        assert_success(self.build_command(arguments).output().unwrap())
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn run_command(&self, arguments: &str) -> String {
        self.run_capturing_stderr(arguments).stdout
    }

    /// The object that a command prints with `--json`.
    #[track_caller]
    pub fn run_json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run_command(&format!("{arguments} --json"))).unwrap()
    }

    #[track_caller]
    pub fn run_json_lines(&self, arguments: &str) -> Vec<Value> {
        self.run_command(arguments).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The header, then the rows.
    #[track_caller]
    pub fn run_csv(&self, arguments: &str) -> Vec<Vec<String>> {
        let text = self.run_command(arguments);
        let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
        reader.into_deserialize().map(Result::unwrap).collect()
    }

    #[track_caller]
    pub fn assert_command_fails(&self, arguments: &str, fragments: &[&str]) {
        let output = self.build_command(arguments).output().unwrap();
        assert!(output.stdout.is_empty(), "{arguments} printed a result");
        assert_error_output(&output, fragments);
    }
}

#[track_caller]
pub fn assert_success(output: Output) -> CapturedOutput {
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{}: {stderr}", output.status);
    CapturedOutput { stdout: String::from_utf8(output.stdout).unwrap(), stderr }
}

/// Asserts exit status 2, and one line on standard error that contains all `fragments`.
#[track_caller]
pub fn assert_error_output(output: &Output, fragments: &[&str]) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2), "{message}");
    let lines = Vec::from_iter(message.lines().filter(|line| !line.starts_with("tdcs: read ")));
    assert_eq!(lines.len(), 1, "{message}");
    assert_contains_all(lines[0], fragments);
}

#[track_caller]
pub fn to_number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}
