//! Counts of relevant documents from blind checks.

use tdcs::QUIET;
use tdcs::corpus::Split;
use tdcs::eval::Trial;
use tdcs::eval::check::{Check, CountEstimate, CountEstimator, CountSimulation, run_count_trials};
use tdcs::ids::{DocumentIndex, DocumentRange};
use tdcs::stats::compute_wilson_width;
use tdcs::topic::{Decision, Definition, Ranker, Score, ScoredDocuments};

use super::check::{build_sample_ranker, is_food, simulate_check};
use crate::common::{
    NOISY_CORPUS, SAMPLE_DISTILLER, assert_close, build_distiller, build_ranker, define_topic,
};

fn simulate_estimator(ranker: &Ranker, seed: u64, judgement_count: usize) -> CountEstimator {
    simulate_check(ranker, seed, judgement_count).estimate_counts(ranker).unwrap().unwrap()
}

fn count_relevant(ranker: &Ranker, is_member: impl Fn(DocumentIndex) -> bool) -> usize {
    let documents = ranker.get_model().get_documents().get_all().iter();
    documents.filter(|&document| is_member(document) && is_food(ranker, document)).count()
}

#[test]
fn matches_published_wilson_interval() {
    // SciPy's `binomtest(20, 100).proportion_ci(0.9, "wilson")`.
    assert_close(compute_wilson_width(0.2, 100), 0.130802, 1e-6);
}

#[test]
fn covers_true_count_with_narrower_interval_than_random_sample() {
    let trials = [Trial { label: "food".into(), keywords: define_topic("soup,oven").keywords }];
    let simulation = CountSimulation { judgement_count: 40, mark_count: 0, split: Split::Test };
    let summary =
        run_count_trials(&SAMPLE_DISTILLER, &trials, &Definition::default(), simulation, QUIET).unwrap();
    assert!(summary.coverage >= 0.87 && summary.width_ratio < 0.7, "{summary:?}");
}

#[test]
fn covers_true_count_after_edit_and_with_few_judgements() {
    let sampling_ranker = build_sample_ranker("soup,oven");
    let true_count = count_relevant(&sampling_ranker, |_| true);
    for (keywords, judgement_count) in [("soup,oven", 3), ("bread", 60), ("guitar", 60), ("zebra", 60)] {
        let ranker = build_sample_ranker(keywords);
        let checks = (0..30).map(|seed| simulate_check(&sampling_ranker, seed, judgement_count));
        let totals = checks.map(|check| check.estimate_counts(&ranker).unwrap().unwrap().get_total());
        let covered_count = totals.filter(|total| total.contains(true_count)).count();
        assert!(covered_count >= 23, "{keywords}: {covered_count} of 30");
    }
}

#[test]
fn covers_group_in_which_topic_fails() {
    // The group's relevant documents have another subject's text, so their scores are uninformative.
    let mut documents = NOISY_CORPUS.generate_documents(3000);
    let mut rng = fastrand::Rng::with_seed(1);
    for document in documents.iter_mut().filter(|document| document.labels != ["food"]).step_by(3) {
        document.id.insert(0, '!');
        if rng.usize(..5) == 0 {
            document.labels = vec!["food".into()];
        }
    }
    let ranker = build_ranker(&build_distiller(documents), &define_topic("soup,oven"));
    let find_group =
        |document| usize::from(ranker.get_model().get_documents().get_id(document).starts_with('!'));
    let estimate_groups = |seed| {
        simulate_estimator(&ranker, seed, 100).estimate_groups(2, |document| Some(find_group(document)))
    };
    let estimates = Vec::from_iter((0..40).map(estimate_groups));
    for group in 0..2 {
        let true_count = count_relevant(&ranker, |document| find_group(document) == group);
        let covered_count = estimates.iter().filter(|groups| groups[group].contains(true_count)).count();
        assert!(covered_count >= 30, "group {group}: {covered_count} of 40 contain {true_count}");
    }
}

#[test]
fn gives_exact_counts_for_judged_and_empty_groups() {
    let ranker = build_sample_ranker("soup,oven");
    let documents = ranker.get_model().get_documents();
    let check = simulate_check(&ranker, 0, 50);
    let estimator = check.estimate_counts(&ranker).unwrap().unwrap();
    let is_judged = |document| check.get_judgements().contains_key(documents.get_id(document));
    let count = count_relevant(&ranker, is_judged);
    let expected = [CountEstimate { count, low: count, high: count }, CountEstimate::default()];
    assert_eq!(estimator.estimate_groups(2, |document| is_judged(document).then_some(0)), expected);
    assert_eq!(estimator.estimate_groups(1, |_| Some(0)), [estimator.get_total()]);
    let expected_count: f32 =
        documents.get_all().iter().map(|document| estimator.get_probability(document)).sum();
    assert!(estimator.get_total().contains(expected_count as usize));
}

#[test]
fn counts_marked_documents_as_known_and_never_samples_them() {
    let documents = SAMPLE_DISTILLER.get_model().get_documents();
    let unmarked = build_sample_ranker("soup,oven");
    let marked_range = documents.get_split_range(Split::Test).take_prefix(100);
    let mut definition = define_topic("soup,oven");
    for document in marked_range.iter() {
        definition.marks.insert(documents.get_id(document).into(), is_food(&unmarked, document));
    }
    let ranker = build_ranker(&SAMPLE_DISTILLER, &definition);
    let check = simulate_check(&ranker, 0, 50);
    assert!(check.iter_judgements().all(|(id, _)| !definition.marks.contains_key(id)));
    let estimator = check.estimate_counts(&ranker).unwrap().unwrap();
    let count = count_relevant(&ranker, |document| marked_range.contains(document));
    let estimates = estimator.estimate_groups(1, |document| marked_range.contains(document).then_some(0));
    assert_eq!(
        (estimator.get_judged_count(), estimates[0]),
        (50, CountEstimate { count, low: count, high: count })
    );
}

#[test]
fn estimates_from_one_class_but_not_from_skipped_documents() {
    let ranker = build_sample_ranker("soup");
    let mut check = Check::default();
    check.skip_document(&ranker, check.sample_document(&ranker).unwrap().unwrap()).unwrap();
    assert!(check.estimate_counts(&ranker).unwrap().is_none());
    for _ in 0..60 {
        check.judge_document(&ranker, check.sample_document(&ranker).unwrap().unwrap(), false).unwrap();
    }
    let total = check.estimate_counts(&ranker).unwrap().unwrap().get_total();
    assert!(total.low == 0 && (1..60).contains(&total.high), "{total:?}");
}

#[test]
fn projects_judgement_count_that_halves_interval() {
    let ranker = build_ranker(&build_distiller(NOISY_CORPUS.generate_documents(6000)), &define_topic("soup"));
    let compute_width_ratio = |seed| {
        let estimator = simulate_estimator(&ranker, seed, 40);
        let later = simulate_estimator(&ranker, seed, 40 + estimator.count_judgements_to_halve().unwrap());
        later.get_total().get_width() as f64 / estimator.get_total().get_width() as f64
    };
    assert_close((0..16).map(compute_width_ratio).sum::<f64>() / 16.0, 0.5, 0.12);
    let exhausted = simulate_estimator(&build_sample_ranker("soup"), 0, 250);
    assert_eq!(exhausted.count_judgements_to_halve(), None);
}

#[test]
fn finds_threshold_at_which_matches_equal_estimate() {
    let ranker = build_sample_ranker("soup,oven");
    let estimator = simulate_estimator(&ranker, 0, 60);
    let scored = ranker.score_documents(ranker.get_model().get_documents().get_all()).unwrap();
    let match_count = scored.with_threshold(estimator.get_matching_threshold()).count_matches();
    assert!(match_count.abs_diff(estimator.get_total().count) <= 1);
}

#[test]
fn finds_nearest_match_count_with_ties_and_filters() {
    let filtered_key = Score { value: 9.0, is_filtered_out: true }.to_ranking_key();
    let keys = vec![3.0, 1.0, 1.0, 1.0, filtered_key, 0.0];
    let scored = ScoredDocuments::new(DocumentRange::new(0..keys.len()), keys, Decision::new(0.0));
    let counts = [0, 1, 2, 3, 4, 5, 9]
        .map(|count| scored.with_threshold(scored.find_threshold(count)).count_matches());
    assert_eq!(counts, [0, 1, 1, 4, 4, 5, 5]);
}
