//! Every released command, flag, alias and flag value.

use crate::sandbox::Sandbox;

const READ_FLAGS: &str = "--input-format=csv --text-column=a --id-column=a --label-column=a --split-column=a \
                          --label-separator=a --encoding=utf-8 --sheet=a --no-quotes";
const MODEL_FLAGS: &str =
    "--space=lsi --concepts=9 --penalty=0.1 --language=english --stop-words=a,b --sample=9";
const METHOD_FLAGS: &str = "--method=paper --lambda=0.1 --delta=2 --binary";

/// For each command, groups of flags with a valid value each. The empty command is the workbench.
const LISTED_FLAGS: [(&str, &[&str]); 11] = [
    ("", &["--no-mouse", READ_FLAGS, MODEL_FLAGS]),
    ("build", &["-o=a --output=a --json", READ_FLAGS, MODEL_FLAGS]),
    (
        "distill",
        &[
            "-k=a --keyword=a --name=a --label=a --ban=a --require=a --exclude=a --threshold=-1 --terms=9",
            "-o=a --output=a --json",
            METHOD_FLAGS,
            READ_FLAGS,
            MODEL_FLAGS,
        ],
    ),
    ("eval", &["--trials=a --marks=9 --dev --json", METHOD_FLAGS, READ_FLAGS, MODEL_FLAGS]),
    ("tune", &["--trials=a -k=a --keyword=a --label=a --json", METHOD_FLAGS, READ_FLAGS, MODEL_FLAGS]),
    ("reproduce", &["--only=timing --per-label=9"]),
    (
        "score",
        &[
            "-t=a --topic=a --format=csv -m --only-matches --top=9 --best --explain --explain=9",
            "--keep-columns --keep=a,b",
            READ_FLAGS,
        ],
    ),
    ("export", &["--to=csv --terms=9 --field=a --name=a"]),
    ("fetch", &["-o=a --output=a --url=a"]),
    ("cache", &["--json"]),
    ("man", &["--folder=a"]),
];

/// Parsing stops at `--help`, after it has rejected an unknown flag or value before it. No command runs.
#[track_caller]
fn assert_accepted(sandbox: &Sandbox, arguments: &str) -> String {
    sandbox.run_command(&format!("{arguments} --help"))
}

#[test]
fn accepts_and_lists_released_flags() {
    let sandbox = Sandbox::new();
    for (command, groups) in LISTED_FLAGS {
        for flag in groups.iter().flat_map(|group| group.split_whitespace()) {
            let help = assert_accepted(&sandbox, &format!("{command} {flag}"));
            let name = flag.split('=').next().unwrap();
            let mut flag_lines = help.lines().filter(|line| line.trim_start().starts_with('-'));
            let is_listed = flag_lines.any(|line| line.split([' ', ',', '[']).any(|word| word == name));
            assert!(is_listed, "`tdcs {command} --help` does not list {name}");
        }
    }
}

#[test]
fn accepts_released_aliases_and_hidden_flags() {
    let sandbox = Sandbox::new();
    for command in ["", "build", "distill", "eval", "tune"] {
        assert_accepted(&sandbox, &format!("{command} --stop-word=a"));
    }
    for arguments in ["score --matches", "--measure-latency", "--version", "-V", "-h"] {
        assert_accepted(&sandbox, arguments);
    }
}

#[test]
fn accepts_released_values() {
    let sandbox = Sandbox::new();
    for (prefix, values) in [
        ("build --input-format=", "jsonl ndjson json csv tsv xlsx parquet lines text txt tar zip CSV"),
        ("build --space=", "smooth lsi topic-length"),
        ("build --language=", "english none"),
        ("distill --method=", "tdcs paper lsi vsm ge"),
        ("score --format=", "jsonl csv"),
        ("export --to=", "lucene csv"),
        ("reproduce --only=", "accuracy movies webkb feedback timing"),
        ("cache ", "list clear"),
        ("completions ", "bash elvish fish powershell zsh"),
    ] {
        for value in values.split(' ') {
            assert_accepted(&sandbox, &format!("{prefix}{value}"));
        }
    }
}

/// Without this property the other tests of this file would pass on any input.
#[test]
fn rejects_unknown_flags_and_values_before_help() {
    let sandbox = Sandbox::new();
    for arguments in ["build --unknown", "build --space=unknown", "cache unknown"] {
        assert_eq!(
            sandbox.run_unchecked(&format!("{arguments} --help")).status.code(),
            Some(2),
            "{arguments}"
        );
    }
}
