//! Decodes bytes to text.
//!
//! An encoding that is declared, by the user or a byte-order mark, is transcoded as it streams. All
//! else is UTF-8 record by record, and chardetng detects one encoding for the records that are not.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{location::RecordResult, options::ReadOptions, pipeline::BATCH_BYTES, stream::Stream};
use crate::error::{CorpusError, Error, ParameterError, Result};

/// How many bytes of non-ASCII words are given to chardetng.
const MAX_EVIDENCE_BYTES: usize = 64 << 10;
/// How many ASCII bytes are kept before a word's first other byte.
const MAX_CONTEXT_BYTES: usize = 32;
/// With fewer distinct non-ASCII letters, as in `£5` or `naïve`, Windows-1252 is preferred.
const MIN_DISTINCT_LETTER_COUNT: usize = 3;
/// A top-level domain, which is how chardetng is told to prefer Windows-1252.
const WESTERN_DOMAIN: &[u8] = b"uk";
/// The UTF-8 of Chinese, Japanese and Korean starts at this lead byte.
const THREE_BYTE_LEAD: u8 = 0xe0;

/// How many leading bytes [`is_binary`] inspects.
pub const PROBE_BYTES: u64 = 32;

pub fn resolve_encoding(options: &ReadOptions) -> Result<Option<&'static Encoding>> {
    let Some(label) = &options.encoding else { return Ok(None) };
    let look_up = |label: &str| Encoding::for_label_no_replacement(label.as_bytes());
    let expected = "a label such as utf-8, utf-16le, windows-1252 or shift_jis";
    let encoding = look_up(label).or_else(|| look_up(&label.replace('-', "")));
    Ok(Some(encoding.ok_or_else(|| ParameterError::new("encoding", format!("{label:?}"), expected))?))
}

/// Transcodes a declared encoding, so that records can be split at ASCII bytes.
pub fn transcode_stream(mut stream: Stream, declared: Option<&'static Encoding>) -> Result<Stream> {
    let bom = Encoding::for_bom(&stream.buffer);
    stream.buffer.drain(..bom.map_or(0, |(_, length)| length));
    if let Some(encoding) = bom.map(|(encoding, _)| encoding).filter(|&found| found != UTF_8).or(declared) {
        stream = stream.wrap_reader(|reader| {
            let mut builder = DecodeReaderBytesBuilder::new();
            let decoder = builder.encoding(Some(encoding)).build_with_buffer(reader, vec![0; BATCH_BYTES]);
            Box::new(decoder.expect("the buffer is longer than four bytes"))
        })?;
    }
    if is_binary(&stream.buffer) {
        return Err(Error::located(stream.name, CorpusError::BinaryData));
    }
    Ok(stream)
}

pub fn decode_file<'a>(bytes: &'a [u8], declared: Option<&'static Encoding>) -> RecordResult<Cow<'a, str>> {
    match Encoding::for_bom(bytes).map(|(encoding, _)| encoding).or(declared) {
        Some(encoding) => Ok(encoding.decode(bytes).0),
        None if is_binary(bytes) => Err(CorpusError::BinaryData),
        None => EncodingEvidence::default().add_records(bytes, [bytes]).decode_record(bytes),
    }
}

/// What the records read so far show about a file's encoding.
#[derive(Default)]
pub struct EncodingEvidence {
    /// Created for the first record that is not UTF-8.
    detector: Option<Box<EncodingDetector>>,
    /// What the detector has received.
    words: Vec<u8>,
    counts: Utf8Counts,
}

impl EncodingEvidence {
    /// Adds the `records` that `bytes` consists of, and returns the decoder for them.
    pub fn add_records<'a>(
        &mut self,
        bytes: &[u8],
        records: impl IntoIterator<Item = &'a [u8]>,
    ) -> RecordDecoder {
        if Encoding::utf8_valid_up_to(bytes) == bytes.len() {
            self.counts.valid_count += count_lead_bytes(bytes);
        } else {
            self.counts.add_bytes(bytes);
            let invalid_records = records.into_iter().filter(|record| str::from_utf8(record).is_err());
            let words = invalid_records.flat_map(|record| record.split(u8::is_ascii_whitespace));
            let start = self.words.len();
            for word in words.filter(|word| !word.is_ascii()) {
                let capacity = MAX_EVIDENCE_BYTES - self.words.len();
                if capacity == 0 {
                    break;
                }
                // The start of a long word, such as a JSON record without spaces, may be all ASCII.
                let word = &word[Encoding::ascii_valid_up_to(word).saturating_sub(MAX_CONTEXT_BYTES)..];
                self.words.extend(word.iter().chain(b" ").take(capacity));
            }
            let create_detector = || Box::new(EncodingDetector::new(Iso2022JpDetection::Deny));
            self.detector.get_or_insert_with(create_detector).feed(&self.words[start..], false);
        }
        let legacy = self.guess_encoding();
        RecordDecoder {
            legacy,
            is_multibyte_file: !legacy.is_single_byte() && !self.counts.is_mostly_valid(),
        }
    }

    fn guess_encoding(&self) -> &'static Encoding {
        let Some(detector) = &self.detector else { return WINDOWS_1252 };
        let guess = detector.guess(None, Utf8Detection::Deny);
        let text = guess.decode_without_bom_handling(&self.words).0;
        let letters = text.chars().filter(|character| !character.is_ascii() && character.is_alphabetic());
        let is_informed = foldhash::HashSet::from_iter(letters).len() >= MIN_DISTINCT_LETTER_COUNT;
        if is_informed { guess } else { detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Deny) }
    }
}

#[derive(Clone, Copy)]
pub struct RecordDecoder {
    /// The encoding of the records that are not UTF-8.
    legacy: &'static Encoding,
    /// Whether the file is mostly in a multi-byte `legacy`, whose short records can be valid UTF-8 by accident.
    is_multibyte_file: bool,
}

impl Default for RecordDecoder {
    fn default() -> Self {
        Self { legacy: WINDOWS_1252, is_multibyte_file: false }
    }
}

impl RecordDecoder {
    pub fn decode_record(self, bytes: &[u8]) -> RecordResult<Cow<'_, str>> {
        let decode =
            |codec: &'static Encoding| codec.decode_without_bom_handling_and_without_replacement(bytes);
        let text = match decode(UTF_8) {
            Some(text) if self.is_multibyte_file && bytes.iter().all(|&byte| byte < THREE_BYTE_LEAD) => {
                decode(self.legacy).or(Some(text))
            }
            Some(text) => Some(text),
            None if !self.is_multibyte_file && Utf8Counts::default().add_bytes(bytes).is_mostly_valid() => {
                None
            }
            None => decode(self.legacy),
        };
        text.ok_or(CorpusError::MixedEncodings)
    }
}

/// How many non-ASCII sequences are valid UTF-8, and how many are not.
#[derive(Default)]
struct Utf8Counts {
    valid_count: usize,
    invalid_count: usize,
}

impl Utf8Counts {
    fn add_bytes(&mut self, bytes: &[u8]) -> &Self {
        for chunk in bytes.utf8_chunks() {
            self.valid_count += count_lead_bytes(chunk.valid().as_bytes());
            self.invalid_count += usize::from(!chunk.invalid().is_empty());
        }
        self
    }

    /// Whether a legacy encoding would corrupt at least as many characters as it recovers.
    fn is_mostly_valid(&self) -> bool {
        self.valid_count >= self.invalid_count
    }
}

fn count_lead_bytes(utf8: &[u8]) -> usize {
    let blocks = utf8.chunks(usize::from(u8::MAX)).filter(|block| !block.is_ascii());
    // Sums of bytes vectorize better than a count.
    blocks.map(|block| usize::from(block.iter().map(|&byte| u8::from(byte >= 0xc0)).sum::<u8>())).sum()
}

pub fn is_binary(bytes: &[u8]) -> bool {
    Encoding::for_bom(bytes).is_none() && bytes.iter().take(PROBE_BYTES as usize).any(|&byte| byte == 0)
}
