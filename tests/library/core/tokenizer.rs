//! Markup, URLs, list syntax, and the rules of tokenizer 1.

use tdcs::text::{Analyzer, Language, Pattern};
use tdcs::topic::Keyword;

fn join_words(text: &str) -> String {
    Analyzer::new(Language::ENGLISH, &[]).split_words(text).join(" ")
}

#[test]
fn skips_markup_and_urls() {
    let cases = [
        ("<p class=\"note\" hidden>Late<br/>again</P>", "late again"),
        ("<a href='/x?y=1&z=2'>link</a><img src=a.png>", "link"),
        ("a<!-- draft -->b<style>p { color: red }</style>c<script/>d", "a b c d"),
        ("<o:p></o:p><custom-tag id=\"1\">text</custom-tag>", "text"),
        ("fish &amp; chips&nbsp;&amp;lt;3 don&#39;t &#x27;", "fish chips 3 don t"),
        ("Caf&eacute; &Uuml;ber m&#252;de ex&shy;tra", "café über müde extra"),
        ("see https://example.org/a-b?c=d, or WWW.example.org/x now", "see or now"),
        ("herehttp://example.org/é😤", "here 😤"),
    ];
    for (text, expected) in cases {
        assert_eq!(join_words(text), expected);
    }
}

#[test]
fn keeps_plain_text_that_resembles_markup() {
    let cases = [
        ("x<y and z>1, a<b and c>d, p < 5 <3", "x y and z 1 a b and c d p 5 3"),
        ("R&D; AT&T; Q&A &notes; this&that", "r d at t q a notes this that"),
        ("Ann <ann@example.org> @bob", "ann ann example org bob"),
        ("List<String> <!-- open <script> tag", "list string open tag"),
        ("awww.cute, www. so and/or 3:/4", "awww cute www so and or 3 4"),
    ];
    for (text, expected) in cases {
        assert_eq!(join_words(text), expected);
    }
}

#[test]
fn splits_keyword_lists() {
    let cases = [
        ("wage OR tip:0.5 NOT bike", "wage | tip:0.5 | -bike"),
        ("NOT bike", "-bike"),
        ("bag AND NOT lost OR a AND (b OR c)", "bag | -lost | a AND (b OR c)"),
        ("401(k) AND tax, OR, \"DO NOT ENTER\"", "401(k) AND tax | OR | \"DO NOT ENTER\""),
        ("- leak\r\n- storm drain\r\n- -bike\r\n-bus", "leak | storm drain | -bike | -bus"),
        ("• leak\n•pipe\n* drain\n– tap\n*paid", "leak | pipe | drain | tap | *paid"),
        ("1. leak\n2) pipe\n(c) drain\n2.5 mm", "leak | pipe | drain | 2.5 mm"),
        ("- leak, - pipe", "leak | pipe"),
        ("leak, - pipe", "leak | -pipe"),
        ("5\" pipe, leak\tdrain；tap، sink", "5 pipe | leak | drain | tap | sink"),
    ];
    for (input, expected) in cases {
        let keywords = Keyword::parse_list(input).unwrap();
        assert_eq!(Vec::from_iter(keywords.iter().map(Keyword::to_string)).join(" | "), expected);
    }
    for input in ["- leak", "(a OR b AND c", "(a OR b) c", "a AND -b", "a AND (b NOT c)", "big * wheel"] {
        assert!(Keyword::parse_list(input).is_err(), "{input}");
    }
}

#[test]
fn keeps_rules_of_tokenizer_version_1() {
    let stored = r#"Text(tokeniser: 1, language: "english", stop_words: "it", stop_stems: [])"#;
    let analyzer: Analyzer = ron::from_str(stored).unwrap();
    let words = analyzer.split_words("<b>ta-\nble</b> &amp; http://a.org 😤 학교에서 น้ำท่วม");
    assert_eq!(words[..9], ["b", "ta", "ble", "b", "amp", "http", "a", "org", "학교에서"]);
    assert_eq!(words.len(), 10);
    let cases = [
        ("bus stop", "bus. Stop"),
        ("IT", "it"),
        ("=organ", "organs"),
        ("a AND b", "a and b"),
        ("wh?", "wh"),
    ];
    for (pattern, text) in cases {
        assert_eq!(Pattern::new(pattern, &analyzer).find_matches(text, &analyzer).len(), 1, "{pattern}");
    }
    assert_eq!(analyzer.split_rules(&["pipe, drain".into()]), ["pipe, drain"]);
    assert!(ron::to_string(&analyzer).unwrap().contains("tokeniser:1"));
}
