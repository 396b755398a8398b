//! λ, δ, the rounds, the method, the label and the threshold.

use tdcs::corpus::Split;
use tdcs::eval::{self, tune};
use tdcs::topic::Method;
use tdcs::{Distiller, QUIET};

use crate::common::{TestDirectory, compute_all_scores};
use crate::support::{Driver, format_metric};

/// Compares the displayed concept count and test metrics with the library's for `round`.
#[track_caller]
fn assert_round_displayed(driver: &mut Driver, round: Option<usize>, label: &str) {
    let distillation = driver.distill_topic();
    let round = round.unwrap_or(distillation.get_last_round_index());
    let label = distillation.get_model().get_documents().find_label(label).unwrap();
    let evaluation = eval::evaluate_ranker(&distillation.build_ranker(round).unwrap(), label, Split::Test)
        .unwrap()
        .unwrap();
    driver.assert_screen_contains(&format!(
        "Concepts · {} of",
        distillation.rounds[round].count_active_concepts()
    ));
    driver.assert_screen_contains(&format!(
        "test  {} AP {}",
        format_metric(evaluation.auc),
        format_metric(evaluation.average_precision)
    ));
}

#[test]
fn updates_panes_when_lambda_or_delta_changes() {
    let directory = TestDirectory::with_corpus(true);
    let mut driver = directory.open_with_car_topic();
    let lambda = driver.get_definition().get_lambda();
    let delta = driver.get_definition().get_delta();
    assert_round_displayed(driver.send_keys("[[[}"), None, "cars");
    assert!(driver.get_definition().get_lambda() < lambda && driver.get_definition().get_delta() > delta);
    assert_round_displayed(
        driver.send_keys("od<C-u>0<Enter>").assert_screen_contains("feedback is off"),
        None,
        "cars",
    );
    driver.send_keys("ol<C-u>1.5<Enter>").assert_screen_contains("❯ 1.5");
    assert_ne!(driver.get_definition().lambda, Some(1.5));
    driver.send_keys("<C-u>0<Enter>");
    assert_round_displayed(&mut driver, None, "cars");
}

#[test]
fn steps_through_solve_and_feedback_separately() {
    let directory = TestDirectory::with_corpus(true);
    let mut driver = directory.open_with_car_topic();
    for method in ["", "m2"] {
        let distillation = driver.send_keys(method).distill_topic();
        let last = distillation.get_last_round_index();
        let added_count = distillation.rounds[0].added.len();
        driver
            .send_keys(&"h".repeat(2 * last + 3))
            .assert_screen_contains(&format!("solve 0 of {last}"))
            .assert_screen_excludes("round 1");
        assert_round_displayed(&mut driver, Some(0), "cars");
        if last > 0 {
            driver
                .send_keys("<Right>")
                .assert_screen_contains("feedback 0 of")
                .assert_screen_contains(&format!("Expanded terms · {added_count}"))
                .assert_screen_contains("round 1 +");
            assert_round_displayed(
                driver
                    .send_keys("<Right>")
                    .assert_screen_contains("solve 1 of")
                    .assert_screen_excludes("round 1 +"),
                Some(1),
                "cars",
            );
        }
        assert!(last > 0 || !method.is_empty());
    }
    assert_eq!(driver.get_definition().method, Method::Paper);
}

#[test]
fn uses_best_label_until_another_is_selected() {
    let directory = TestDirectory::with_corpus(true);
    let mut driver = directory.open_with_car_topic();
    driver.assert_screen_contains("Held-out AUC · cars").assert_screen_contains("a guessed label");
    assert_round_displayed(
        driver
            .send_keys("Lboa<Enter>")
            .assert_screen_contains("Held-out AUC · boats")
            .assert_screen_excludes("guessed"),
        None,
        "boats",
    );
    driver.send_keys("Lnone<Enter>").assert_screen_contains("Stability");
}

#[test]
fn marks_superseded_results_as_stale() {
    let directory = TestDirectory::with_corpus(true);
    let mut driver = directory.open_with_car_topic();
    driver.send_keys_without_waiting("[[[[[[").assert_screen_contains("working…");
    driver.send_keys_without_waiting("]]]]]]]]]]]]}}{<Left>").workbench.wait_until_idle();
    let last = driver.assert_screen_excludes("working…").distill_topic().get_last_round_index();
    assert_round_displayed(&mut driver, Some(last.saturating_sub(1)), "cars");
}

#[test]
fn applies_tuned_setting_without_showing_test_metrics() {
    let directory = TestDirectory::with_corpus(true);
    let mut driver = directory.open_with_car_topic();
    let distillation = driver.distill_topic();
    let target = tune::Target::Label(distillation.get_model().get_documents().find_label("cars").unwrap());
    let grid = tune::search_grid(
        &Distiller::new(distillation.get_model().clone()),
        driver.get_definition(),
        target,
        QUIET,
    )
    .unwrap();
    let best = grid.recommend_cell().unwrap();
    driver
        .send_keys("t")
        .assert_screen_contains("dev AUC for cars")
        .assert_screen_contains("★")
        .assert_screen_contains("λ path")
        .assert_screen_excludes("test");
    assert_eq!(
        (driver.get_definition().lambda, driver.get_definition().delta),
        (Some(best.lambda), Some(best.delta))
    );
    let previous_lambda = grid.lambdas.iter().rfind(|lambda| **lambda < best.lambda).unwrap_or(&best.lambda);
    assert_eq!(driver.send_keys("<Left>").get_definition().get_lambda(), *previous_lambda);
}

#[test]
fn rejects_tuning_without_labels_or_marks() {
    let mut driver = TestDirectory::with_corpus(false).open_with_car_topic();
    driver.send_keys("t").assert_screen_contains("! Tuning");
    assert_eq!(driver.get_definition().lambda, None);
}

#[test]
fn updates_match_count_when_threshold_changes() {
    let directory = TestDirectory::with_corpus(true);
    let mut driver = directory.open_with_car_topic();
    driver
        .show_page("Threshold")
        .assert_screen_contains("automatic")
        .assert_screen_contains("ROC")
        .assert_screen_contains("on dev")
        .send_keys("llllllll")
        .assert_screen_contains("manual");
    let distillation = driver.distill_topic();
    let scores = compute_all_scores(&distillation.build_final_ranker().unwrap());
    let match_count =
        scores.iter().filter(|score| **score >= driver.get_definition().threshold.unwrap()).count();
    driver
        .assert_screen_contains(&format!("{match_count} of 600 match"))
        .assert_screen_contains(&format!("{match_count} of 600 ┛"))
        .assert_screen_contains("─ threshold");
    assert_eq!(driver.send_keys("0").get_definition().threshold, None);
}
