//! Marks from a column or a table.

use tdcs::corpus::Split;
use tdcs::screening::{MarkImportSummary, MarkSource, import_marks};
use tdcs::{Definition, Model, QUIET, Source};

use crate::common::*;

const CORPUS: &str = "id,text,split,seen,code\n\
    a,burst pipe leak,train,Yes,water\nb,broken swing,train,0,parks\n-c,pipe flood,test,,Water\n4,deep pothole,train,,\n";

fn build_corpus_model(directory: &TestDirectory) -> std::sync::Arc<Model> {
    let mut source = Source::at(directory.write_file("corpus.csv", CORPUS)).unwrap();
    source.options = tdcs::ModelOptions::default();
    source.open_with(None, QUIET).unwrap().model
}

/// The marks as `id+` and `id-`.
fn import_source(model: &Model, source: MarkSource) -> tdcs::Result<(String, MarkImportSummary)> {
    let mut definition = define_topic("pipe");
    let summary = import_marks(&mut definition, model, &source);
    assert!(summary.is_ok() || definition == define_topic("pipe"));
    let Definition { marks, use_test_marks, .. } = &definition;
    let documents = model.get_documents();
    assert_eq!(
        *use_test_marks,
        definition.resolve_marks(documents).any(|mark| documents.get_split(mark.document) == Split::Test)
    );
    let marks = marks.iter().map(|(id, &is_relevant)| format!("{id}{}", if is_relevant { '+' } else { '-' }));
    Ok((Vec::from_iter(marks).join(" "), summary?))
}

#[test]
fn imports_column() {
    let model = build_corpus_model(&TestDirectory::new());
    let import_column = |column: &str| import_source(&model, MarkSource::Column(column.into()));
    assert_eq!(import_column("seen").unwrap().0, "a+ b-");
    let expected = MarkImportSummary { mark_count: 3, relevant_count: 2, test_count: 1, unknown_id_count: 0 };
    assert_eq!(import_column("Code = water").unwrap(), ("-c+ a+ b-".into(), expected));
    assert_error_contains(import_column("code"), &["column \"code\"", "is not yes or no", "code="]);
    assert_error_contains(import_column("code=wter"), &["no document has the value \"wter\""]);
    assert_error_contains(import_column("other"), &["other", "seen"]);
}

#[test]
fn imports_table() {
    let directory = TestDirectory::new();
    let model = build_corpus_model(&directory);
    let import_table =
        |name, text: &str| import_source(&model, MarkSource::Table(directory.write_file(name, text)));
    for (name, text, expected) in [
        ("ids.csv", "id\na\n4\n", "4+ a+"),
        ("excel.csv", "\u{FEFF}ID;Included;note\r\n'-c;TRUE;x\r\nb;excluded;\r\n4;;\r\n", "-c+ b-"),
        ("judgements.csv", "id,relevant,kind,text\na,yes,mark,x\n-c,yes,check,y\n", "a+"),
        ("marks.jsonl", "{\"id\":4,\"relevant\":false}\n{\"id\":\"a\",\"relevant\":1.0}\n", "4- a+"),
        ("topics.csv", "id,other,topic\na,no,yes\na,no,yes\n", "a+"),
    ] {
        assert_eq!(import_table(name, text).unwrap().0, expected, "{name}");
    }
    assert_eq!(import_table("some.csv", "id,mark\na,y\nz,n\n").unwrap().1.unknown_id_count, 1);
    for (text, fragment) in [
        ("id,relevant\na,maybe\n", "line 2: \"maybe\" is not a mark"),
        ("id,relevant\na,-1\n", "\"-1\" is not a mark"),
        ("id,relevant\na,yes\na,no\n", "marked both"),
        ("id,relevant\nz,yes\n", "no id names a document"),
        ("id,relevant\na,\n", "there is no mark"),
        ("key,relevant\na,yes\n", "no column of ids"),
        ("id,note\na,yes\n", "no column of marks"),
    ] {
        assert_error_contains(import_table("invalid.csv", text), &["invalid.csv", fragment]);
    }
}
