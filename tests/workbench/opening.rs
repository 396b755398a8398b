//! The open screen and the preview of a new corpus.

use tdcs::session::{Session, Workspace};
use tdcs::workbench::{ExitReason, Options, StartScreen};

use crate::common::TestDirectory;
use crate::support::Driver;

fn start_on_open_screen(directory: &TestDirectory) -> Driver {
    let recent_list_path = Some(directory.get_path("state/recent.ron"));
    let options = Options { recent_list_path, start_screen: StartScreen::Open, ..Options::default() };
    Driver::new(Workspace::new(Session::demo()), options)
}

fn create_ticket_table() -> TestDirectory {
    let rows = (0..200).map(|row| format!("the printer{} is broken again,team{}\n", row % 7, row % 2));
    TestDirectory::with_file("tickets.csv", &format!("text,queue\n{}", String::from_iter(rows)))
}

#[test]
fn opens_demo_with_one_key() {
    let mut driver = start_on_open_screen(&TestDirectory::new());
    driver
        .assert_screen_contains("The demo")
        .assert_screen_excludes("Recent")
        .assert_screen_excludes("Keywords");
    driver.send_keys("<Enter>").assert_screen_contains("Keywords").assert_screen_contains("leak");
    let mut driver = start_on_open_screen(&TestDirectory::new());
    assert!(matches!(driver.send_keys("q").workbench.get_exit_reason(), Some(ExitReason::Quit)));
}

#[test]
fn changes_label_language_and_sample_in_preview() {
    let directory = create_ticket_table();
    let mut driver = start_on_open_screen(&directory);
    driver.submit_path(&directory.get_path("tickets.csv")).assert_screen_contains("200 documents");
    driver.assert_screen_contains("label: none").assert_screen_contains("printer3 is broken");
    driver
        .send_keys("<Right>l")
        .assert_screen_contains("label: queue")
        .send_keys("l")
        .assert_screen_contains("label: none");
    driver.send_keys("lLgerman<Enter>n50<Enter><Enter>").assert_screen_contains("50 documents · german");
    let session = driver.assert_screen_excludes("unsaved").get_session();
    assert_eq!(session.read_options.label.as_deref(), Some("queue"));
}

#[test]
fn keeps_preview_open_when_column_is_rejected() {
    let directory = create_ticket_table();
    let mut driver = start_on_open_screen(&directory);
    driver.submit_path(&directory.get_path("tickets.csv"));
    driver.send_keys("<Right>s<Enter>").assert_screen_contains("cannot be read");
    driver.send_keys("s<Enter>").assert_screen_contains("Start a topic");
}

#[test]
fn lists_saved_session_as_recent() {
    let directory = TestDirectory::with_corpus(true);
    let mut driver = start_on_open_screen(&directory);
    driver.submit_path(&directory.get_path("corpus.jsonl")).send_keys("<Enter>aclutch<Enter>");
    driver.send_keys("O").assert_screen_contains("Save before opening?").send_keys("y");
    driver.submit_path(&directory.get_path("cars.ron"));
    let mut driver = start_on_open_screen(&directory);
    driver.assert_screen_contains("cars.ron").assert_screen_contains("corpus.jsonl");
    assert_eq!(driver.send_keys("j<Enter>").list_keywords(), ["clutch"]);
    assert_eq!(driver.send_keys("O<Esc>").assert_screen_contains("Keywords").list_keywords(), ["clutch"]);
}

#[test]
fn returns_to_open_screen_after_read_error() {
    let directory = TestDirectory::with_file("bad.jsonl", "{\"text\": \"fine\"}\n{\"text\": oops}\n");
    let mut driver = start_on_open_screen(&directory);
    driver.submit_path(&directory.get_path("bad.jsonl")).assert_screen_contains("line 2");
    driver.send_keys("<Enter>").assert_screen_contains("leak");
}
