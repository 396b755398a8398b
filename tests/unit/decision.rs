use super::*;

#[test]
fn ranks_filtered_score_last_and_rejects_it() {
    let score = Score { value: 2.5, is_filtered_out: true };
    assert_eq!(score.to_ranking_key(), -997.5);
    assert_eq!(Score::from_ranking_key(-997.5), score);
    assert!(!Decision::new(1.0).is_match(score));
}

#[test]
fn reports_same_matches_from_every_accessor() {
    let range = DocumentRange::new(10..14);
    let scored = ScoredDocuments::new(range, vec![1.0, 0.5, -997.0, 3.0], Decision::new(1.0));
    assert_eq!(scored.to_match_flags(), [true, false, false, true]);
    assert_eq!(Vec::from_iter(scored.iter_matches()), [10, 13].map(DocumentIndex::new));
    assert_eq!(scored.count_matches(), 2);
    assert_eq!(scored.with_threshold(0.0).count_matches(), 3);
    assert_eq!(scored.get_score(DocumentIndex::new(12)), Score { value: 3.0, is_filtered_out: true });
}
