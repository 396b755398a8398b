//! Word segmentation, against known answers and a brute-force search.

use serde_json::json;

use super::{Segmenter, TokenVocabulary};

fn parse_segmenter(model: serde_json::Value) -> Segmenter {
    let json = json!({"normalizer": {"lowercase": true, "strip_accents": null}, "model": model}).to_string();
    Segmenter::new(TokenVocabulary::parse(json.as_bytes()).unwrap())
}

#[test]
fn matches_longest_word_pieces_first() {
    let vocab = json!({"leg": 0, "le": 1, "##room": 2, "##g": 3, "##s": 4, "cafe": 5, "c": 6, "+": 7});
    let segmenter = parse_segmenter(json!({"type": "WordPiece", "vocab": vocab}));
    assert_eq!(segmenter.segment_word("legrooms"), [0, 2, 4]);
    assert_eq!(segmenter.segment_word("cafés"), [5, 4]);
    assert_eq!(segmenter.segment_word("c++"), [6, 7, 7]);
    assert!(segmenter.segment_word("legx").is_empty() && segmenter.segment_word("ж").is_empty());
}

#[test]
fn finds_most_probable_unigram_segmentation() {
    fn find_best_score(text: &str, vocab: &[(&str, f32)]) -> f32 {
        let scores = vocab
            .iter()
            .filter_map(|(token, score)| Some(score + find_best_score(text.strip_prefix(token)?, vocab)));
        scores.fold(if text.is_empty() { 0.0 } else { f32::NEG_INFINITY }, f32::max)
    }
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..50 {
        let vocab = ["▁", "a", "ü", "▁a", "aü", "üa", "aa", "üüa", "▁üa"]
            .map(|token| (token, -1.0 - 5.0 * random.f32()));
        let word: String = (0..random.usize(1..9)).map(|_| ['a', 'ü'][random.usize(..2)]).collect();
        let token_ids = parse_segmenter(json!({"type": "Unigram", "vocab": vocab})).segment_word(&word);
        assert_eq!(String::from_iter(token_ids.iter().map(|&id| vocab[id].0)), format!("▁{word}"));
        let score: f32 = token_ids.iter().map(|&id| vocab[id].1).sum();
        assert!((score - find_best_score(&format!("▁{word}"), &vocab)).abs() < 1e-4);
    }
}

#[test]
fn rejects_other_tokenizer_types() {
    let json = json!({"model": {"type": "BPE", "vocab": {}}}).to_string();
    assert!(TokenVocabulary::parse(json.as_bytes()).unwrap_err().to_string().contains("BPE"));
}
