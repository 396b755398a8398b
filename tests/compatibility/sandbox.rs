//! Runs the binary in a temporary directory with its own cache.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub struct Sandbox(TempDir);

impl Sandbox {
    /// A directory that holds the demo corpus as `demo.jsonl`.
    pub fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        sandbox.write_file("demo.jsonl", include_str!("../../corpora/city-reports.jsonl"));
        sandbox
    }

    pub fn get_path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write_file(&self, name: &str, text: &str) {
        fs::write(self.get_path(name), text).unwrap();
    }

    pub fn read_file(&self, name: &str) -> String {
        fs::read_to_string(self.get_path(name)).unwrap()
    }

    /// `arguments` are separated by spaces.
    pub fn run_unchecked(&self, arguments: &str) -> Output {
        Command::new(env!("CARGO_BIN_EXE_tdcs"))
            .args(arguments.split_whitespace())
            .current_dir(self.0.path())
            .env("XDG_CACHE_HOME", self.get_path("cache"))
            .env("TDCS_EMBEDDINGS", "none")
            .env("XDG_STATE_HOME", self.get_path("state"))
            .env_remove("TDCS_CACHE_MB")
            .stdin(Stdio::null())
            .output()
            .unwrap()
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn run_command(&self, arguments: &str) -> String {
        let output = self.run_unchecked(arguments);
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// The first line of the standard output, parsed.
    #[track_caller]
    pub fn run_json(&self, arguments: &str) -> Value {
        serde_json::from_str(self.run_command(arguments).lines().next().unwrap()).unwrap()
    }
}
