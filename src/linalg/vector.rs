//! Slice kernels, dispatched at run time to the CPU's SIMD instructions. None uses fused multiply-add, so
//! every machine gets the same bits.

use multiversion::multiversion;

pub(super) const LANE_COUNT: usize = 32;

#[multiversion(targets = "simd")]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let (a_chunks, a_remainder) = a.as_chunks::<LANE_COUNT>();
    let (b_chunks, b_remainder) = b.as_chunks::<LANE_COUNT>();
    let mut sums = [0.0; LANE_COUNT];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        for lane in 0..LANE_COUNT {
            sums[lane] += a[lane] * b[lane];
        }
    }
    for ((sum, a), b) in sums.iter_mut().zip(a_remainder).zip(b_remainder) {
        *sum += a * b;
    }
    let mut width = LANE_COUNT;
    while width > 1 {
        width /= 2;
        for lane in 0..width {
            sums[lane] += sums[lane + width];
        }
    }
    sums[0]
}

/// output += scale · x.
#[multiversion(targets = "simd")]
pub fn add_scaled_vector(output: &mut [f32], scale: f32, x: &[f32]) {
    for (output, x) in output.iter_mut().zip(x) {
        *output += scale * x;
    }
}

#[derive(Clone, Copy)]
pub struct WeightedColumn<'a> {
    pub weight: f32,
    pub values: &'a [f32],
}

/// output += Σ weight · values, for columns as long as `output`.
#[multiversion(targets = "simd")]
pub fn add_columns(output: &mut [f32], columns: &[WeightedColumn]) {
    // Small enough to stay in the L1 cache while every column is added to it.
    const BLOCK_SIZE: usize = 2048;
    let (groups, remainder) = columns.as_chunks::<4>();
    for (index, output) in output.chunks_mut(BLOCK_SIZE).enumerate() {
        let range = index * BLOCK_SIZE..index * BLOCK_SIZE + output.len();
        for [a, b, c, d] in groups {
            let values = a.values[range.clone()].iter().zip(&b.values[range.clone()]);
            let values = values.zip(&c.values[range.clone()]).zip(&d.values[range.clone()]);
            for (output, (((p, q), r), s)) in output.iter_mut().zip(values) {
                *output += (a.weight * p + b.weight * q) + (c.weight * r + d.weight * s);
            }
        }
        for column in remainder {
            add_scaled_vector(output, column.weight, &column.values[range.clone()]);
        }
    }
}

/// Scales `x` to L2 norm 1, unless it is zero, and returns its previous norm.
pub fn normalize_vector(x: &mut [f32]) -> f32 {
    let norm = dot(x, x).sqrt();
    if norm > f32::MIN_POSITIVE {
        x.iter_mut().for_each(|value| *value /= norm);
    }
    norm
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MeanStdDev {
    pub mean: f32,
    pub std_dev: f32,
}

pub fn compute_mean_std_dev(values: &[f32]) -> MeanStdDev {
    const BLOCK_SIZE: usize = 1024;
    let count = values.len().max(1) as f32;
    let block_sums = values.chunks(BLOCK_SIZE).map(|block| dot(block, &[1.0; BLOCK_SIZE][..block.len()]));
    let mean = block_sums.sum::<f32>() / count;
    let mut centered = [0.0; BLOCK_SIZE];
    let squares = values.chunks(BLOCK_SIZE).map(|block| {
        centered.iter_mut().zip(block).for_each(|(output, value)| *output = value - mean);
        dot(&centered[..block.len()], &centered[..block.len()])
    });
    MeanStdDev { mean, std_dev: (squares.sum::<f32>() / count).sqrt() }
}

/// The indices of the `k` largest values above `lower_bound`, largest first; ties go to the lower index.
pub fn select_top_k(values: &[f32], k: usize, mut lower_bound: f32) -> Vec<usize> {
    let compare = |a: &usize, b: &usize| values[*b].total_cmp(&values[*a]).then(a.cmp(b));
    let mut top_indices = Vec::new();
    if k == 0 {
        return top_indices;
    }
    for (chunk_index, chunk) in values.chunks(LANE_COUNT).enumerate() {
        if !chunk.iter().fold(false, |any, &value| any | (value > lower_bound)) {
            continue;
        }
        let entries = (chunk_index * LANE_COUNT..).zip(chunk);
        top_indices.extend(entries.filter(|(_, value)| **value > lower_bound).map(|(index, _)| index));
        if top_indices.len() / 2 >= k {
            lower_bound = values[*top_indices.select_nth_unstable_by(k - 1, compare).1];
            top_indices.truncate(k);
        }
    }
    top_indices.sort_unstable_by(compare);
    top_indices.truncate(k);
    top_indices
}
