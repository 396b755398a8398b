//! Matches and judgements as CSV that is safe to open in a spreadsheet.

use std::io::Write;
use std::path::Path;

use super::csv::{CsvRow, escape_formula};
use crate::eval::check::Check;
use crate::model::Model;
use crate::topic::{Definition, Distillation};
use crate::{Error, Result};

/// What was written to a table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TableSummary {
    /// Without the header.
    pub row_count: usize,
    /// The number of ids that were written with an apostrophe in front.
    pub changed_id_count: usize,
}

/// Writes the matching documents by descending score.
pub fn write_matches(distillation: &Distillation, path: &Path) -> Result<TableSummary> {
    let documents = distillation.get_model().get_documents();
    let scored = distillation.build_final_ranker()?.score_documents(documents.get_all())?;
    let has_keyword = distillation.flag_keyword_documents();
    let mut matches: Vec<_> = scored.iter_matches().collect();
    matches.sort_by(|&a, &b| scored.get_ranking_key(b).total_cmp(&scored.get_ranking_key(a)));
    write_table(
        distillation.get_model(),
        path,
        "id,score,has_keyword,marked_relevant,text",
        &matches,
        |&document| documents.get_id(document),
        |row, &document| {
            let id = documents.get_id(document);
            row.push_number(scored.get_ranking_key(document));
            row.push_text(format_boolean(has_keyword[document]));
            row.push_text(distillation.definition.marks.get(id).copied().map_or("", format_boolean));
            documents.get_text(document).map(|text| row.push_text(text))
        },
    )
}

/// Writes the marks of `definition` and the judgements of `check`. The text is empty
/// for a document that `model` does not have.
pub fn write_judgements(
    definition: &Definition,
    check: &Check,
    model: &Model,
    path: &Path,
) -> Result<TableSummary> {
    let marks = definition.marks.iter().map(|(id, &is_relevant)| (id.as_str(), is_relevant, "mark"));
    let judgements = check.iter_judgements().map(|(id, is_relevant)| (id, is_relevant, "check"));
    let records = Vec::from_iter(marks.chain(judgements));
    let documents = model.get_documents();
    write_table(
        model,
        path,
        "id,relevant,kind,text",
        &records,
        |&(id, ..)| id,
        |row, &(id, is_relevant, kind)| {
            let text = documents.find_document(id).map_or(Ok(""), |document| documents.get_text(document))?;
            [format_boolean(is_relevant), kind, text].into_iter().for_each(|cell| row.push_text(cell));
            Ok(())
        },
    )
}

fn format_boolean(value: bool) -> &'static str {
    if value { "yes" } else { "no" }
}

fn write_table<'a, T>(
    model: &Model,
    path: &Path,
    header: &str,
    items: &[T],
    get_id: impl Fn(&T) -> &'a str,
    fill_row: impl Fn(&mut CsvRow, &T) -> Result<()>,
) -> Result<TableSummary> {
    let mut file = model.create_text_file(path)?;
    // Without the byte order mark, Excel reads UTF-8 as a legacy encoding.
    writeln!(file, "\u{FEFF}{header}").map_err(Error::from_io(path))?;
    let mut line = Vec::new();
    for item in items {
        line.clear();
        let mut row = CsvRow::new(&mut line);
        row.push_text(get_id(item));
        fill_row(&mut row, item)?;
        row.finish();
        file.write_all(&line).map_err(Error::from_io(path))?;
    }
    let changed_id_count = items.iter().map(get_id).filter(|&id| escape_formula(id) != id).count();
    file.commit().map(|()| TableSummary { row_count: items.len(), changed_id_count })
}
