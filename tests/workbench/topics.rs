//! Several topics, and comparing them.

use tdcs::eval;

use crate::common::TestDirectory;
use crate::support::{Driver, generate_corpus};

fn list_topic_names(driver: &Driver) -> Vec<&str> {
    driver.get_session().topics.iter().map(|topic| topic.definition.name.as_str()).collect()
}

#[test]
fn renames_duplicates_switches_and_deletes_topics() {
    let mut driver = TestDirectory::with_corpus(true).open_with_car_topic();
    driver.send_keys("Rcars<Enter>DNanchor, sail<Enter>").assert_screen_contains("Held-out AUC · boats");
    assert_eq!(list_topic_names(&driver), ["cars", "cars 2", "anchor"]);
    driver
        .send_keys("Rcars<Enter>")
        .assert_screen_contains("❯ cars")
        .send_keys("<Esc>.")
        .assert_screen_contains("Held-out AUC · cars");
    driver
        .show_page("Compare")
        .assert_screen_contains("100%   0°")
        .assert_screen_contains("length")
        .send_keys("XXX");
    assert_eq!(list_topic_names(&driver), ["topic"]);
    assert_eq!(list_topic_names(driver.send_keys("uuu")), ["cars", "cars 2", "anchor"]);
}

#[test]
fn compares_pinned_and_current_definitions() {
    let directory = TestDirectory::with_corpus(true);
    let mut driver = directory.open_with_car_topic();
    let pinned = driver.send_keys("p").distill_topic();
    let live = driver.send_keys("aflour, yeast, dough, oven<Enter>").show_page("Compare").distill_topic();
    let comparison = eval::compare_topics(&pinned, &live).unwrap();
    assert!(!comparison.documents_gained.is_empty());
    driver.assert_screen_contains(&format!(
        "+{} gained  −{} lost",
        comparison.documents_gained.len(),
        comparison.documents_lost.len()
    ));
    driver
        .assert_screen_contains("flour, yeast")
        .assert_screen_contains("held-out AUC")
        .send_keys("b")
        .assert_screen_contains("+0 gained  −0 lost");
    assert_eq!(driver.list_keywords().len(), 3);
}

#[test]
fn redistills_imported_topic_on_another_corpus() {
    let first = TestDirectory::with_corpus(true);
    let second = TestDirectory::with_file("other.jsonl", &generate_corpus(true).replace("-", "_"));
    let file = first.get_path("cars.topic.ron");
    first.open_with_car_topic().send_keys("]>2y1wt").submit_path(&file);
    let mut driver = first.open_workbench("corpus.jsonl");
    driver.send_keys("DI").submit_path(&file).assert_screen_excludes("same documents");
    let marks = driver.get_definition().marks.clone();
    let mut unhashed = tdcs::Topic::load(&file).unwrap();
    unhashed.definition.marks = marks;
    unhashed.definition.text_hashes = Default::default();
    unhashed.save(&file).unwrap();
    driver.send_keys("I").submit_path(&file).assert_screen_contains("same documents");
    assert_eq!(driver.send_keys("y").get_definition().marks.len(), 1);
    assert!(driver.send_keys("I").submit_path(&file).send_keys("n").get_definition().marks.is_empty());

    let mut driver = second.open_workbench("other.jsonl");
    driver
        .send_keys("I")
        .submit_path(&first.get_path("corpus.jsonl"))
        .assert_screen_contains("no single table")
        .send_keys("<C-u>")
        .submit_path(&file);
    driver.assert_screen_contains("Held-out AUC · cars");
    assert_eq!(list_topic_names(&driver), ["engine"]);
    let definition = driver.get_definition();
    assert!(definition.lambda.is_some() && definition.threshold.is_none() && definition.marks.is_empty());
}
