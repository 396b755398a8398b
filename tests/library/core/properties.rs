//! Seeded properties of the tokenizer, the keyword syntax and the stored formats.

use fastrand::Rng;
use tdcs::corpus::Document;
use tdcs::ids::DocumentIndex;
use tdcs::model::{Model, ModelOptions};
use tdcs::text::{Analyzer, Language, Pattern, find_token_spans};
use tdcs::topic::{Definition, Distiller, Explainer, Keyword};

use super::support::{assert_scorers_agree, round_trip_topic};
use crate::common::{TestDirectory, assert_close, build_model, build_ranker};

const FRAGMENTS: [&str; 56] = [
    " AND ",
    " OR ",
    "=",
    "?",
    "<b>",
    "&eacute;",
    "학",
    "น้ำ",
    "car",
    "Engines",
    "the",
    "C",
    "++",
    "#",
    ".",
    "NET",
    "5G",
    "19",
    "é",
    "e\u{301}",
    "ß",
    "İ",
    "Σ",
    "ﬁ",
    "книги",
    "地",
    "铁",
    "の",
    "コン",
    "ｺ",
    "½",
    "²",
    "™",
    "ª",
    "ŉ",
    "🙂",
    "\u{ad}",
    "\u{200d}",
    "\u{202e}",
    "’",
    "'",
    "\"",
    "“",
    "\\",
    "-",
    "−",
    "*",
    ":",
    ":0.5",
    ",",
    ";",
    " ",
    " ",
    " ",
    "\r\n",
    "\0",
];

fn generate_text(rng: &mut Rng, max_fragment_count: usize) -> String {
    (0..rng.usize(..=max_fragment_count)).map(|_| FRAGMENTS[rng.usize(..FRAGMENTS.len())]).collect()
}

#[test]
fn finds_ordered_spans_at_any_alignment() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..2000 {
        let text = generate_text(&mut rng, 80);
        let token_spans = find_token_spans(&text);
        assert!(
            token_spans.is_sorted_by_key(|span| span.start) && token_spans.is_sorted_by_key(|span| span.end),
            "{text:?}"
        );
        for word in token_spans.iter().map(|span| &text[span.clone()]) {
            assert!(word.contains(char::is_alphanumeric) || word.starts_with('🙂'), "{text:?}");
            assert!(!word.contains(char::is_whitespace) || word.contains(['-', '\u{ad}']), "{text:?}");
        }
        for (index, _) in
            text.match_indices(|character: char| character.is_ascii_alphanumeric() && character != 'b')
        {
            assert!(token_spans.iter().any(|span| span.contains(&index)), "{text:?} at {index}");
        }
        let shift = rng.usize(..64);
        let shifted = find_token_spans(&(" ".repeat(shift) + &text));
        assert!(shifted.iter().map(|span| span.start - shift..span.end - shift).eq(token_spans), "{text:?}");
    }
}

#[test]
fn matches_every_word_as_own_keyword() {
    let mut rng = Rng::with_seed(2);
    let analyzer = Analyzer::new(Language::ENGLISH, &[]);
    for _ in 0..1000 {
        let text = generate_text(&mut rng, 12);
        for span in find_token_spans(&text) {
            assert!(
                Pattern::new(&text[span.clone()], &analyzer).find_matches(&text, &analyzer).contains(&span),
                "{text:?} {span:?}"
            );
        }
    }
}

#[test]
fn parses_documented_keyword_syntax() {
    let cases = [
        ("car", "car", 1.0, false),
        (" car:0,5 ", "car", 0.5, false),
        ("−bike:.25", "bike", 0.25, true),
        ("world   cup", "world cup", 1.0, false),
        ("engin*", "engin*", 1.0, false),
        ("\"16:9\"", "16:9", 1.0, false),
    ];
    for (input, text, confidence, is_negative) in cases {
        assert_eq!(
            Keyword::parse_list(input).unwrap(),
            [Keyword { text: text.into(), confidence, is_negative }]
        );
    }
    for input in ["", "-", "car:0", "car:1.5", "car:-1", "car *"] {
        assert!(input.parse::<Keyword>().is_err(), "{input}");
    }
}

#[test]
fn round_trips_random_keywords() {
    let mut rng = Rng::with_seed(3);
    let mut keyword_count = 0;
    for _ in 0..20_000 {
        let Ok(keywords) = Keyword::parse_list(&generate_text(&mut rng, 8)) else { continue };
        let formatted = Vec::from_iter(keywords.iter().map(Keyword::to_string)).join(", ");
        assert_eq!(Keyword::parse_list(&formatted).unwrap(), keywords, "{formatted:?}");
        keyword_count += keywords.len();
    }
    assert!(keyword_count > 10_000);
}

struct RandomCorpus {
    documents: Vec<Document>,
    model: Model,
}

fn generate_corpus(rng: &mut Rng) -> RandomCorpus {
    let generate_document = |index| Document {
        labels: vec![generate_text(rng, 2)],
        ..Document::new(format!("{index}_{}", generate_text(rng, 2)), generate_text(rng, 40))
    };
    let documents: Vec<Document> = (0..60).map(generate_document).collect();
    let language = rng.choice(["english", "turkish", "russian", "none"]).unwrap().parse().ok();
    let options = ModelOptions { language, stop_words: vec![generate_text(rng, 3)], ..Default::default() };
    RandomCorpus { model: build_model(documents.clone(), &options).unwrap(), documents }
}

#[test]
fn round_trips_random_documents_through_model_file() {
    let mut rng = Rng::with_seed(4);
    let directory = TestDirectory::new();
    for _ in 0..20 {
        let RandomCorpus { documents, model: built } = generate_corpus(&mut rng);
        built.save(directory.get_path("model")).unwrap();
        let model = Model::open(directory.get_path("model")).unwrap();
        assert_eq!((model.get_analyzer(), model.get_options()), (built.get_analyzer(), built.get_options()));
        let stored = model.get_documents();
        for (position, Document { id, text, labels, .. }) in documents.iter().enumerate() {
            let index = stored.find_document(id).unwrap();
            assert_eq!(
                (stored.get_corpus_position(index), stored.get_text(index).unwrap()),
                (position, text.as_str())
            );
            assert!(stored.get_document_labels(index).eq(labels));
        }
    }
}

#[test]
fn round_trips_scores_and_explains_random_topics() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..40 {
        let RandomCorpus { documents, model } = generate_corpus(&mut rng);
        let definition = Definition {
            name: generate_text(&mut rng, 5),
            keywords: (0..5).filter_map(|_| generate_text(&mut rng, 2).parse().ok()).collect(),
            banned: vec![generate_text(&mut rng, 1)],
            excluded: vec![generate_text(&mut rng, 2)],
            lambda: Some(rng.f32() / 2.0),
            marks: documents
                .iter()
                .take(rng.usize(..4))
                .map(|document| (document.id.clone(), rng.bool()))
                .collect(),
            ..Definition::default()
        };
        let distiller = Distiller::new(model);
        assert_eq!(
            round_trip_topic(&distiller, &definition),
            distiller.distill(&definition).unwrap().topic().unwrap()
        );
        let ranker = build_ranker(&distiller, &definition);
        let mut explainer = Explainer::new(&ranker).unwrap();
        for (document, score) in assert_scorers_agree(&distiller, &definition).into_iter().enumerate() {
            let text = distiller.get_model().get_documents().get_text(DocumentIndex::new(document)).unwrap();
            assert_close(explainer.explain_text(text).compute_score().to_ranking_key(), score, 2e-3);
        }
    }
}
