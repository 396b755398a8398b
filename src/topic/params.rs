//! The defaults, limits and tuned constants of distillation.

/// λ when a definition sets none.
pub const DEFAULT_LAMBDA: f32 = 0.08;
/// The same for the paper's algorithm.
pub const PAPER_DEFAULT_LAMBDA: f32 = 0.01;
/// δ when a definition sets none. The paper's algorithm uses half the keyword count.
pub const DEFAULT_DELTA: usize = 4;
/// The upper limit of δ.
pub const MAX_DELTA: usize = 100;
/// The upper limit of a definition's keyword count.
pub const MAX_KEYWORD_COUNT: usize = 2000;

/// Candidates kept for display in addition to those that a round adds.
pub(super) const EXTRA_CANDIDATE_COUNT: usize = 20;
/// Score scale, threshold and geometry are estimated on at most this many fit documents.
pub(super) const MAX_SAMPLE_SIZE: usize = 32_768;
/// The minimum cosine between a topic and a term that counts as on topic.
pub(super) const ON_TOPIC_COSINE: f32 = 0.25;
/// Added to a term's observed and expected counts, so that its rate in a topic deviates from the
/// corpus's only on the evidence of several documents.
pub(super) const GEOMETRY_PSEUDOCOUNT: f32 = 3.0;
pub(super) const SUGGESTED_KEYWORD_COUNT: usize = 5;
pub(super) const CONCEPT_NAME_TERM_COUNT: usize = 5;
pub(super) const SPELLING_SUGGESTION_COUNT: usize = 3;
pub(super) const MIN_STD_DEV: f32 = 1e-9;

/// Declares one algorithm's parameter struct, and a constant with its values.
macro_rules! define_params {
    ($constant:ident: $name:ident { $($(#[$doc:meta])* $field:ident: $type:ty = $value:expr,)* }) => {
        pub(super) struct $name { $($(#[$doc])* pub $field: $type,)* }
        pub(super) const $constant: $name = $name { $($field: $value,)* };
    };
}
pub(crate) use define_params;

define_params!(ITERATION: IterationParams {
    /// Later rounds drift from the keywords more than they gain.
    max_rounds: usize = 3,
    convergence_cosine: f32 = 0.998,
    /// A name in fewer documents is not added as feedback: it is more likely an author's than a subject's.
    min_name_frequency: usize = 20,
});

define_params!(MEASUREMENT: MeasurementParams {
    /// Lets a topic have more concepts than keywords.
    l2_penalty: f32 = 4.0,
    /// The total weight of the expansion terms, relative to the keywords'. It bounds drift.
    expansion_weight: f32 = 0.4,
    negative_keyword_weight: f32 = 0.35,
    frequency_exponent: f32 = -0.2,
    support_pseudocount: f32 = 10.0,
    support_exponent: f32 = 0.25,
    /// A keyword's coherence weight is √clamp(gain · coherence, min, 1).
    coherence_gain: f32 = 2.0,
    min_coherence: f32 = 0.01,
    outlier_coherence: f32 = 0.2,
    min_keywords_for_outliers: usize = 3,
});

define_params!(DICTIONARY: DictionaryParams {
    /// β: the part of the ℓ₂ penalty that applies to the concept weights, and not to their direction.
    weight_penalty_fraction: f32 = 0.1,
    /// In the second solve, the strongest concept's ℓ₁ penalty is multiplied by this, and weaker ones' by more.
    reweighting_scale: f32 = 0.08,
    /// Keywords whose documents lie far from the corpus's centroid name subjects, and one that disagrees is more
    /// likely a second side of the topic than a mistake. So the minimum coherence rises to this,
    distinct_min_coherence: f32 = 0.4,
    /// as the mean distance goes from this one
    diffuse_distance: f32 = 0.35,
    /// to this one.
    distinct_distance: f32 = 0.55,
});

define_params!(SIMILARITY: SimilarityParams {
    word_count: usize = 100,
    /// The standard deviation of the similar words' scores, beside the concepts' 1, per unit of pretrained share.
    std_dev_per_share: f32 = 0.7,
    min_std_dev: f32 = 1e-6,
    /// A keyword's measurement also counts the documents of similar terms, by their cosine to this power.
    soft_match_exponent: f32 = 10.0,
    soft_match_term_count: usize = 10,
    min_soft_match_cosine: f32 = 0.4,
    max_soft_match_documents: usize = 4000,
    /// A keyword with fewer documents is weighted as if it had this many, if it has similar terms.
    min_soft_match_support: usize = 3,
    /// Replaces the value in `MEASUREMENT`: expansions that two views agree on are more reliable.
    expansion_weight: f32 = 0.7,
/// Likewise. Short texts give too little evidence to lower a keyword's weight.
min_coherence: f32 = 1.0,

    /// The tokens searched for words that the corpus lacks, which a topic file also weighs.
    absent_word_candidates: usize = 600,
});

define_params!(THRESHOLD: ThresholdParams {
    /// In texts with fewer distinct terms on average, the top scores are too noisy to indicate a narrow topic,
/// and the parameters below apply.
max_short_text_length: f32 = 25.0,
/// Synonyms sample the vocabulary of a broad topic, and unrelated words intersect to a narrow one. Synonymy
    /// is the keywords' mean pretrained cosine minus this.
    neutral_keyword_similarity: f32 = 0.24,
    /// The threshold's distance from the mean is multiplied by exp(−slope · synonymy).
    distance_slope: f32 = 2.5,
    /// The expected match count is this, times exp(slope · synonymy), for each document with a keyword.
    matches_per_keyword_document: f32 = 1.6,
    count_slope: f32 = 4.0,
    /// A passage that covers a subject in part scores far below one that repeats a keyword, and the split falls
    /// between them. So passages have at least this many matches for each one with a keyword.
    min_matches_per_keyword_passage: f32 = 0.5,
});

define_params!(PRUNING: PruningParams {
    /// The least important terms are dropped, up to this fraction of the sum of weight² · document frequency.
    dropped_variance: f32 = 0.01,
    /// A name in fewer documents is kept only if its weight reaches a fraction of the top terms' mean weight.
    public_name_frequency: usize = 20,
    min_name_weight: f32 = 0.2,
    peak_term_count: usize = 10,
});

define_params!(WEAK_KEYWORD: WeakKeywordParams {
    /// A keyword is reported if fewer of its documents match,
    max_match_fraction: f32 = 0.34,
    /// and another keyword's documents match this many times as often.
    min_fraction_ratio: f32 = 2.5,
});

define_params!(LEXICAL: LexicalParams {
    base_std_dev: f32 = 0.2,
    correlation_gain: f32 = 2.8,
    /// The mean keyword correlation where it is undefined, as for a single keyword.
    default_correlation: f32 = 0.2,
    min_explained: f32 = 0.05,
    max_explained: f32 = 0.99,
    max_keyword_correlation: f32 = 0.95,
});

define_params!(PRF: PrfParams {
    document_count: usize = 25,
    /// The feedback documents are at most one in this many fit documents.
    corpus_divisor: usize = 4,
    term_count: usize = 20,
    /// The terms' standard deviation in a narrow topic, relative to the keywords'. It decays in a broad one.
    weight: f32 = 1.1,
    /// The keywords' standard deviation from which a topic counts as narrow.
    narrow_std_dev: f32 = 0.55,
    /// Multiplies the keyword weights when selecting feedback documents, so that those are on topic.
    keyword_boost: f32 = 8.0,
});

define_params!(CALIBRATION: CalibrationParams {
    /// The log-odds at the automatic threshold. F1 is highest at a probability of half the best F1, not at ½.
    threshold_logit: f32 = -0.85,
    /// Without marks, the log-odds per standard deviation grow with the skewness of the scores: a topic that
    /// stands out from the corpus is more reliable.
    base_slope: f32 = 0.8,
    slope_per_skewness: f32 = 0.3,
    max_skewness: f32 = 4.0,
    /// Assumed for a topic file of version 1, which has no calibration.
    default_skewness: f32 = 2.5,
});

define_params!(TOPIC_LEARNER: LearnerParams {
    /// Multiplies the keywords' calibrated slope.
    slope_factor: f32 = 1.0,
    /// The standard deviations of the priors, in log-odds for a typical document.
    intercept_std_dev: f32 = 1.0,
    gain_std_dev: f32 = 0.25,
    term_std_dev: f32 = 3.2,
    concept_std_dev: f32 = 2.0,
    pretrained_std_dev: f32 = 2.0,
    /// Length is not a sum over words, so a topic cannot use it.
    length_std_dev: f32 = 0.0,
});

/// Most-likely-first reading marks only the top of the ranking. The dense views would generalize its negative
/// marks to the whole subject, and bury the last relevant documents.
pub(super) const SCREENING_LEARNER: LearnerParams = LearnerParams {
    slope_factor: 0.6,
    intercept_std_dev: 1.4,
    gain_std_dev: 0.0,
    term_std_dev: 1.5,
    concept_std_dev: 0.35,
    pretrained_std_dev: 0.0,
    length_std_dev: 1.7,
};

define_params!(LEARNING: LearningParams {
    /// The fit documents on which each view's norm is estimated.
    scale_sample_size: usize = 200,
    min_view_variance: f32 = 1e-4,
    /// In log-odds. A threshold that a relevant mark limits stays this far below its score, against rounding.
    threshold_margin: f32 = 0.01,
    cached_document_count: usize = 20_000,
    /// Enough for every topic of a large codebook.
    cached_solution_count: usize = 128,
});

define_params!(SELECTION: SelectionParams {
    /// Successive marks aim at these log-odds. Marks at one value cannot tell the slope from the intercept.
    target_logits: [f32; 4] = [0.0, -0.7, 0.0, 0.7],
    candidate_count: usize = 24,
    max_compared_marks: usize = 200,
});

define_params!(PAPER: PaperParams {
    /// The published algorithm has no limit, and with some settings would add the whole vocabulary.
    max_rounds: usize = 50,
    l2_penalty: f32 = 1e-6,
    svd_power_iterations: usize = 5,
});

define_params!(EXPECTATION: ExpectationParams {
    /// The target fraction of a keyword's documents in the topic. A negative keyword has 1 − this.
    target: f64 = 0.99,
    /// MALLET's default prior has variance 1 on the weights of each class, and w is their difference.
    prior_variance: f32 = 2.0,
    /// More documents would not change a keyword's mean.
    max_documents: usize = 4000,
    max_iterations: usize = 100,
    tolerance: f64 = 1e-6,
});

/// How a word typed in capitals is told from an acronym.
pub(super) struct AcronymParams {
    /// Each costs a search. Later words of one pattern are ordinary.
    pub max_word_count: usize,
    /// The number of documents that a decision is based on.
    pub max_sample_size: usize,
    /// With more capitals in the adjacent words, the text is shouted.
    pub max_adjacent_capitals: usize,
    /// With fewer documents, their centroids are not compared.
    pub min_document_count: usize,
    /// From this cosine between the centroids of a word's documents in capitals and its others, it has one sense.
    pub min_same_subject_cosine: f32,
    /// Below this ratio of the two document counts, the lower `min_emphasis_cosine` applies.
    pub max_emphasis_ratio: f32,
    pub min_emphasis_cosine: f32,
    /// The fraction of a term's documents that an acronym or a wildcard must match for the term to keep its weight.
    pub min_term_coverage: f32,
}

pub(super) const ACRONYM: AcronymParams = AcronymParams {
    max_word_count: 8,
    max_sample_size: 500,
    max_adjacent_capitals: 4,
    min_document_count: 20,
    min_same_subject_cosine: 0.7,
    max_emphasis_ratio: 0.1,
    min_emphasis_cosine: 0.4,
    min_term_coverage: 0.67,
};
