//! Pattern search. Postings have stems and no positions, so for a phrase, an exact form or a wildcard that
//! matches only some words of a term, they give candidates, whose texts are then scanned.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::documents::Documents;
use super::postings::{Posting, Postings};
use super::reader::ModelReader;
use super::vocabulary::Vocabulary;
use crate::Result;
use crate::ids::{DocumentIndex, TermId};
use crate::text::{
    Expression, Pattern, Phrase, PhraseSet, SharedPrefix, Spelling, WordFilter, WordPattern, saturate_count,
};

/// The texts are scanned in this many parts for each thread, which balances the load.
const CHUNKS_PER_THREAD: usize = 2;

/// The postings of each of `patterns`. No text is scanned more than once.
pub fn search_patterns<'a>(reader: &'a ModelReader, patterns: &[&Pattern]) -> Result<Vec<Postings<'a>>> {
    let phrases = Vec::from_iter(patterns.iter().flat_map(|pattern| &pattern.phrases));
    let mut phrase_postings = search_phrases(reader, &phrases)?.into_iter();
    let combine_phrases = |pattern: &&Pattern| {
        let mut operands = Vec::from_iter(phrase_postings.by_ref().take(pattern.phrases.len()));
        match pattern.expression {
            Expression::Phrase(index) => operands.swap_remove(index),
            _ => combine_postings(&pattern.expression, &operands),
        }
    };
    Ok(patterns.iter().map(combine_phrases).collect())
}

fn combine_postings(expression: &Expression, operands: &[Postings]) -> Postings<'static> {
    let mut documents =
        Vec::from_iter(operands.iter().flat_map(|postings| postings.documents.iter().copied()));
    documents.sort();
    documents.dedup();
    let count_matches = |document| {
        let mut get_count = |index: usize| {
            let Postings { documents, counts } = &operands[index];
            documents.binary_search(&document).map_or(0, |entry| counts[entry].into())
        };
        Posting { document, count: saturate_count(expression.count_matches(&mut get_count)) }
    };
    documents.into_iter().map(count_matches).collect()
}

/// The terms that a word pattern matches some word of.
struct WordMatches<'a> {
    terms: Vec<TermId>,
    /// The total counts of those terms, which are at least the pattern's.
    postings: Postings<'a>,
    /// Those of the terms that also have other words: `universit*` matches only some words of "univers".
    partial_terms: Vec<TermId>,
}

impl<'a> WordMatches<'a> {
    fn new(reader: &'a ModelReader, word: &WordPattern) -> Result<Self> {
        let vocabulary = Vocabulary(reader);
        let terms = vocabulary.match_terms(word);
        let partial_terms = vocabulary.find_partial_terms(word, &terms);
        let postings = match terms[..] {
            [] => Postings::default(),
            [term] => vocabulary.read_postings(term)?,
            _ => {
                let documents = Documents(reader).get_all();
                let mut counts = vec![0u8; documents.len()];
                for &term in &terms {
                    for Posting { document, count } in vocabulary.read_postings(term)?.iter_range(documents) {
                        counts[document] = counts[document].saturating_add(count);
                    }
                }
                documents.iter().zip(counts).map(|(document, count)| Posting { document, count }).collect()
            }
        };
        Ok(Self { terms, postings, partial_terms })
    }
}

fn search_phrases<'a>(reader: &'a ModelReader, phrases: &[&Phrase]) -> Result<Vec<Postings<'a>>> {
    let words = HashSet::from_iter(phrases.iter().flat_map(|phrase| &phrase.parts).map(|part| &part.word));
    let match_word = |word| Ok((word, WordMatches::new(reader, word)?));
    let matches: HashMap<_, _> =
        Vec::from_iter(words).into_par_iter().map(match_word).collect::<Result<_>>()?;

    let mut is_candidate = Vec::new();
    let mut scanned_indices = Vec::new();
    let mut results = Vec::new();
    for (index, phrase) in phrases.iter().enumerate() {
        let mut parts = Vec::from_iter(phrase.parts.iter().map(|part| &matches[&part.word]));
        let is_indexed = matches!(&phrase.parts[..], [part] if part.spelling == Spelling::Any);
        results.push(if is_indexed { parts[0].postings.clone() } else { Postings::default() });
        if parts.is_empty() || (is_indexed && parts[0].partial_terms.is_empty()) {
            continue;
        }
        scanned_indices.push(index);
        is_candidate.resize(Documents(reader).len(), false);
        if is_indexed {
            for &term in &parts[0].partial_terms {
                let postings = Vocabulary(reader).read_postings(term)?;
                postings.documents.iter().for_each(|&document| is_candidate[document] = true);
            }
        } else {
            parts.sort_by_key(|part| part.postings.documents.len());
            flag_intersection(&parts, &mut is_candidate);
        }
    }
    if !is_candidate.contains(&true) {
        return Ok(results);
    }

    let scanned = Vec::from_iter(scanned_indices.iter().map(|&index| phrases[index]));
    let documents = Documents(reader).get_all();
    for (index, mut postings) in
        scanned_indices.into_iter().zip(scan_texts(reader, &scanned, &matches, &is_candidate)?)
    {
        postings
            .extend(results[index].iter_range(documents).filter(|posting| !is_candidate[posting.document]));
        postings.sort_unstable();
        results[index] = postings.into_iter().collect();
    }
    Ok(results)
}

/// Sets the flags of the documents that have all of `parts`, of which the first is the rarest.
fn flag_intersection(parts: &[&WordMatches], flags: &mut [bool]) {
    let mut documents = parts[0].postings.documents.to_vec();
    documents.retain(|&document| !flags[document]);
    for part in &parts[1..] {
        documents.retain(|&document| part.postings.contains(document));
    }
    documents.into_iter().for_each(|document| flags[document] = true);
}

/// The postings of each of `phrases` among the flagged documents, in any order.
fn scan_texts(
    reader: &ModelReader,
    phrases: &[&Phrase],
    matches: &HashMap<&WordPattern, WordMatches>,
    is_candidate: &[bool],
) -> Result<Vec<Vec<Posting>>> {
    let vocabulary = Vocabulary(reader);
    let documents = Documents(reader);
    let terms = phrases.iter().flat_map(|phrase| &phrase.parts).flat_map(|part| &matches[&part.word].terms);
    let filter = WordFilter::new(vocabulary.iter_term_words(terms.copied()).map(|(_, word)| word));
    let first_terms = phrases.iter().flat_map(|phrase| &matches[&phrase.parts[0].word].terms);
    let prefix = SharedPrefix::new(vocabulary.iter_term_words(first_terms.copied()).map(|(_, word)| word));
    let mut phrase_set = PhraseSet::new(&reader.header.analyzer, &filter, prefix);
    for phrase in phrases {
        phrase_set.add_phrase(
            phrase,
            matches[&phrase.parts[0].word].terms.iter().map(|&term| vocabulary.get_stem(term)),
        );
    }
    let scan_chunk = |chunk: &[DocumentIndex]| {
        let mut phrase_set = phrase_set.clone();
        let mut postings = vec![Vec::<Posting>::new(); phrases.len()];
        for &document in chunk {
            phrase_set.for_each_match(documents.get_text(document)?, |index| {
                match postings[index].last_mut() {
                    Some(last) if last.document == document => last.count = last.count.saturating_add(1),
                    _ => postings[index].push(Posting { document, count: 1 }),
                }
            });
        }
        Ok(postings)
    };
    // Texts are stored in corpus order, which makes the reads sequential.
    let mut candidates =
        Vec::from_iter(documents.get_all().iter().filter(|&document| is_candidate[document]));
    candidates.sort_by_cached_key(|&document| documents.get_corpus_position(document));
    let chunk_size = candidates.len().div_ceil(CHUNKS_PER_THREAD * rayon::current_num_threads());
    let chunks = candidates.par_chunks(chunk_size).map(scan_chunk).collect::<Result<Vec<_>>>()?;
    Ok((0..phrases.len())
        .map(|index| chunks.iter().flat_map(|chunk| &chunk[index]).copied().collect())
        .collect())
}
