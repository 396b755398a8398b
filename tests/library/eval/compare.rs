//! Comparison, overlap and stability.

use tdcs::eval::{Stability, compare_topics, compute_overlap, compute_stability};
use tdcs::ids::DocumentIndex;
use tdcs::topic::Definition;

use crate::common::{SAMPLE_DISTILLER, assert_close, build_ranker, compute_all_scores, define_topic};

fn find_matches(definition: &Definition) -> Vec<DocumentIndex> {
    let documents = SAMPLE_DISTILLER.get_model().get_documents().get_all();
    build_ranker(&SAMPLE_DISTILLER, definition).score_documents(documents).unwrap().iter_matches().collect()
}

fn compute_keyword_stability(keywords: &str) -> Option<Stability> {
    compute_stability(&SAMPLE_DISTILLER, &SAMPLE_DISTILLER.distill(&define_topic(keywords)).unwrap()).unwrap()
}

#[test]
fn lists_terms_and_documents_gained_and_lost() {
    let distill_topic = |keywords| {
        SAMPLE_DISTILLER.distill(&Definition { delta: Some(0), ..define_topic(keywords) }).unwrap()
    };
    let pinned = distill_topic("engines,helmet");
    let live = distill_topic("engine,sedan,-helmet");
    let comparison = compare_topics(&pinned, &live).unwrap();
    assert_eq!(comparison.terms_gained, ["sedan", "-helmet"]);
    assert_eq!(comparison.terms_lost, ["helmet"]);

    let before = find_matches(&pinned.definition);
    let after = find_matches(&live.definition);
    let live_scores = compute_all_scores(&live.build_final_ranker().unwrap());
    assert!(comparison.documents_gained.is_sorted_by(|&a, &b| live_scores[a] >= live_scores[b]));
    for (mut actual, left, right) in
        [(comparison.documents_gained, &after, &before), (comparison.documents_lost, &before, &after)]
    {
        actual.sort_unstable();
        assert_eq!(actual, Vec::from_iter(left.iter().copied().filter(|document| !right.contains(document))));
        assert!(!actual.is_empty() && actual.len() + comparison.shared_document_count == left.len());
    }
}

#[test]
fn counts_shared_matches_of_each_pair() {
    let definitions = ["sedan,engine", "helmet,engine", "soup", "zebra"].map(define_topic);
    let rankers = definitions.each_ref().map(|definition| build_ranker(&SAMPLE_DISTILLER, definition));
    let overlap = compute_overlap(&rankers).unwrap();
    let matches = definitions.each_ref().map(find_matches);
    for (row, left) in overlap.shared_counts.iter().zip(&matches) {
        assert_eq!(
            *row,
            matches.each_ref().map(|right| left.iter().filter(|document| right.contains(document)).count())
        );
    }
    assert!(overlap.get_shared_fraction(0, 1) > overlap.get_shared_fraction(0, 2));
    assert_eq!(overlap.get_shared_fraction(3, 0), 0.0);
}

#[test]
fn computes_stability_as_fraction_of_retained_matches() {
    let stability = compute_keyword_stability("soup,guitar").unwrap();
    let full = define_topic("soup,guitar");
    let reduced = Definition { delta: Some(full.get_delta()), ..define_topic("guitar") };
    let scores = compute_all_scores(&build_ranker(&SAMPLE_DISTILLER, &reduced));
    let matches = find_matches(&full);
    let mut ranking = Vec::from_iter((0..scores.len()).map(DocumentIndex::new));
    ranking.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    let retained_count =
        ranking[..matches.len()].iter().filter(|document| matches.contains(document)).count();
    let without_soup = stability.ablations.iter().find(|ablation| ablation.keyword_index == 0).unwrap();
    assert_close(without_soup.retention, retained_count as f64 / matches.len() as f64, 0.01);
    let coherent = compute_keyword_stability("soup,oven,bread,garlic").unwrap();
    assert!(coherent.mean_retention > stability.mean_retention + 0.1);
}

#[test]
fn omits_stability_without_two_known_positive_keywords() {
    for keywords in ["soup", "soup,zebra", "soup,-car"] {
        assert_eq!(compute_keyword_stability(keywords), None, "{keywords}");
    }
}
