//! Differences and intersections of topics.

use std::collections::BTreeSet;

use crate::Result;
use crate::ids::DocumentIndex;
use crate::topic::{Distillation, Ranker, ScoredDocuments};

/// The changes from a pinned topic to the live one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comparison {
    /// Keywords and expansion terms that only the live topic has, in insertion order.
    pub terms_gained: Vec<String>,
    /// Those that only the pinned topic has.
    pub terms_lost: Vec<String>,
    /// Documents that only the live topic matches, by its descending score.
    pub documents_gained: Vec<DocumentIndex>,
    /// Documents that only the pinned topic matches, by its descending score.
    pub documents_lost: Vec<DocumentIndex>,
    /// The number of documents that both match.
    pub shared_document_count: usize,
}

/// Compares the last rounds of two distillations on one model, each at its own threshold.
pub fn compare_topics(pinned: &Distillation, live: &Distillation) -> Result<Comparison> {
    let pinned_scores = score_corpus(&pinned.build_final_ranker()?)?;
    let live_scores = score_corpus(&live.build_final_ranker()?)?;
    let documents_gained = subtract_matches(&live_scores, &pinned_scores);
    Ok(Comparison {
        terms_gained: subtract_terms(live, pinned),
        terms_lost: subtract_terms(pinned, live),
        documents_lost: subtract_matches(&pinned_scores, &live_scores),
        shared_document_count: live_scores.count_matches() - documents_gained.len(),
        documents_gained,
    })
}

fn score_corpus(ranker: &Ranker) -> Result<ScoredDocuments> {
    ranker.score_documents(ranker.get_model().get_documents().get_all())
}

fn subtract_matches(left: &ScoredDocuments, right: &ScoredDocuments) -> Vec<DocumentIndex> {
    let mut documents: Vec<_> = left.iter_matches().filter(|&document| !right.is_match(document)).collect();
    documents.sort_by(|&a, &b| left.get_ranking_key(b).total_cmp(&left.get_ranking_key(a)));
    documents
}

/// The terms of `left` that `right` lacks. All inflections of a word are one term, as keyword or expansion.
fn subtract_terms(left: &Distillation, right: &Distillation) -> Vec<String> {
    let analyzer = left.get_model().get_analyzer();
    let stem_word = |word: &str| analyzer.derive_term(&analyzer.normalize_word(word)).to_string();
    let build_key = |term: &SignedTerm| {
        (term.is_negative, term.text.ends_with('*'), Vec::from_iter(term.text.split(' ').map(stem_word)))
    };
    let mut seen: BTreeSet<_> = iter_terms(right).map(|term| build_key(&term)).collect();
    let new_terms = iter_terms(left).filter(|term| seen.insert(build_key(term)));
    new_terms.map(|term| format!("{}{}", if term.is_negative { "-" } else { "" }, term.text)).collect()
}

struct SignedTerm<'a> {
    text: &'a str,
    is_negative: bool,
}

fn iter_terms(distillation: &Distillation) -> impl Iterator<Item = SignedTerm<'_>> {
    let keywords = distillation.definition.keywords.iter();
    let expansions = distillation.rounds.iter().flat_map(|round| &round.added);
    (keywords.map(|keyword| SignedTerm { text: &keyword.text, is_negative: keyword.is_negative }))
        .chain(expansions.map(|expansion| SignedTerm { text: &expansion.word, is_negative: false }))
}

/// The number of common matches of each pair of topics.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overlap {
    /// `shared_counts[a][b]` documents match both topics, so `shared_counts[a][a]` match topic `a`.
    pub shared_counts: Vec<Vec<usize>>,
}

impl Overlap {
    /// The fraction of topic `a`'s matches that topic `b` matches too; 0 if `a` has none.
    pub fn get_shared_fraction(&self, a: usize, b: usize) -> f64 {
        self.shared_counts[a][b] as f64 / self.shared_counts[a][a].max(1) as f64
    }
}

/// Counts the common matches of topics on one model, each at its own threshold.
pub fn compute_overlap<'a>(rankers: impl IntoIterator<Item = &'a Ranker>) -> Result<Overlap> {
    let flags = rankers.into_iter().map(|ranker| Ok(score_corpus(ranker)?.to_match_flags()));
    let flags: Vec<_> = flags.collect::<Result<_>>()?;
    let count_shared = |a: &[bool], b: &[bool]| a.iter().zip(b).filter(|&(a, b)| a & b).count();
    let rows = flags.iter().map(|a| flags.iter().map(|b| count_shared(a, b)).collect());
    Ok(Overlap { shared_counts: rows.collect() })
}
