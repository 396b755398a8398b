//! Long documents through `build`, `distill` and `score`, and simulated blind checks through `eval`.

use serde_json::json;

use crate::common::{CITY_CORPUS, TestDirectory};
use crate::support::to_number;

const DOCUMENT_COUNT: usize = 6;

/// With `long.jsonl` and the topic `water.ron`. Returns the texts, which have no line breaks.
fn create_long_corpus(directory: &TestDirectory) -> Vec<String> {
    let parts = CITY_CORPUS.generate_documents(DOCUMENT_COUNT * 300);
    let join_parts = |parts: &[tdcs::Document]| {
        let mut sentences =
            Vec::from_iter(parts.iter().map(|part| (&part.labels, format!("Élan {}.", part.text))));
        sentences.sort();
        Vec::from_iter(sentences.into_iter().map(|(_, sentence)| sentence)).join(" ")
    };
    let texts = Vec::from_iter(parts.chunks(300).map(join_parts));
    let lines = texts
        .iter()
        .enumerate()
        .map(|(row, text)| format!("{}\n", json!({"id": row, "year": 1990 + row, "text": text})));
    directory.write_file("long.jsonl", String::from_iter(lines));
    directory.run_command("distill long.jsonl -k leak,pipe --name water -o water.ron");
    texts
}

#[test]
fn reports_whole_documents_and_rebuilds_from_model() {
    let directory = TestDirectory::new();
    create_long_corpus(&directory);
    let automatic = directory.run_json("build long.jsonl -o long.tdcs");
    let shorter = directory.run_json("build long.tdcs --passage-words 50 -o shorter.tdcs");
    let whole = directory.run_json("build long.tdcs --passage-words none -o whole.tdcs");
    assert!([&automatic, &shorter, &whole].iter().all(|report| report["documents"] == DOCUMENT_COUNT));
    assert!(
        to_number(&shorter["passages"]) > 2.0 * to_number(&automatic["passages"])
            && whole["passages"].is_null()
    );
    assert_eq!(
        directory.run_command("score -t water.ron long.tdcs"),
        directory.run_command("score -t water.ron long.jsonl")
    );
}

#[test]
fn writes_passages_that_agree_with_document_rows() {
    let directory = TestDirectory::new();
    let texts = create_long_corpus(&directory);
    let passages = directory.run_json_lines("score -t water.ron long.jsonl --passages --keep-columns");
    let rows = directory.run_json_lines("score -t water.ron long.jsonl");
    let is_match = |row: &&serde_json::Value| row["matches"] == json!(["water"]);
    for (row, text) in rows.iter().zip(texts) {
        let own = Vec::from_iter(passages.iter().filter(|passage| passage["id"] == row["id"]));
        let characters = Vec::from_iter(text.chars());
        for passage in &own {
            let range = to_number(&passage["start"]) as usize..to_number(&passage["end"]) as usize;
            assert_eq!(passage["text"], String::from_iter(&characters[range]));
            assert!(passage["text"].as_str().unwrap().ends_with('.'));
            assert!(passage["year"].is_number() && passage.get("input_text").is_none());
        }
        let summary = &row["best_passage"]["water"];
        let best = own[to_number(&summary["passage"]) as usize - 1];
        assert!(
            ["start", "end", "text"].iter().all(|key| summary[key] == best[key])
                && row["scores"] == best["scores"]
        );
        let share = own.iter().copied().filter(is_match).count() as f64 / own.len() as f64;
        assert!(0.0 < share && share < 0.6 && (to_number(&summary["share"]) - share).abs() < 1e-6);
    }
    let report = directory.run_json("distill long.jsonl -k leak,pipe");
    assert_eq!(report["matches"], DOCUMENT_COUNT);
    assert_eq!(report["passage_matches"], passages.iter().filter(is_match).count());

    let table = directory.run_csv("score -t water.ron long.jsonl --passages --format csv");
    assert_eq!(table[0], ["id", "passage", "start", "end", "text", "water", "matches"]);
    assert_eq!(table.len(), passages.len() + 1);
    let table = directory.run_csv("score -t water.ron long.jsonl --format csv");
    assert_eq!(table[0], ["id", "water", "matches", "water_share", "water_passage"]);
    assert_eq!(rows[0]["best_passage"]["water"]["text"], table[1][4]);
}

#[test]
fn numbers_duplicate_documents_and_not_their_passages() {
    let directory = TestDirectory::new();
    let line = json!({"text": create_long_corpus(&directory)[0]});
    directory.write_file("twice.jsonl", format!("{line}\n{line}\n"));
    let list_ids = |flags| {
        let rows = directory.run_json_lines(&format!("score -t water.ron twice.jsonl {flags}"));
        let mut ids = Vec::from_iter(rows.into_iter().map(|row| row["id"].clone()));
        ids.dedup();
        ids
    };
    assert_eq!(list_ids("--passages"), list_ids(""));
}

#[test]
fn measures_count_intervals() {
    let directory = TestDirectory::with_corpus();
    directory.write_file("trials.jsonl", r#"{"label": "water", "keywords": ["leak", "pipe"]}"#);
    let report = directory.run_json("eval corpus.jsonl --trials trials.jsonl --judgements 20");
    assert!(
        to_number(&report["count_coverage"]) > 0.8 && to_number(&report["count_width_ratio"]) < 1.0,
        "{report}"
    );
    directory.assert_command_fails(
        "eval corpus.jsonl --trials trials.jsonl --judgements 0",
        &["judgements", "at least 1"],
    );
}
