//! The session as a codebook: its exclusivity, its import, its confused pairs and its proposals.

use std::path::Path;

use super::prelude::*;
use crate::error::CodebookError;
use crate::export::{TableFormat, save_codebook_table};
use crate::model::Model;
use crate::operations::{is_codebook_file, read_codebook};
use crate::topic::Distiller;
use crate::workbench::action::CodebookAction;
use crate::workbench::queries::CodingCache;

pub fn perform_codebook_action(
    workspace: &mut Workspace,
    queries: &QueryCache,
    ui: &mut UiState,
    action: CodebookAction,
) -> Result<()> {
    match action {
        CodebookAction::ToggleExclusive => toggle_exclusive(workspace, ui),
        CodebookAction::AdoptProposal => adopt_proposal(workspace, queries, ui),
        CodebookAction::AddSeparatingWord { side, word_index } => {
            add_separating_word(workspace, queries, ui, side, word_index)
        }
        CodebookAction::AssignDocument { side } => assign_document(workspace, queries, ui, side),
        CodebookAction::OfferSeparatingWords => {
            offer_separating_words(workspace, queries, ui);
            Ok(())
        }
    }
}

fn toggle_exclusive(workspace: &mut Workspace, ui: &mut UiState) -> Result<()> {
    edit_session(workspace, "switch exclusivity", |session| session.is_exclusive ^= true)?;
    ui.show_status(if workspace.get_session().is_exclusive {
        "Exclusive: the topics compete, and a document matches one of them or none."
    } else {
        "Independent: a document can match several topics."
    });
    Ok(())
}

/// Whether `path` is anything but a topic file or a session.
pub fn holds_codebook(path: &Path) -> bool {
    !Session::is_ron_file(path) || is_codebook_file(path)
}

pub fn import_codebook(
    workspace: &mut Workspace,
    model: &Model,
    ui: &mut UiState,
    path: &Path,
) -> Result<()> {
    let mut codebook = read_codebook(path)?;
    codebook.import_marks(model.get_documents())?;
    let topic_count = codebook.definitions.len();
    let mut updated_count = 0;
    edit_session(workspace, "import a codebook", |session| {
        updated_count = session.import_codebook(codebook)
    })?;
    ui.reset_selections();
    ui.show_page(&views::topic::PAGE);
    let updated = if updated_count > 0 { format!(", {updated_count} already here") } else { String::new() };
    let hint = if workspace.get_session().is_exclusive { "" } else { " E makes them exclusive." };
    let file_name = path.file_name().unwrap_or_default().display();
    ui.show_status(format!("Read {} from {file_name}{updated}.{hint}", format_count(topic_count, "topic")));
    Ok(())
}

/// Returns a description of what was written. Topics without keywords or marks are omitted.
pub fn save_codebook(
    distiller: &Distiller,
    codings: &CodingCache,
    session: &Session,
    path: &Path,
) -> Result<String> {
    let mut codebook = session.to_codebook_definition();
    codebook.definitions.retain(|definition| !definition.is_empty());
    codings.build_coding(distiller, &codebook)?.to_codebook()?.save(path)?;
    Ok(format_count(codebook.definitions.len(), "topic"))
}

/// Returns a description of what was written.
pub fn save_table(session: &Session, path: &Path) -> Result<String> {
    let format = TableFormat::from_path(path)
        .ok_or_else(|| Error::located(path.display(), CodebookError::UnknownExtension))?;
    save_codebook_table(&session.list_definitions(), format, path)?;
    Ok(format_count(session.topics.len(), "topic"))
}

fn adopt_proposal(workspace: &mut Workspace, queries: &QueryCache, ui: &mut UiState) -> Result<()> {
    // A stale list still has the proposal that was just adopted.
    let proposal = ViewContext { workspace, queries, ui }.get_selected_proposal();
    let Some(proposal) = proposal.filter(|_| queries.proposals.get_current_result().is_some()) else {
        return Ok(());
    };
    let definition = proposal.definition.clone();
    edit_session(workspace, "adopt a proposal", |session| session.add_topic(definition.into()))?;
    ui.show_status(format!(
        "Adopted “{}”. Press R to rename it, or 1 to edit it.",
        get_definition(workspace).name
    ));
    Ok(())
}

fn offer_separating_words(workspace: &Workspace, queries: &QueryCache, ui: &mut UiState) {
    let pair = ViewContext { workspace, queries, ui }.get_selected_pair();
    let Some(pair) = queries.confused_pairs.get_current_result().and(pair) else { return };
    let sides = pair.separating_words.iter().enumerate();
    let entries = sides.flat_map(|(side, words)| (0..words.len()).map(move |word_index| (side, word_index)));
    let items = Vec::from_iter(entries.zip("1234567890".chars()).map(|((side, word_index), key)| {
        let action = Action::Codebook(CodebookAction::AddSeparatingWord { side, word_index });
        MenuItem::new(
            key,
            &pair.separating_words[side][word_index],
            format!("for {}", pair.names[side]),
            action,
        )
    }));
    if items.is_empty() {
        ui.show_warning("No word separates them. Press Tab, and assign a few documents with ← or →.");
    } else {
        ui.show_menu(Menu::new(
            "Add a keyword",
            "Each is typical of one topic, and not of the other.",
            items,
        ));
    }
}

fn add_separating_word(
    workspace: &mut Workspace,
    queries: &QueryCache,
    ui: &mut UiState,
    side: usize,
    word_index: usize,
) -> Result<()> {
    let pair = ViewContext { workspace, queries, ui }.get_selected_pair();
    let Some((pair, model)) = pair.zip(queries.get_model()) else { return Ok(()) };
    let Some(word) = pair.separating_words[side].get(word_index).cloned() else { return Ok(()) };
    let topic_index = pair.topic_indices[side];
    edit_session(workspace, format!("add {word}"), |session| {
        session.current_index = topic_index;
        session.add_keywords(usize::MAX, vec![Keyword::new(&word)], model.get_analyzer());
    })?;
    ui.show_status(format!("Added “{word}” to “{}”.", get_definition(workspace).name));
    Ok(())
}

/// Marks the selected document as relevant to one topic of the selected pair, and not to the other.
fn assign_document(
    workspace: &mut Workspace,
    queries: &QueryCache,
    ui: &mut UiState,
    side: usize,
) -> Result<()> {
    let context = ViewContext { workspace, queries, ui };
    let pair = queries.confused_pairs.get_current_result().and(context.get_selected_pair());
    let (Some(pair), Some(document), Some(model)) =
        (pair, context.get_selected_document(), queries.get_model())
    else {
        return Ok(());
    };
    let topic_indices = pair.topic_indices;
    workspace.edit_session("assign a document", |session| {
        session.current_index = topic_indices[side];
        topic_indices.into_iter().try_for_each(|index| {
            let is_relevant = Some(index == topic_indices[side]);
            session.topics[index].definition.set_mark(model.get_documents(), document, is_relevant)
        })
    })?;
    ui.show_status(format!("Marked for “{}”.", get_definition(workspace).name));
    Ok(())
}
