//! The preview of a corpus.

use tdcs::corpus::{CorpusPreview, Input, ReadOptions, preview_corpus};
use tdcs::error::ColumnRole;
use tdcs::text::Language;

use crate::common::TestDirectory;

fn preview_file(name: &str, content: &str) -> CorpusPreview {
    let directory = TestDirectory::new();
    preview_corpus(&Input::Path(directory.write_file(name, content)), &ReadOptions::default(), 2).unwrap()
}

#[test]
fn preview_has_the_format_the_roles_and_the_first_rows() {
    let preview = preview_file("a.tsv", "id\tward\ttext\n1\tnorth\tleak\n2\tsouth\tflood\n3\teast\tdrain\n");
    assert_eq!(preview.description.format, "TSV");
    let roles = ["id", "ward", "text"].map(|column| preview.description.find_role(column));
    assert_eq!(roles, [Some(ColumnRole::Id), None, Some(ColumnRole::Text)]);
    assert_eq!(preview.rows, [["1", "north", "leak"], ["2", "south", "flood"]]);
    assert_eq!((preview.document_count, preview.is_complete), (3, true));
    assert_eq!(preview.language, Some(Language::ENGLISH));
}

#[test]
fn preview_has_rows_and_other_roles_when_the_text_is_ambiguous() {
    let preview = preview_file("a.csv", "id,body,comment,class,topic\n1,leak,urgent,a,b\n");
    assert_eq!(preview.required_choice.unwrap().role, ColumnRole::Text);
    assert!(preview.description.text_columns.is_empty());
    assert_eq!(preview.description.id_column.as_deref(), Some("id"));
    assert_eq!(preview.description.label_column, None);
    assert_eq!(preview.rows, [["1", "leak", "urgent", "a", "b"]]);
}
