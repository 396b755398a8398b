//! `tdcs export`. tests/opensearch runs its queries in a real engine.

use tdcs::Topic;
use tdcs::topic::{LexicalWeights, WeightedTerm};

use crate::common::TestDirectory;
use crate::support::SESSION;

/// Writes `custom.ron`, with only these weights.
fn write_topic(
    directory: &TestDirectory,
    weights: &[(impl AsRef<str>, f32)],
    required: &[&str],
    excluded: &[&str],
) {
    let mut topic = Topic::load(directory.get_path("water.ron")).unwrap();
    topic.word_weights = Default::default();
    let terms =
        weights.iter().map(|(text, weight)| WeightedTerm { text: text.as_ref().into(), weight: *weight });
    topic.lexical_weights = LexicalWeights(terms.collect());
    topic.definition.required = required.iter().map(|&text| text.into()).collect();
    topic.definition.excluded = excluded.iter().map(|&text| text.into()).collect();
    topic.save(directory.get_path("custom.ron")).unwrap();
}

#[test]
fn lists_same_terms_as_distill() {
    let directory = TestDirectory::with_topics();
    let table = directory.run_csv("export water.ron --to csv");
    assert_eq!(table[0], ["word", "weight"]);
    let report = directory.run_json("distill corpus.jsonl -k leak -k pipe --terms 10");
    let terms = report["terms"].as_array().unwrap();
    let reported =
        terms.iter().map(|term| vec![term["text"].as_str().unwrap().into(), term["weight"].to_string()]);
    assert_eq!(table[1..=10], reported.collect::<Vec<Vec<String>>>());
}

#[test]
fn truncates_dictionary_by_absolute_weight() {
    let directory = TestDirectory::with_topics();
    write_topic(&directory, &[("=cmd", 3.0), ("a, \"b\"", 2.0), ("weak", 1.0), ("bus", -4.0)], &[], &[]);
    assert_eq!(
        directory.run_command("export custom.ron --to csv --terms 3"),
        "word,weight\n'=cmd,3.0\n\"a, \"\"b\"\"\",2.0\nbus,-4.0\n"
    );
}

#[test]
fn escapes_query_syntax_in_keywords() {
    let directory = TestDirectory::with_topics();
    let cases = [
        ("C++", r"c\+\+"),
        ("NOT", "not"),
        ("storm drain", r#""storm drain""#),
        (r#"a "b" c\"#, r#""a \"b\" c\\""#),
        ("title:x OR (y)^9", r#""title:x or (y)^9""#),
        ("a<b", r#""a b""#),
        ("https://example.org", "(*:* -*:*)"),
        ("=organ", "organ"),
        ("*paid", "*paid"),
        ("colo?r", "(colo?r OR color)"),
        ("(bag OR big case) AND lost", r#"(+(bag OR "big case") +lost)"#),
        ("😤", r#""😤""#),
        ("İstanbul", "İstanbul"),
        ("o'bri*", "o'bri*"),
        ("covid-1*", r#"(+"covid-" +1*)"#),
        ("engin*", "engin*"),
        ("big wheel* hub", "(+big +wheel* +hub)"),
        ("水道", r#""水道""#),
    ];
    for (keyword, expected) in cases {
        write_topic(&directory, &[("leak", 1.0)], &[keyword], &[keyword]);
        assert_eq!(
            directory.run_command("export custom.ron --to lucene"),
            format!("+(leak^10.000) +{expected} -{expected}\n")
        );
    }
}

#[test]
fn writes_keywords_verbatim_and_terms_as_surface_forms() {
    let directory = TestDirectory::with_corpus();
    directory.run_command("distill corpus.jsonl -k leaking -o leaking.ron");
    let query = directory.run_command("export leaking.ron --to lucene");
    assert!(query.contains("leaking^") && !query.contains("leak^") && query.contains("valve^"), "{query}");
}

#[test]
fn rewards_absence_of_negative_terms() {
    let directory = TestDirectory::with_topics();
    write_topic(&directory, &[("leak", 4.0), ("pipes", 1.0), ("bus", -1.0), ("faint", 1e-9)], &[], &[]);
    assert_eq!(
        directory.run_command("export custom.ron --to lucene --field my~text"),
        "my\\ text:(+(leak^10.000 OR pipes^2.500) +(*:* OR (*:* -bus)^5.000))\n"
    );
    write_topic(&directory, &[("bus", -1.0)], &[], &[]);
    directory.assert_command_fails("export custom.ron --to lucene", &["positive"]);
}

#[test]
fn limits_clause_count_by_default() {
    let directory = TestDirectory::with_topics();
    let weights: Vec<_> =
        (0..3000).map(|index| (format!("w{index}"), if index % 3 == 0 { -1.0 } else { 1.0 })).collect();
    write_topic(&directory, &weights, &["w1", "big wheel*"], &["bus"]);
    let count_clauses = |flags| {
        let query = directory.run_command(&format!("export custom.ron --to lucene {flags}"));
        query.split_whitespace().filter(|&token| token != "OR").count()
    };
    assert!((990..=1000).contains(&count_clauses("")), "{}", count_clauses(""));
    assert!(count_clauses("--terms 2000") > 2000);
}

#[test]
fn selects_session_topic_by_name() {
    let directory = TestDirectory::with_topics();
    directory.write_file("session.ron", SESSION);
    assert_eq!(
        directory.run_command("export session.ron --name roads --to lucene"),
        directory.run_command("export roads.ron --to lucene")
    );
    directory.assert_command_fails("export session.ron --to lucene", &["water, roads", "--name"]);
}
