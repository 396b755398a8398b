//! The words that set a topic's matches in one group apart from its matches in the others.

use super::grouping::Grouping;
use super::matches::TopicMatches;
use super::params::PARAMS;
use crate::Result;
use crate::ids::TermId;
use crate::model::{Model, TermKind};

/// For each group, up to `max_word_count` words by descending G statistic (Dunning's log-likelihood ratio) of
/// the number of matches that have them. A group has none if chance explains its differences.
pub fn find_distinctive_words(
    model: &Model,
    topic: &TopicMatches,
    grouping: &Grouping,
    max_word_count: usize,
) -> Result<Vec<Vec<String>>> {
    let documents = model.get_documents();
    let vocabulary = model.get_vocabulary();
    let mut group_terms = vec![Vec::new(); grouping.groups.len()];
    let mut total_frequencies = vec![0u32; vocabulary.get_feature_count()];
    // Only the fit documents have stored terms. They are shuffled, so a prefix is a uniform sample.
    let units = topic.units.iter().take_while(|&&unit| documents.get_fit_range().contains(unit));
    let grouped =
        units.filter_map(|&unit| Some((unit, grouping.find_group(model.get_metadata().get_row(unit))?)));
    for (unit, group) in grouped.take(PARAMS.distinctive_sample_size) {
        for entry in documents.read_feature_counts(unit)? {
            total_frequencies[entry.term] += 1;
            group_terms[group].push(entry.term);
        }
    }
    // The denominators are terms and not documents, so that longer texts do not make every word distinctive.
    let total_size: usize = group_terms.iter().map(Vec::len).sum();
    let select_words = |mut terms: Vec<TermId>| {
        terms.sort_unstable();
        let share = terms.len() as f64 / total_size as f64;
        let score_term = |run: &[TermId]| {
            let statistic = compute_g_statistic(run.len() as u32, total_frequencies[run[0]], share);
            let is_distinctive = run.len() as u32 >= PARAMS.min_distinctive_frequency
                && statistic >= PARAMS.min_distinctive_statistic
                && matches!(vocabulary.get_kind(run[0]), TermKind::Word | TermKind::Name);
            is_distinctive.then_some((statistic, run[0]))
        };
        let mut scored = Vec::from_iter(terms.chunk_by(|a, b| a == b).filter_map(score_term));
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored
            .iter()
            .take(max_word_count)
            .map(|&(_, term)| vocabulary.get_surface_form(term).to_owned())
            .collect()
    };
    Ok(group_terms.into_iter().map(select_words).collect())
}

/// For `frequency` of `total_frequency` occurrences in a group that has `share` of the text. 0 unless that is
/// more than expected.
fn compute_g_statistic(frequency: u32, total_frequency: u32, share: f64) -> f64 {
    let observed = f64::from(frequency);
    let total = f64::from(total_frequency);
    let compute_term =
        |count: f64, expected: f64| if count > 0.0 { count * (count / expected).ln() } else { 0.0 };
    if observed <= total * share {
        return 0.0;
    }
    2.0 * (compute_term(observed, total * share) + compute_term(total - observed, total * (1.0 - share)))
}
