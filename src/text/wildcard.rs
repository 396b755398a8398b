//! Wildcards within one word: `*` is any number of characters, and `?` is one or none.

pub const WILDCARDS: [char; 2] = ['*', '?'];

/// The characters of `pattern` before its first wildcard.
pub fn get_literal_prefix(pattern: &str) -> &str {
    pattern.split(WILDCARDS).next().unwrap_or_default()
}

/// Whether `pattern` matches the whole of `word`.
pub fn matches_wildcard(pattern: &str, word: &str) -> bool {
    let prefix = get_literal_prefix(pattern);
    let Some(rest) = word.strip_prefix(prefix) else { return false };
    let pattern = &pattern[prefix.len()..];
    // Searching for the literals rejects most words without an allocation.
    pattern == "*"
        || (pattern.split(WILDCARDS).all(|literal| rest.contains(literal))
            && matches_wildcard_by(pattern, rest, |expected, actual| expected == actual))
}

/// The same with `is_equal` comparing a literal character of `pattern` to one of `word`.
pub fn matches_wildcard_by(pattern: &str, word: &str, is_equal: impl Fn(char, char) -> bool) -> bool {
    let characters = Vec::from_iter(word.chars());
    // Whether the pattern so far matches the prefix of each length.
    let mut is_matched = vec![false; characters.len() + 1];
    is_matched[0] = true;
    for expected in pattern.chars() {
        if expected == '*' {
            let shortest = is_matched.iter().position(|&flag| flag).unwrap_or(is_matched.len());
            is_matched[shortest..].fill(true);
            continue;
        }
        let is_optional = expected == '?';
        for (index, &actual) in characters.iter().enumerate().rev() {
            is_matched[index + 1] = (is_optional && is_matched[index + 1])
                || (is_matched[index] && (is_optional || is_equal(expected, actual)));
        }
        is_matched[0] &= is_optional;
    }
    is_matched[characters.len()]
}
