//! Files that an earlier release wrote still load, and give the same scores.
//!
//! The fixtures are never rewritten. They come from `streets.jsonl`, a model-written corpus.

use std::path::PathBuf;

use tdcs::corpus::Split;
use tdcs::{Distiller, Model, Topic};

use super::support::{assert_scorers_agree, find_matching_positions};
use crate::common::{assert_close, define_topic};

fn get_fixture_path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/fixtures", name].iter().collect()
}

fn read_json_lines(name: &str) -> Vec<serde_json::Value> {
    let text = std::fs::read_to_string(get_fixture_path(name)).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn scores_topic_of_each_version_bit_for_bit() {
    for version in [1, 2] {
        let topic = Topic::load(get_fixture_path(&format!("topic-v{version}.ron"))).unwrap();
        let expected = read_json_lines(&format!("topic-v{version}-scores.jsonl"));
        assert_eq!(expected.len(), 16);
        for (document, row) in read_json_lines("streets.jsonl").iter().zip(expected) {
            let score = topic.score(document["text"].as_str().unwrap());
            assert_eq!(score, row["scores"]["water"].as_f64().unwrap() as f32, "{document}");
            assert_eq!(score >= topic.threshold, row["matches"][0] == "water");
        }
    }
}

#[test]
fn opens_version_2_model() {
    let distiller = Distiller::new(Model::open(get_fixture_path("model-v2.tdcs")).unwrap());
    let documents = distiller.get_model().get_documents();
    assert_eq!((documents.len(), documents.get_split_range(Split::Test).len()), (16, 2));
    for row in read_json_lines("streets.jsonl") {
        let document = documents.find_document(row["id"].as_str().unwrap()).unwrap();
        assert_eq!(documents.get_text(document).unwrap(), row["text"]);
    }
    assert_eq!(find_matching_positions(&distiller, "storm drain"), [1, 4]);
    let scores = assert_scorers_agree(&distiller, &define_topic("leak,pipe,flood*"));
    assert!(scores[documents.find_document("s8").unwrap()] > scores[documents.find_document("s16").unwrap()]);
}

#[test]
fn opens_version_1_model() {
    let distiller = Distiller::new(Model::open(get_fixture_path("model-v1.tdcs")).unwrap());
    let documents = distiller.get_model().get_documents();
    let concepts = distiller.get_model().get_concepts();
    assert_eq!((documents.len(), documents.get_split_range(Split::Test).len(), concepts.len()), (16, 2, 7));
    for row in read_json_lines("streets.jsonl") {
        let document = documents.find_document(row["id"].as_str().unwrap()).unwrap();
        assert_eq!(documents.get_text(document).unwrap(), row["text"]);
        assert_eq!(Vec::from_iter(documents.get_document_labels(document)), [row["label"].as_str().unwrap()]);
    }
    assert_eq!(find_matching_positions(&distiller, "storm drain"), [1, 4]);
    assert_close(
        concepts.read_document_vector(documents.find_document("s1").unwrap()).unwrap()[0],
        0.756_165_3,
        1e-6,
    );
    let scores = assert_scorers_agree(&distiller, &define_topic("leak,pipe,flood*"));
    assert!(scores[documents.find_document("s8").unwrap()] > scores[documents.find_document("s16").unwrap()]);
}
