//! Exploring a topic's concepts, and switching them off and on.

use super::prelude::*;
use crate::topic::build_concept_name;

pub fn browse_concept(workspace: &Workspace, queries: &QueryCache, ui: &mut UiState) {
    let context = ViewContext { workspace, queries, ui };
    if context.get_definition().method != Method::Tdcs {
        return ui
            .show_warning("method: it has an LSI space of its own; switch to tdcs to explore a concept");
    }
    let Some(active) = context.list_active_concepts().get(context.get_selected_index(Pane::Concepts)) else {
        return;
    };
    let rows = context.list_poles().iter().enumerate().filter(|(_, pole)| pole.concept == active.concept);
    // A theme has only a positive pole, whatever its weight.
    if let Some((index, _)) = rows.min_by_key(|(_, pole)| pole.is_positive != (active.weight >= 0.0)) {
        ui.show_page(&views::concepts::PAGE);
        ui.get_cursor_mut(Pane::ConceptBrowser).center_on(index);
    }
}

pub fn toggle_concept(workspace: &mut Workspace, queries: &QueryCache, ui: &mut UiState) -> Result<()> {
    let context = ViewContext { workspace, queries, ui };
    let Some(model) = context.get_model() else { return Ok(()) };
    let index = context.get_selected_index(Pane::Concepts);
    let active = context.list_active_concepts();
    let Some(selected) = active.get(index) else {
        let index = index - active.len();
        let Some(name) = context.get_definition().disabled_concepts.get(index) else { return Ok(()) };
        return edit_definition(workspace, format!("switch on {name}"), |definition| {
            definition.disabled_concepts.remove(index);
        });
    };
    if context.get_definition().method != Method::Tdcs {
        ui.show_warning("Only the method tdcs can switch a concept off.");
        return Ok(());
    }
    let name = build_concept_name(model, selected.concept)?;
    edit_definition(workspace, format!("switch off {name}"), |definition| {
        definition.disabled_concepts.push(name)
    })
}
