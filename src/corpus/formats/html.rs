//! Extracts the visible text of an HTML page.

use encoding_rs::{Encoding, ISO_2022_JP, UTF_8};
use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, State, Tokenizer};

/// Elements whose content is not prose.
const HIDDEN_TAGS: [&str; 7] = ["script", "style", "template", "noscript", "iframe", "noembed", "noframes"];

/// Elements that may start or end inside a word. All others separate words.
const INLINE_TAGS: [&str; 21] = [
    "a", "abbr", "b", "big", "cite", "code", "del", "em", "font", "i", "ins", "mark", "s", "small", "span",
    "strong", "sub", "sup", "tt", "u", "wbr",
];

/// How much of a page is searched for its encoding. The standard requires at least 1024 bytes.
const MAX_PRESCAN_BYTES: usize = 8192;

/// The legacy encoding that a `meta` element or the XML declaration of `page` names. Editors that convert
/// a page to UTF-8 leave the declaration, so that of a page which is valid UTF-8 is ignored.
pub fn find_declared_encoding(page: &[u8]) -> Option<&'static Encoding> {
    let head = page[..page.len().min(MAX_PRESCAN_BYTES)].trim_ascii_start();
    if !head.starts_with(b"<") {
        return None;
    }
    let mut is_in_meta = false;
    let mut attribute = Vec::new();
    let emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, _: Span<()>| {
        match event {
            CallbackEvent::OpenStartTag { name } => is_in_meta = name == b"meta",
            CallbackEvent::AttributeName { name } => attribute = name.to_vec(),
            CallbackEvent::AttributeValue { value } if is_in_meta => match &attribute[..] {
                b"charset" => return Encoding::for_label_no_replacement(value),
                b"content" => return parse_label_after("charset", value),
                _ => {}
            },
            _ => {}
        }
        None
    });
    let xml_declaration =
        head.strip_prefix(b"<?xml").and_then(|rest| rest.split(|&byte| byte == b'>').next());
    let declared = (Tokenizer::new_with_emitter(head, emitter).flatten().next())
        .or_else(|| parse_label_after("encoding", xml_declaration?))?
        .output_encoding();
    (declared == ISO_2022_JP || (declared != UTF_8 && str::from_utf8(page).is_err())).then_some(declared)
}

/// The encoding in `key=label`, where the label may be quoted.
fn parse_label_after(key: &str, text: &[u8]) -> Option<&'static Encoding> {
    let text = String::from_utf8_lossy(text).to_lowercase();
    let mut labels = text.split_once(key)?.1.split(['=', '"', '\'', ';', ' ']);
    Encoding::for_label_no_replacement(labels.find(|label| !label.is_empty())?.as_bytes())
}

pub fn is_html(text: &str) -> bool {
    let start = text.trim_start().as_bytes();
    let starts_with =
        |tag: &str| start.get(..tag.len()).is_some_and(|s| s.eq_ignore_ascii_case(tag.as_bytes()));
    starts_with("<!doctype html") || starts_with("<html")
}

/// The page without tags, comments, scripts and styles, and with entities resolved. Blocks become lines.
pub fn extract_text(html: &str) -> String {
    let contains = |names: &[&str], name: &[u8]| names.iter().any(|known| known.as_bytes() == name);
    let mut text = String::new();
    let mut hidden_tag: Option<Vec<u8>> = None;
    let mut is_hidden_start_tag = false;
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, _: Span<()>| -> Option<()> {
        match (event, &hidden_tag) {
            // XHTML closes `<script/>`, which HTML does not.
            (CallbackEvent::CloseStartTag { self_closing }, _) => {
                let is_closed = std::mem::take(&mut is_hidden_start_tag) && self_closing;
                hidden_tag.take_if(|_| is_closed);
                return self_closing.then_some(());
            }
            (CallbackEvent::EndTag { name }, Some(tag)) if name == tag => hidden_tag = None,
            (_, Some(_)) => {}
            (CallbackEvent::OpenStartTag { name }, _) if contains(&HIDDEN_TAGS, name) => {
                hidden_tag = Some(name.to_vec());
                is_hidden_start_tag = true;
            }
            (CallbackEvent::OpenStartTag { name } | CallbackEvent::EndTag { name }, _)
                if !contains(&INLINE_TAGS, name) =>
            {
                text.push('\n');
            }
            (CallbackEvent::String { value }, _) => text.push_str(&String::from_utf8_lossy(value)),
            _ => {}
        }
        None
    });
    // Without this, `a<b` in a script would open a tag.
    emitter.naively_switch_states(true);
    let mut tokenizer = Tokenizer::new_with_emitter(html, emitter);
    while tokenizer.next().is_some() {
        tokenizer.set_state(State::Data);
    }
    drop(tokenizer);
    text.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}
