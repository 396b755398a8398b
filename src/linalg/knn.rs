//! Approximate nearest neighbors by cosine.

use std::collections::BTreeSet;
use std::sync::Mutex;

use multiversion::multiversion;
use ndarray::{Array2, s};
use rayon::prelude::*;

use super::vector::{self, LANE_COUNT};
use super::{dense, kmeans};
use crate::Result;
use crate::progress::StageProgress;

const TILE_SIZE: usize = 512;
const PROGRESS_REPORT_COUNT: usize = 8;

/// For each row, the `neighbor_count` nearest other rows with a positive cosine, in ascending order of index.
///
/// Up to `max_comparisons` rows the search is exact. More rows are clustered, and each cluster is compared
/// with the nearest clusters that together contain that many.
pub fn find_nearest_neighbors(
    points: &Array2<f32>,
    neighbor_count: usize,
    max_comparisons: usize,
    progress: StageProgress,
) -> Result<Vec<Vec<u32>>> {
    let clusters = if points.nrows() <= max_comparisons {
        Vec::from_iter(0..points.nrows()).chunks(TILE_SIZE).map(Vec::from).collect()
    } else {
        kmeans::cluster_rows(points, TILE_SIZE)
    };
    let order = clusters.concat();
    let mut sorted_points = dense::allocate_zeros(order.len(), points.ncols());
    dense::par_rows_mut(&mut sorted_points).zip(&order).for_each(|(output, &row)| {
        output.copy_from_slice(&dense::as_slice(points)[row * output.len()..][..output.len()]);
        vector::normalize_vector(output);
    });
    let capacity = TopKLists::get_capacity(neighbor_count);
    let mut keys = vec![0; order.len() * capacity];
    let mut free_keys = &mut keys[..];
    let mut blocks = Vec::new();
    let mut top_lists = Vec::new();
    let mut start = 0;
    for cluster in &clusters {
        let keys = free_keys.split_off_mut(..cluster.len() * capacity).expect("every row has its keys");
        blocks.push(sorted_points.slice(s![start..start + cluster.len(), ..]));
        top_lists.push(Mutex::new(TopKLists::new(keys, neighbor_count)));
        start += cluster.len();
    }
    let lock_lists = |cluster: usize| top_lists[cluster].lock().expect("no lock holder panics");
    // Each tile of cosines is computed once, and gives candidates to both its rows and its columns.
    let compare_clusters = |scratch: &mut Array2<f32>, &ClusterPair { first, second }: &ClusterPair| {
        let tile = scratch.slice_mut(s![0, ..clusters[first].len() * clusters[second].len()]);
        let tile = tile.into_shape_with_order((clusters[first].len(), clusters[second].len()));
        let mut tile = tile.expect("the scratch row is contiguous");
        dense::multiply_into(tile.view_mut(), blocks[first], blocks[second].t());
        if first == second {
            tile.diag_mut().fill(0.0);
        }
        let cosines = tile.as_slice().expect("the tile is row-major");
        push_row_candidates(&mut lock_lists(first), cosines, &clusters[second]);
        if first != second {
            push_column_candidates(&mut lock_lists(second), cosines, &clusters[first]);
        }
    };
    let pairs = select_cluster_pairs(points, &clusters, max_comparisons);
    for (index, batch) in pairs.chunks(pairs.len().div_ceil(PROGRESS_REPORT_COUNT).max(1)).enumerate() {
        let allocate_tile = || dense::allocate_zeros(1, TILE_SIZE * TILE_SIZE);
        batch.iter().par_bridge().for_each_init(allocate_tile, compare_clusters);
        progress((index + 1) as f32 / PROGRESS_REPORT_COUNT as f32)?;
    }
    let top_lists = top_lists.into_par_iter().map(|lists| lists.into_inner().expect("no lock holder panics"));
    let lists: Vec<_> = top_lists.flat_map_iter(TopKLists::into_neighbors).collect();
    let mut neighbors = vec![Vec::new(); points.nrows()];
    order.into_iter().zip(lists).for_each(|(row, list)| neighbors[row] = list);
    Ok(neighbors)
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ClusterPair {
    first: usize,
    second: usize,
}

/// Each pair once, nearest first, so that lower bounds rise early and threads seldom contend for a cluster.
fn select_cluster_pairs(points: &Array2<f32>, clusters: &[Vec<usize>], max_rows: usize) -> Vec<ClusterPair> {
    let centroids = kmeans::compute_centroids(points, clusters);
    let cosines = dense::multiply_matrices(&centroids, centroids.t());
    let mut ranked = Vec::new();
    for (cluster, cosines) in dense::as_slice(&cosines).chunks(clusters.len().max(1)).enumerate() {
        ranked.push((0, ClusterPair { first: cluster, second: cluster }));
        let mut row_count = 0;
        for other in vector::select_top_k(cosines, clusters.len(), f32::MIN) {
            let pair = ClusterPair { first: cluster.min(other), second: cluster.max(other) };
            ranked.extend((row_count < max_rows).then_some((row_count, pair)));
            row_count += clusters[other].len();
        }
    }
    ranked.sort_unstable();
    let mut seen = BTreeSet::new();
    ranked.into_iter().map(|(_, pair)| pair).filter(|&pair| seen.insert(pair)).collect()
}

/// The best `k` candidates so far for each row of a block.
struct TopKLists<'a> {
    k: usize,
    /// A key is the cosine's inverted bits and then the index. Keys never tie, so any insertion order works.
    keys: &'a mut [u64],
    lengths: Vec<usize>,
    /// The minimum cosine of each row's next candidate.
    lower_bounds: Vec<f32>,
}

impl<'a> TopKLists<'a> {
    fn get_capacity(k: usize) -> usize {
        k + k / 2 + 1
    }

    fn new(keys: &'a mut [u64], k: usize) -> Self {
        let row_count = keys.len() / Self::get_capacity(k);
        Self { k, keys, lengths: vec![0; row_count], lower_bounds: vec![f32::MIN_POSITIVE; row_count] }
    }

    #[inline]
    fn push_candidate(&mut self, row: usize, candidate: usize, cosine: f32) {
        let capacity = Self::get_capacity(self.k);
        self.keys[row * capacity + self.lengths[row]] = u64::from(!cosine.to_bits()) << 32 | candidate as u64;
        self.lengths[row] += 1;
        if self.lengths[row] == capacity {
            self.truncate_row(row);
        }
    }

    /// Keeps the best `k` keys of `row`, and returns them.
    fn truncate_row(&mut self, row: usize) -> &[u64] {
        let keys = &mut self.keys[row * Self::get_capacity(self.k)..][..self.lengths[row]];
        if keys.len() > self.k {
            self.lower_bounds[row] = f32::from_bits(!(*keys.select_nth_unstable(self.k - 1).1 >> 32) as u32);
            self.lengths[row] = self.k;
        }
        &keys[..self.lengths[row]]
    }

    fn into_neighbors(mut self) -> impl Iterator<Item = Vec<u32>> {
        (0..self.lengths.len()).map(move |row| {
            let mut neighbors = Vec::from_iter(self.truncate_row(row).iter().map(|&key| key as u32));
            neighbors.sort_unstable();
            neighbors
        })
    }
}

fn iter_set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// One bit for each value that is at least its lower bound. A full chunk has its own, vectorized loop.
#[inline(always)]
fn compute_candidate_mask(values: &[f32], get_bound: impl Fn(usize) -> f32) -> u32 {
    match <&[f32; LANE_COUNT]>::try_from(values) {
        Ok(full) => (0..LANE_COUNT).fold(0, |bits, i| bits | u32::from(full[i] >= get_bound(i)) << i),
        Err(_) => (0..values.len()).fold(0, |bits, i| bits | u32::from(values[i] >= get_bound(i)) << i),
    }
}

#[multiversion(targets = "simd")]
fn push_row_candidates(lists: &mut TopKLists, tile: &[f32], columns: &[usize]) {
    for (row, cosines) in tile.chunks(columns.len()).enumerate() {
        for (chunk_index, cosines) in cosines.chunks(LANE_COUNT).enumerate() {
            let lower_bound = lists.lower_bounds[row];
            for lane in iter_set_bits(compute_candidate_mask(cosines, |_| lower_bound)) {
                lists.push_candidate(row, columns[chunk_index * LANE_COUNT + lane], cosines[lane]);
            }
        }
    }
}

#[multiversion(targets = "simd")]
fn push_column_candidates(lists: &mut TopKLists, tile: &[f32], rows: &[usize]) {
    for (&row, cosines) in rows.iter().zip(tile.chunks(lists.lower_bounds.len())) {
        for (chunk_index, cosines) in cosines.chunks(LANE_COUNT).enumerate() {
            let lower_bounds = &lists.lower_bounds[chunk_index * LANE_COUNT..][..cosines.len()];
            for lane in iter_set_bits(compute_candidate_mask(cosines, |lane| lower_bounds[lane])) {
                lists.push_candidate(chunk_index * LANE_COUNT + lane, row, cosines[lane]);
            }
        }
    }
}
