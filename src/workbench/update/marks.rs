//! Marks from most-likely-first reading and from imports.

use super::documents;
use super::prelude::*;
use crate::screening::{MarkImportSummary, MarkSource, find_copies, import_marks};
use crate::workbench::queries::parse_path;

/// Only the document that the Find page offers may be a test document, and enters the order of reading.
pub fn mark_selection(
    workspace: &mut Workspace,
    queries: &QueryCache,
    ui: &mut UiState,
    is_relevant: Option<bool>,
) -> Result<()> {
    let offered = queries.screening.get_current_result().and_then(|status| status.next_document);
    if let Some((model, is_relevant)) = queries.get_model().zip(is_relevant)
        && let Some(document) = offered
        && offered == (ViewContext { workspace, queries, ui }).get_selected_document()
    {
        let documents = model.get_documents();
        return workspace.edit_session(format!("mark {}", documents.get_id(document)), |session| {
            let SessionTopic { definition, screening, .. } = session.get_topic_mut();
            screening.record_mark(definition, documents, document, is_relevant)
        });
    }
    documents::mark_document(workspace, queries, ui, is_relevant)
}

pub fn skip_candidate(queries: &QueryCache, ui: &mut UiState) -> Result<()> {
    if let Some((model, document)) = queries.get_model().zip(queries.get_review_candidate()) {
        ui.skipped_candidates.extend(find_copies(model.get_documents(), document)?);
    }
    Ok(())
}

/// `input` is the path of a table if that exists, and otherwise a column.
pub fn import_typed_source(
    workspace: &mut Workspace,
    queries: &QueryCache,
    ui: &mut UiState,
    input: &str,
) -> Result<()> {
    let Some(model) = queries.get_model() else { return Ok(()) };
    let path = parse_path(input);
    let is_column = model.get_metadata().find_column(input.split('=').next().unwrap_or(input)).is_ok();
    let is_path = path.is_file() || !is_column && path.extension().is_some();
    let source = if is_path { MarkSource::Table(path) } else { MarkSource::Column(input.to_owned()) };
    let mut summary = MarkImportSummary::default();
    workspace.edit_session("import marks", |session| {
        import_marks(&mut session.get_topic_mut().definition, model, &source)
            .map(|imported| summary = imported)
    })?;
    let imported = format!(
        "Imported {}, {} relevant.",
        format_count(summary.mark_count, "mark"),
        summary.relevant_count
    );
    match summary {
        MarkImportSummary { unknown_id_count: 0, test_count: 0, .. } => ui.show_status(imported),
        MarkImportSummary { unknown_id_count: 0, test_count, .. } => {
            ui.show_status(format!("{imported} No longer held out: {test_count}."));
        }
        MarkImportSummary { unknown_id_count, .. } => {
            ui.show_warning(format!(
                "{imported} Not in the corpus: {}.",
                format_count(unknown_id_count, "id")
            ));
        }
    }
    Ok(())
}
