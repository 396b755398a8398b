//! The command palette: the keymap, the pages and the items of the menus as one searchable list.

use super::prelude::*;
use crate::workbench::keymap::{KEYMAP, get_active_scopes, get_primary_key};
use crate::workbench::page::Page;
use crate::workbench::scope::Scope;
use crate::workbench::views::{VIEWS, iter_pages};

/// Where the keys of a scope work.
struct ScopeLocation {
    page: &'static Page,
    /// `None` if they work whichever pane has the focus.
    pane: Option<Pane>,
}

/// Prefers `current_page`. `None` for a scope of no page: a global one, or an overlay's.
fn locate_scope(scope: Scope, current_page: &'static Page) -> Option<ScopeLocation> {
    [current_page].into_iter().chain(iter_pages().map(|entry| entry.page)).find_map(|page| {
        let pane = page.panes.iter().copied().find(|pane| pane.get_scopes().contains(&scope));
        (pane.is_some() || page.scopes.contains(&scope)).then_some(ScopeLocation { page, pane })
    })
}

/// The active commands come first. Each item of `menus` is a command too.
pub fn build_palette(context: ViewContext, menus: impl IntoIterator<Item = Menu>) -> Menu {
    let active_scopes = get_active_scopes(context, None);
    let mut items = Vec::new();
    let mut inactive_items = Vec::new();
    for group in KEYMAP.iter().filter(|group| group.scope != Scope::Lists) {
        let is_active = active_scopes.contains(&group.scope);
        if !is_active && locate_scope(group.scope, context.ui.page).is_none() {
            continue;
        }
        for binding in group.bindings {
            for (index, (key, action)) in binding.get_primary_keys().enumerate() {
                let name = binding.format_help(Some(index));
                let detail = format!("{key:7} {}", group.scope.get_title());
                match action {
                    Action::ShowView(_) | Action::OpenMenu(MenuKind::Commands) => {}
                    _ if is_active => items.push(MenuItem::new(None, name, detail, action)),
                    _ => {
                        let action = Action::RevealCommand(group.scope, &binding.keys[index].1);
                        inactive_items.push(MenuItem::new(None, name, detail, action));
                    }
                }
            }
        }
    }
    for view in VIEWS {
        for entry in view.pages {
            let action = Action::ShowPage(entry.page);
            let detail = format!("{:7} The {} view", get_primary_key(action), view.name);
            items.push(MenuItem::new(None, format!("Go to {}", entry.page.name), detail, action));
        }
    }
    for Menu { title, items: menu_items, .. } in menus {
        let to_command = |item: MenuItem| MenuItem {
            key: None,
            name: format!("{title}: {}", item.name),
            detail: format!("{:7} {}", "", item.detail),
            ..item
        };
        items.extend(menu_items.into_iter().map(to_command));
    }
    Menu::new("Commands", "", items.into_iter().chain(inactive_items))
}

/// Returns `action` if it can be performed at once, because it needs no selection.
pub fn reveal_command(ui: &mut UiState, scope: Scope, action: Action) -> Option<Action> {
    let ScopeLocation { page, pane } = locate_scope(scope, ui.page)?;
    ui.show_page(page);
    let Some(pane) = pane else { return Some(action) };
    ui.focus = pane;
    ui.show_status(format!("Here, {} does that.", get_primary_key(action)));
    None
}
