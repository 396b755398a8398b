//! Files as databases, survey tools, social networks and Spark export them.

use std::assert_matches;

use serde_json::json;
use tdcs::corpus::ReadOptions;
use tdcs::error::CorpusError;

use super::support::{
    assert_rejected, get_ids, get_texts, open_path, read_corpus, read_path, read_with_options,
};
use super::writers::{build_table, to_csv, to_jsonl, to_parquet, to_xlsx};
use crate::common::TestDirectory;

fn select_text(name: &str) -> ReadOptions {
    ReadOptions { text: vec![name.into()], ..Default::default() }
}

#[test]
fn joins_title_without_changing_derived_id_or_split() {
    let rows =
        build_table(&[&["Title", "Abstract"], &["Dams", "On silt."], &["Weirs", "[No abstract available]"]]);
    let files: [(&str, Vec<u8>); 4] = [
        ("a.csv", to_csv(&rows, b',').into()),
        ("a.jsonl", to_jsonl(&rows).into()),
        ("a.xlsx", to_xlsx(&[("Sheet1", &rows)])),
        ("a.parquet", to_parquet(&rows, parquet::basic::Compression::SNAPPY)),
    ];
    for (name, bytes) in files {
        let joined = read_corpus(name, &bytes);
        assert_eq!(get_texts(&joined), ["Dams\n\nOn silt.", "Weirs"]);
        let body = read_with_options(name, &bytes, &select_text("Abstract")).unwrap().remove(0);
        assert_eq!((&*body.text, &body.id, body.split), ("On silt.", &joined[0].id, joined[0].split));
    }
}

#[test]
fn takes_title_only_if_it_has_no_other_role_and_no_longer_neighbor() {
    let options = ReadOptions { label: Some("subject".into()), ..Default::default() };
    assert_eq!(
        get_texts(&read_with_options("a.csv", "subject,body\nrivers,Silt\n", &options).unwrap()),
        ["Silt"]
    );
    assert_eq!(get_texts(&read_corpus("a.csv", "Year,Headline\n1999,Dam opens\n")), ["Dam opens"]);
    assert_rejected("a.csv", "Subject,Details\nDam,The dam has opened\n", &["\"Details\""]);
}

#[test]
fn prefers_full_text_of_posts_even_if_it_first_occurs_late() {
    let long = r#"{"text": "A lo…", "extended_tweet": {"full_text": "A long post", "cut": "\ud83d"}}"#;
    let repost = json!({"text": "RT An ol…", "retweeted_status": {"text": "An old post"}});
    for count in [1, 30_000] {
        let content = "{\"text\": \"Short\"}\n".repeat(count) + &format!("{long}\n{repost}\n");
        assert_eq!(
            get_texts(&read_corpus("a.jsonl", content)[count - 1..]),
            ["Short", "A long post", "An old post"]
        );
    }
    assert_eq!(get_texts(&read_corpus("a.csv", "text,full_text\nA…,A post\nShort,\n")), ["A post", "Short"]);
    assert_eq!(get_texts(&read_with_options("a.jsonl", long, &select_text("text")).unwrap()), ["A lo…"]);
}

#[test]
fn reads_nested_keys() {
    let record = json!({"meta": {"key": 7, "kind": "x"}, "turns": [{"said": "Hello"}, {"said": "Bye"}]});
    let options = ReadOptions {
        id: Some("meta.key".into()),
        label: Some("meta.kind".into()),
        ..select_text("turns.1.said")
    };
    let document = read_with_options("a.jsonl", record.to_string(), &options).unwrap().remove(0);
    assert_eq!((&*document.id, &*document.text, document.labels), ("7", "Bye", vec!["x".to_owned()]));
    assert!(read_with_options("a.jsonl", record.to_string(), &select_text("meta.typo")).is_err());

    let options = ReadOptions { keep_columns: true, ..select_text("meta.kind") };
    let document = read_with_options("a.jsonl", record.to_string(), &options).unwrap().remove(0);
    assert_eq!(document.find_value("turns.0.said"), Some(&json!("Hello")));

    let archive = json!([{"tweet": {"id": "1", "full_text": "One", "user": {"description": "Not me"}}}]);
    let documents = read_corpus("a.json", archive.to_string());
    assert_eq!((get_ids(&documents), get_texts(&documents)), (vec!["1"], vec!["One"]));
}

#[test]
fn reads_array_beside_keys_that_describe_the_export() {
    let records = json!([{"body": "One"}, {"body": "Two"}]);
    for wrapper in [
        json!({"message": "OK", "data": records}),
        json!({"id": 4, "description": "All notes", "links": [{"rel": "next"}], "notes": records}),
        json!({"message": "OK", "response": {"docs": records}}),
    ] {
        for (name, content) in [("a.json", format!("{wrapper:#}")), ("a.jsonl", wrapper.to_string())] {
            assert_eq!(get_texts(&read_corpus(name, content)), ["One", "Two"], "{wrapper}");
        }
    }
    assert_rejected("a.json", json!({"message": "OK", "data": [{"q1": "One"}]}).to_string(), &["\"q1\""]);
    let post = json!({"body": "Post", "replies": records}).to_string();
    assert_eq!(get_texts(&read_corpus("a.jsonl", format!("{post}\n{post}\n"))), ["Post", "Post"]);

    let two_arrays = json!({"posts": records, "replies": [{"body": "Three"}]}).to_string();
    assert_matches!(
        assert_rejected("a.json", &two_arrays, &["\"replies\""]),
        CorpusError::AmbiguousArray { .. }
    );
    let options = ReadOptions { sheet: Some("replies".into()), ..Default::default() };
    assert_eq!(get_texts(&read_with_options("a.json", &two_arrays, &options).unwrap()), ["Three"]);
}

#[test]
fn skips_header_rows_of_survey_tools() {
    let names: &[&str] = &["ResponseId", "Q1"];
    let wording: &[&str] = &["Response ID", "Why?"];
    let import: &[&str] = &[r#"{"ImportId":"_recordId"}"#, r#"{"ImportId":"QID1_TEXT"}"#];
    let answer: &[&str] = &["R_1", "Noise"];
    for rows in
        [&[names, wording, import, answer][..], &[names, wording, answer], &[&["V1", "Q1"], wording, answer]]
    {
        let rows = build_table(rows);
        for (name, bytes) in
            [("a.csv", to_csv(&rows, b',').into()), ("a.xlsx", to_xlsx(&[("Sheet1", &rows)]))]
        {
            for column in ["Q1", "Why?"] {
                assert_eq!(
                    get_texts(&read_with_options(name, &bytes, &select_text(column)).unwrap()),
                    ["Noise"]
                );
            }
        }
    }
    let monkey =
        "Respondent ID,Why?,Where?,\n,Open-Ended Response,Home,Other\n11,Noise,Home,\n12,Dust,,Barn\n";
    let documents = read_with_options("a.csv", monkey, &select_text("Why?")).unwrap();
    assert_eq!((get_ids(&documents), get_texts(&documents)), (vec!["11", "12"], vec!["Noise", "Dust"]));
    assert_eq!(
        get_texts(&read_with_options("a.csv", monkey, &select_text("Where? - Other")).unwrap()),
        ["", "Barn"]
    );
}

#[test]
fn reads_tagged_bibliographies() {
    let exports = [
        "Provider: A\n\n1.\nTY  - JOUR\nT1  - Dams\nN2  - Silt\nbuilds up.\nID  - a\nER  - \n\n2.\nTY  - JOUR\nTI  - Weirs\nID  - b\nER  -",
        "PMID- a\nTI  - Dams\nAB  - Silt\n      builds up.\nFAU - Doe, J\n\nPMID- b\nTI  - Weirs\n",
        "FN Web of Science\nVR 1.0\nPT J\nTI Dams\nAB Silt\n   builds up.\nUT a\nER\n\nPT J\nTI Weirs\nUT b\nER\n\nEF",
        "TY \u{a0}- JOUR\nTI  – Dams\nAB  -\u{a0}Silt builds up.\nID  - a\nTY  - JOUR\nTI  - Weirs\nID  - b\n",
        "pt\tti\tab\tut\nJ\t\"Dams\n\nSilt builds up.\"\t\ta\nJ\tWeirs\t\tb\n",
        "RT Journal\nID a\nT1 Dams\nAB Silt builds up.\n\nRT Book\nID b\nT1 Weirs\n",
        "%0 Journal Article\n%T Dams\n%X Silt builds up.\n%M a\n\n%0 Book\n%T Weirs\n%M b\n",
        "PT\tTI\tID\tAB\tUT\nJ\tDams\tRIVER\tSilt builds up.\ta\t\nJ\tWeirs\tRIVER\t\tb\t\n",
    ];
    for export in exports {
        for content in [export.to_owned(), format!("\u{feff}{}", export.replace('\n', "\r\n"))] {
            let documents = read_corpus("a.txt", content);
            assert_eq!(get_texts(&documents), ["Dams\n\nSilt builds up.", "Weirs"], "{export}");
            assert_eq!(get_ids(&documents), ["a", "b"], "{export}");
        }
    }
    assert_eq!(
        get_texts(&read_with_options("a.nbib", exports[1], &select_text("TI")).unwrap()),
        ["Dams", "Weirs"]
    );
    assert_rejected("a.txt", "Scopus\n\n@ARTICLE{a,\ntitle = {Dams}\n}\n", &["BibTeX"]);
    assert_matches!(assert_rejected("a.ris", "Prose\n", &["RIS"]), CorpusError::NoTaggedRecords);
    assert_eq!(get_texts(&read_corpus("a.txt", "PT\tTI\tAB\nJ\t\"Dam\tSilt\n")), ["\"Dam\n\nSilt"]);
}

#[test]
fn does_not_read_tab_delimited_text_as_lines() {
    assert_rejected("a.txt", "Ref\tRemark\n1\tSilt\n2\tMud\n", &["\"Ref\", \"Remark\""]);
    assert_eq!(read_corpus("a.txt", "\tIndented\n\tprose\n").len(), 2);
}

#[test]
fn takes_detected_id_only_if_it_is_unique() {
    assert_eq!(
        get_ids(&read_corpus("a.csv", "User ID,Post ID,Post Text\nu,p1,One\nu,p2,Two\n")),
        ["p1", "p2"]
    );
    assert_eq!(
        get_ids(&read_corpus("a.csv", "Post ID,Comment ID,Comment\np,c1,One\np,c2,Two\n")),
        ["c1", "c2"]
    );
    let rows: String = (0..40_000).map(|number| format!("{number},Words\n")).collect();
    for content in [format!("uid,text\n{rows}0,Late\n"), "id,text\n1,One\n1,Two\n1,Three\n".to_owned()] {
        assert!(read_corpus("a.csv", content).iter().all(|document| document.is_id_derived));
    }
    // These are errors in the data, which a build reports.
    assert_eq!(get_ids(&read_corpus("a.csv", "id,text\n1,One\n1,Two\n")), ["1", "1"]);
    let options = ReadOptions { id: Some("uid".into()), ..Default::default() };
    assert_eq!(
        get_ids(&read_with_options("a.csv", "uid,text\n1,One\n1,Two\n", &options).unwrap()),
        ["1", "1"]
    );
}

#[test]
fn reads_table_without_header() {
    let expected = ["The dam, at last", "A new weir", "Silt"];
    assert_eq!(
        get_texts(&read_corpus("a.csv", "9,\"The dam, at last\"\n10,A new weir\n11,Silt\n")),
        expected
    );
    assert_eq!(get_texts(&read_corpus("a.tsv", "a\tThe dam, at last\nb\tA new weir\na\tSilt\n")), expected);
    let options = ReadOptions { no_header: true, ..Default::default() };
    assert_eq!(get_texts(&read_with_options("a.csv", expected.join("\n"), &options).unwrap()), expected);
    let options = ReadOptions { no_header: true, delimiter: Some("~".into()), ..select_text("1") };
    assert_eq!(get_texts(&read_with_options("a.txt", "a;b~c\nd;e~f\n", &options).unwrap()), ["a;b", "d;e"]);
    assert_rejected("a.csv", "Number,What do you think?\n1,A new weir\n2,Silt\n", &["\"Number\""]);
}

#[test]
fn reads_quotes_escaped_either_way_in_any_row() {
    let texts = ["He said \"no\", twice", "A 5\" disk", "\"Two\"\nlines", "C:\\dir\\, \"x\""];
    let escape = |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"");
    let spark_rows = texts.map(|text| format!("\"{}\",x\n", escape(text))).concat();
    let standard_texts = [&["Ends in, \\", "A \\\"pair\\\", here"][..], &texts].concat();
    let standard_rows =
        to_csv(&standard_texts.iter().map(|&text| vec![text.into(), "x".into()]).collect(), b',');
    for count in [0, 40_000] {
        let head = format!("text,other\n{}", "Plain,x\n".repeat(count));
        assert_eq!(get_texts(&read_corpus("a.csv", format!("{head}{spark_rows}"))[count..]), texts);
        assert_eq!(
            get_texts(&read_corpus("a.csv", format!("{head}{standard_rows}"))[count..]),
            standard_texts
        );
    }
}

#[test]
fn takes_backslash_for_escape_only_if_rows_are_otherwise_irregular() {
    assert_eq!(get_texts(&read_corpus("a.csv", "text,other\n\"5\\\"\",x\nPlain,x\n")), ["5\"", "Plain"]);
    assert_eq!(get_texts(&read_corpus("a.csv", "text,other\n\"5\\\", wide\",x\n")), ["5\", wide"]);
    assert_eq!(get_texts(&read_corpus("a.csv", "text,other\n\"5\\\"\", wide\",x\n")), ["5\\\", wide"]);
}

#[test]
fn reads_default_output_of_spark() {
    let directory = TestDirectory::new();
    directory.write_file("json/part-0.json", "");
    directory.write_file(
        "json/part-1.json",
        "{\"id\":1}\n{\"id\":2,\"city\":\"New York\",\"text\":\"Dam\"}\n{}\n",
    );
    directory.write_file("json/part-2.json", "{\"id\":3,\"city\":\"San Jose\"}\n");
    assert_eq!(get_texts(&read_path(&directory.get_path("json")).unwrap()), ["", "Dam", "", ""]);

    directory.write_file("csv/part-0.csv", "1,A new dam\n2,\"The \\\"old\\\" weir\"\n");
    directory.write_file("csv/part-1.csv", "3,Silt\n");
    let corpus = open_path(&directory.get_path("csv")).unwrap();
    assert!(corpus.get_description().is_headerless);
    assert_eq!(get_texts(&corpus.collect_documents().unwrap()), ["A new dam", "The \"old\" weir", "Silt"]);
}

#[test]
fn reads_pages_with_self_closed_elements_and_declared_charsets() {
    let directory = TestDirectory::new();
    directory
        .write_file("a.xhtml", "<html><script src='a.js'/><title/><p>One</p><script>a<b</script><p>Two</p>");
    directory.write_file("b.html", b"<meta charset='iso-8859-2'><p>\xb1</p>");
    directory.write_file("c.html", b"<meta http-equiv=Content-Type content='text/html; charset=koi8-r'>\xd1");
    directory.write_file("d.html", b"<?xml version='1.0' encoding='windows-1254'?><p>\xfd</p>");
    directory.write_file("e.html", "<meta charset=latin1><p>é</p>");
    assert_eq!(get_texts(&read_path(directory.get_root()).unwrap()), ["One\nTwo", "ą", "я", "ı", "é"]);
}
