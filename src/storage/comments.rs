//! Carries the comments of a RON file over to the text that replaces it.

use foldhash::HashMap;

/// A line of RON. A string that spans lines belongs to its first.
#[derive(Default)]
struct Line<'a> {
    code: String,
    /// Those on this line, and on the lines without code before it.
    comments: Vec<&'a str>,
}

/// `new_text` with each comment of `old_text` above the line that it annotated, or else at the top.
pub fn copy_comments(old_text: &str, new_text: String) -> String {
    let old_lines = split_lines(old_text);
    if old_lines.iter().all(|line| line.comments.is_empty()) {
        return new_text;
    }
    let mut new_lines = split_lines(&new_text);
    // In reverse, so that `pop` pairs the nth occurrence of a line with its nth occurrence in the new text.
    let mut indices = HashMap::<String, Vec<usize>>::default();
    for (index, line) in new_lines.iter().enumerate().rev() {
        indices.entry(trim_code(&line.code).to_owned()).or_default().push(index);
    }
    for Line { code, comments } in old_lines {
        let index = indices.get_mut(trim_code(&code)).and_then(Vec::pop).unwrap_or(0);
        new_lines[index].comments.extend(comments);
    }
    let mut text = String::new();
    for Line { code, comments } in new_lines {
        let indent = &code[..code.len() - code.trim_start().len()];
        text.extend(comments.iter().flat_map(|comment| [indent, comment.trim_end(), "\n"]));
        text += &code;
    }
    text
}

fn trim_code(code: &str) -> &str {
    code.trim().trim_end_matches(',')
}

/// The last line holds whatever follows the last line break.
fn split_lines(mut text: &str) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    let mut line = Line::default();
    while !text.is_empty() {
        let token;
        (token, text) = text.split_at(measure_token(text));
        if token.starts_with("//") || token.starts_with("/*") {
            line.comments.push(token);
        } else {
            line.code += token;
        }
        if token == "\n" && !line.code.trim().is_empty() {
            lines.push(std::mem::take(&mut line));
        }
    }
    lines.push(line);
    lines
}

/// The byte length of the comment, literal or other character that `text` starts with.
fn measure_token(text: &str) -> usize {
    let find_end = |start: usize, terminator: &str| {
        text[start..].find(terminator).map_or(text.len(), |index| start + index + terminator.len())
    };
    let bytes = text.as_bytes();
    match bytes {
        [b'/', b'/', ..] => text.find('\n').unwrap_or(text.len()),
        [b'/', b'*', ..] => {
            // Block comments nest.
            let mut depth = 1;
            let mut end = 2;
            while depth > 0 && end < bytes.len() {
                let step =
                    i32::from(bytes[end..].starts_with(b"/*")) - i32::from(bytes[end..].starts_with(b"*/"));
                depth += step;
                end += if step == 0 { 1 } else { 2 };
            }
            end
        }
        [b'r', b'#' | b'"', ..] if text[1..].trim_start_matches('#').starts_with('"') => {
            let quote_index = find_end(1, "\"") - 1;
            find_end(quote_index + 1, &format!("\"{}", &text[1..quote_index]))
        }
        [quote @ (b'"' | b'\''), ..] => {
            let mut index = 1;
            while bytes.get(index).is_some_and(|byte| byte != quote) {
                index += if bytes[index] == b'\\' { 2 } else { 1 };
            }
            bytes.len().min(index + 1)
        }
        _ => text.ceil_char_boundary(1),
    }
}

#[cfg(test)]
#[path = "../../tests/unit/comments.rs"]
mod tests;
