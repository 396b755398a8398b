//! The session file and the recovery file, without a workbench.

use std::fs;
use std::path::Path;

use tdcs::Definition;
use tdcs::session::{Recovery, Session, Workspace};

use crate::common::TestDirectory;
use crate::support::open_workspace;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

#[test]
fn loads_version_1_session() {
    let session = Session::load(Path::new(FIXTURES).join("session-v1.ron")).unwrap();
    assert!(session.corpus.as_ref().unwrap().ends_with("tests/data/reports.csv"));
    assert_eq!(
        (session.read_options.text.len(), &session.model_options.stop_words[..]),
        (2, &["council".to_owned()][..])
    );
    let topic = session.get_topic();
    assert_eq!((topic.definition.name.as_str(), topic.label.as_deref()), ("water", Some("drainage")));
    assert_eq!((topic.definition.lambda, topic.definition.threshold), (Some(0.12), Some(1.25)));
    assert_eq!(Vec::from_iter(topic.check.iter_judgements()), [("r9", true)]);
    assert_eq!((topic.definition.marks.len(), topic.pinned.as_ref().unwrap().keywords.len()), (2, 1));
}

#[test]
fn loads_version_2_session() {
    let session = Session::load(Path::new(FIXTURES).join("session-v2.ron")).unwrap();
    assert!(session.corpus.as_ref().unwrap().ends_with("tests/fixtures/streets.jsonl"));
    let definition = &session.get_topic().definition;
    assert_eq!((definition.keywords.len(), definition.marks.len()), (3, 2));
}

#[test]
fn loads_recovery_file_of_each_version() {
    for (name, expected_topic) in [("recovery-v1.ron", "potholes"), ("recovery-v2.ron", "water")] {
        let text = fs::read_to_string(Path::new(FIXTURES).join(name)).unwrap();
        let directory = TestDirectory::with_file("old.ron", &text);
        fs::write(directory.get_path("corrupt.ron"), "Unsaved(version: 1, ho").unwrap();
        let orphan =
            Recovery::new(&directory.get_path("")).find_orphan(&Workspace::new(Session::demo())).unwrap();
        assert_eq!(orphan.get_session().get_topic().definition.name, expected_topic);
    }
}

#[test]
fn reports_location_of_session_error() {
    let valid_text = fs::read_to_string(Path::new(FIXTURES).join("session-v1.ron")).unwrap();
    let cases = [
        ("version: 1", "version: 3", "line 2, column"),
        ("\"leak\",\n", "\"leak:9\",\n", "leak"),
        ("lambda: 0.12", "lambda: 3.0", "topic \"water\""),
        ("lambda: 0.12", "lamda: 0.12", "lamda"),
        ("current: 1", "current: 2", "2 topics"),
    ];
    for (original, replacement, fragment) in cases {
        let directory = TestDirectory::with_file("s.ron", &valid_text.replacen(original, replacement, 1));
        let error = Session::load(directory.get_path("s.ron")).unwrap_err().to_string();
        assert!(error.contains(fragment), "{error}");
    }
}

#[test]
fn round_trips_arbitrary_names_and_ids() {
    let directory = TestDirectory::with_corpus(false);
    let mut rng = fastrand::Rng::with_seed(3);
    let mut generate_text = || {
        String::from_iter(
            (0..rng.usize(1..9))
                .map(|_| rng.choice("a\"\\#'\n\r\u{1b}漢 ,)".chars().collect::<Vec<_>>()).unwrap()),
        )
    };
    let mut workspace = open_workspace(&directory.get_path("corpus.jsonl"));
    for round in 0..40 {
        let definition = Definition {
            name: generate_text(),
            marks: [(generate_text(), true)].into(),
            banned: vec![generate_text()],
            ..Definition::default()
        };
        let add_topic = |session: &mut Session| {
            session.add_topic(definition.into());
            Ok(())
        };
        workspace.edit_session("add", add_topic).unwrap();
        workspace.save(&directory.get_path("s.ron"), &format!("{round}"), false).unwrap();
        assert_eq!(Session::load(directory.get_path("s.ron")).unwrap(), *workspace.get_session());
    }
}

#[test]
fn rejects_save_over_unknown_file() {
    let directory = TestDirectory::with_corpus(false);
    let mut first = open_workspace(&directory.get_path("corpus.jsonl"));
    let mut second = open_workspace(&directory.get_path("corpus.jsonl"));
    first.save(&directory.get_path("s.ron"), "first", false).unwrap();
    assert!(second.save(&directory.get_path("s.ron"), "second", false).is_err());
    assert_eq!(Session::load(directory.get_path("s.ron")).unwrap().fingerprint, "first");
}
