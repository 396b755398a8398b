//! Adding, selecting and pinning topics.

use std::path::Path;

use super::prelude::*;
use crate::model::Model;
use crate::topic::{suggest_concept_keywords, suggest_document_keywords};

pub fn select_topic(workspace: &mut Workspace, ui: &mut UiState, index: usize) {
    if index < workspace.get_session().topics.len() {
        workspace.get_session_mut().current_index = index;
        ui.reset_selections();
    }
}

pub fn add_topic(workspace: &mut Workspace, ui: &mut UiState, topic: SessionTopic) -> Result<()> {
    edit_session(workspace, "add a topic", |session| session.add_topic(topic))?;
    ui.reset_selections();
    ui.overlays.clear();
    ui.show_page(&views::topic::PAGE);
    Ok(())
}

fn add_from_keywords(workspace: &mut Workspace, ui: &mut UiState, keywords: Vec<Keyword>) -> Result<()> {
    let Some(name) = keywords.first().map(|keyword| keyword.text.clone()) else {
        ui.show_warning("It has no word that a topic could start from.");
        return Ok(());
    };
    add_topic(workspace, ui, Definition { name, keywords, ..Definition::default() }.into())
}

pub fn add_from_concept(workspace: &mut Workspace, queries: &QueryCache, ui: &mut UiState) -> Result<()> {
    let pole = ViewContext { workspace, queries, ui }.get_selected_concept();
    let Some((model, pole)) = queries.get_model().zip(pole) else { return Ok(()) };
    add_from_keywords(workspace, ui, suggest_concept_keywords(model, pole.concept, pole.get_pole())?)
}

pub fn add_from_document(workspace: &mut Workspace, queries: &QueryCache, ui: &mut UiState) -> Result<()> {
    let document = ViewContext { workspace, queries, ui }.get_selected_document();
    let Some((model, document)) = queries.get_model().zip(document) else { return Ok(()) };
    add_from_keywords(workspace, ui, suggest_document_keywords(model, document)?)
}

pub fn duplicate_topic(workspace: &mut Workspace, ui: &mut UiState) -> Result<()> {
    edit_session(workspace, "duplicate the topic", |session| session.add_topic(session.get_topic().clone()))?;
    ui.show_status(format!("You are now in the copy, “{}”.", get_definition(workspace).name));
    Ok(())
}

pub fn delete_topic(workspace: &mut Workspace, ui: &mut UiState) -> Result<()> {
    let name = get_definition(workspace).name.clone();
    edit_session(workspace, format!("delete {name}"), Session::delete_topic)?;
    ui.reset_selections();
    ui.show_status(format!("Deleted “{name}”. Undo brings it back."));
    Ok(())
}

pub fn import_topic(workspace: &mut Workspace, model: &Model, ui: &mut UiState, path: &Path) -> Result<()> {
    let mut is_unverified = false;
    workspace.edit_session("bring in a topic", |session| {
        is_unverified = session.import_topic(path, model)?;
        Ok(())
    })?;
    ui.reset_selections();
    ui.show_page(&views::topic::PAGE);
    // Two corpora can have the same ids, such as row numbers, for different documents.
    if is_unverified {
        let mark_count = get_definition(workspace).marks.len();
        let note =
            format!("The topic has {} on ids that this corpus also has.", format_count(mark_count, "mark"));
        let items = [
            MenuItem::new('n', "Drop the marks", "the ids may name other documents here", Action::ClearMarks),
            MenuItem::new('y', "Keep them", "these are the same documents", Action::Back),
        ];
        ui.show_menu(Menu::new("Are they the same documents?", note, items));
    }
    Ok(())
}

pub fn pin_definition(workspace: &mut Workspace, ui: &mut UiState) -> Result<()> {
    let pinned = Some(get_definition(workspace).clone());
    edit_session(workspace, "pin", |session| session.get_topic_mut().pinned = pinned)?;
    ui.show_status("Pinned. The Compare page of Results shows what later edits gain and lose.");
    Ok(())
}

pub fn revert_to_pin(workspace: &mut Workspace) -> Result<()> {
    let Some(pinned) = workspace.get_session().get_topic().pinned.clone() else { return Ok(()) };
    edit_definition(workspace, "go back to the pin", |definition| {
        *definition = Definition { name: definition.name.clone(), ..pinned }
    })
}
