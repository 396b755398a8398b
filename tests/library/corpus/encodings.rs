//! Decoding of declared and detected encodings.

use std::assert_matches;

use encoding_rs::{EUC_KR, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1254};
use tdcs::corpus::ReadOptions;
use tdcs::error::CorpusError;

use super::support::{assert_rejected, get_texts, read_corpus, read_with_options};
use super::writers::{to_utf16, to_windows_1252};
use crate::common::assert_error_contains;

fn build_options(name: &str) -> ReadOptions {
    ReadOptions { encoding: Some(name.into()), ..Default::default() }
}

#[test]
fn decodes_single_windows_1252_byte_late_in_file() {
    let prefix = "A line of plain words.\n".repeat(100_000);
    for last in ["café", "£5", "naïve", "it’s", "5 €", "Größe", "señor", "très", "Århus", "½ cup", "São João"]
    {
        assert_eq!(
            read_corpus("a.txt", to_windows_1252(&format!("{prefix}{last}"))).pop().unwrap().text,
            last
        );
    }
}

#[test]
fn decodes_concatenated_files_with_different_encodings() {
    let bytes = ["crème\n".as_bytes(), &to_windows_1252("brûlée\n"), "\u{feff}Привет\n".as_bytes()].concat();
    assert_eq!(get_texts(&read_corpus("a.txt", bytes)), ["crème", "brûlée", "Привет"]);
}

#[test]
fn detects_other_legacy_encodings() {
    let russian = "Сегодня утром в городе открылась новая библиотека, и жители пришли на неё посмотреть.";
    let japanese = "今日は天気がとても良いので、公園へ散歩に行って、新しい表を作りました。";
    for (encoding, text) in [(WINDOWS_1251, russian), (SHIFT_JIS, japanese)] {
        assert_eq!(
            get_texts(&read_corpus("a.jsonl", encoding.encode(&format!("{{\"text\": \"{text}\"}}")).0)),
            [text]
        );
    }
}

#[test]
fn decodes_short_rows_by_the_evidence_of_the_whole_file() {
    let files = [
        (WINDOWS_1250, ["Dziękuję bardzo", "Woda się leje", "Żółta łódź"]),
        (WINDOWS_1254, ["Teşekkür ederim", "kapı açık", "yağmur"]),
        // The first row of each is valid UTF-8 by accident.
        (GBK, ["谢谢", "服务很好，我们下次还会再来", "房间太小了"]),
        (EUC_KR, ["치킨", "배달이 너무 늦었습니다", "맛있어요 감사합니다"]),
    ];
    for (encoding, rows) in files {
        let content = format!("text\n{}\n", rows.join("\n"));
        assert_eq!(get_texts(&read_corpus("a.csv", encoding.encode(&content).0)), rows);
    }
}

#[test]
fn rejects_corrupt_utf8_unless_encoding_is_set() {
    let bytes = ["fine\nПривет ".as_bytes(), b"\xd0"].concat();
    let error = assert_rejected("a.txt", &bytes, &["line 2"]);
    assert_matches!(error, CorpusError::MixedEncodings);
    assert_eq!(
        get_texts(&read_with_options("a.txt", &bytes, &build_options("utf-8")).unwrap()),
        ["fine", "Привет \u{fffd}"]
    );
}

#[test]
fn requires_encoding_for_utf16_without_bom() {
    let bytes = &to_utf16("text\ncafé\n", u16::to_le_bytes)[2..];
    let error = assert_rejected("a.csv", bytes, &["UTF-16"]);
    assert_matches!(error, CorpusError::BinaryData);
    assert_eq!(get_texts(&read_with_options("a.csv", bytes, &build_options("utf-16le")).unwrap()), ["café"]);
}

#[test]
fn resolves_encoding_aliases() {
    assert_eq!(
        get_texts(&read_with_options("a.txt", b"caf\xe9", &build_options("Latin-1")).unwrap()),
        ["café"]
    );
    assert_error_contains(
        read_with_options("a.txt", "a", &build_options("klingon")),
        &["encoding", "klingon"],
    );
}
