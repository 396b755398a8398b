//! The conventional names of columns, and the lookup of a role's columns by name.

use super::options::ReadOptions;
use crate::error::{ColumnChoiceCause, ColumnRole};

/// The tiers of names for a title, which precedes the text.
pub const TITLE_NAMES: &[&str] =
    &["title *title", "headline *headline", "subject *subject", "summary shortdescription"];

/// The id tiers from this index on are too weak for two matches to be an ambiguity.
const FIRST_WEAK_ID_TIER: usize = 2;

/// What `*` stands for in a name. An author, a user or a parent is not the document.
const DOCUMENT_NOUNS: &str = "article case comment complaint doc document email issue item message news note \
    paper post record report respondent response review row status submission ticket tweet";

/// Normalized names, in tiers. A later tier applies only if no column matches an earlier one.
pub fn get_conventional_names(role: ColumnRole) -> &'static [&'static str] {
    match role {
        ColumnRole::Text => &[
            "text",
            "texts body content contents fulltext document message review reviewtext comment \
             article abstract description tweet post sentence",
            "*text *body *content selftext abstractnote",
        ],
        ColumnRole::Id => {
            &["id", "docid documentid uid uuid guid identifier", "*id idstr eid pmid utuniquewosid"]
        }
        ColumnRole::Label => {
            &["label labels", "category categories class classes topic topics", "tag tags target"]
        }
        ColumnRole::Split => &["split"],
    }
}

pub fn is_in_tier(tier: &str, column: &str) -> bool {
    let column = normalize_name(column);
    let is_noun = |prefix: &str| DOCUMENT_NOUNS.split(' ').any(|noun| noun == prefix);
    tier.split(' ').any(|name| match name.strip_prefix('*') {
        Some(suffix) => column.strip_suffix(suffix).is_some_and(is_noun),
        None => name == column,
    })
}

/// Whether `column` is taken for the id only if no id repeats anywhere in the corpus.
pub fn is_guessed_id(column: &str) -> bool {
    normalize_name(column.rsplit('.').next().unwrap_or(column)) != "id"
}

pub fn is_weak_id(column: &str) -> bool {
    get_conventional_names(ColumnRole::Id)[FIRST_WEAK_ID_TIER..].iter().any(|tier| is_in_tier(tier, column))
}

/// The columns with a conventional name for the id, the most probable first.
pub fn iter_id_candidates(columns: &[String]) -> impl Iterator<Item = &String> {
    let tiers = get_conventional_names(ColumnRole::Id).iter();
    tiers.flat_map(move |tier| columns.iter().filter(move |column| is_in_tier(tier, column)))
}

/// Whether `header` has the field tags of Web of Science, among which `ID` means keywords.
pub fn is_web_of_science(header: &[String]) -> bool {
    let has_tag = |tag: &str| header.iter().any(|name| name.trim().eq_ignore_ascii_case(tag));
    has_tag("TI") && (has_tag("AB") || has_tag("UT"))
}

/// `None` if `options` leaves `role` to be detected.
pub fn get_configured_names(role: ColumnRole, options: &ReadOptions) -> Option<&[String]> {
    let name = match role {
        ColumnRole::Text => return (!options.text.is_empty()).then_some(&options.text),
        ColumnRole::Label | ColumnRole::Split if options.ignore_labels => return Some(&[]),
        ColumnRole::Id => &options.id,
        ColumnRole::Label => &options.label,
        ColumnRole::Split => &options.split,
    };
    Some(if name.as_ref()?.is_empty() { &[] } else { name.as_slice() })
}

pub fn matches_role(column: &str, role: ColumnRole, options: &ReadOptions) -> bool {
    match get_configured_names(role, options) {
        Some(names) => names.iter().any(|name| normalize_name(name) == normalize_name(column)),
        None => get_conventional_names(role).iter().any(|tier| is_in_tier(tier, column)),
    }
}

/// The index of the column `name`. The `n`th column without a name is `column n`, or just `n`.
pub fn find_named_column(
    columns: &[String],
    name: &str,
    role: ColumnRole,
) -> Result<usize, ColumnChoiceCause> {
    let normalized = normalize_name(name);
    let numbered = format!("column {name}");
    find_unique(columns, role, |index| columns[index] == name)
        .or_else(|| find_unique(columns, role, |index| normalize_name(&columns[index]) == normalized))
        .or_else(|| find_unique(columns, role, |index| columns[index] == numbered))
        .unwrap_or_else(|| Err(ColumnChoiceCause::NotFound { name: name.to_owned() }))
}

/// The index of the one column that `predicate` accepts, or an error if there are several.
pub fn find_unique(
    columns: &[String],
    role: ColumnRole,
    predicate: impl Fn(usize) -> bool,
) -> Option<Result<usize, ColumnChoiceCause>> {
    let indices = Vec::from_iter((0..columns.len()).filter(|&index| predicate(index)));
    if indices.len() <= 1 {
        return indices.first().copied().map(Ok);
    }
    let candidates = indices.iter().map(|&index| columns[index].clone()).collect();
    Some(Err(ColumnChoiceCause::Ambiguous { role, candidates }))
}

/// Removes case, spaces and punctuation: `Doc ID`, `doc_id` and `docId` all become `docid`.
pub fn normalize_name(name: &str) -> String {
    name.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
