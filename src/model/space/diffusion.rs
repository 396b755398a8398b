//! Graph diffusion: each document moves toward its nearest neighbors, which adds the context a short text lacks.

use ndarray::Array2;
use rayon::prelude::*;

use super::params::DiffusionParams;
use super::pretrained::PretrainedView;
use crate::Result;
use crate::linalg::count_matrix::ScaledCountMatrix;
use crate::linalg::sparse::{self, Csr, SparseMatrix};
use crate::linalg::{dense, knn, vector};
use crate::progress::StageProgress;

const PARAMS: DiffusionParams = DiffusionParams::DEFAULT;
const MIN_DOCUMENTS_PER_TASK: usize = 256;

#[derive(Clone, Copy)]
struct Edge {
    neighbor: u32,
    weight: f32,
}

/// Diffuses one vector for each row of `x`, and returns them normalized.
pub fn diffuse_vectors(
    x: &ScaledCountMatrix,
    mut initial: Array2<f32>,
    pretrained: Option<&PretrainedView>,
    progress: StageProgress,
) -> Result<Array2<f32>> {
    dense::normalize_rows(&mut initial);
    dense::center_rows(&mut initial);
    let lsi_width = initial.ncols();
    let share = pretrained.map_or(0.0, |view| view.share);
    if let Some(view) = pretrained {
        let mut vectors = view.document_vectors.clone();
        dense::normalize_rows(&mut vectors);
        dense::normalize_rows(&mut initial);
        initial = dense::concatenate_columns(&(initial * (1.0 - share).sqrt()), &(vectors * share.sqrt()));
    }
    let get_pretrained_row =
        |row: usize| &dense::as_slice(&initial)[row * initial.ncols()..][lsi_width..initial.ncols()];
    // The pretrained columns are already scaled by √share.
    let mix_cosines = |row, other, term_cosine: f32| {
        (1.0 - share) * term_cosine + vector::dot(get_pretrained_row(row), get_pretrained_row(other))
    };
    let neighbor_count = PARAMS.neighbor_count.min(initial.nrows().div_ceil(PARAMS.documents_per_neighbor));
    let candidate_count = neighbor_count * PARAMS.candidate_count / PARAMS.neighbor_count;

    let candidates =
        knn::find_nearest_neighbors(&initial, candidate_count, PARAMS.max_comparisons, progress)?;
    let graph = build_knn_graph(rerank_by_cosine(x, candidates, neighbor_count, mix_cosines));

    let mut current = dense::allocate_zeros(initial.nrows(), initial.ncols());
    let mut next = dense::allocate_zeros(initial.nrows(), initial.ncols());
    for iteration in 0..PARAMS.iteration_count {
        progress(1.0)?;
        let previous = if iteration == 0 { &initial } else { &current };
        sparse::multiply_with(&mut next, &graph, previous, |document, output, neighbor_mean| {
            let initial_row = &dense::as_slice(&initial)[document * output.len()..];
            for ((output, initial), mean) in output.iter_mut().zip(initial_row).zip(neighbor_mean) {
                *output = (1.0 - PARAMS.neighbor_weight) * initial + PARAMS.neighbor_weight * mean;
            }
        });
        std::mem::swap(&mut current, &mut next);
    }
    dense::normalize_rows(&mut current);
    Ok(current)
}

/// For each document, the `max_count` candidates with the highest `mix_cosines` of their rows of `x`.
fn rerank_by_cosine(
    x: &ScaledCountMatrix,
    candidates: Vec<Vec<u32>>,
    max_count: usize,
    mix_cosines: impl Fn(usize, usize, f32) -> f32 + Sync,
) -> Vec<Vec<Edge>> {
    let norms = x.map_row_values(|values| vector::dot(values, values).sqrt());
    let rerank_row = |scratch: &mut Vec<f32>, (row, candidates): (usize, Vec<u32>)| {
        let dots = candidates.iter().zip(x.compute_row_dots(row, &candidates, scratch));
        let edges = dots.map(|(&neighbor, dot)| {
            let cosine = dot / (norms[row] * norms[neighbor as usize]).max(f32::MIN_POSITIVE);
            Edge { neighbor, weight: mix_cosines(row, neighbor as usize, cosine) }
        });
        let mut edges = Vec::from_iter(edges.filter(|edge| edge.weight > 0.0));
        edges.sort_unstable_by_key(|edge| (!edge.weight.to_bits(), edge.neighbor));
        edges[..max_count.min(edges.len())].to_vec()
    };
    let rows = candidates.into_par_iter().enumerate().with_min_len(MIN_DOCUMENTS_PER_TASK);
    rows.map_init(|| vec![0.0; x.get_column_count()], rerank_row).collect()
}

/// Symmetrizes the edges, damps hubs by the square root of their degree, and scales each row to sum to 1.
fn build_knn_graph(mut rows: Vec<Vec<Edge>>) -> Csr {
    for (document, out_degree) in Vec::from_iter(rows.iter().map(Vec::len)).into_iter().enumerate() {
        for index in 0..out_degree {
            let Edge { neighbor, weight } = rows[document][index];
            rows[neighbor as usize].push(Edge { neighbor: document as u32, weight });
        }
    }
    let sum_weights = |edges: &[Edge]| edges.iter().map(|edge| edge.weight).sum::<f32>();
    let damping = rows.par_iter_mut().map(|edges| {
        edges.sort_unstable_by_key(|edge| (edge.neighbor, edge.weight.to_bits()));
        edges.dedup_by_key(|edge| edge.neighbor);
        1.0 / sum_weights(edges).sqrt()
    });
    let damping: Vec<f32> = damping.collect();
    rows.par_iter_mut().for_each(|edges| {
        edges.iter_mut().for_each(|edge| edge.weight *= damping[edge.neighbor as usize]);
        let total = sum_weights(edges);
        edges.iter_mut().for_each(|edge| edge.weight /= total);
    });
    let to_entries = |edges: Vec<Edge>| edges.into_iter().map(|edge| (edge.neighbor, edge.weight));
    sparse::build_csr(rows.len(), rows.iter().map(Vec::len).sum(), rows.into_iter().map(to_entries))
}
