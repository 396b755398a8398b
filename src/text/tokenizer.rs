//! Word boundaries. Topic files depend on these rules: a change needs a new tokenizer version.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;
use wide::u8x16;

use super::regions::{Region, find_region};
use super::script::{Script, TokenizerVersion, classify_script, continues_cluster, is_extender};

/// Longer runs are encoded data, not words.
const MAX_WORD_BYTES: usize = 128;
const BLOCK_BYTES: usize = 64;

/// The byte ranges of the words in `text`, in order, by the current rules. In a script without spaces, each
/// character and each bigram is a word, and those ranges overlap.
pub fn find_token_spans(text: &str) -> Vec<Range<usize>> {
    collect_spans(text, TokenizerVersion::V2)
}

pub(super) fn collect_spans(text: &str, version: TokenizerVersion) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for_each_span(text, version, |span| spans.push(span));
    spans
}

#[inline(always)]
pub(super) fn for_each_span(text: &str, version: TokenizerVersion, mut emit_span: impl FnMut(Range<usize>)) {
    for Segment { plain, word } in iter_segments(text, version) {
        split_plain_text(
            &text[plain.clone()],
            version,
            #[inline(always)]
            |span| emit_span(plain.start + span.start..plain.start + span.end),
        );
        if let Some(span) = word {
            emit_span(span);
        }
    }
}

/// A stretch of plain text, and the region that ends it if that is a word.
pub(super) struct Segment {
    pub plain: Range<usize>,
    pub word: Option<Range<usize>>,
}

pub(super) fn iter_segments(text: &str, version: TokenizerVersion) -> impl Iterator<Item = Segment> {
    let mut next_start = Some(0);
    std::iter::from_fn(move || {
        let start = next_start.take()?;
        let region = if version == TokenizerVersion::V1 { None } else { find_region(&text[start..]) };
        let Some(Region { span, is_word }) = region else {
            return Some(Segment { plain: start..text.len(), word: None });
        };
        let span = start + span.start..start + span.end;
        next_start = Some(span.end);
        Some(Segment {
            plain: start..span.start,
            word: (is_word && span.len() <= MAX_WORD_BYTES).then_some(span),
        })
    })
}

/// A run of word bytes that may continue in the next block.
struct ByteRun {
    start: usize,
    is_ascii: bool,
}

/// Finds runs of word bytes a block at a time, and decodes characters only in runs that are not ASCII.
/// Cutting `text` at whitespace does not change its words.
#[inline(always)]
pub(super) fn split_plain_text(
    text: &str,
    version: TokenizerVersion,
    mut emit_span: impl FnMut(Range<usize>),
) {
    let (blocks, remainder) = text.as_bytes().as_chunks::<BLOCK_BYTES>();
    let mut last_block = [b' '; BLOCK_BYTES];
    last_block[..remainder.len()].copy_from_slice(remainder);
    let mut open_run: Option<ByteRun> = None;
    for (index, block) in blocks.iter().chain([&last_block]).enumerate() {
        let offset = index * BLOCK_BYTES;
        let ByteMasks { word, non_ascii } = classify_bytes(block);
        let follows_word = (word << 1) | u64::from(open_run.is_some());
        let mut starts = word & !follows_word;
        let mut ends = !word & follows_word;
        while ends != 0 {
            let end = ends.trailing_zeros();
            ends &= ends - 1;
            let non_ascii_before_end = non_ascii & ((1 << end) - 1);
            let run = if let Some(run) = open_run.take() {
                ByteRun { is_ascii: run.is_ascii && non_ascii_before_end == 0, ..run }
            } else {
                let start = starts.trailing_zeros();
                starts &= starts - 1;
                ByteRun { start: offset + start as usize, is_ascii: non_ascii_before_end >> start == 0 }
            };
            let span = run.start..offset + end as usize;
            if !run.is_ascii {
                split_by_script(text, span, version, &mut emit_span);
            } else if span.len() <= MAX_WORD_BYTES {
                emit_span(include_symbols(text.as_bytes(), span));
            }
        }
        if starts != 0 {
            let start = starts.trailing_zeros();
            open_run = Some(ByteRun { start: offset + start as usize, is_ascii: non_ascii >> start == 0 });
        } else if let Some(run) = &mut open_run {
            run.is_ascii &= non_ascii == 0;
        }
    }
}

/// One bit for each byte of a block.
struct ByteMasks {
    word: u64,
    non_ascii: u64,
}

#[inline(always)]
fn classify_bytes(block: &[u8; BLOCK_BYTES]) -> ByteMasks {
    let in_range = |bytes: u8x16, min: u8, max: u8| {
        let shifted = bytes - u8x16::splat(min);
        shifted.min(u8x16::splat(max - min)).simd_eq(shifted)
    };
    let mut masks = ByteMasks { word: 0, non_ascii: 0 };
    for (index, chunk) in block.as_chunks::<16>().0.iter().enumerate() {
        let bytes = u8x16::from_array(*chunk);
        let alphanumeric = in_range(bytes | u8x16::splat(0x20), b'a', b'z') | in_range(bytes, b'0', b'9');
        masks.word |= u64::from((alphanumeric | bytes).to_bitmask()) << (16 * index);
        masks.non_ascii |= u64::from(bytes.to_bitmask()) << (16 * index);
    }
    masks
}

/// Extends `span` to the symbols that make it a different name: `C++`, `C#`, `.NET`.
#[inline(always)]
fn include_symbols(bytes: &[u8], span: Range<usize>) -> Range<usize> {
    let has_suffix = matches!(bytes.get(span.end), Some(b'+' | b'#'));
    let follows_dot = bytes.get(span.start.wrapping_sub(1)) == Some(&b'.');
    if has_suffix | (follows_dot & (span.len() == 3)) { extend_span(bytes, span) } else { span }
}

#[cold]
fn extend_span(bytes: &[u8], Range { start, end }: Range<usize>) -> Range<usize> {
    if bytes[start..end].eq_ignore_ascii_case(b"net") && bytes[..start].ends_with(b".") {
        let is_name_byte = |byte: &u8| byte.is_ascii_alphanumeric() || b".+#".contains(byte);
        return start - usize::from(!bytes.get(start.wrapping_sub(2)).is_some_and(is_name_byte))..end;
    }
    match &bytes[end..] {
        _ if !bytes[start..end].iter().all(u8::is_ascii_alphabetic) => start..end,
        [b'+', b'+', rest @ ..] if !rest.starts_with(b"+") => start..end + 2,
        [b'#', rest @ ..] if end - start == 1 && !rest.starts_with(b"#") => start..end + 1,
        _ => start..end,
    }
}

#[inline(never)]
fn split_by_script(
    text: &str,
    run: Range<usize>,
    version: TokenizerVersion,
    emit_span: &mut impl FnMut(Range<usize>),
) {
    let mut emit_segment = |script, bigram_start: Option<usize>, segment: Range<usize>| {
        if script != Script::Separator && segment.len() <= MAX_WORD_BYTES {
            if let Some(start) = bigram_start {
                emit_span(start..segment.end);
            }
            emit_span(include_symbols(text.as_bytes(), segment));
        }
    };
    let mut script = Script::Separator;
    let mut start = run.start;
    let mut bigram_start = None;
    let mut previous = ' ';
    let mut emoji_end = 0;
    for (offset, character) in text[run.clone()].char_indices() {
        let offset = run.start + offset;
        let is_continuation =
            offset < emoji_end || is_extender(character) || continues_cluster(script, previous, character);
        previous = character;
        if is_continuation {
            continue;
        }
        let next_script = classify_script(character, version);
        if next_script == Script::Emoji {
            emoji_end = offset + text[offset..run.end].graphemes(true).next().map_or(0, str::len);
        }
        if next_script != script || next_script.has_bigrams() || next_script == Script::Emoji {
            emit_segment(script, bigram_start, start..offset);
            bigram_start = (next_script == script && script.has_bigrams()).then_some(start);
            script = next_script;
            start = offset;
        }
    }
    emit_segment(script, bigram_start, start..run.end);
}
