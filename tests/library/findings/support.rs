//! Models of small tables.

use tdcs::{Model, QUIET, Source};

use crate::common::TestDirectory;

pub fn build_file_model(file_name: &str, content: &str) -> Model {
    let directory = TestDirectory::new();
    let source = Source::at(directory.write_file(file_name, content)).unwrap();
    Model::build(source.corpus().unwrap(), &source.options, QUIET).unwrap()
}

/// A model with the ids `0`, `1`, … and the column `name`.
pub fn build_column_model(name: &str, values: &[impl AsRef<str>]) -> Model {
    let format_row =
        |(index, value): (usize, &_)| format!("{index},pipe leak,\"{}\"\n", AsRef::<str>::as_ref(value));
    let rows = String::from_iter(values.iter().enumerate().map(format_row));
    build_file_model("table.csv", &format!("id,text,{name}\n{rows}"))
}
