//! The same 600 documents, in every format and in its common variants.

use std::assert_matches;
use std::path::PathBuf;
use std::process::Command;

use parquet::basic::Compression;
use serde_json::{Value, json};
use tdcs::corpus::{Document, Format, ReadOptions};
use tdcs::error::CorpusError;

use super::support::{assert_rejected, get_texts, read_corpus, read_path, read_with_options};
use super::writers::{
    Table, build_table, to_csv, to_gzip, to_jsonl, to_objects, to_parquet, to_tar, to_utf16, to_windows_1252,
    to_xlsx, to_zip,
};
use crate::common::{TestDirectory, assert_error_contains};

const SUBJECTS: [(&str, &str); 3] = [
    ("autos", "car engine wheel brake dealer sedan gear clutch tyre coupé"),
    ("food", "bread café cheese soup oven recipe butter crème flour salad"),
    ("space", "orbit rocket moon launch probe shuttle planet comet lunar payload"),
];
const FILLER_WORDS: [&str; 10] =
    ["today,", "price;", "\"good\"", "week", "people", "it’s", "£5", "new\nidea", "R&D", "a|b"];

/// In the order of their ids, which are also their paths in a directory.
fn generate_table() -> Table {
    let mut rng = fastrand::Rng::with_seed(600);
    let mut rows = Vec::new();
    for number in 0..600 {
        let (label, words) = SUBJECTS[number % 3];
        let words: Vec<&str> = words.split(' ').chain(FILLER_WORDS).collect();
        let text: Vec<&str> = (0..80).map(|_| words[rng.usize(..words.len())]).collect();
        let split = ["train", "train", "train", "dev", "test"][number % 5];
        rows.push(vec![
            format!("{split}/{label}/{number:03}.txt"),
            label.into(),
            split.into(),
            text.join(" "),
        ]);
    }
    rows.sort();
    [build_table(&[&["id", "label", "split", "text"]]), rows].concat()
}

/// Writes every variant into `directory`.
fn write_variants(directory: &TestDirectory) -> Vec<PathBuf> {
    let clean = generate_table();
    let lines = to_jsonl(&clean);
    let commas = to_csv(&clean, b',');
    let tabs = to_csv(&clean, b'\t');
    let objects = to_objects(&clean);
    let indented = serde_json::to_string_pretty(&objects).unwrap();
    let preamble = build_table(&[
        &["Reviews", "", "", ""],
        &["Exported", "2024-05-01"],
        &[""],
        &[" ID", "Label ", "SPLIT", "Text"],
    ]);
    let irregular = [&preamble, &clean[1..300], &build_table(&[&["", "", "", ""]]), &clean[300..]].concat();
    let add_index = |(number, row): (usize, &Vec<String>)| {
        [&[if number == 0 { String::new() } else { number.to_string() }], &row[..], &[String::new()]].concat()
    };
    let files: Vec<(String, &String)> =
        clean[1..].iter().map(|row| (format!("./corpus/{}", row[0]), &row[3])).collect();
    let to_crlf = |text: &str| text.replace('\n', "\r\n");
    let variants: Vec<(&str, Vec<u8>)> = vec![
        ("clean.jsonl", lines.clone().into()),
        ("zipped.jsonl.gz", to_gzip(&lines)),
        (
            "two-members.jsonl.gz",
            [to_gzip(&lines.as_bytes()[..999]), to_gzip(&lines.as_bytes()[999..])].concat(),
        ),
        ("bom-crlf-blank.JSONL", format!("\u{feff}{}", lines.replace('\n', "\r\n\r\n")).into()),
        ("utf16.jsonl", to_utf16(&lines, u16::to_be_bytes)),
        ("ansi.jsonl", to_windows_1252(&lines)),
        ("lines-named.json", lines.trim_end().into()),
        ("no-extension", lines.clone().into()),
        ("array.json", json!(objects).to_string().into()),
        ("indented.json", to_crlf(&indented).into()),
        ("ansi.json", to_windows_1252(&indented)),
        ("wrapped.json", json!({"total": 600, "data": objects}).to_string().into()),
        ("jq.json", objects.iter().map(|object| format!("{object:#}\n")).collect::<String>().into()),
        ("clean.csv", commas.clone().into()),
        ("zipped.csv.gz", to_gzip(&commas)),
        ("bom-crlf.csv", format!("\u{feff}{}", to_crlf(&commas)).into()),
        ("cr.csv", commas.replace('\n', "\r").into()),
        ("semicolons-ansi.csv", to_windows_1252(&format!("sep=;\n{}", to_csv(&clean, b';')))),
        ("bars.csv", to_csv(&clean, b'|').into()),
        ("irregular.csv", to_csv(&irregular, b',').into()),
        ("indexed.csv", to_csv(&clean.iter().enumerate().map(add_index).collect(), b',').into()),
        ("joined.csv", to_csv(&[&clean[..300], &clean[..1], &clean[300..]].concat(), b',').into()),
        ("clean.tsv", tabs.clone().into()),
        ("unicode-text.txt", to_utf16(&to_crlf(&tabs), u16::to_le_bytes)),
        ("clean.xlsx", to_xlsx(&[("Sheet1", &clean)])),
        ("irregular.xlsx", to_xlsx(&[("Notes", &build_table(&[&["Read me"]])), ("Data", &irregular)])),
        ("plain.parquet", to_parquet(&clean, Compression::UNCOMPRESSED)),
        ("snappy.parquet", to_parquet(&clean, Compression::SNAPPY)),
        ("zstd.parquet.gz", to_gzip(to_parquet(&clean, Compression::ZSTD(Default::default())))),
        ("archive.tar", to_tar(&files)),
        ("archive.tar.gz", to_gzip(to_tar(&files))),
    ];
    for (number, row) in clean[1..].iter().enumerate() {
        let bytes = match number % 3 {
            0 => to_windows_1252(&row[3]),
            1 => to_utf16(&to_crlf(&row[3]), u16::to_le_bytes),
            _ => row[3].clone().into(),
        };
        directory.write_file(&format!("directory/{}", row[0]), bytes);
    }
    directory.write_file("directory/train/.DS_Store", b"\0\0\0\x01Bud1");
    variants
        .into_iter()
        .map(|(name, bytes)| directory.write_file(name, bytes))
        .chain([directory.get_path("directory")])
        .collect()
}

#[test]
fn reads_same_documents_from_every_format() {
    let directory = TestDirectory::new();
    let expected = generate_table();
    for path in write_variants(&directory) {
        let documents = read_path(&path).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(documents.len(), 600, "{path:?}");
        for (Document { id, labels, split, text, .. }, row) in documents.iter().zip(&expected[1..]) {
            assert_eq!([id, &labels.join("+"), split.as_str(), text], row[..], "{path:?}");
        }
    }
}

#[test]
fn distills_same_topic_from_every_format() {
    let directory = TestDirectory::new();
    let cache = TestDirectory::new();
    let distill = |path: &PathBuf| {
        let output = Command::new(env!("CARGO_BIN_EXE_tdcs"))
            .arg("distill")
            .arg(path)
            .args(["-k", "café", "-k", "soup", "--label", "food", "--json"])
            .env("XDG_CACHE_HOME", cache.get_root())
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        let result: Value = serde_json::from_slice(&output.stdout).unwrap();
        ["terms", "iterations", "concepts", "auc"].map(|key| result[key].clone())
    };
    let paths = write_variants(&directory);
    let clean = distill(&paths[0]);
    assert!(clean[3].as_f64().unwrap() > 0.95, "{clean:?}");
    for path in &paths[1..] {
        assert_eq!(distill(path), clean, "{path:?}");
    }
}

#[test]
fn reads_one_document_per_line() {
    let expected = ["First, text, and more", "\"Second", "{third}"];
    for line_break in ["\n", "\r\n", "\r", "\n\n"] {
        assert_eq!(get_texts(&read_corpus("a.txt", expected.join(line_break))), expected);
    }
}

#[test]
fn reads_json_array_of_strings() {
    assert_eq!(get_texts(&read_corpus("a.json", r#"["one, ]", "", "two\\"]"#)), ["one, ]", "", "two\\"]);
}

#[test]
fn reads_non_finite_numbers_and_unpaired_surrogates() {
    let documents =
        read_corpus("a.jsonl", r#"{"text": "NaN \"x\" \ud83d", "label": NaN, "score": -Infinity}"#);
    assert!(documents[0].text.starts_with("NaN \"x\" \u{fffd}"));
    assert!(documents[0].labels.is_empty());
}

#[test]
fn keeps_commas_in_single_column() {
    assert_eq!(
        get_texts(&read_corpus("a.csv", "text\nred, green\n\"a\nb\"\ntext\n")),
        ["red, green", "a\nb", "text"]
    );
    assert_eq!(get_texts(&read_corpus("a.csv", ",text\n0,red\n1,green\n")), ["red", "green"]);
}

#[test]
fn requires_format_option_when_detection_fails() {
    let error = assert_rejected("export.dat", "one\ntwo\n", &["export.dat"]);
    assert_matches!(error, CorpusError::UnknownFormat);
    let options = ReadOptions { format: Some(Format::Lines), ..Default::default() };
    assert_eq!(get_texts(&read_with_options("export.dat", "one\ntwo\n", &options).unwrap()), ["one", "two"]);
}

#[test]
fn names_unsupported_formats() {
    assert_rejected("a.csv", b"\xd0\xcf\x11\xe0\xa1\xb1", &["Office file", ".xlsx"]);
    assert_rejected("a.txt", "%PDF-1.7", &["PDF"]);
    assert_rejected("a.ods", to_zip(&[("mimetype".into(), "spreadsheet".into())]), &["office", ".xlsx"]);
}

#[test]
fn requires_sheet_option_when_sheets_are_ambiguous() {
    let may = build_table(&[&["text"], &["one"]]);
    let june = build_table(&[&["text"], &["two"]]);
    let workbook = to_xlsx(&[("May", &may), ("June", &june)]);
    let error = assert_rejected("a.xlsx", &workbook, &["\"May\", \"June\""]);
    assert_matches!(error, CorpusError::AmbiguousSheet { .. });
    let read_sheet = |name: &str| {
        read_with_options(
            "a.xlsx",
            &workbook,
            &ReadOptions { sheet: Some(name.into()), ..Default::default() },
        )
    };
    assert_eq!(get_texts(&read_sheet("june").unwrap()), ["two"]);
    assert_error_contains(read_sheet("July"), &["\"July\"", "\"May\""]);
}

#[test]
fn reads_no_documents_from_empty_input() {
    for (name, content) in [
        ("a.jsonl", "\n"),
        ("a.json", " [ ] "),
        ("a.csv", ""),
        ("a.csv", "id,text"),
        ("a.txt", ""),
        ("a.xlsx", ""),
    ] {
        assert_eq!(read_corpus(name, content), []);
    }
}
