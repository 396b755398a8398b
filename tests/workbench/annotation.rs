//! Marks, which train the topic, and blind checks, which only evaluate it.

use tdcs::corpus::Split;
use tdcs::eval::check::CountEstimate;

use crate::common::TestDirectory;
use crate::support::{Driver, format_metric};

/// Whether the document on screen is about cars, by its serial number.
fn is_about_cars(driver: &mut Driver) -> bool {
    let screen = driver.render_screen();
    let digits: String =
        screen.split_once(" serial").unwrap().1.chars().take_while(char::is_ascii_digit).collect();
    digits.parse::<usize>().unwrap() % 4 == 0
}

fn annotate_documents(driver: &mut Driver, count: usize) {
    for _ in 0..count {
        let key = if is_about_cars(driver) { "y" } else { "n" };
        driver.send_keys(key);
    }
}

#[test]
fn selects_same_training_candidates_as_library() {
    let directory = TestDirectory::with_corpus(false);
    let mut driver = directory.open_with_car_topic();
    let unmarked = driver.distill_topic();
    let documents = unmarked.get_model().get_documents();
    annotate_documents(driver.resize_terminal(200, 40).show_page("Mark"), 8);
    let expected = unmarked
        .simulate_active_learning(8, |document| documents.get_id(document).starts_with("cars"))
        .unwrap();
    assert_eq!(driver.get_definition().marks, expected);
    assert!(
        expected.keys().all(|id| documents.get_split(documents.find_document(id).unwrap()) == Split::Train)
    );
    let candidate_id = driver.get_word_after("”? · ");
    assert_ne!(driver.send_keys(" ").get_word_after("”? · "), candidate_id);
}

#[test]
fn skips_test_documents_when_marking_list() {
    let directory = TestDirectory::with_corpus(false);
    let mut driver = directory.open_with_car_topic();
    driver.send_keys("<BackTab>").send_keys(&"y".repeat(12));
    let distillation = driver.distill_topic();
    let documents = distillation.get_model().get_documents();
    let marks = &distillation.definition.marks;
    assert!(
        marks.len() >= 11
            && marks
                .keys()
                .all(|id| documents.get_split(documents.find_document(id).unwrap()) != Split::Test)
    );
    driver
        .send_keys("ff")
        .assert_screen_contains(&format!("{} marked", marks.len()))
        .send_keys("d")
        .assert_screen_contains(&format!("{} marked", marks.len() - 1));

    let test_serial =
        documents.get_id(documents.get_split_range(Split::Test).get_document(0)).split('-').nth(1).unwrap();
    driver.send_keys(&format!("/serial{test_serial}<Enter><Enter>y")).assert_screen_contains("! ");
    assert_eq!(driver.get_definition().marks.len(), marks.len() - 1);
}

#[test]
fn shows_checked_count_and_aligns_threshold() {
    let directory = TestDirectory::with_corpus(false);
    let mut driver = directory.open_with_car_topic();
    driver.send_keys(">>>>>>>>>>>>>>>>>>>>").resize_terminal(200, 40).show_page("Check");
    annotate_documents(driver.send_keys("=").assert_screen_contains("no checked count yet"), 20);
    let ranker = driver.distill_topic().build_final_ranker().unwrap();
    let estimator = driver.get_session().get_topic().check.estimate_counts(&ranker).unwrap().unwrap();
    let CountEstimate { count, low, high } = estimator.get_total();
    driver.resize_terminal(80, 24).assert_screen_contains(&format!("{count} relevant, 90%: {low}–{high}"));
    driver.assert_screen_contains("halve").send_keys("=");
    assert_eq!(driver.get_definition().threshold, Some(estimator.get_matching_threshold()));
}

#[test]
fn keeps_check_blind_and_definition_unchanged() {
    let directory = TestDirectory::with_corpus(false);
    let mut driver = directory.open_with_car_topic();
    driver
        .resize_terminal(200, 40)
        .assert_screen_contains("Stability · not accuracy")
        .assert_screen_excludes("Held-out AUC");
    let before = driver.get_definition().clone();
    driver
        .show_page("Check")
        .assert_screen_excludes("Score")
        .assert_screen_excludes("cars-")
        .assert_screen_excludes("boats-");
    annotate_documents(&mut driver, 20);
    assert_eq!(*driver.assert_screen_contains("20 judged").get_definition(), before);

    let distillation = driver.send_keys("1asedan<Enter>").distill_topic();
    let check = &driver.get_session().get_topic().check;
    let estimate = check.estimate_metrics(&distillation.build_final_ranker().unwrap()).unwrap().unwrap();
    assert_eq!(
        driver.assert_screen_contains("Held-out AUC · 20 blind checks").get_word_after("│ AUC"),
        format_metric(estimate.auc.value)
    );
    driver.show_page("Threshold").assert_screen_contains("by checks").assert_screen_contains("ROC");
}
