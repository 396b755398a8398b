//! The type, field and variant names in topic and session files. serde derives them from Rust names.

use tdcs::session::Session;

use crate::sandbox::Sandbox;

/// Every field has a value other than its default, so that none is skipped when it is written.
const SESSION: &str = r#"Session(
    version: 1,
    corpus: "demo.jsonl",
    fingerprint: "0123456789abcdef0123456789abcdef",
    read: ReadOptions(
        format: Csv, text: ["a"], id: "b", label: "c", split: "d", label_separator: ";", encoding: "utf-8",
        sheet: "e", no_quotes: true,
    ),
    model: ModelOptions(
        space: TopicLength, concepts: 9, penalty: 0.1, language: "english", stop_words: ["a"], sample: 9,
    ),
    current: 1,
    topics: [
        SessionTopic(definition: Definition(name: "a", method: Paper, binary: true), ignore_labels: true),
        SessionTopic(
            definition: Definition(
                name: "b", keywords: ["a"], banned: ["b"], required: ["c"], excluded: ["d"], method: Tdcs,
                lambda: 0.1, delta: 3, threshold: 1.5, marks: {"a": true},
            ),
            label: "a",
            check: Check(seed: 1, judged: {"a": Judgement(relevant: true, weight: 0.5, focus: 0.1)}),
            pinned: Definition(name: "b"),
        ),
    ],
)"#;

/// A type name ends in `(`, a field name in `:` and a variant in `,`.
#[track_caller]
fn assert_has_names(text: &str, expected_names: &str) {
    let tokens: Vec<_> = text.split_inclusive(['(', ':', ',', '[', '{', ' ', '\n']).collect();
    for name in expected_names.split_whitespace() {
        assert!(tokens.contains(&name), "{name} is missing from {text}");
    }
}

fn rewrite_session(sandbox: &Sandbox, text: &str) -> String {
    sandbox.write_file("input.ron", text);
    Session::load(sandbox.get_path("input.ron")).unwrap().save(sandbox.get_path("output.ron")).unwrap();
    sandbox.read_file("output.ron")
}

#[test]
fn keeps_topic_file_names() {
    let sandbox = Sandbox::new();
    sandbox.run_command("distill demo.jsonl -k leak --ban bus --require water --exclude tram -o water.ron");
    assert_has_names(
        &sandbox.read_file("water.ron"),
        "Topic( version: definition: threshold: offset: text: typical_length: literal_weights: word_weights: \
         Definition( name: keywords: banned: required: excluded: method: Tdcs, lambda: delta: \
         Text( tokeniser: language: stop_words: stop_stems: TypicalLength( distinct: total:",
    );
}

#[test]
fn keeps_session_file_names() {
    assert_has_names(
        &rewrite_session(&Sandbox::new(), SESSION),
        "Session( version: corpus: fingerprint: read: model: current: topics: \
         ReadOptions( format: text: id: label: split: label_separator: encoding: sheet: no_quotes: \
         ModelOptions( space: concepts: penalty: language: stop_words: sample: \
         SessionTopic( definition: ignore_labels: check: pinned: \
         Definition( name: keywords: banned: required: excluded: method: binary: lambda: delta: threshold: marks: \
         Check( seed: judged: Judgement( relevant: weight: focus:",
    );
}

#[test]
fn keeps_variant_names() {
    let sandbox = Sandbox::new();
    for (original, variants) in [
        ("Csv", "Jsonl Json Csv Tsv Xlsx Parquet Lines Tar Zip"),
        ("TopicLength", "Smooth Lsi TopicLength"),
        ("Paper", "Tdcs Paper Lsi Vsm Ge"),
    ] {
        for variant in variants.split(' ') {
            let text = SESSION.replace(original, variant).replace("penalty: 0.1,", "");
            assert_has_names(&rewrite_session(&sandbox, &text), &format!("{variant},"));
        }
    }
}
