//! The entries of the keymap.

use crate::workbench::action::Action;
use crate::workbench::scope::Scope;

/// One line of help: an action, or a few related ones.
pub struct Binding {
    /// Maps space-separated key names to an action. The first name is the primary key, which the footer shows.
    pub keys: &'static [(&'static str, Action)],
    /// The footer's label. Empty if only the help lists the binding.
    pub hint: &'static str,
    /// `{a|b}` has an alternative for each entry of `keys`.
    pub help: &'static str,
}

impl Binding {
    pub const fn new(
        keys: &'static [(&'static str, Action)],
        hint: &'static str,
        help: &'static str,
    ) -> Self {
        Self { keys, hint, help }
    }

    /// Every key, as in `↑ k / ↓ j`, or only the primary ones if that would exceed `max_width`.
    pub fn format_keys(&self, max_width: usize) -> String {
        let names: Vec<_> = self.keys.iter().map(|(names, _)| *names).collect();
        match names[..] {
            [first, _, _, .., last] => format!("{first} … {last}"),
            _ if names.join(" / ").chars().count() <= max_width => names.join(" / "),
            _ => Vec::from_iter(self.get_primary_keys().map(|(key, _)| key)).join(" / "),
        }
    }

    /// The help for the entry of `keys` at `key_index` or, without one, for all entries.
    pub fn format_help(&self, key_index: Option<usize>) -> String {
        let format_part = |(index, part): (usize, &str)| match key_index {
            _ if index.is_multiple_of(2) => part.to_owned(),
            Some(key_index) => part.split('|').nth(key_index).unwrap_or(part).to_owned(),
            None => part.replace('|', " or "),
        };
        let mut help = String::from_iter(self.help.split(['{', '}']).enumerate().map(format_part));
        help.get_mut(..1).map(str::make_ascii_uppercase);
        help
    }

    pub fn get_primary_keys(&self) -> impl Iterator<Item = (&'static str, Action)> {
        self.keys.iter().map(|&(names, action)| (names.split(' ').next().unwrap_or(names), action))
    }
}

pub struct KeyGroup {
    pub scope: Scope,
    pub bindings: &'static [Binding],
}

impl KeyGroup {
    pub const fn new(scope: Scope, bindings: &'static [Binding]) -> Self {
        Self { scope, bindings }
    }
}
