//! Writes a seeded, labeled corpus of any size, for benchmarks:
//!
//! ```text
//! cargo run --release --example generate_corpus -- 200000 trials.jsonl > corpus.jsonl
//! ```
//!
//! Words follow Zipf's law with no maximum rank, so the vocabulary grows with the corpus as a real one does.

use std::error::Error;
use std::fs;
use std::io::{self, BufWriter, Write};

use fastrand::Rng;
use serde_json::json;

const LABEL_COUNT: u64 = 20;
/// Subtopics per label.
const SUBTOPIC_COUNT: u64 = 25;
const FUNCTION_WORDS: &str = "the of to and a in is that it for you this on be are have with not as or if but they \
    was can from at by an will what there all would do about so we one my your has some no any who which out";
const ONSETS: [&str; 20] =
    ["b", "c", "d", "f", "g", "h", "l", "m", "n", "p", "r", "s", "t", "v", "w", "br", "ch", "pl", "st", "tr"];
const RHYMES: [&str; 12] = ["a", "e", "i", "o", "u", "an", "el", "or", "im", "ut", "ack", "ond"];
const SUFFIXES: [&str; 8] = ["", "", "", "", "", "s", "ed", "ing"];

/// A zero-based rank with probability proportional to (rank + `shift`)^−`exponent`.
fn sample_zipf(rng: &mut Rng, shift: f64, exponent: f64) -> u64 {
    (shift * ((1.0 - rng.f64()).powf(-1.0 / (exponent - 1.0)) - 1.0)).min(1e12) as u64
}

/// The id of the word at `rank` in the distribution of `topic`, a label or a subtopic. Other texts use it too.
fn derive_topic_word(topic: u64, rank: u64) -> u64 {
    1000 + sample_zipf(&mut Rng::with_seed(topic << 40 | rank), 20_000.0, 2.0)
}

/// More frequent words are shorter.
fn spell_word(word: u64, output: &mut String) {
    let mut quotient = word + 1;
    while quotient > 0 {
        let syllable = (quotient % (ONSETS.len() * RHYMES.len()) as u64) as usize;
        output.extend([ONSETS[syllable % ONSETS.len()], RHYMES[syllable / ONSETS.len()]]);
        quotient /= (ONSETS.len() * RHYMES.len()) as u64;
    }
    output.push('t');
}

fn generate_text(rng: &mut Rng, label: u64, function_words: &[&str]) -> String {
    let subtopic = LABEL_COUNT + label * SUBTOPIC_COUNT + rng.u64(..SUBTOPIC_COUNT);
    let secondary_label = rng.u64(..LABEL_COUNT);
    let topical_fraction = 0.04 + 0.3 * rng.f64();
    let length = (3.0 + 4.0 * (rng.f64() + rng.f64()) / 1.75).exp() as usize;
    let mut text = String::new();
    let mut used_words = Vec::new();
    for _ in 0..length {
        if rng.f64() < 0.45 {
            text.push_str(function_words[sample_zipf(rng, 10.0, 2.0) as usize % function_words.len()]);
        } else {
            let word = match rng.f64() {
                // Burstiness: a word tends to recur in a document.
                sample if sample > 0.75 && !used_words.is_empty() => {
                    used_words[rng.usize(..used_words.len())]
                }
                sample if sample < 0.5 * topical_fraction => {
                    derive_topic_word(label, sample_zipf(rng, 150.0, 2.0))
                }
                sample if sample < 0.8 * topical_fraction => {
                    derive_topic_word(subtopic, sample_zipf(rng, 30.0, 2.0))
                }
                sample if sample < topical_fraction => {
                    derive_topic_word(secondary_label, sample_zipf(rng, 150.0, 2.0))
                }
                _ => sample_zipf(rng, 700.0, 1.9),
            };
            used_words.push(word);
            let start = text.len();
            spell_word(word, &mut text);
            text.push_str(SUFFIXES[rng.usize(..SUFFIXES.len())]);
            if rng.u8(..12) == 0 {
                text[start..=start].make_ascii_uppercase();
            }
        }
        text.push_str(match rng.u8(..30) {
            0 => ".\n",
            1 => ". ",
            2 | 3 => ", ",
            _ => " ",
        });
    }
    text
}

/// Five lists of five keywords for each label.
fn generate_trials(rng: &mut Rng) -> String {
    let generate_trial = |label: u64| {
        let spell_keyword = |rank| {
            let mut word = String::new();
            spell_word(derive_topic_word(label, rank), &mut word);
            word
        };
        let keywords: Vec<_> = rng.choose_multiple(0..100, 5).into_iter().map(spell_keyword).collect();
        format!("{}\n", json!({"label": format!("label{label}"), "keywords": keywords}))
    };
    (0..5 * LABEL_COUNT).map(|index| index % LABEL_COUNT).map(generate_trial).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let document_count: u64 =
        arguments.next().ok_or("usage: generate_corpus DOCUMENTS [TRIALS.jsonl]")?.parse()?;
    if let Some(path) = arguments.next() {
        fs::write(path, generate_trials(&mut Rng::with_seed(1)))?;
    }
    let mut rng = Rng::with_seed(2);
    let mut output = BufWriter::with_capacity(1 << 20, io::stdout().lock());
    let function_words: Vec<_> = FUNCTION_WORDS.split_whitespace().collect();
    for id in 0..document_count {
        let label = rng.u64(..LABEL_COUNT);
        let text = generate_text(&mut rng, label, &function_words);
        writeln!(output, "{}", json!({"id": id, "label": format!("label{label}"), "text": text}))?;
    }
    Ok(output.flush()?)
}
