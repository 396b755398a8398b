//! Blind checks.

use std::assert_matches;

use tdcs::Error;
use tdcs::corpus::Split;
use tdcs::error::EvaluationError;
use tdcs::eval::check::{Check, Estimate, Interval};
use tdcs::ids::DocumentIndex;
use tdcs::stats::{OperatingPoint, RankingMetrics};
use tdcs::topic::{Definition, Ranker};

use crate::common::{
    NOISY_CORPUS, SAMPLE_DISTILLER, assert_close, build_distiller, build_ranker, define_topic,
};

pub fn build_sample_ranker(keywords: &str) -> Ranker {
    build_ranker(&SAMPLE_DISTILLER, &define_topic(keywords))
}

pub fn is_food(ranker: &Ranker, document: DocumentIndex) -> bool {
    ranker.get_model().get_documents().get_document_labels(document).eq(["food"])
}

/// A check with up to `max_count` documents sampled with `ranker` and judged by the label "food".
pub fn simulate_check(ranker: &Ranker, seed: u64, max_count: usize) -> Check {
    let mut check = Check::from_seed(seed);
    for _ in 0..max_count {
        let Some(document) = check.sample_document(ranker).unwrap() else { break };
        check.judge_document(ranker, document, is_food(ranker, document)).unwrap();
    }
    check
}

fn estimate_metrics(check: &Check, ranker: &Ranker) -> Estimate {
    check.estimate_metrics(ranker).unwrap().unwrap()
}

#[derive(Clone, Copy, Debug)]
enum Metric {
    Auc,
    Precision,
    Recall,
}

impl Metric {
    const ALL: [Self; 3] = [Self::Auc, Self::Precision, Self::Recall];

    fn compute_true_value(self, ranker: &Ranker) -> f64 {
        let test = ranker.get_model().get_documents().get_split_range(Split::Test);
        let scored = ranker.score_documents(test).unwrap();
        let labels = Vec::from_iter(test.iter().map(|document| is_food(ranker, document)));
        let point = OperatingPoint::from_matches(scored.get_threshold(), scored.to_match_flags(), &labels);
        match self {
            Self::Auc => RankingMetrics::new(scored.get_ranking_keys(), &labels).unwrap().compute_auc(),
            Self::Precision => point.precision,
            Self::Recall => point.recall,
        }
    }

    fn get_interval(self, estimate: &Estimate) -> Interval {
        match self {
            Self::Auc => estimate.auc,
            Self::Precision => estimate.precision,
            Self::Recall => estimate.recall,
        }
    }
}

#[test]
fn samples_test_documents_across_ranking_without_replacement() {
    let ranker = build_sample_ranker("soup,oven");
    let documents = SAMPLE_DISTILLER.get_model().get_documents();
    let scored = ranker.score_documents(documents.get_split_range(Split::Test)).unwrap();
    let keys = scored.get_ranking_keys();
    let mut quartile_counts = [0; 4];
    for (id, _) in simulate_check(&ranker, 0, 60).iter_judgements() {
        let document = documents.find_document(id).unwrap();
        assert_eq!(documents.get_split(document), Split::Test);
        let rank = keys.iter().filter(|key| **key > scored.get_ranking_key(document) + 1e-5).count();
        quartile_counts[4 * rank / keys.len()] += 1;
    }
    assert_eq!(quartile_counts.iter().sum::<usize>(), 60);
    assert!(quartile_counts[3] >= 4 && quartile_counts[0] > 2 * quartile_counts[3], "{quartile_counts:?}");
}

#[test]
fn estimates_exact_metrics_when_every_document_is_judged() {
    let check = simulate_check(&build_sample_ranker("soup,oven"), 0, usize::MAX);
    let filtered = Definition { required: vec!["today".into()], ..define_topic("bread") };
    let mut rankers = Vec::from(["soup,oven", "guitar", "zebra"].map(build_sample_ranker));
    rankers.push(build_ranker(&SAMPLE_DISTILLER, &filtered));
    rankers.push(SAMPLE_DISTILLER.distill(&define_topic("soup")).unwrap().build_keyword_ranker().unwrap());
    for ranker in &rankers {
        let estimate = estimate_metrics(&check, ranker);
        for metric in Metric::ALL {
            let interval = metric.get_interval(&estimate);
            assert_close(interval.value, metric.compute_true_value(ranker), 1e-9);
            assert!(interval.high - interval.low < 0.0011);
        }
    }
}

#[test]
fn covers_true_values_before_and_after_edit() {
    let sampling_ranker = build_sample_ranker("soup,oven");
    let checks = Vec::from_iter((0..50).map(|seed| simulate_check(&sampling_ranker, seed, 60)));
    for (keywords, max_width) in [("soup,oven", 0.2), ("bread,rocket", 0.3), ("guitar", 0.4)] {
        let ranker = build_sample_ranker(keywords);
        let estimates = Vec::from_iter(checks.iter().map(|check| estimate_metrics(check, &ranker)));
        for metric in Metric::ALL {
            let expected = metric.compute_true_value(&ranker);
            let intervals = estimates.iter().map(|estimate| metric.get_interval(estimate));
            let covered_count =
                intervals.filter(|interval| (interval.low..=interval.high).contains(&expected)).count();
            assert!(covered_count >= 38, "{keywords}, {metric:?}: {covered_count} of 50");
        }
        let width = estimates.iter().map(|estimate| estimate.auc.high - estimate.auc.low).sum::<f64>() / 50.0;
        assert!(width < max_width, "{keywords}: {width}");
    }
}

#[test]
fn corrects_sampling_bias_for_constant_ranker() {
    // With equal scores, only the importance weights show that the sample favored relevant documents.
    let sampling_ranker = build_sample_ranker("soup,oven");
    let constant = build_sample_ranker("zebra").with_threshold(Some(-1.0));
    let checks = (0..20).map(|seed| simulate_check(&sampling_ranker, seed, 40));
    let total: f64 = checks.map(|check| estimate_metrics(&check, &constant).precision.value).sum();
    assert_close(total / 20.0, Metric::Precision.compute_true_value(&constant), 0.04);
}

#[test]
fn trades_precision_for_recall_at_equal_auc_when_threshold_changes() {
    let ranker = build_sample_ranker("soup,oven").with_threshold(Some(1.0));
    let check = simulate_check(&ranker, 0, 60);
    let low = estimate_metrics(&check, &ranker.with_threshold(Some(0.0)));
    let high = estimate_metrics(&check, &ranker.with_threshold(Some(1.5)));
    assert_close(low.auc.value, high.auc.value, 0.01);
    assert!(low.precision.value < high.precision.value && low.recall.value > high.recall.value);
    let curve = estimate_metrics(&check, &ranker).curve;
    assert!(curve.is_sorted_by(|a, b| a.threshold > b.threshold && a.recall <= b.recall));
    assert_close(curve[curve.len() - 1].false_positive_rate, 1.0, 1e-9);
}

#[test]
fn skips_and_corrects_judgements_and_requires_both_classes() {
    let ranker = build_sample_ranker("soup");
    let mut check = Check::default();
    let [_, _, last] = [None, Some(true), Some(true)].map(|judgement| {
        let document = check.sample_document(&ranker).unwrap().unwrap();
        assert_eq!(check.sample_document(&ranker).unwrap(), Some(document));
        match judgement {
            Some(is_relevant) => check.judge_document(&ranker, document, is_relevant).unwrap(),
            None => check.skip_document(&ranker, document).unwrap(),
        }
        document
    });
    assert_eq!(check.estimate_metrics(&ranker).unwrap(), None);
    check.judge_document(&ranker, last, false).unwrap();
    let estimate = estimate_metrics(&check, &ranker);
    assert_eq!((estimate.judged_count, estimate.relevant_count, check.get_judgements().len()), (2, 1, 3));
    assert!(estimate.auc.high - estimate.auc.low > 0.1);
    assert_matches!(
        check.judge_document(&ranker, DocumentIndex::new(0), true),
        Err(Error::Evaluation(EvaluationError::NotInTestSplit { document: 0 }))
    );
}

#[test]
fn keeps_judgements_after_round_trip_and_corpus_growth() {
    let check = simulate_check(&build_sample_ranker("soup"), 3, 40);
    let text = ron::to_string(&check).unwrap();
    assert_eq!(ron::from_str::<Check>(&text).unwrap(), check);
    assert!(ron::from_str::<Check>(&text.replace("weight:", "weight:-")).is_err());
    let ranker = build_ranker(&build_distiller(NOISY_CORPUS.generate_documents(1800)), &define_topic("soup"));
    assert_eq!(estimate_metrics(&check, &ranker).judged_count, 40);
}
