//! Recovery of unsaved sessions.

use tdcs::workbench::ExitReason;

use crate::common::TestDirectory;

const RECOVERY_PROMPT: &str = "Restore unsaved";

#[test]
fn prompts_for_recovery_until_session_is_saved() {
    let directory = TestDirectory::with_corpus(true);
    let expected = directory.open_with_car_topic().send_keys("2yn").get_session().clone();
    directory
        .open_workbench("corpus.jsonl")
        .assert_screen_contains(RECOVERY_PROMPT)
        .assert_screen_contains("engine (3 keywords, 2 marks)")
        .send_keys("n")
        .assert_screen_contains("Start a topic");
    assert_eq!(
        *directory
            .open_workbench("corpus.jsonl")
            .send_keys("y")
            .assert_screen_contains("unsaved")
            .get_session(),
        expected
    );
    directory
        .open_workbench("corpus.jsonl")
        .assert_screen_contains(RECOVERY_PROMPT)
        .send_keys("ys")
        .submit_path(&directory.get_path("s.ron"));
    directory.open_workbench("corpus.jsonl").assert_screen_excludes(RECOVERY_PROMPT);
    assert_eq!(directory.get_path("recovery").read_dir().unwrap().count(), 0);
}

#[test]
fn skips_recovery_after_discard() {
    let directory = TestDirectory::with_corpus(true);
    directory.open_with_car_topic().send_keys("qn");
    directory.open_workbench("corpus.jsonl").assert_screen_excludes(RECOVERY_PROMPT);
    assert!(matches!(
        directory.open_with_car_topic().send_keys("a<C-c>").workbench.get_exit_reason(),
        Some(ExitReason::Unsaved)
    ));
    directory.open_workbench("corpus.jsonl").assert_screen_contains(RECOVERY_PROMPT).send_keys("D");
    directory.open_workbench("corpus.jsonl").assert_screen_excludes(RECOVERY_PROMPT);
}

#[test]
fn skips_recovery_of_running_workbench() {
    let directory = TestDirectory::with_corpus(true);
    let running = directory.open_with_car_topic();
    directory.open_workbench("corpus.jsonl").assert_screen_excludes(RECOVERY_PROMPT);
    drop(running);
    directory.open_workbench("corpus.jsonl").assert_screen_contains(RECOVERY_PROMPT);
}

#[test]
fn detects_write_conflict_after_recovery() {
    let directory = TestDirectory::with_corpus(true);
    directory
        .open_with_car_topic()
        .send_keys("s")
        .submit_path(&directory.get_path("s.ron"))
        .send_keys("asedan<Enter>");
    directory.open_workbench("s.ron").send_keys("nabrake<Enter>s").assert_screen_contains("Saved");
    let mut driver = directory.open_workbench("s.ron");
    assert_eq!(driver.send_keys("ys").assert_screen_contains("file has changed").list_keywords()[3], "sedan");
}

#[test]
fn reports_autosave_failure() {
    let directory = TestDirectory::with_corpus(true);
    std::fs::write(directory.get_path("recovery"), "not a directory").unwrap();
    directory.open_with_car_topic().assert_screen_contains("! autosave");
}
