//! The concept dictionary: k-means centroids of the documents, so that each concept is one theme.

use ndarray::{Array2, s};
use rayon::prelude::*;

use super::params::DictionaryParams;
use crate::ids::TermId;
use crate::linalg::count_matrix::ScaledCountMatrix;
use crate::linalg::{dense, kmeans, vector};

const PARAMS: DictionaryParams = DictionaryParams::DEFAULT;
/// The number of terms stored for each concept, padded with `u32::MAX`.
pub const CONCEPT_TERM_COUNT: usize = 12;

/// Several levels, each of which partitions the documents: many narrow concepts, and then a few broad ones,
/// without which a broad topic would need dozens.
#[derive(Default)]
pub struct Dictionary {
    /// A unit row for each concept.
    pub centroids: Vec<f32>,
    pub terms: Vec<[u32; CONCEPT_TERM_COUNT]>,
    /// Each document's nearest concept, level by level.
    pub assignments: Vec<u16>,
}

impl Dictionary {
    /// Up to `size` concepts. `counts` and `fit_vectors` have a row for each fit document, in random order.
    pub fn new(
        counts: &ScaledCountMatrix,
        is_readable: &[bool],
        fit_vectors: &Array2<f32>,
        folded_vectors: &Array2<f32>,
        size: usize,
    ) -> Self {
        let broad_sizes =
            PARAMS.broad_level_sizes.iter().copied().filter(|broad| PARAMS.min_level_ratio * broad < size);
        let mut dictionary = Self::default();
        let mut finer_size = usize::MAX;
        for level_size in [size - broad_sizes.clone().sum::<usize>()].into_iter().chain(broad_sizes) {
            // With few distinct documents, a broad level would repeat the concepts before it.
            if level_size >= finer_size {
                continue;
            }
            let centroids = fit_centroids(fit_vectors, level_size);
            finer_size = centroids.nrows();
            let mut assignments = kmeans::assign_rows(fit_vectors, &centroids);
            let first_id = dictionary.terms.len();
            dictionary.terms.extend(select_concept_terms(
                counts,
                &assignments,
                centroids.nrows(),
                is_readable,
            ));
            assignments.extend(kmeans::assign_rows(folded_vectors, &centroids));
            dictionary.assignments.extend(assignments.into_iter().map(|index| (first_id + index) as u16));
            dictionary.centroids.extend(dense::as_slice(&centroids));
        }
        dictionary
    }
}

/// By descending cluster size.
fn fit_centroids(vectors: &Array2<f32>, concept_count: usize) -> Array2<f32> {
    let sample_size =
        vectors.nrows().min(PARAMS.min_sample_size.max(PARAMS.sample_size_per_concept * concept_count));
    let mut points = vectors.slice(s![..sample_size, ..]).to_owned();
    dense::normalize_rows(&mut points);
    let seeds = kmeans::choose_seeds(&points, concept_count);
    let mut clusters = kmeans::refine_clusters(&points, seeds, PARAMS.iteration_count);
    clusters.sort_by_key(|rows| std::cmp::Reverse(rows.len()));
    kmeans::compute_centroids(&points, &clusters)
}

/// For each concept, the features whose document frequency in it most exceeds the corpus's.
/// `assignments` has each fit document's concept, and `is_readable` says which features may name one.
fn select_concept_terms(
    counts: &ScaledCountMatrix,
    assignments: &[usize],
    concept_count: usize,
    is_readable: &[bool],
) -> Vec<[u32; CONCEPT_TERM_COUNT]> {
    let count_frequencies = |rows: &[usize]| {
        let mut frequencies = vec![0f32; is_readable.len()];
        rows.iter()
            .flat_map(|&row| counts.get_counts(row).columns)
            .for_each(|&term| frequencies[term as usize] += 1.0);
        frequencies
    };
    let mut clusters = vec![Vec::new(); concept_count];
    assignments.iter().enumerate().for_each(|(row, &concept)| clusters[concept].push(row));
    let corpus_frequencies = count_frequencies(&clusters.concat());
    let select_terms = |rows: &Vec<usize>| {
        let fraction = rows.len() as f32 / assignments.len() as f32;
        let mut scores = count_frequencies(rows);
        for (index, score) in scores.iter_mut().enumerate().filter(|(_, score)| **score > 0.0) {
            // The term's part of the KL divergence from the corpus, smoothed against single occurrences.
            let lift = (*score + 1.0) / (fraction * corpus_frequencies[index] + 1.0);
            *score *= if is_readable[TermId::new(index)] { lift.ln().max(f32::EPSILON) } else { 0.0 };
        }
        let terms = vector::select_top_k(&scores, CONCEPT_TERM_COUNT, 0.0);
        std::array::from_fn(|rank| terms.get(rank).map_or(u32::MAX, |&term| term as u32))
    };
    clusters.par_iter().map(select_terms).collect()
}
