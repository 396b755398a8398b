//! Splits one word into a pretrained model's tokens. The `tokenizers` crate handles whole texts, and would
//! add about 50 crates to every build for the two algorithms here.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// SentencePiece's prefix for the start of a word.
const WORD_START: char = '▁';
/// The log-probability of a character that no Unigram token covers.
const UNKNOWN_SCORE: f32 = -30.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Algorithm {
    WordPiece { continuation_prefix: String, strips_accents: bool },
    Unigram { scores: Vec<f32> },
}

/// A tokenizer's tokens, indexed by their ids.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TokenVocabulary {
    algorithm: Algorithm,
    tokens: Vec<String>,
}

#[derive(Deserialize)]
struct TokenizerFile<'a> {
    #[serde(default)]
    normalizer: Value,
    #[serde(borrow)]
    model: TokenizerModel<'a>,
}

#[derive(Deserialize)]
struct TokenizerModel<'a> {
    #[serde(rename = "type")]
    kind: String,
    continuing_subword_prefix: Option<String>,
    #[serde(borrow)]
    vocab: &'a RawValue,
}

impl TokenVocabulary {
    /// Parses a `tokenizer.json`.
    pub fn parse(json: &[u8]) -> serde_json::Result<Self> {
        let TokenizerFile { normalizer, model } = serde_json::from_slice(json)?;
        match model.kind.as_str() {
            "WordPiece" => {
                let mut entries =
                    Vec::from_iter(serde_json::from_str::<HashMap<String, usize>>(model.vocab.get())?);
                entries.sort_unstable_by_key(|(_, id)| *id);
                if entries.iter().enumerate().any(|(index, (_, id))| index != *id) {
                    return Err(serde::de::Error::custom("the token ids are not consecutive"));
                }
                // BertNormalizer strips accents if it lowercases, unless it says otherwise.
                let strips_accents =
                    normalizer["strip_accents"].as_bool().or(normalizer["lowercase"].as_bool());
                let algorithm = Algorithm::WordPiece {
                    continuation_prefix: model.continuing_subword_prefix.unwrap_or_else(|| "##".into()),
                    strips_accents: strips_accents.unwrap_or(false),
                };
                Ok(Self { algorithm, tokens: entries.into_iter().map(|(token, _)| token).collect() })
            }
            "Unigram" => {
                let entries: Vec<(String, f32)> = serde_json::from_str(model.vocab.get())?;
                let (tokens, scores) = entries.into_iter().unzip();
                Ok(Self { algorithm: Algorithm::Unigram { scores }, tokens })
            }
            kind => Err(serde::de::Error::custom(format!("the tokenizer type is {kind}"))),
        }
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    /// The first `max_count` tokens, which are the most frequent.
    pub fn take_prefix(&self, max_count: usize) -> Self {
        let mut algorithm = self.algorithm.clone();
        if let Algorithm::Unigram { scores } = &mut algorithm {
            scores.truncate(max_count);
        }
        Self { algorithm, tokens: self.tokens[..self.len().min(max_count)].to_vec() }
    }

    /// The token's text, if it is a lowercase word and not a continuation.
    pub fn get_word(&self, token_id: usize) -> Option<&str> {
        let word = match self.algorithm {
            Algorithm::WordPiece { .. } => &self.tokens[token_id],
            Algorithm::Unigram { .. } => self.tokens[token_id].strip_prefix(WORD_START)?,
        };
        (word.chars().count() > 2 && word.chars().all(char::is_lowercase)).then_some(word)
    }
}

pub struct Segmenter {
    pub vocabulary: TokenVocabulary,
    token_ids: HashMap<String, usize>,
}

/// The best segmentation of a prefix of a word.
#[derive(Clone, Copy)]
struct ViterbiState {
    score: f32,
    last_token_start: usize,
    last_token_id: Option<usize>,
}

impl Segmenter {
    pub fn new(vocabulary: TokenVocabulary) -> Self {
        Self { token_ids: vocabulary.tokens.iter().cloned().zip(0..).collect(), vocabulary }
    }

    /// The token ids of a normalized `word`, without unknown tokens.
    pub fn segment_word(&self, word: &str) -> Vec<usize> {
        match &self.vocabulary.algorithm {
            Algorithm::Unigram { scores } => self.run_viterbi(&format!("{WORD_START}{word}"), scores),
            Algorithm::WordPiece { continuation_prefix, strips_accents } => {
                let is_kept = |character: &char| !is_combining_mark(*character);
                let word =
                    if *strips_accents { word.nfd().filter(is_kept).collect() } else { word.to_owned() };
                // Punctuation, as in `c++`, forms tokens of its own.
                let parts =
                    word.as_bytes().chunk_by(|a, b| !a.is_ascii_punctuation() && !b.is_ascii_punctuation());
                let parts = parts.filter_map(|part| str::from_utf8(part).ok());
                parts.filter_map(|part| self.match_greedily(part, continuation_prefix)).flatten().collect()
            }
        }
    }

    fn match_greedily(&self, mut rest: &str, continuation_prefix: &str) -> Option<Vec<usize>> {
        let mut token_ids = Vec::new();
        while !rest.is_empty() {
            let prefix = if token_ids.is_empty() { "" } else { continuation_prefix };
            let mut candidate = format!("{prefix}{rest}");
            while !self.token_ids.contains_key(&candidate) {
                candidate.pop().filter(|_| candidate.len() > prefix.len())?;
            }
            token_ids.push(self.token_ids[&candidate]);
            rest = &rest[candidate.len() - prefix.len()..];
        }
        Some(token_ids)
    }

    fn run_viterbi(&self, text: &str, scores: &[f32]) -> Vec<usize> {
        let boundaries = Vec::from_iter(text.char_indices().map(|(offset, _)| offset).chain([text.len()]));
        let mut states = vec![ViterbiState { score: 0.0, last_token_start: 0, last_token_id: None }];
        for end in 1..boundaries.len() {
            let score = states[end - 1].score + UNKNOWN_SCORE;
            let mut best = ViterbiState { score, last_token_start: end - 1, last_token_id: None };
            for start in 0..end {
                if let Some(&id) = self.token_ids.get(&text[boundaries[start]..boundaries[end]])
                    && let score = states[start].score + scores[id]
                    && score > best.score
                {
                    best = ViterbiState { score, last_token_start: start, last_token_id: Some(id) };
                }
            }
            states.push(best);
        }
        let mut token_ids = Vec::new();
        let mut end = states.len() - 1;
        while end > 0 {
            token_ids.extend(states[end].last_token_id);
            end = states[end].last_token_start;
        }
        token_ids.reverse();
        token_ids
    }
}

#[cfg(test)]
#[path = "../../tests/unit/segmenter.rs"]
mod tests;
