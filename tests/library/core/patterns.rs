//! Exact forms, wildcards, operators, acronyms and phrase breaks, in the model and in saved topics alike.

use fastrand::Rng;
use tdcs::text::Pattern;
use tdcs::topic::{Explainer, PatternNotice};
use tdcs::{Definition, Distiller, Document};

use super::support::{assert_matching_positions, assert_scorers_agree, build_in_language, round_trip_topic};
use crate::common::{NOISY_CORPUS, assert_close, build_distiller, build_ranker, define_topic};

fn build_english(texts: &[&str]) -> Distiller {
    build_in_language("english", texts)
}

fn list_notices(distiller: &Distiller, definition: &Definition) -> Vec<PatternNotice> {
    distiller.distill(definition).unwrap().list_pattern_notices()
}

#[test]
fn matches_exact_forms_and_their_capitals() {
    let distiller = build_english(&[
        "Naturalization matters",
        "a nature trail",
        "the Shell station",
        "a shell on the beach",
        "two naturalizations, one trail",
        "nature trails",
    ]);
    assert_matching_positions(
        &distiller,
        &[
            ("naturalization", &[0, 1, 4, 5]),
            ("=naturalization", &[0]),
            ("=Shell", &[2]),
            ("=shell", &[2, 3]),
            ("=She*", &[2]),
            ("=nature trail", &[1]),
            ("=\"nature trails\"", &[5]),
            ("natural =trails", &[5]),
        ],
    );
}

#[test]
fn matches_wildcards_anywhere() {
    let distiller = build_english(&[
        "colour",
        "color",
        "colouur",
        "prepaid",
        "paid",
        "a gentleman",
        "two gentlemen",
        "paying",
    ]);
    assert_matching_positions(
        &distiller,
        &[
            ("colo?r", &[0, 1]),
            ("colo??r", &[0, 1, 2]),
            ("*paid", &[3, 4]),
            ("?paid", &[4]),
            ("gentlem*n", &[5, 6]),
            ("*PA*", &[3, 4, 7]),
            ("two *men", &[6]),
            ("t?o gentlemen", &[6]),
        ],
    );
}

#[test]
fn combines_phrases_with_operators() {
    let distiller = build_english(&[
        "They lost my bag. My bag!",
        "A lost cause",
        "The bag is fine",
        "My suitcase was lost",
        "bag and lost",
        "Portland OR Salem",
    ]);
    assert_matching_positions(
        &distiller,
        &[
            ("bag AND lost", &[0, 4]),
            ("(bag OR suitcase) AND lost", &[0, 3, 4]),
            ("lost cause OR suitcase AND los*", &[1, 3]),
            ("\"bag AND lost\"", &[4]),
            ("OR", &[5]),
        ],
    );
    let ranker = build_ranker(&distiller, &define_topic("bag AND lost"));
    let scores = assert_scorers_agree(&distiller, &define_topic("bag AND lost"));
    let documents = distiller.get_model().get_documents();
    for document in documents.get_all().iter() {
        let explanation =
            Explainer::new(&ranker).unwrap().explain_text(documents.get_text(document).unwrap());
        assert_close(explanation.compute_score().value, scores[document], 2e-3);
    }
}

#[test]
fn matches_emoji_in_any_variant() {
    let distiller = build_english(&[
        "late again😤😤",
        "fine 👍🏽",
        "👍 thanks",
        "I ❤\u{fe0f} it",
        "from 🇫🇷🇩🇪",
        "👩\u{200d}🚒 came",
        "👩 © 2020",
        "&#128548; again",
    ]);
    assert_matching_positions(
        &distiller,
        &[
            ("😤", &[0, 7]),
            ("👍", &[1, 2]),
            ("❤", &[3]),
            ("🇩🇪", &[4]),
            ("🇷🇩", &[]),
            ("👩", &[6]),
            ("again", &[0, 7]),
        ],
    );
}

#[test]
fn distinguishes_acronyms_from_ordinary_words() {
    let distiller = build_english(&[
        "The WHO issued advice",
        "who knows",
        "A PET scan, then two PETs",
        "my pet rabbit",
        "THERE IS A FLOOD IN THE HALL",
        "a flood again",
        "the bill of rights",
        "nhs queues",
        "NHS queues",
    ]);
    assert_matching_positions(
        &distiller,
        &[
            ("WHO", &[0]),
            ("PET", &[2]),
            ("PETs", &[2]),
            ("pet", &[2, 3]),
            ("FLOOD", &[4, 5]),
            ("RABBITS", &[3]),
            ("BILL OF RIGHTS", &[6]),
            ("PET AND SCANS", &[2]),
            ("NHS", &[7, 8]),
        ],
    );
    let expected = [
        PatternNotice::Acronym { word: "PET".into(), document_count: 1 },
        PatternNotice::OrdinaryWord { word: "FLOOD".into() },
    ];
    assert_eq!(list_notices(&distiller, &define_topic("PET, FLOOD")), expected);
}

#[test]
fn reads_capitals_as_emphasis_in_documents_on_same_subject() {
    let mut documents = NOISY_CORPUS.generate_documents(600);
    let has_word = |document: &Document| document.text.split(' ').any(|word| word == "rocket");
    let document_count = documents.iter().filter(|document| has_word(document)).count();
    for document in documents.iter_mut().filter(|document| has_word(document)).step_by(4) {
        document.text = document.text.replace("rocket", "ROCKET");
    }
    let distillation = build_distiller(documents).distill(&define_topic("ROCKET")).unwrap();
    assert!(distillation.build_keyword_reports(0)[0].document_count >= document_count);
}

#[test]
fn gives_no_weight_to_other_forms_of_exact_keyword() {
    let mut documents = NOISY_CORPUS.generate_documents(400);
    documents.extend((0..12).map(|index| Document::new(format!("a{index}"), "a generous donor gave alms")));
    documents.extend((0..12).map(|index| Document::new(format!("b{index}"), "generously")));
    let distiller = build_distiller(documents);
    let loose = round_trip_topic(&distiller, &define_topic("generous"));
    let exact = round_trip_topic(&distiller, &define_topic("=generous"));
    assert!(loose.score("generously") > loose.threshold);
    assert_eq!(exact.score("generously"), exact.offset);
    assert!(exact.score("a generous donor") > exact.threshold);
}

#[test]
fn keeps_phrase_within_clause() {
    let matching = [
        "the bus stop",
        "Bus\r\n  Stops",
        "a bus-stop",
        "<b>bus</b>&nbsp;stop",
        "bus<br>stop",
        "the \"bus\" stop",
        "> bus\n> stop",
    ];
    let other = [
        "Take the bus. Stop here",
        "Take the bus.Stop here",
        "a bus, stop",
        "a bus? Stop",
        "bus\r\n\r\nstop",
        "bus - stop",
        "bus—stop",
        "- bus\n- stop",
        "<li>bus</li><li>stop</li>",
        "bus (stop)",
        "bus https://example.org stop",
    ];
    let texts = [&matching[..], &other, &["St. Ives costs 1,000"]].concat();
    let last = [texts.len() - 1];
    let distiller = build_english(&texts);
    let expected = Vec::from_iter(0..matching.len());
    assert_matching_positions(
        &distiller,
        &[("bus stop", &expected), ("St Ives", &last), ("\"1,000\"", &last)],
    );
}

#[test]
fn joins_word_broken_at_line_end() {
    let distiller = build_english(&[
        "a com-\nplaint",
        "a com- \r\n  plaint",
        "a com\u{ad}\nplaint",
        "A COM-\nPLAINT",
        "a com\u{2010}\nplaints desk",
        "com-\n\nplaint",
        "a long-\nterm plan",
        "anti-\nFrench",
        "longterm",
    ]);
    assert_matching_positions(
        &distiller,
        &[
            ("complaint", &[0, 1, 2, 3, 4]),
            ("a =complaint", &[0, 1, 2, 3]),
            ("complaint desk", &[4]),
            ("plaint", &[5]),
            ("long-term plan", &[6]),
            ("long-term", &[6]),
            ("french", &[7]),
        ],
    );
}

#[test]
fn splits_rule_lists_and_reports_unmatched_rules() {
    let distiller = build_english(&["leak pipe", "leak drain", "leak roof", "leak pipe drain"]);
    let list_passing = |definition: Definition| {
        assert_scorers_agree(&distiller, &definition);
        let mut topic = round_trip_topic(&distiller, &definition);
        topic.definition = definition;
        ["leak pipe", "leak drain", "leak roof", "leak pipe drain"].map(|text| topic.score(text) > -500.0)
    };
    let exclude = |list: &str| Definition { excluded: vec![list.into()], ..define_topic("leak") };
    let require = |list: &str| Definition { required: vec![list.into()], ..define_topic("leak") };
    for list in ["pipe,drain", "pipe; drain", "- pipe\n- drain", "pipe OR drain"] {
        assert_eq!(list_passing(exclude(list)), [false, false, true, false], "{list}");
    }
    assert_eq!(list_passing(require("pipe, drain")), [false, false, false, true]);
    assert_eq!(list_passing(require("pipe OR drain")), [true, true, false, true]);
    assert!(
        distiller.distill(&require("NOT pipe")).is_err() && distiller.distill(&require("-pipe")).is_err()
    );

    let definition = Definition { banned: vec!["roof, tap".into()], ..require("sink") };
    let expected = [
        PatternNotice::UnmatchedRequirement { pattern: "sink".into() },
        PatternNotice::UnmatchedRule { rule: "banned", pattern: "tap".into() },
    ];
    assert_eq!(list_notices(&distiller, &definition), expected);
    let merged = PatternNotice::MergedKeywords { first: "leaked".into(), second: "leak".into() };
    assert_eq!(list_notices(&distiller, &define_topic("leaked, roof, leak")), [merged]);
}

/// The batch search filters words and indexes phrases, and `find_matches` does neither.
#[test]
fn counts_same_matches_in_batch_as_in_single_texts() {
    const WORDS: [&str; 16] = [
        "a",
        "I",
        "it",
        "IT",
        "its",
        "cat",
        "cats",
        "CAT",
        "café",
        "cafe\u{301}",
        "c&aacute;t",
        "ca-\nts",
        "ﬁn",
        "fin",
        "水道",
        "😤",
    ];
    const GAPS: [&str; 8] = [" ", " ", " ", " ", ". ", "-", "<b>", " zebra "];
    let mut rng = Rng::with_seed(11);
    let mut generate_text = |word_count: usize, gaps: &[&str]| {
        let parts = (0..word_count).flat_map(|_| [rng.choice(WORDS).unwrap(), *rng.choice(gaps).unwrap()]);
        String::from_iter(parts)
    };
    let texts = Vec::from_iter((0..80).map(|_| generate_text(30, &GAPS)));
    let distiller = build_english(&Vec::from_iter(texts.iter().map(String::as_str)));
    let model = distiller.get_model();
    let mut match_count = 0;
    for index in 0..150 {
        let sources = Vec::from_iter(
            (0..1 + index % 2 * (index % 5)).map(|_| generate_text(1 + index % 3, &[" ", "* ", "? ", " ="])),
        );
        let patterns = Vec::from_iter(sources.iter().map(|text| Pattern::new(text, model.get_analyzer())));
        let results = model.search_patterns(&Vec::from_iter(&patterns)).unwrap();
        for (pattern, postings) in patterns.iter().zip(results) {
            let documents = model.get_documents();
            let mut counts = vec![0; documents.len()];
            postings
                .iter_range(documents.get_all())
                .for_each(|posting| counts[posting.document] = posting.count.into());
            for document in documents.get_all().iter() {
                let text = documents.get_text(document).unwrap();
                let expected = pattern.find_matches(text, model.get_analyzer()).len();
                assert_eq!(counts[document], expected, "{pattern:?} in {text:?}");
                match_count += expected;
            }
        }
    }
    assert!(match_count > 1000);
}
