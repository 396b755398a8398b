//! Corpora that require user input to load, and model rebuilds.

use std::fs;

use tdcs::workbench::ExitReason;

use crate::common::TestDirectory;
use crate::support::generate_corpus;

#[test]
fn selects_ambiguous_columns_from_preview() {
    let rows =
        (0..40).map(|row| format!("R{row},heading{} here,the long remark on subject{}\n", row % 3, row % 5));
    let directory =
        TestDirectory::with_file("export.csv", &format!("ref,heading,remark\n{}", String::from_iter(rows)));
    let mut driver = directory.open_workbench("export.csv");
    driver.assert_screen_contains("Which column").assert_screen_contains("subject1");
    driver.send_keys("<Enter>").assert_screen_contains("text: remark");
    driver
        .send_keys("<Left>t<Enter>")
        .assert_screen_contains("Start a topic")
        .assert_screen_contains("40 documents")
        .assert_screen_excludes("unsaved");
    assert_eq!(driver.get_session().read_options.text, ["remark", "heading"]);
    assert!(matches!(
        directory.open_workbench("export.csv").send_keys("<Esc>").workbench.get_exit_reason(),
        Some(ExitReason::Failed(_))
    ));
}

#[test]
fn exits_with_error_on_malformed_corpus() {
    let driver = TestDirectory::with_file("bad.jsonl", "{\"text\": \"fine\"}\n{\"text\": oops}\n")
        .open_workbench("bad.jsonl");
    assert!(
        matches!(driver.workbench.get_exit_reason(), Some(ExitReason::Failed(error)) if error.to_string().contains("line 2"))
    );
}

#[test]
fn prompts_for_path_when_corpus_has_moved() {
    let directory = TestDirectory::with_corpus(true);
    directory.open_with_car_topic().send_keys("s").submit_path(&directory.get_path("s.ron"));
    fs::rename(directory.get_path("corpus.jsonl"), directory.get_path("moved.jsonl")).unwrap();
    let mut driver = directory.open_workbench("s.ron");
    driver
        .assert_screen_contains("Where is the corpus?")
        .assert_screen_contains("has moved")
        .submit_path(&directory.get_path("wrong.jsonl"))
        .assert_screen_contains("wrong.jsonl: ");
    driver
        .send_keys("<C-u>")
        .submit_path(&directory.get_path("moved.jsonl"))
        .assert_screen_contains("Held-out AUC · cars")
        .assert_screen_contains("unsaved")
        .send_keys("s");
    directory.open_workbench("s.ron").assert_screen_contains("Held-out AUC · cars");
}

#[test]
fn keeps_marks_by_id_when_corpus_changes() {
    let directory = TestDirectory::with_corpus(true);
    let marks = directory
        .open_with_car_topic()
        .send_keys("2yny")
        .send_keys("s")
        .submit_path(&directory.get_path("s.ron"))
        .get_definition()
        .marks
        .clone();
    let removed_id = format!("\"{}\"", marks.keys().next().unwrap());
    let lines: Vec<_> = generate_corpus(true)
        .lines()
        .rev()
        .filter(|line| !line.contains(&removed_id))
        .map(String::from)
        .collect();
    fs::write(directory.get_path("corpus.jsonl"), lines.join("\n")).unwrap();
    let mut driver = directory.open_workbench("s.ron");
    driver
        .assert_screen_contains("corpus has changed")
        .assert_screen_contains("2 of the 3")
        .send_keys("y<BackTab>ff")
        .assert_screen_contains("2 marked");
    assert_eq!(driver.get_definition().marks, marks);
}

#[test]
fn rebuilds_model_when_language_or_stop_words_change() {
    let directory = TestDirectory::with_corpus(true);
    let mut driver = directory.open_with_car_topic();
    driver
        .send_keys("oagerm<Enter>")
        .assert_screen_contains("german")
        .send_keys("u")
        .assert_screen_excludes("german")
        .assert_screen_contains("sedan");
    driver.send_keys("owsedan<Enter>");
    let terms = driver.distill_topic().topic().unwrap().word_weights;
    assert!(terms.iter().all(|(word, _)| word != "sedan") && terms.iter().any(|(word, _)| word == "brake"));
    driver.send_keys("<Tab>z").assert_screen_contains("brake").assert_screen_excludes("sedan");
    driver.send_keys("on99999<Enter>").assert_screen_contains("99999").assert_screen_contains("brake");
    assert_eq!(driver.get_session().model_options.concepts, None);
}

#[test]
fn displays_concept_lengths_when_space_has_them() {
    let directory = TestDirectory::with_corpus(true);
    let mut driver = directory.open_with_car_topic();
    let distillation =
        driver.send_keys("5").assert_screen_excludes("length").send_keys("os3").distill_topic();
    driver.assert_screen_contains("· length ·").assert_screen_contains(&format!(
        "{:.1} +",
        distillation.get_model().get_concepts().get_topic_lengths().unwrap()[0]
    ));
}

#[test]
fn reports_skipped_files() {
    let directory = TestDirectory::with_corpus(true);
    fs::create_dir(directory.get_path("notes")).unwrap();
    for name in ["a.txt", "b.txt", "c.txt", "scan.pdf"] {
        fs::write(directory.get_path("notes").join(name), format!("a note on the engine in {name}")).unwrap();
    }
    directory.open_workbench("notes").assert_screen_contains("3 documents").assert_screen_contains("pdf");
}
