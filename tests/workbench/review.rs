//! Most-likely-first reading, learned words, and imported marks.

use tdcs::corpus::Split;

use crate::common::TestDirectory;
use crate::support::Driver;

/// Answers by the offered document's id, which starts with its subject.
fn mark_candidates(driver: &mut Driver, count: usize) {
    for _ in 0..count {
        let is_relevant = driver.render_screen().contains("cars-");
        driver.send_keys(if is_relevant { "y" } else { "n" });
    }
}

#[test]
fn resumes_reading_after_restart_and_stops() {
    let directory = TestDirectory::with_corpus(false);
    let mut driver = directory.open_with_car_topic();
    mark_candidates(driver.resize_terminal(80, 24).show_page("Find"), 40);
    driver.assert_screen_contains("40 found, 40 of 600 read").assert_screen_contains("40 read");
    driver
        .send_keys("u")
        .assert_screen_contains("39 found, 39 of 600 read")
        .assert_screen_contains("Read on");
    let topic = driver.distill_topic();
    let documents = topic.get_model().get_documents();
    assert!(
        topic
            .definition
            .resolve_marks(documents)
            .any(|mark| documents.get_split(mark.document) == Split::Test)
    );
    driver.send_keys("s").submit_path(&directory.get_path("session.ron"));
    drop(driver);

    let mut driver = directory.open_workbench("session.ron");
    driver.resize_terminal(80, 24).assert_screen_contains("Continue reading").send_keys(";");
    driver.assert_screen_contains("39 found, 39 of 600 read").assert_screen_contains("39 read");
    mark_candidates(&mut driver, 361);
    driver.assert_screen_contains("150 found, 400 of 600 read").assert_screen_contains("You can stop");
}

#[test]
fn bans_learned_word() {
    let directory = TestDirectory::with_corpus(false);
    let mut driver = directory.open_with_car_topic();
    mark_candidates(driver.resize_terminal(200, 50).show_page("Mark"), 10);
    let word = driver.distill_topic().list_learned_terms(1).unwrap().added.remove(0).text;
    assert_eq!(driver.send_keys("<Tab>b").get_definition().banned, [word]);
}

#[test]
fn imports_marks_as_one_undo_step() {
    let directory = TestDirectory::with_corpus(true);
    let mut driver = directory.open_with_car_topic();
    let table = directory.write_file("marks.csv", "id,relevant\ncars-0,yes\nboats-1,no\n");
    driver.send_keys("K").submit_path(&table).assert_screen_contains("Imported 2 marks, 1 relevant.");
    driver.send_keys("Klabel=cars<Enter>").assert_screen_contains("Imported 600 marks, 150 relevant.");
    assert_eq!(driver.send_keys("u").get_definition().marks.len(), 2);
    driver.send_keys("Klabel<Enter>").assert_screen_contains("is not yes or no");
}
