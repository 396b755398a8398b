//! A ranker as weights on terms.

use super::function::Weighted;
use super::ranker::Ranker;
use crate::Result;
use crate::linalg::vector::dot;
use crate::storage::ron_file::Version;
use crate::text::{Pattern, compute_idf};
use crate::topic::decision::Filters;
use crate::topic::definition::Definition;
use crate::topic::params::SIMILARITY;
use crate::topic::saved::file::{Topic, hash_definition};
use crate::topic::saved::marks::pseudonymize_marks;
use crate::topic::saved::weights::{LexicalWeights, WeightedTerm, WordWeights};

#[derive(PartialEq)]
pub enum WordSet {
    Corpus,
    /// Also the nearest words that the corpus lacks, for scoring new texts.
    WithAbsentWords,
}

/// The weights that are multiplied by the BM25 tf, on the ranker's scale.
pub fn list_pattern_weights(ranker: &Ranker) -> Result<Vec<Weighted<Pattern>>> {
    let linear = &ranker.get_word_model()?.linear;
    let model = ranker.get_model();
    let mut patterns: Vec<Weighted<Pattern>> = Vec::new();
    let mut add_pattern = |item, weight: f32| match patterns.iter_mut().find(|other| other.item == item) {
        Some(existing) => existing.weight += weight * ranker.scale,
        None => patterns.push(Weighted { item, weight: weight * ranker.scale }),
    };
    linear.keywords.iter().for_each(|keyword| add_pattern(keyword.item.pattern.clone(), keyword.weight));
    for term in &linear.prf_terms {
        add_pattern(Pattern::from_term(model.get_vocabulary().get_stem(term.item)), term.weight);
    }
    Ok(patterns)
}

/// The words with a positive weight among those that the corpus lacks and that are similar to the keywords.
fn weigh_absent_words(ranker: &Ranker) -> Result<Vec<Weighted<&str>>> {
    let model = ranker.get_model();
    let linear = &ranker.get_word_model()?.linear;
    let (Some(pretrained), Some(similarity)) = (model.get_pretrained(), &linear.similarity) else {
        return Ok(Vec::new());
    };
    let projection = pretrained.project_direction(&linear.direction);
    let root_idf = compute_idf(model.get_documents().len(), 0).sqrt();
    let words = pretrained.find_absent_words(&similarity.query, SIMILARITY.absent_word_candidates)?;
    let weighted = words.into_iter().map(|word| {
        let similarity_weight =
            similarity.scale * (word.cosine.powi(2) * root_idf - similarity.cutoff).max(0.0);
        Weighted { item: word.word, weight: similarity_weight + dot(&projection, &word.vector) }
    });
    Ok(weighted.filter(|word| word.weight > 0.0).collect())
}

/// `ranker` must come from `definition`.
pub fn build_topic(ranker: &Ranker, definition: &Definition, word_set: WordSet) -> Result<Topic> {
    let patterns = list_pattern_weights(ranker)?;
    let model = ranker.get_model();
    let vocabulary = model.get_vocabulary();
    let mut words =
        if word_set == WordSet::WithAbsentWords { weigh_absent_words(ranker)? } else { Vec::new() };
    let negative_keywords =
        definition.keywords.iter().filter(|keyword| keyword.is_negative).map(|keyword| &*keyword.text);
    for text in model.get_analyzer().split_rules(&definition.banned).into_iter().chain(negative_keywords) {
        let pattern = Pattern::new(text, model.get_analyzer());
        words.retain(|word| pattern.find_matches(word.item, model.get_analyzer()).is_empty());
    }
    let terms = ranker.get_word_model()?.terms.iter();
    words.extend(
        terms.map(|term| Weighted { item: vocabulary.get_surface_form(term.item), weight: term.weight }),
    );
    words.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let mut word_weights = WordWeights::default();
    words.iter().for_each(|word| word_weights.push_word(word.item, word.weight * ranker.scale));
    // In reverse, so that the first of several equivalent keywords names their pattern.
    let keywords = ranker.get_word_model()?.linear.keywords.iter().rev();
    let keyword_texts: foldhash::HashMap<_, _> =
        keywords.map(|keyword| (&keyword.item.pattern, &*keyword.item.text)).collect();
    let Filters { required, excluded } = ranker.filters.map_patterns(|stats| stats.text.clone());
    let name_pattern = |Weighted { item, weight }: Weighted<Pattern>| {
        let find_surface_form = || Some(vocabulary.get_surface_form(vocabulary.find_term(item.as_term()?)?));
        let text = keyword_texts.get(&item).copied().or_else(find_surface_form);
        WeightedTerm { text: text.unwrap_or_default().to_owned(), weight }
    };
    let is_threshold_fixed = definition.threshold.is_some();
    // The file has one threshold, so that an edit cannot miss it.
    let definition =
        Definition { required, excluded, threshold: None, ..pseudonymize_marks(definition, model)? };
    Ok(Topic {
        version: Version,
        definition_hash: Some(hash_definition(&definition)),
        definition,
        threshold: ranker.get_threshold(),
        is_threshold_fixed,
        calibration: Some(ranker.get_decision().get_calibration()),
        offset: ranker.get_offset(),
        analyzer: model.get_analyzer().clone(),
        passage_length: model.get_sources().get_passage_length(),
        average_length: model.get_average_length(),
        lexical_weights: LexicalWeights(patterns.into_iter().map(name_pattern).collect()),
        word_weights,
        exclusive_group: None,
    })
}
