//! Concepts as themes, and what a step changes.

use tdcs::session::{Session, Workspace};
use tdcs::topic::{Distillation, build_concept_name};
use tdcs::workbench::Options;

use crate::support::Driver;

fn open_demo() -> Driver {
    let mut driver = Driver::new(Workspace::new(Session::demo()), Options::default());
    driver.resize_terminal(200, 50);
    driver
}

fn list_concept_names(distillation: &Distillation) -> Vec<String> {
    let concepts = distillation.get_last_round().list_active_concepts().into_iter();
    concepts.map(|active| build_concept_name(distillation.get_model(), active.concept).unwrap()).collect()
}

#[test]
fn switches_concept_off_and_on() {
    let mut driver = open_demo();
    let names = list_concept_names(&driver.distill_topic());
    driver.assert_screen_contains(&names[0]).send_keys("<Tab><Tab> ").assert_screen_contains("┃ off");
    assert_eq!(driver.get_definition().disabled_concepts, names[..1]);
    assert!(!list_concept_names(&driver.distill_topic()).contains(&names[0]));
    assert!(
        driver.send_keys("G ").assert_screen_excludes("┃ off").get_definition().disabled_concepts.is_empty()
    );
}

#[test]
fn names_concepts_that_lambda_step_removes() {
    let mut driver = open_demo();
    let mut before = list_concept_names(&driver.send_keys("ol0.005<Enter>").distill_topic());
    let lost_name = loop {
        let after = list_concept_names(&driver.send_keys("]").distill_topic());
        assert!(driver.get_definition().get_lambda() < 0.8);
        if let Some(name) = before.iter().find(|name| !after.contains(name)) {
            break name.clone();
        }
        before = after;
    };
    let first_words = Vec::from_iter(lost_name.split(' ').take(2)).join(" ");
    driver.assert_screen_contains(&format!("−{first_words}")).assert_screen_contains("match (was ");
    driver.send_keys("j").assert_screen_excludes("(was ").assert_screen_contains("Next:");
}

#[test]
fn names_terms_that_round_adds() {
    let mut driver = open_demo();
    let distillation = driver.distill_topic();
    let word = &distillation.rounds[0].added[0].word;
    driver.send_keys(&"h".repeat(2 * distillation.rounds.len()));
    driver.send_keys("l").assert_screen_contains(&format!("Feedback adds {word}"));
    driver
        .send_keys("l")
        .assert_screen_contains("Round 0 → 1")
        .assert_screen_contains(&format!("terms +{word}"));
}
