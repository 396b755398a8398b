//! A topic as a weighted word list.

use super::csv::CsvRow;
use crate::topic::{Topic, WeightedTerm};

/// A CSV table of words and what one occurrence of each adds to the score of a document of average length, in
/// descending order. `max_term_count` keeps only the weights of largest magnitude.
pub fn format_dictionary(topic: &Topic, max_term_count: Option<usize>) -> String {
    let mut terms = select_top_terms(topic, max_term_count);
    terms.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let mut table = b"word,weight\n".to_vec();
    for term in terms {
        let mut row = CsvRow::new(&mut table);
        row.push_text(&term.text);
        row.push_number(term.weight);
        row.finish();
    }
    String::from_utf8(table).expect("every cell is UTF-8")
}

/// By descending magnitude of weight.
pub(super) fn select_top_terms(topic: &Topic, max_term_count: Option<usize>) -> Vec<WeightedTerm> {
    let mut terms = topic.list_term_weights();
    terms.sort_by(|a, b| b.weight.abs().total_cmp(&a.weight.abs()));
    terms.truncate(max_term_count.unwrap_or(usize::MAX));
    terms
}
