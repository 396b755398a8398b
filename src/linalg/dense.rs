//! Tall, row-major matrices: ndarray stores them and faer, viewing the same memory, computes the products.

use std::iter::zip;

use faer::linalg::matmul::triangular::BlockStructure::{Rectangular as Full, TriangularLower as Lower};
use faer::linalg::matmul::{matmul, triangular};
use faer::{Accum, Mat, MatMut, MatRef, Par, Side};
use ndarray::{Array1, Array2, ArrayView2, ArrayViewMut2, Axis, s};
use rayon::prelude::*;

use super::vector;

/// Rows per parallel task.
pub const BLOCK_ROW_COUNT: usize = 1024;
const CACHE_LINE_FLOATS: usize = 16;

/// A zero matrix that starts on a cache line.
pub fn allocate_zeros(row_count: usize, column_count: usize) -> Array2<f32> {
    let buffer = Array1::<f32>::zeros(row_count * column_count + CACHE_LINE_FLOATS);
    buffer.as_slice().into_iter().for_each(crate::platform::request_huge_pages);
    let offset = buffer.as_ptr().align_offset(size_of::<[f32; CACHE_LINE_FLOATS]>()).min(CACHE_LINE_FLOATS);
    let aligned = buffer.slice_move(s![offset..offset + row_count * column_count]);
    aligned.into_shape_with_order((row_count, column_count)).expect("a slice of a vector is contiguous")
}

pub fn concatenate_columns(left: &Array2<f32>, right: &Array2<f32>) -> Array2<f32> {
    let mut output = allocate_zeros(left.nrows(), left.ncols() + right.ncols());
    output.slice_mut(s![.., ..left.ncols()]).assign(left);
    output.slice_mut(s![.., left.ncols()..]).assign(right);
    output
}

pub fn as_slice(matrix: &Array2<f32>) -> &[f32] {
    matrix.as_slice().expect("the matrix is row-major")
}

pub fn as_slice_mut(matrix: &mut Array2<f32>) -> &mut [f32] {
    matrix.as_slice_mut().expect("the matrix is row-major")
}

pub fn par_rows_mut(matrix: &mut Array2<f32>) -> impl IndexedParallelIterator<Item = &mut [f32]> {
    let width = matrix.ncols().max(1);
    as_slice_mut(matrix).par_chunks_mut(width).with_min_len(64)
}

fn as_faer(matrix: ArrayView2<'_, f32>) -> MatRef<'_, f32> {
    if let Some(values) = matrix.to_slice() {
        return MatRef::from_row_major_slice(values, matrix.nrows(), matrix.ncols());
    }
    let values = matrix.reversed_axes().to_slice().expect("the matrix is row-major or column-major");
    MatRef::from_column_major_slice(values, matrix.nrows(), matrix.ncols())
}

/// output = a · b, on this thread. `a` and `b` may be transposed views.
pub fn multiply_into(output: ArrayViewMut2<f32>, a: ArrayView2<f32>, b: ArrayView2<f32>) {
    let values = output.into_slice().expect("the output is row-major");
    let output = MatMut::from_row_major_slice_mut(values, a.nrows(), b.ncols());
    matmul(output, Accum::Replace, as_faer(a), as_faer(b), 1.0, Par::Seq);
}

/// tall · small, in parallel.
pub fn multiply_matrices(tall: &Array2<f32>, small: ArrayView2<f32>) -> Array2<f32> {
    let mut output = allocate_zeros(tall.nrows(), small.ncols());
    (output.axis_chunks_iter_mut(Axis(0), BLOCK_ROW_COUNT).into_par_iter())
        .zip(tall.axis_chunks_iter(Axis(0), BLOCK_ROW_COUNT))
        .for_each(|(output, block)| multiply_into(output, block, small));
    output
}

/// tall ← tall · square, without a second tall matrix.
pub fn multiply_in_place(tall: &mut Array2<f32>, square: &Array2<f32>) {
    tall.axis_chunks_iter_mut(Axis(0), BLOCK_ROW_COUNT / 2).into_par_iter().for_each_init(
        || allocate_zeros(BLOCK_ROW_COUNT / 2, square.ncols()),
        |scratch, mut block| {
            let mut input = scratch.slice_mut(s![..block.nrows(), ..]);
            input.assign(&block);
            multiply_into(block.view_mut(), input.view(), square.view());
        },
    );
}

/// tallᵀ · tall.
pub fn compute_gram_matrix(tall: &Array2<f32>) -> Array2<f64> {
    const MAX_BLOCK_COUNT: usize = 16;
    let width = tall.ncols();
    let blocks = tall.axis_chunks_iter(Axis(0), tall.nrows().div_ceil(MAX_BLOCK_COUNT).max(BLOCK_ROW_COUNT));
    let compute_lower_triangle = |block| {
        let mut lower = Mat::<f32>::zeros(width, width);
        let x = as_faer(block);
        triangular::matmul(&mut lower, Lower, Accum::Replace, x.transpose(), Full, x, Full, 1.0, Par::Seq);
        lower
    };
    let mut sum = Array2::zeros((width, width));
    for triangle in blocks.into_par_iter().map(compute_lower_triangle).collect::<Vec<_>>() {
        for j in 0..width {
            for (total, value) in sum.row_mut(j).iter_mut().zip(triangle.col_as_slice(j)).skip(j) {
                *total += f64::from(*value);
            }
        }
    }
    Array2::from_shape_fn((width, width), |(i, j)| sum[[i.min(j), i.max(j)]])
}

#[derive(Default)]
pub struct Eigendecomposition {
    /// In descending order, clamped to at least 0.
    pub values: Vec<f64>,
    /// As columns. Each one's largest entry is positive, so that results are reproducible.
    pub vectors: Array2<f32>,
}

pub fn decompose_symmetric(matrix: &Array2<f64>) -> Eigendecomposition {
    let size = matrix.nrows();
    // faer rejects an empty matrix.
    if size == 0 {
        return Eigendecomposition::default();
    }
    faer::set_global_parallelism(Par::Seq);
    let eigen = Mat::from_fn(size, size, |i, j| matrix[[i, j]]).self_adjoint_eigen(Side::Lower);
    let eigen = eigen.expect("a finite symmetric matrix has an eigendecomposition");
    let mut vectors = Array2::zeros((size, size));
    for (mut output, column) in vectors.columns_mut().into_iter().zip(eigen.U().col_iter().rev()) {
        let sign = column.iter().max_by(|a, b| a.abs().total_cmp(&b.abs())).map_or(1.0, |max| max.signum());
        output.iter_mut().zip(column.iter()).for_each(|(output, value)| *output = (sign * value) as f32);
    }
    let values = eigen.S().column_vector().iter().rev().map(|value| value.max(0.0)).collect();
    Eigendecomposition { values, vectors }
}

pub fn compute_mean_row(matrix: ArrayView2<f32>) -> Vec<f32> {
    let blocks = matrix.axis_chunks_iter(Axis(0), BLOCK_ROW_COUNT).into_par_iter();
    let block_sums: Vec<_> = blocks.map(|block| block.sum_axis(Axis(0))).collect();
    let sum_column = |column| block_sums.iter().map(|sums| f64::from(sums[column])).sum::<f64>();
    (0..matrix.ncols()).map(|column| (sum_column(column) / matrix.nrows().max(1) as f64) as f32).collect()
}

/// Subtracts the mean row from every row, and returns it.
pub fn center_rows(matrix: &mut Array2<f32>) -> Vec<f32> {
    let mean = compute_mean_row(matrix.view());
    par_rows_mut(matrix).for_each(|row| vector::add_scaled_vector(row, -1.0, &mean));
    mean
}

/// Unlike `ndarray_linalg::normalize`, this leaves zero rows zero, and is vectorized and parallel.
pub fn normalize_rows(matrix: &mut Array2<f32>) {
    par_rows_mut(matrix).for_each(|row| _ = vector::normalize_vector(row));
}

/// The dot product of each column of `a` with the same column of `b`.
pub fn compute_column_dots(a: &Array2<f32>, b: &Array2<f32>) -> Vec<f32> {
    let width = a.ncols().max(1);
    let split_blocks = |matrix| as_slice(matrix).par_chunks(BLOCK_ROW_COUNT * width);
    let sum_block = |(a, b): (&[f32], &[f32])| {
        let mut sums = vec![0.0; width];
        for (a, b) in a.chunks(width).zip(b.chunks(width)) {
            sums.iter_mut().zip(a).zip(b).for_each(|((sum, a), b)| *sum += a * b);
        }
        sums
    };
    let block_sums: Vec<Vec<f32>> = split_blocks(a).zip(split_blocks(b)).map(sum_block).collect();
    (0..a.ncols()).map(|column| block_sums.iter().map(|sums| sums[column]).sum()).collect()
}

pub fn transpose_matrix(matrix: ArrayView2<f32>) -> Array2<f32> {
    let mut output = allocate_zeros(matrix.ncols(), matrix.nrows());
    transpose_into(output.view_mut(), matrix);
    output
}

/// Writes the transpose of `matrix` to `output`, in tiles that fit the L1 cache.
pub fn transpose_into(mut output: ArrayViewMut2<f32>, matrix: ArrayView2<f32>) {
    const TILE_ROW_COUNT: usize = 256;
    let blocks = output.axis_chunks_iter_mut(Axis(0), CACHE_LINE_FLOATS).into_par_iter();
    blocks.zip(matrix.axis_chunks_iter(Axis(1), CACHE_LINE_FLOATS)).for_each(|(mut output, block)| {
        let tiles = block.axis_chunks_iter(Axis(0), TILE_ROW_COUNT);
        for (mut output, tile) in output.axis_chunks_iter_mut(Axis(1), TILE_ROW_COUNT).zip(tiles) {
            zip(output.rows_mut(), tile.columns()).for_each(|(mut row, column)| row.assign(&column));
        }
    });
}
