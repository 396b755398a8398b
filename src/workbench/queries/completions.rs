//! Prompt suggestions from the vocabulary and from the file system.

use std::fs;
use std::path::PathBuf;

use crate::model::{Completion, Vocabulary};
use crate::workbench::format::format_count;
use crate::workbench::overlay::Suggestion;

pub const MAX_SUGGESTION_COUNT: usize = 8;

/// The words that start with `prefix` or, if there are none, its near spellings.
pub fn complete_word(vocabulary: Vocabulary, prefix: &str) -> Vec<Suggestion> {
    let completions = vocabulary.complete_prefix(prefix, MAX_SUGGESTION_COUNT);
    if completions.is_empty() && prefix.chars().all(char::is_alphabetic) {
        let spellings = vocabulary.suggest_spellings(prefix, MAX_SUGGESTION_COUNT).into_iter();
        return spellings.map(|word| Suggestion::new(word, "near spelling")).collect();
    }
    let to_suggestion = |Completion { word, document_frequency }| {
        Suggestion::new(word, format_count(document_frequency, "document"))
    };
    completions.into_iter().map(to_suggestion).collect()
}

/// The entries of `directory` whose names start with `prefix`.
pub fn complete_path(directory: &str, prefix: &str) -> Vec<Suggestion> {
    let directory = parse_path(if directory.is_empty() { "." } else { directory });
    let mut names: Vec<_> = (fs::read_dir(&directory).into_iter().flatten().flatten())
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|name| name.starts_with(prefix) && (!name.starts_with('.') || !prefix.is_empty()))
        .collect();
    names.sort();
    let append_separator = |name: String| if directory.join(&name).is_dir() { name + "/" } else { name };
    names
        .into_iter()
        .take(MAX_SUGGESTION_COUNT)
        .map(|name| Suggestion::new(append_separator(name), ""))
        .collect()
}

/// As a shell would: `~/` is the home directory, and a drag-and-dropped path may be quoted.
pub fn parse_path(input: &str) -> PathBuf {
    let unquoted =
        ['\'', '"'].iter().find_map(|&quote| input.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(input);
    let in_home = unquoted.strip_prefix("~/").zip(std::env::home_dir());
    in_home.map_or_else(|| unquoted.into(), |(relative_path, home)| home.join(relative_path))
}
