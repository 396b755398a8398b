//! Lookups in the keymap: the active scopes, a key's action, and an action's key.

use std::fmt::Write;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::binding::Binding;
use super::table::KEYMAP;
use crate::workbench::action::Action;
use crate::workbench::context::ViewContext;
use crate::workbench::overlay::Overlay;
use crate::workbench::scope::Scope;
use crate::workbench::views::find_view;

pub fn get_bindings(scope: Scope) -> &'static [Binding] {
    KEYMAP.iter().find(|group| group.scope == scope).map_or(&[], |group| group.bindings)
}

pub fn get_primary_key(action: Action) -> &'static str {
    let action = if let Action::ShowPage(page) = action { Action::ShowView(find_view(page)) } else { action };
    let mut keys = KEYMAP.iter().flat_map(|group| group.bindings).flat_map(Binding::get_primary_keys);
    keys.find(|(_, bound_action)| *bound_action == action).map_or("", |(key, _)| key)
}

/// The scopes whose keys are active while `overlay` is the topmost, the most specific first.
pub fn get_active_scopes(context: ViewContext, overlay: Option<&Overlay>) -> Vec<Scope> {
    use Scope::*;
    let mut scopes = match overlay {
        Some(Overlay::Prompt(_)) => vec![Typing],
        Some(Overlay::Menu(menu)) if menu.filter.is_some() => vec![Typing],
        Some(Overlay::Menu(_)) => vec![Menu, Lists],
        Some(Overlay::FilePicker(_)) => vec![FilePicker, Lists],
        Some(Overlay::Preview(_)) => vec![Preview],
        Some(Overlay::Help(_)) => vec![Help, Lists],
        Some(Overlay::Viewer(_)) => vec![Viewer, Lists],
        Some(Overlay::Concordance(_)) => vec![Concordance, Lists],
        None if context.is_loading() => vec![Loading],
        None => {
            [context.ui.page.scopes, context.ui.focus.get_scopes(), &[Topic, Session, Topics, Lists]].concat()
        }
    };
    scopes.push(Anywhere);
    scopes
}

pub fn find_action(context: ViewContext, key: KeyEvent) -> Option<Action> {
    let name = format_key_name(key)?;
    let bindings = get_active_scopes(context, context.ui.overlays.last()).into_iter().flat_map(get_bindings);
    let mut keys = bindings.flat_map(|binding| binding.keys);
    keys.find(|(names, _)| names.split(' ').any(|bound_name| bound_name == name)).map(|(_, action)| *action)
}

fn format_key_name(key: KeyEvent) -> Option<String> {
    let name = match key.code {
        _ if key.modifiers.contains(KeyModifiers::ALT) && !key.modifiers.contains(KeyModifiers::CONTROL) => {
            return None;
        }
        // AltGr arrives as Ctrl with Alt, and some layouts need it for brackets.
        KeyCode::Char(character) if key.modifiers - KeyModifiers::SHIFT == KeyModifiers::CONTROL => {
            return Some(format!("Ctrl-{}", character.to_ascii_uppercase()));
        }
        KeyCode::Char(' ') => "Space",
        // These name the arrow keys, but can also be typed.
        KeyCode::Char('←'..='↓') => return None,
        KeyCode::Char(character) => return Some(character.into()),
        KeyCode::Up => "↑",
        KeyCode::Down => "↓",
        KeyCode::Left => "←",
        KeyCode::Right => "→",
        KeyCode::PageUp => "PgUp",
        KeyCode::PageDown => "PgDn",
        KeyCode::BackTab => "Shift-Tab",
        KeyCode::F(1) => "F1",
        KeyCode::Home
        | KeyCode::End
        | KeyCode::Tab
        | KeyCode::Enter
        | KeyCode::Esc
        | KeyCode::Delete
        | KeyCode::Backspace => {
            return Some(format!("{:?}", key.code));
        }
        _ => return None,
    };
    Some(name.into())
}

/// Every key as Markdown: the tables of docs/keys.md.
pub fn format_key_reference() -> String {
    let mut page = String::new();
    for group in KEYMAP {
        _ = write!(page, "\n## {}\n\n| Keys | Action |\n|---|---|\n", group.scope.get_title());
        for binding in group.bindings {
            let quote_names = |(names, _): &(&str, Action)| format!("`{}`", names.replace(' ', "` `"));
            let keys: Vec<_> = binding.keys.iter().map(quote_names).collect();
            _ = writeln!(
                page,
                "| {} | {} |",
                keys.join(" / "),
                binding.format_help(None).replace('*', "\\*")
            );
        }
    }
    page
}
