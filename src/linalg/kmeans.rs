//! Spherical k-means.

use ndarray::{Array2, ArrayView2, Axis};
use rayon::prelude::*;

use super::{dense, vector};

const ITERATION_COUNT: usize = 4;
const BLOCK_ROW_COUNT: usize = 256;

/// Every row's index, in clusters of at most `max_size` rows. The rows should be in random order.
pub fn cluster_rows(points: &Array2<f32>, max_size: usize) -> Vec<Vec<usize>> {
    // Clusters average half of `max_size`, so that few have to be split.
    let seeds = Vec::from_iter((0..points.nrows()).step_by(max_size / 2));
    let clusters = refine_clusters(points, seeds, ITERATION_COUNT);
    let compute_part_size = |size: usize| size.div_ceil(size.div_ceil(max_size));
    clusters.iter().flat_map(|rows| rows.chunks(compute_part_size(rows.len()))).map(Vec::from).collect()
}

/// Up to `count` distinct, nonzero rows of `points`, which are unit or zero, by k-means++ on a prefix.
pub fn choose_seeds(points: &Array2<f32>, count: usize) -> Vec<usize> {
    const CANDIDATES_PER_SEED: usize = 8;
    const MIN_DISTANCE: f32 = 1e-4;
    let rows = dense::as_slice(points).chunks(points.ncols().max(1)).take(CANDIDATES_PER_SEED * count);
    let rows = Vec::from_iter(rows);
    let mut distances = Vec::from_iter(rows.iter().map(|row| vector::dot(row, row)));
    let mut random = fastrand::Rng::with_seed(0);
    let mut seeds = Vec::new();
    while seeds.len() < count {
        let mut remaining = random.f32() * distances.iter().sum::<f32>();
        let candidates = distances.iter().enumerate().filter(|(_, distance)| **distance > MIN_DISTANCE);
        let drawn = candidates.take_while(|(_, distance)| {
            let is_reached = remaining >= 0.0;
            remaining -= **distance;
            is_reached
        });
        let Some((seed, _)) = drawn.last() else { break };
        seeds.push(seed);
        for (distance, row) in distances.iter_mut().zip(&rows) {
            *distance = distance.min(1.0 - vector::dot(row, rows[seed])).max(0.0);
        }
    }
    seeds
}

/// Lloyd's iterations from one cluster for each row in `seeds`. Empty clusters are dropped.
pub fn refine_clusters(points: &Array2<f32>, seeds: Vec<usize>, iteration_count: usize) -> Vec<Vec<usize>> {
    let mut clusters = Vec::from_iter(seeds.into_iter().map(|row| vec![row]));
    for _ in 0..iteration_count {
        let assignments = assign_rows(points, &compute_centroids(points, &clusters));
        clusters.iter_mut().for_each(Vec::clear);
        assignments.into_iter().enumerate().for_each(|(row, cluster)| clusters[cluster].push(row));
        clusters.retain(|cluster| !cluster.is_empty());
    }
    clusters
}

/// The nearest of the unit `centroids` to each row. Empty if there is no centroid.
pub fn assign_rows(points: &Array2<f32>, centroids: &Array2<f32>) -> Vec<usize> {
    let assign_block = |block: ArrayView2<f32>| {
        let mut cosines = dense::allocate_zeros(block.nrows(), centroids.nrows());
        dense::multiply_into(cosines.view_mut(), block, centroids.t());
        let find_nearest = |row: &[f32]| {
            let max = row.iter().fold(f32::MIN, |max, &value| if value > max { value } else { max });
            row.iter().position(|&value| value == max).unwrap_or(0)
        };
        Vec::from_iter(dense::as_slice(&cosines).chunks(centroids.nrows().max(1)).map(find_nearest))
    };
    points.axis_chunks_iter(Axis(0), BLOCK_ROW_COUNT).into_par_iter().flat_map_iter(assign_block).collect()
}

/// The normalized mean of each cluster.
pub fn compute_centroids(points: &Array2<f32>, clusters: &[Vec<usize>]) -> Array2<f32> {
    let width = points.ncols();
    let mut centroids = dense::allocate_zeros(clusters.len(), width);
    dense::par_rows_mut(&mut centroids).zip(clusters).for_each(|(centroid, cluster)| {
        for row in cluster {
            vector::add_scaled_vector(centroid, 1.0, &dense::as_slice(points)[row * width..][..width]);
        }
        vector::normalize_vector(centroid);
    });
    centroids
}
