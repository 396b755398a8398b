//! HTML tags and entities inside text. Unlike an HTML parser, this accepts only well-formed markup, so that
//! plain text such as `x<y and z>1` or `R&D;` keeps its words.

use html5gum::{Token, Tokenizer};

/// The longest entity is `&CounterClockwiseContourIntegral;`.
const MAX_ENTITY_NAME_BYTES: usize = 32;
const INLINE_ELEMENTS: &str = "a abbr b big cite code del em font i img ins kbd mark q s small span strike strong \
    sub sup tt u wbr";
const BLOCK_ELEMENTS: &str = "article aside blockquote body caption center dd div dl dt figcaption figure footer \
    form h1 h2 h3 h4 h5 h6 head header hr html iframe li main nav ol p pre script section style table tbody td \
    tfoot th thead title tr ul";

/// A tag, a comment, or a script or style element with its content.
pub struct Tag {
    pub byte_count: usize,
    /// The line breaks that it is displayed as.
    pub replacement: &'static str,
}

pub struct Entity {
    pub byte_count: usize,
    pub character: char,
}

/// The entity at the start of `text`, which may be escaped repeatedly, as `&amp;lt;` is.
pub fn match_entity(text: &str) -> Option<Entity> {
    let escaped = text.strip_prefix('&')?;
    let rest = escaped.trim_start_matches("amp;");
    let prefix_bytes = text.len() - rest.len();
    let name_bytes = rest.bytes().take(MAX_ENTITY_NAME_BYTES).position(|byte| byte == b';');
    let name = name_bytes.map(|byte_count| &rest[..byte_count]);
    match name.and_then(|name| Some((name, decode_entity(name)?))) {
        Some((name, character)) => Some(Entity { byte_count: prefix_bytes + name.len() + 1, character }),
        None => (rest.len() < escaped.len()).then_some(Entity { byte_count: prefix_bytes, character: '&' }),
    }
}

fn decode_entity(name: &str) -> Option<char> {
    if !name.trim_start_matches('#').bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return None;
    }
    let entity = format!("&{name};");
    let decoded = Tokenizer::new(&entity).flatten().find_map(|token| match token {
        Token::String(text) => String::from_utf8(text.to_vec()).ok(),
        _ => None,
    })?;
    // An unknown name is returned unchanged, or with only a prefix of it decoded.
    decoded.chars().next().filter(|_| !decoded.ends_with(';'))
}

/// The tag at the start of `text`. No search passes the next opening of its kind, so total time is linear.
pub fn match_tag(text: &str) -> Option<Tag> {
    let body = text.strip_prefix('<')?;
    if let Some(comment) = body.strip_prefix("!--") {
        let end = find_terminator(comment, "<!--", "-->")?;
        return Some(Tag { byte_count: text.len() - comment.len() + end, replacement: "" });
    }
    if starts_with_caseless(body, "!doctype ") || body.starts_with("?xml ") {
        return Some(Tag { byte_count: 1 + find_terminator(body, "<", ">")?, replacement: "" });
    }
    let (name, rest) = split_name(body.strip_prefix('/').unwrap_or(body))?;
    let attributes_end = skip_attributes(rest)?.trim_ascii_start();
    let content = attributes_end.strip_prefix("/>").or_else(|| attributes_end.strip_prefix('>'))?;
    let mut byte_count = text.len() - content.len();
    let is_opening = !body.starts_with('/') && attributes_end.starts_with('>');
    let is_listed = |names: &str| names.split(' ').any(|listed| listed.eq_ignore_ascii_case(name));
    if is_opening && is_listed("script style") {
        byte_count += find_terminator(content, &format!("<{name}"), &format!("</{name}>")).unwrap_or(0);
    }
    let replacement = if is_listed("br") {
        "\n"
    } else if is_listed(INLINE_ELEMENTS) {
        ""
    } else if is_listed(BLOCK_ELEMENTS) || !is_opening || text[..byte_count].contains('=') || name == "o:p" {
        "\n\n"
    } else {
        // A placeholder or a type parameter, as in `List<String>`.
        return None;
    };
    Some(Tag { byte_count, replacement })
}

pub fn starts_with_caseless(text: &str, prefix: &str) -> bool {
    text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

/// The end of the first `terminator` in `text`, unless `opening` precedes it.
fn find_terminator(text: &str, opening: &str, terminator: &str) -> Option<usize> {
    let offsets = memchr::memchr2_iter(opening.as_bytes()[0], terminator.as_bytes()[0], text.as_bytes());
    (offsets.take_while(|&offset| !starts_with_caseless(&text[offset..], opening)))
        .find(|&offset| starts_with_caseless(&text[offset..], terminator))
        .map(|offset| offset + terminator.len())
}

/// The name of an element or attribute, and the text after it.
fn split_name(text: &str) -> Option<(&str, &str)> {
    let rest = text.trim_start_matches(|next: char| next.is_ascii_alphanumeric() || "-:_".contains(next));
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        .then(|| text.split_at(text.len() - rest.len()))
}

/// The text after the attributes. Without a quoted value they must all have values, or they may be prose.
fn skip_attributes(mut text: &str) -> Option<&str> {
    let mut has_quoted_value = false;
    let mut has_bare_name = false;
    while let Some((_, rest)) = split_name(text.trim_ascii_start()) {
        let Some(value) = rest.strip_prefix('=') else {
            has_bare_name = true;
            text = rest;
            continue;
        };
        text = if let Some(quote) = value.chars().next().filter(|first| matches!(first, '"' | '\'')) {
            has_quoted_value = true;
            value[1 + value[1..].find([quote, '<'])?..].strip_prefix(quote)?
        } else {
            &value[value.find([' ', '\t', '\r', '\n', '<', '>'])?..]
        };
    }
    (has_quoted_value || !has_bare_name).then_some(text)
}

/// `text` with its entities decoded and its tags replaced by their line breaks.
pub fn render_markup(mut text: &str) -> String {
    let mut rendered = String::new();
    while let Some(first) = text.chars().next() {
        let byte_count = if let Some(tag) = match_tag(text) {
            rendered.push_str(tag.replacement);
            tag.byte_count
        } else {
            let entity =
                match_entity(text).unwrap_or(Entity { byte_count: first.len_utf8(), character: first });
            rendered.push(entity.character);
            entity.byte_count
        };
        text = &text[byte_count..];
    }
    rendered
}
