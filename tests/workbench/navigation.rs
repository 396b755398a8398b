//! Views and pages, the topic list, the command palette and the suggested next step.

use tdcs::Definition;
use tdcs::session::{Session, Workspace};
use tdcs::topic::Keyword;
use tdcs::workbench::Options;

use crate::common::TestDirectory;
use crate::support::Driver;

#[test]
fn cycles_pages_of_view_with_its_digit() {
    let mut driver = TestDirectory::with_corpus(true).open_with_car_topic();
    driver.send_keys("3").assert_screen_contains("λ path");
    driver.send_keys("3").assert_screen_contains("Scores").assert_screen_excludes("λ path");
    driver.send_keys("3").assert_screen_contains("λ path");
    driver.click_text("Threshold").assert_screen_contains("Scores");
}

#[test]
fn runs_one_action_of_key_pair_from_palette() {
    let mut driver = TestDirectory::with_corpus(true).open_with_car_topic();
    let lambda = driver.get_definition().get_lambda();
    driver.send_keys(":lambda raise").assert_screen_contains("Raise λ, for fewer concepts");
    assert!(
        driver.assert_screen_excludes("Lower λ").send_keys("<Enter>").get_definition().get_lambda() > lambda
    );
    driver.send_keys(":options language<Enter>").assert_screen_contains("detect");
}

#[test]
fn reveals_command_of_another_page_from_palette() {
    let mut driver = TestDirectory::with_corpus(true).open_with_car_topic();
    driver.send_keys(":move threshold up<Enter>").assert_screen_contains("Scores");
    assert!(driver.get_definition().threshold.is_some());
    driver
        .send_keys(":ban expanded<Enter>")
        .assert_screen_contains("┏ Expanded terms")
        .assert_screen_contains("Here, b");
    assert!(driver.get_definition().banned.is_empty());
}

#[test]
fn selects_among_77_topics_at_both_sizes() {
    let mut session = Session::demo();
    let to_definition = |index| Definition {
        name: format!("subject {index}"),
        keywords: vec![Keyword::new("leak")],
        ..Definition::default()
    };
    session.topics = (1..=77).map(|index| to_definition(index).into()).collect();
    let mut driver = Driver::new(Workspace::new(session), Options::default());
    driver.resize_terminal(80, 24).assert_screen_contains("subject 1  1 of 77");
    driver.send_keys(",").assert_screen_contains("subject 77  77 of 77");
    driver.send_keys("@ject 40<Enter>").assert_screen_contains("subject 40  40 of 77");
    driver.resize_terminal(200, 50).click_text("subject 45").assert_screen_contains("45 of 77");
}

#[test]
fn takes_suggested_next_step() {
    let mut driver = TestDirectory::with_corpus(false).open_workbench("corpus.jsonl");
    driver.assert_screen_contains("Next: Type a few keywords").send_keys(";engine, clutch<Enter>");
    driver
        .assert_screen_contains("Next: Mark 10 more")
        .send_keys(";yn")
        .assert_screen_contains("Next: Mark 8 more");
}
