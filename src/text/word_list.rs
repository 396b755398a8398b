//! Splitting a typed or pasted list into its entries. Keywords, rules and stop words all use it.

pub const QUOTES: [char; 6] = ['"', '“', '”', '„', '«', '»'];
/// Word processors turn a typed hyphen into any of these.
pub const MINUS_SIGNS: [char; 3] = ['-', '−', '–'];
const LINE_BREAKS: [char; 5] = ['\n', '\r', '\u{B}', '\u{2028}', '\u{2029}'];
const SEPARATORS: [char; 8] = [',', ';', '\t', '，', '、', '；', '،', '؛'];
/// These are bullets even without a following space. U+F0B7 and U+F0A7 are Microsoft Word's.
const BULLETS: [char; 12] = ['•', '◦', '‣', '⁃', '∙', '·', '▪', '■', '●', '○', '\u{F0B7}', '\u{F0A7}'];
const MAX_NUMBERING_DIGITS: usize = 3;

/// The entries of `input`, which commas, semicolons, tabs and line breaks separate outside double quotes.
/// Bullets and numbering are removed.
pub fn split_word_list(input: &str) -> Vec<&str> {
    let lines = Vec::from_iter(input.split(LINE_BREAKS).map(split_line));
    let is_single = lines.iter().flatten().count() == 1;
    let mut entries = Vec::new();
    for line in lines {
        // After a separator, a dash is a minus sign, unless a bulleted list was joined into one line.
        let has_markers = !is_single && line.first().is_some_and(|first| strip_list_marker(first) != *first);
        for entry in line {
            let entry = if has_markers { strip_list_marker(entry) } else { entry };
            entries.push(
                entry.trim_start_matches(|first: char| BULLETS.contains(&first) || first.is_whitespace()),
            );
        }
    }
    entries.retain(|entry| !entry.is_empty());
    entries
}

fn split_line(line: &str) -> Vec<&str> {
    let mut quotes = QuoteState::new(line);
    let mut start = 0;
    let mut entries = Vec::new();
    for (offset, character) in line.char_indices() {
        let is_decimal_comma = character == ',' && line[..offset].ends_with(":0");
        if !quotes.advance(character) && SEPARATORS.contains(&character) && !is_decimal_comma {
            entries.push(line[start..offset].trim());
            start = offset + character.len_utf8();
        }
    }
    entries.push(line[start..].trim());
    entries.retain(|entry| !entry.is_empty());
    entries
}

/// One line of a list without its bullet or number. A dash is a bullet only if a space follows it.
fn strip_list_marker(line: &str) -> &str {
    let line = line.trim();
    let (marker, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let is_label = |label: &str| {
        let is_number = label.len() <= MAX_NUMBERING_DIGITS && label.parse::<u32>().is_ok();
        is_number || (marker.ends_with(')') && label.len() == 1)
    };
    let is_numbering = marker.trim_start_matches('(').strip_suffix(['.', ')']).is_some_and(is_label);
    let is_bullet = marker.strip_prefix(MINUS_SIGNS) == Some("") || matches!(marker, "*" | "+" | "—");
    if is_bullet || (is_numbering && !rest.is_empty()) {
        rest.trim_start()
    } else {
        line.trim_start_matches(BULLETS)
    }
}

/// Whether a reader of `text` needs double quotes around it to take it as one entry, unchanged.
pub fn needs_quotes(text: &str) -> bool {
    text.contains(SEPARATORS)
        || text.contains(':')
        || text.starts_with(MINUS_SIGNS)
        || strip_list_marker(text) != text
}

/// Tracks double quotes over a text. One without a partner, such as an inch mark, opens nothing.
pub struct QuoteState {
    remaining_count: usize,
    is_quoted: bool,
}

impl QuoteState {
    pub fn new(text: &str) -> Self {
        Self { remaining_count: text.matches(QUOTES).count(), is_quoted: false }
    }

    /// Consumes the text's next character, and returns whether the position after it is quoted.
    pub fn advance(&mut self, character: char) -> bool {
        if QUOTES.contains(&character) {
            self.remaining_count -= 1;
            self.is_quoted = !self.is_quoted && self.remaining_count > 0;
        }
        self.is_quoted
    }
}
