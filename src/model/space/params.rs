//! The tuned constants of the space. A change here needs a new `METHOD_REVISION`.

use std::ops::Range;

use crate::linalg::svd::SvdParams;

/// Declares a struct, and its `DEFAULT` from the values beside the fields.
macro_rules! define_params {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty = $value:expr,)* })*) => {$(
        $(#[$doc])*
        pub struct $name { $($(#[$field_doc])* pub(crate) $field: $type,)* }

        impl $name {
            pub(crate) const DEFAULT: Self = Self { $($field: $value,)* };
        }
    )*};
}

impl SpaceParams {
    /// The largest default size of the smooth space's dictionary.
    pub const SMOOTH_CONCEPT_COUNT: usize = 256;
    /// The largest default K of plain LSI.
    pub const LSI_CONCEPT_COUNT: usize = 200;
    /// The largest default K of the topic-length space.
    pub const TOPIC_LENGTH_CONCEPT_COUNT: usize = 100;
}

define_params! {
    /// The dimensions of a space.
    SpaceParams {
        /// Further documents are folded in.
        max_fit_documents: usize = 200_000,
        max_feature_count: usize = 100_000,
        /// A feature's minimum document frequency rises from 1 at each of these corpus sizes.
        min_df_steps: &'static [usize] = &[20, 500],
        min_concept_count: usize = 8,
        documents_per_concept: usize = 8,
        concepts_per_sqrt_document: f32 = 1.6,
        /// Multiples of 16 fill the SIMD registers.
        concept_count_step: usize = 16,
        max_smooth_dimensions: usize = 112,
    }

    DictionaryParams {
        documents_per_concept: usize = 7,
        broad_level_sizes: &'static [usize] = &[16, 4],
        /// A broad level exists if the dictionary is this many times its size.
        min_level_ratio: usize = 5,
        sample_size_per_concept: usize = 48,
        min_sample_size: usize = 4096,
        iteration_count: usize = 6,
    }

    PretrainedParams {
        max_share: f32 = 0.6,
        /// The share falls to 0 over these median numbers of distinct terms in a document,
        median_lengths: Range<f32> = 15.0..80.0,
        /// but in a small corpus only over these totals of them.
        entry_counts: Range<f32> = 30_000.0..250_000.0,
        /// A smaller share is not worth a download.
        min_auto_share: f32 = 0.1,
        min_named_share: f32 = 0.3,
        /// The fraction of the most frequent words that must be single tokens.
        min_coverage: f32 = 0.4,
        coverage_sample_size: usize = 500,
        /// A term's vector counts in proportion to its idf, up to this one.
        full_weight_idf: f32 = 6.0,
        axis_count: usize = 96,
        max_pca_documents: usize = 8192,
        min_relative_variance: f32 = 1e-8,
        /// Terms that are too rare to be features get weights from their vectors, up to this total.
        max_term_count: usize = 60_000,
        /// For keywords and new texts whose words the corpus lacks.
        max_stored_tokens: usize = 32_768,
    }

    ProjectionParams {
        ridge_penalty: f32 = 1.0,
        ridge_iterations: usize = 4,
        /// An axis with a smaller fraction of the total variance is rounding noise.
        min_relative_variance: f64 = 1e-6,
        /// Relative to the concept's mean: if all documents are equal, centering leaves only rounding noise.
        min_relative_std_dev: f32 = 1e-4,
        /// An axis is scaled by (variance + floor · total variance) ^ exponent. −0.5 would whiten fully.
        whitening_floor: f64 = 0.005,
        whitening_exponent: f64 = -0.3125,
    }

    DiffusionParams {
        /// Found by their vectors, and then reranked by their terms.
        candidate_count: usize = 50,
        neighbor_count: usize = 20,
        /// In a tiny corpus, all the neighbors would connect every subject to every other.
        documents_per_neighbor: usize = 10,
        /// For each document, in the approximate search.
        max_comparisons: usize = 8192,
        iteration_count: usize = 10,
        neighbor_weight: f32 = 0.85,
    }

    StyleParams {
        max_axis_count: usize = 12,
        /// A single axis would give every document the same direction.
        min_axis_count: usize = 2,
        concepts_per_axis: usize = 5,
        /// Of a term's mean frequency, to damp bursty terms.
        burstiness_exponent: f32 = -1.5,
        /// Short texts show little style, so the weight grows up to this many features per document.
        full_weight_length: f32 = 256.0,
        /// Relative to the subject axes.
        full_weight: f32 = 0.8,
        svd: SvdParams = SvdParams { power_iterations: 4, oversampling: 4, tolerance: None },
    }

    TermRankingParams {
        /// From this document frequency, sampling noise no longer affects a term's direction.
        reliable_frequency: f32 = 30.0,
        reliability_exponent: f32 = 1.25,
        /// The prior is (frequency rank + offset) ^ exponent. Without it, authors' names outrank subject terms.
        rank_offset: f32 = 200.0,
        rank_exponent: f32 = -0.15,
    }

    TopicLengthParams {
        /// An iteration costs documents × terms × columns, so both are limited.
        max_document_count: usize = 20_000,
        max_term_count: usize = 10_000,
        /// Rarer terms are left to the regression. A small corpus needs 1 for each `documents_per_min_df`.
        min_document_frequency: usize = 10,
        documents_per_min_df: usize = 100,
        /// Small problems get more iterations, within this total cost.
        cost_budget: f32 = 2e10,
        min_iterations: usize = 25,
        max_iterations: usize = 300,
        tolerance: f64 = 1e-7,
        /// Relative to the λ that leaves no topic. At 0, a term that a document lacks has a log rate of −∞.
        min_relative_lambda: f32 = 0.05,
        /// Relative to λ, so that no column starts at the saddle point 0.
        min_initial_gradient: f32 = 0.05,
        /// Relative to the longest topic. A shorter column is converging to zero.
        min_relative_length: f32 = 0.005,
        extra_column_count: usize = 8,
        power_iterations: usize = 2,
        /// Relative to the largest: smaller values are rounding noise.
        singular_value_tolerance: f32 = 1e-4,
        eigenvalue_tolerance: f64 = 1e-6,
    }
}
