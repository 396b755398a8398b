//! The limits and tuned constants of codebooks.

use crate::topic::params::define_params;

pub const MAX_TOPIC_COUNT: usize = 500;
/// A table may have a row for each keyword.
pub const MAX_TABLE_BYTES: usize = 4 << 20;
/// It may also have a cell for each.
pub const MAX_TABLE_COLUMN_COUNT: usize = 256;
/// The scores of all topics are held for this many documents at a time.
pub const BLOCK_DOCUMENT_COUNT: usize = 32_768;

define_params!(COMPETITION: CompetitionParams {
    /// Self-training and the thresholds use at most this many fit documents.
    max_sample_size: usize = 16_384,
    round_count: usize = 3,
    min_document_frequency: usize = 2,
    /// Of the softmax that divides a document between the topics.
    inverse_temperature: f32 = 3.0,
    /// A topic that trails the best by more gets no part of the document.
    max_margin: f32 = 1.0,
    /// The weights of the two learned scores, beside the keyword score's 1.
    term_weight: f32 = 1.5,
    centroid_weight: f32 = 0.5,
    /// Added to a term's observed and expected counts in a topic.
    pseudocount: f32 = 1.0,
    /// 0 keeps the ratios of the topics' learned standard deviations, and 1 makes them equal.
    equalization_exponent: f32 = 0.25,
    /// A marked document counts as this many unmarked ones.
    mark_weight: f32 = 3.0,
    /// Up to this fraction of matched documents, the codebook is partial and its thresholds are kept.
    partial_coverage: f32 = 0.2,
    /// From this fraction, the thresholds are multiplied by the unmatched fraction.
    broad_coverage: f32 = 0.5,
    /// The limit of that reduction, so that even a complete codebook leaves unrelated text unmatched.
    max_reduction: f32 = 0.8,
    /// This many documents that are marked as not relevant halve that reduction.
    half_reduction_mark_count: f32 = 5.0,
    /// A mark for one topic counts against each other topic that scores it at most this far below its threshold.
    implied_mark_margin: f32 = 0.5,
    /// Separates a threshold from the nearest score, so that rounding does not change a match.
    threshold_margin: f32 = 0.01,
});

define_params!(CONFUSION: ConfusionParams {
    /// In an exclusive codebook, a topic contests a document if it trails the matching topic by less.
    max_margin: f32 = 0.5,
    /// Added to a pair's match count, so that two tiny topics do not rank first by chance.
    match_pseudocount: f32 = 20.0,
    /// The words of a topic are counted in at most this many documents.
    max_topic_documents: usize = 2000,
    word_count: usize = 5,
    example_count: usize = 20,
});

define_params!(PROPOSAL: ProposalParams {
    max_sample_size: usize = 8192,
    candidate_count: usize = 256,
    min_documents_per_candidate: usize = 6,
    iteration_count: usize = 3,
    /// A candidate attracts a document from this cosine, or from the document's cosine with a topic.
    min_attraction_cosine: f32 = 0.3,
    /// Added to that cosine for a document that matches a topic.
    match_margin: f32 = 0.05,
    /// The minimum cosine of a proposal's documents with its centroid.
    min_member_cosine: f32 = 0.5,
    min_document_count: usize = 3,
    keyword_count: usize = 5,
    name_keyword_count: usize = 2,
    /// A left-out label counts as proposed if it is the majority of one of this many proposals.
    evaluated_count: usize = 5,
});
