//! Help, the man pages and completions.

use crate::common::TestDirectory;

fn list_commands(directory: &TestDirectory) -> Vec<String> {
    let help = directory.run_command("--help");
    let listed = help.split_once("Commands:\n").unwrap().1.lines().take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    names.filter(|name| !["", "help"].contains(name)).map(String::from).collect()
}

#[test]
fn documents_every_command() {
    let directory = TestDirectory::with_corpus();
    directory.run_command("man --folder man1");
    assert_eq!(directory.run_command("man").as_bytes(), directory.read_file("man1/tdcs.1"));
    let scripts = ["bash", "zsh", "fish"].map(|shell| directory.run_command(&format!("completions {shell}")));
    let commands = list_commands(&directory);
    assert!(commands.contains(&"score".into()), "{commands:?}");
    for command in commands {
        let help = directory.run_command(&format!("{command} --help"));
        let example = format!("tdcs {command}");
        let page = String::from_utf8(directory.read_file(&format!("man1/tdcs-{command}.1"))).unwrap();
        for text in [help, page] {
            assert!(text.split_once("Examples:").is_some_and(|(_, rest)| rest.contains(&example)), "{text}");
        }
        assert!(scripts.iter().all(|script| script.contains(&command)));
        assert!(include_str!("../../docs/commands.md").contains(&example), "{command}");
    }
}

/// The first number after `[default: ` in the help of `flag`.
fn parse_default<'a>(help: &'a str, flag: &str) -> &'a str {
    let entry = help.split_once(&format!("  {flag} <")).unwrap().1;
    entry.split_once("[default:").unwrap().1.trim_start().split([';', ']']).next().unwrap()
}

#[test]
fn prints_defaults_that_commands_use() {
    let directory = TestDirectory::new();
    directory.write_file("corpus.jsonl", include_str!("../../corpora/city-reports.jsonl"));
    let help = directory.run_command("distill --help");
    assert_eq!(
        parse_default(&help, "--concepts"),
        tdcs::model::SpaceParams::SMOOTH_CONCEPT_COUNT.to_string()
    );
    directory.run_command("build corpus.jsonl -o model.tdcs");

    let command = "distill model.tdcs -k leak,pipe";
    let expected = directory.run_json(command);
    for flag in ["--lambda", "--delta"] {
        assert_eq!(directory.run_json(&format!("{command} {flag} {}", parse_default(&help, flag))), expected);
    }
}
