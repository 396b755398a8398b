//! Stems, stop words and detection beyond English.

use tdcs::model::ModelOptions;
use tdcs::text::{Analyzer, Language};

use super::support::{
    assert_matching_positions, build_from_texts, build_in_language, find_matching_positions, round_trip_topic,
};
use crate::common::define_topic;

struct LanguageCase {
    name: &'static str,
    texts: [&'static str; 2],
    /// An inflection of a word in the first text.
    keyword: &'static str,
    stop_word: &'static str,
}

const CASES: [LanguageCase; 4] = [
    LanguageCase {
        name: "german",
        texts: [
            "Die alten Häuser in unserer Straße werden seit dem Frühling renoviert, und der Lärm ist kaum auszuhalten.",
            "Der Zug nach Hamburg hatte heute wieder eine halbe Stunde Verspätung, weil ein Signal ausgefallen war.",
        ],
        keyword: "Haus",
        stop_word: "und",
    },
    LanguageCase {
        name: "french",
        texts: [
            "Les chevaux de notre voisin traversent la route chaque matin, et personne ne ferme jamais la barrière.",
            "L’autobus est arrivé avec une demi-heure de retard, parce que le pont était fermé pour des travaux.",
        ],
        keyword: "cheval",
        stop_word: "avec",
    },
    LanguageCase {
        name: "spanish",
        texts: [
            "Las canciones de los vecinos se oyen durante toda la noche, y nadie en el edificio puede dormir.",
            "El autobús llegó con media hora de retraso porque el puente estaba cerrado por obras desde el lunes.",
        ],
        keyword: "canción",
        stop_word: "porque",
    },
    LanguageCase {
        name: "russian",
        texts: [
            "В нашей библиотеке очень много старых книг, но читальный зал закрыт уже вторую неделю.",
            "Автобус сегодня опоздал на полчаса, потому что мост был закрыт из-за ремонта дороги.",
        ],
        keyword: "Книгами",
        stop_word: "что",
    },
];

#[test]
fn detects_language_with_stemmer_and_stop_words() {
    for LanguageCase { name, texts, keyword, stop_word } in CASES {
        let distiller = build_from_texts(&texts, &ModelOptions::default());
        let analyzer = distiller.get_model().get_analyzer();
        assert_eq!(analyzer.get_language().get_name(), name);
        assert_eq!(find_matching_positions(&distiller, keyword), [0], "{name}");
        assert!(analyzer.is_stop_term(&analyzer.derive_term(stop_word)), "{name}");
        assert_eq!(
            round_trip_topic(&distiller, &define_topic(keyword)).analyzer.get_language().get_name(),
            name
        );
    }
}

#[test]
fn uses_explicit_language() {
    let LanguageCase { texts, keyword, .. } = CASES[0];
    let create_options =
        |name: &str| ModelOptions { language: Some(name.parse().unwrap()), ..Default::default() };
    assert_eq!(find_matching_positions(&build_from_texts(&texts, &create_options("DE")), keyword), [0]);
    assert_eq!(find_matching_positions(&build_from_texts(&texts, &create_options("none")), keyword), [0; 0]);
    let error = "klingon".parse::<Language>().unwrap_err();
    assert!(error.name == "language" && error.value.contains("klingon") && error.expected.contains("german"));
}

#[test]
fn keeps_proper_noun_out_of_every_stop_list() {
    for language in Language::list_all() {
        let analyzer = Analyzer::new(language, &[]);
        assert!(!analyzer.is_stop_term(&analyzer.derive_term("zanzibar")), "{language}");
        assert_eq!(language.get_name().parse::<Language>().unwrap(), language);
    }
}

#[test]
fn finds_chinese_words_without_spaces() {
    let texts =
        ["今天的地铁又晚点了，乘客很多。", "铁路旁边的土地在修公园。", "图书馆周末不开门，地铁站也关了。"];
    let distiller = build_from_texts(&texts, &ModelOptions::default());
    assert_eq!(distiller.get_model().get_analyzer().get_language().get_name(), "chinese");
    assert_eq!(find_matching_positions(&distiller, "地铁"), [0, 2]);
    assert_eq!(find_matching_positions(&distiller, "图书馆"), [2]);
    assert_eq!(find_matching_positions(&distiller, "铁"), [0, 1, 2]);
}

#[test]
fn finds_japanese_words_without_spaces() {
    let texts =
        ["東京の電車はとても混んでいます。", "新しいコンピュータを買いました。", "京都でｺﾝﾋﾟｭｰﾀが壊れた。"];
    let distiller = build_from_texts(&texts, &ModelOptions::default());
    assert_eq!(distiller.get_model().get_analyzer().get_language().get_name(), "japanese");
    assert_eq!(find_matching_positions(&distiller, "東京"), [0]);
    assert_eq!(find_matching_positions(&distiller, "コンピュータ"), [1, 2]);
    assert_eq!(find_matching_positions(&distiller, "東京の電車"), [0]);
}

#[test]
fn finds_korean_words_before_particles() {
    let texts = [
        "학교에서 물이 새고 있습니다",
        "무료배송은 선물처럼 좋아요",
        "우리 학교는 멀어요",
        "\u{1112}\u{1161}\u{11a8}\u{1100}\u{116d}를",
    ];
    let distiller = build_from_texts(&texts, &ModelOptions::default());
    assert_eq!(distiller.get_model().get_analyzer().get_language().get_name(), "korean");
    assert_matching_positions(
        &distiller,
        &[("학교", &[0, 2, 3]), ("배송", &[1]), ("물이", &[0]), ("우리 학교", &[2])],
    );
}

#[test]
fn finds_thai_and_khmer_words_without_spaces() {
    let texts = ["ฝนตกหนักจนน้ำท่วมถนนหน้าบ้าน", "รถไฟฟ้ามาช้ามากวันนี้", "น้ำ\u{200b}ท่วมอีกแล้ว", "ខ្ញុំទៅសាលារៀន"];
    let distiller = build_from_texts(&texts, &ModelOptions::default());
    assert_eq!(distiller.get_model().get_analyzer().get_language().get_name(), "thai");
    assert_matching_positions(
        &distiller,
        &[("น้ำท่วม", &[0, 2]), ("น้ำ", &[0, 2]), ("รถไฟ", &[1]), ("สาย", &[]), ("សាលា", &[3])],
    );
}

#[test]
fn matches_persian_words_with_or_without_non_joiner() {
    let texts = [
        "کتاب\u{200c}هایم گم شد",
        "کتابها گران است",
        "نامه می\u{200c}نویسم",
        "نامه مینویسم",
        "نامه می\u{200c}نویسیم",
    ];
    let distiller = build_in_language("persian", &texts);
    assert_matching_positions(
        &distiller,
        &[("کتاب", &[0, 1]), ("می\u{200c}نویسم", &[2, 3, 4]), ("مینویسم", &[2, 3, 4])],
    );
}

#[test]
fn recognizes_stop_words_in_every_spelling() {
    let cases = [
        ("greek", "της είναι ΕΊΝΑΙ όπως από"),
        ("romanian", "și şi ești aș"),
        ("serbian", "koji који ће će"),
        ("russian", "ещё еще"),
    ];
    for (name, words) in cases {
        let analyzer = Analyzer::new(name.parse().unwrap(), &[]);
        analyzer.split_words(words).iter().for_each(|word| assert!(analyzer.is_stop_word(word), "{word}"));
    }
}

#[test]
fn stems_serbian_in_both_scripts() {
    let texts = [
        "Autobusi u našem gradu često kasne, a vozači ne žele da sačekaju putnike koji trče prema stanici.",
        "U biblioteci ima mnogo starih knjiga, ali je čitaonica već dve nedelje zatvorena zbog radova.",
        "књигама",
    ];
    let distiller = build_from_texts(&texts, &ModelOptions::default());
    assert_eq!(distiller.get_model().get_analyzer().get_language().get_name(), "serbian");
    assert_matching_positions(&distiller, &[("knjige", &[1, 2])]);
}
