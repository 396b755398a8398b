//! What `build`, `distill` and `eval` report.

use serde_json::json;

use crate::common::TestDirectory;
use crate::support::{DOCUMENT_COUNT, generate_corpus, to_number};

#[test]
fn builds_identical_model_each_time() {
    let directory = TestDirectory::with_corpus();
    for space in ["smooth", "lsi"] {
        let report =
            directory.run_json(&format!("build corpus.jsonl -o a.tdcs --space {space} --concepts 6"));
        assert_eq!([&report["documents"], &report["terms"], &report["concepts"]], [DOCUMENT_COUNT, 39, 6]);
        directory.run_command(&format!("build corpus.jsonl -o b.tdcs --space {space} --concepts 6"));
        assert!(directory.read_file("a.tdcs") == directory.read_file("b.tdcs"));
    }
    assert!(
        to_number(&directory.run_json("build corpus.jsonl -o a.tdcs --space topic-length")["concepts"])
            >= 1.0
    );
    assert_eq!(directory.run_json("build corpus.jsonl -o a.tdcs --sample 100")["documents"], 100);
}

#[test]
fn reports_terms_rounds_and_unknown_keywords() {
    let directory = TestDirectory::with_corpus();
    let command = "distill corpus.jsonl -k leak -k pipe:0.5 -k -bench -k pothoel --lambda 0.1 --delta 2";
    let report = directory.run_json(&format!("{command} --label water"));
    assert_eq!(report["unknown"], json!(["pothoel"]));
    assert!(to_number(&report["auc"]) > 0.95 && to_number(&report["concepts"]) >= 1.0, "{report}");
    let terms = report["terms"].as_array().unwrap();
    assert!(
        terms.iter().any(|term| term["text"] == "valve"),
        "expected the surface form, not the stem: {report}"
    );
    assert!(terms.is_sorted_by(|a, b| to_number(&a["weight"]) >= to_number(&b["weight"])));
    let first = &report["iterations"][0];
    assert!(to_number(&first["concepts"]) >= 1.0 && to_number(&first["auc"]) > 0.5, "{first}");
    assert_eq!(first["added"].as_array().unwrap().len(), 2);

    assert_eq!(directory.run_json(command).get("auc"), Some(&json!(null)));
    assert!(directory.run_capturing_stderr(command).stderr.contains("did you mean pothole"));
}

#[test]
fn distills_from_model_without_corpus() {
    let directory = TestDirectory::with_corpus();
    let from_corpus = directory.run_json("distill corpus.jsonl -k leak --label water");
    directory.run_command("build corpus.jsonl -o model.tdcs");
    std::fs::remove_file(directory.get_path("corpus.jsonl")).unwrap();
    assert_eq!(directory.run_json("distill model.tdcs -k leak --label water"), from_corpus);
}

#[test]
fn averages_trials_with_unknown_keywords_as_chance() {
    let directory = TestDirectory::with_corpus();
    let known = json!({"label": "water", "keywords": ["leak", "pipe"]});
    directory.write_file("one.jsonl", format!("{known}\n"));
    directory
        .write_file("two.jsonl", format!("{known}\n{}\n", json!({"label": "roads", "keywords": ["zzz"]})));
    let one = directory.run_json("eval corpus.jsonl --trials one.jsonl");
    let two = directory.run_json("eval corpus.jsonl --trials two.jsonl");
    assert_eq!([&one["trials"], &two["trials"]], [1, 2]);
    assert!((to_number(&two["auc"]) - (to_number(&one["auc"]) + 0.5) / 2.0).abs() < 1e-6);

    for flags in ["--method paper", "--method lsi", "--method vsm", "--method ge"] {
        let report = directory.run_json(&format!("eval corpus.jsonl --trials one.jsonl {flags}"));
        for key in ["auc", "auc_first", "ap", "f1"] {
            assert!((0.0..=1.0).contains(&to_number(&report[key])), "{flags}: {report}");
        }
        assert!(report["concepts"].is_number() && report != one, "{flags}: {report}");
    }
    assert!(to_number(&directory.run_json("eval corpus.jsonl --trials one.jsonl --marks 5")["auc"]) > 0.95);
}

#[test]
fn warns_about_skipped_files_in_every_command() {
    let directory = TestDirectory::with_topics();
    for (index, line) in generate_corpus(30).lines().enumerate() {
        directory.write_file(&format!("notes/{index}.txt"), line.rsplit(':').next().unwrap());
    }
    assert_eq!(directory.run_capturing_stderr("distill notes -k leak").stderr.matches("skipped").count(), 0);
    directory.write_file("notes/scan.pdf", b"%PDF-1.4\n\0");
    // The first finds its model in the cache, and the second builds one.
    for command in [
        "distill notes -k leak",
        "distill notes -k leak --concepts 4",
        "build notes -o m.tdcs",
        "score -t water.ron notes",
    ] {
        assert_eq!(
            directory.run_capturing_stderr(command).stderr.matches("scan.pdf").count(),
            1,
            "{command}"
        );
    }
}

#[test]
fn splits_rule_flags_and_warns_about_patterns() {
    let directory = TestDirectory::with_corpus();
    let output = directory.run_capturing_stderr(
        "distill corpus.jsonl -k leak,leaks --exclude pipe,zebra --stop-words okapi;the -o leak.ron",
    );
    for fragment in ["\"leak\" and \"leaks\" merge", "excluded \"zebra\"", "stop word \"okapi\""] {
        assert!(output.stderr.contains(fragment), "{}", output.stderr);
    }
    assert_eq!(
        tdcs::Topic::load(directory.get_path("leak.ron")).unwrap().definition.excluded,
        ["pipe", "zebra"]
    );
}
