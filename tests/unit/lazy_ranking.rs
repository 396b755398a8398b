use super::*;

#[test]
fn matches_full_sort_in_any_access_order() {
    let mut random = fastrand::Rng::with_seed(1);
    for document_count in [0, 1, 256, 257, 3000] {
        let scores: Vec<f32> = (0..document_count).map(|_| random.i32(-40..40) as f32 / 8.0).collect();
        let mut expected = Vec::from_iter((0..document_count).map(DocumentIndex::new));
        let ranking = LazyRanking::new(&scores, expected.iter().copied());
        expected.sort_by(|&left, &right| scores[right].total_cmp(&scores[left]));
        for _ in 0..200 {
            let rank = random.usize(..document_count + 2);
            assert_eq!(ranking.get_document(rank), expected.get(rank).copied());
            let min_score = random.i32(-41..41) as f32 / 8.0;
            let expected_count = scores.iter().filter(|&&score| score >= min_score).count();
            assert_eq!(ranking.count_documents(|document| scores[document] >= min_score), expected_count);
        }
    }
}
