//! The columns that a model stores.

use std::fs;

use tdcs::metadata::DateOrder;
use tdcs::{Document, Model, ModelOptions, QUIET, Source};

use super::support::{build_column_model, build_file_model};
use crate::common::{TestDirectory, assert_error_contains, build_model};

#[test]
fn returns_every_value_of_dense_sparse_and_distinct_columns() {
    let mut rng = fastrand::Rng::with_seed(3);
    let names = ["dense", "sparse", "distinct", "long"];
    let mut generate_row = |index: usize| {
        let sparse = if rng.usize(..400) == 0 { "é" } else { "" };
        [
            rng.usize(..200).to_string(),
            sparse.into(),
            format!("v{}", index % 5000),
            "x".repeat(rng.usize(..200)),
        ]
    };
    let rows = Vec::from_iter((0..6000).map(&mut generate_row));
    let build_document = |(index, row): (usize, &[String; 4])| {
        let mut document = Document::new(index.to_string(), format!("pipe leak w{}", index % 7));
        names.iter().zip(row).for_each(|(name, value)| document.fields.push_field(name, value));
        document
    };
    let options = ModelOptions { space: tdcs::model::Space::Lsi, ..ModelOptions::default() };
    let model = build_model(rows.iter().enumerate().map(build_document).collect(), &options).unwrap();
    for (column_index, name) in names.into_iter().enumerate() {
        let column = model.get_metadata().find_column(name).unwrap();
        let mut cursor = column.open_cursor().unwrap();
        for (index, row) in rows.iter().enumerate() {
            let document = model.get_documents().find_document(&index.to_string()).unwrap();
            assert_eq!(column.get_value(document).unwrap(), row[column_index]);
            assert_eq!(cursor.read_value(), row[column_index]);
        }
    }
}

#[test]
fn stores_columns_in_about_their_size() {
    let directory = TestDirectory::new();
    let measure_sizes = |format_columns: &dyn Fn(usize) -> String| {
        let format_line =
            |index| format!("{{\"id\":{index},\"text\":\"pipe leak\"{}}}\n", format_columns(index));
        let path = directory.write_file("corpus.jsonl", String::from_iter((0..3000).map(format_line)));
        let model_path = directory.get_path("model.tdcs");
        let source = Source::at(&path).unwrap();
        Model::build_file(source.corpus().unwrap(), &source.options, &model_path, QUIET).unwrap();
        [path, model_path].map(|path| fs::metadata(path).unwrap().len())
    };
    let [base_corpus_size, base_model_size] = measure_sizes(&|_| String::new());
    let distinct: &dyn Fn(usize) -> String = &|index| format!(",\"a\":\"value {index}\"");
    let sparse = &|index| format!(",\"question number {}\":\"some answer {index}\"", index % 300);
    for format_columns in [distinct, sparse] {
        let [corpus_size, model_size] = measure_sizes(format_columns);
        assert!(model_size - base_model_size <= corpus_size - base_corpus_size);
    }
}

#[test]
fn finds_title_and_date() {
    let model = build_file_model(
        "a.csv",
        "id,Title,text,Posted\na, Burst main ,pipe leak,24-02-2015 11:35\nb,,bus late,\n",
    );
    let [first, second] = ["a", "b"].map(|id| model.get_documents().find_document(id).unwrap());
    let metadata = model.get_metadata();
    assert_eq!(metadata.get_title(first), Some("Burst main"));
    assert_eq!(metadata.format_date(first).as_deref(), Some("2015-02-24"));
    assert_eq!((metadata.get_title(second), metadata.format_date(second)), (None, None));
    assert_error_contains(
        metadata.find_column("airline").map(drop),
        &["\"airline\"", "\"Title\", \"Posted\""],
    );
}

#[test]
fn keeps_json_keys_that_are_late_nested_or_null() {
    let content = "{\"id\":1,\"text\":\"pipe\",\"n\":null}\n{\"id\":2,\"late\":{\"a\":[1]},\"text\":\"bus\",\"n\":1.50}\n";
    let model = build_file_model("a.jsonl", content);
    let get_value = |name, id| {
        model
            .get_metadata()
            .find_column(name)
            .unwrap()
            .get_value(model.get_documents().find_document(id).unwrap())
            .unwrap()
    };
    assert_eq!([get_value("n", "1"), get_value("n", "2"), get_value("late", "1")], ["", "1.50", ""]);
    assert_eq!(get_value("late", "2"), "{\"a\":[1]}");
}

#[test]
fn settles_ambiguous_dates_of_model_file_with_option() {
    let model = build_column_model("date", &["03/04/2015", "05/04/2015"]);
    let document = model.get_documents().find_document("0").unwrap();
    let dates = model.get_metadata().find_column("date").unwrap().read_dates();
    assert_error_contains(dates, &["column \"date\"", "day and month", "03/04/2015"]);
    assert_eq!(model.get_metadata().format_date(document).as_deref(), Some("03/04/2015"));

    let directory = TestDirectory::new();
    model.save(directory.get_path("a.tdcs")).unwrap();
    let mut source = Source::at(directory.get_path("a.tdcs")).unwrap();
    source.options.date_order = Some(DateOrder::DayFirst);
    let rebuilt = source.open_with(None, QUIET).unwrap().model;
    assert_eq!(rebuilt.get_metadata().format_date(document).as_deref(), Some("2015-04-03"));
}
