//! Each numerical routine against an independent computation of the same result.

use std::assert_matches;

use faer::Mat;
use faer::linalg::solvers::Solve;
use fastrand::Rng;
use ndarray::{Array2, Axis, array};
use ndarray_linalg::Norm;

use crate::Error;
use crate::linalg::count_matrix::{ScaledCountMatrix, scale_columns};
use crate::linalg::elastic_net::{ElasticNet, Measurement};
use crate::linalg::lasso::GramLasso;
use crate::linalg::logistic::{Example, compute_covariance_root, fit_logistic_regression};
use crate::linalg::sparse::{self, Csr, CsrCscPair};
use crate::linalg::svd::{Svd, SvdParams, compute_truncated_svd};
use crate::linalg::{dense, knn, quantized, ridge, vector};

#[track_caller]
fn assert_close(actual: impl Into<f64>, expected: impl Into<f64>, tolerance: f64) {
    let actual = actual.into();
    let expected = expected.into();
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

fn generate_uniform(rng: &mut Rng, row_count: usize, column_count: usize) -> Array2<f32> {
    Array2::from_shape_simple_fn((row_count, column_count), || rng.f32() * 2.0 - 1.0)
}

/// A fifth of the entries are nonzero, and the column norms decay, as those of text do.
fn generate_sparse(rng: &mut Rng, row_count: usize, column_count: usize) -> Array2<f32> {
    Array2::from_shape_fn((row_count, column_count), |(_, column)| {
        if rng.u8(..5) == 0 { rng.f32() * 0.93f32.powi(column as i32) } else { 0.0 }
    })
}

fn to_sparse_pair(matrix: &Array2<f32>) -> CsrCscPair {
    CsrCscPair::from_columns(Csr::csr_from_dense(matrix.t(), 0.0))
}

fn to_faer(matrix: &Array2<f32>) -> Mat<f64> {
    Mat::from_fn(matrix.nrows(), matrix.ncols(), |row, column| matrix[[row, column]].into())
}

fn compute_svd(matrix: &Array2<f32>, rank: usize, params: SvdParams) -> Svd {
    compute_truncated_svd(&to_sparse_pair(matrix), rank, params, &|_| Ok(())).unwrap()
}

#[test]
fn matches_exact_svd() {
    let x = generate_sparse(&mut Rng::with_seed(1), 300, 80);
    let actual = compute_svd(&x, 8, SvdParams::ACCURATE);
    let expected = to_faer(&x).thin_svd().unwrap();
    let cosines = to_faer(&actual.right_vectors).transpose() * expected.V();
    assert_eq!(actual.singular_values.len(), 8);
    for (index, value) in actual.singular_values.into_iter().enumerate() {
        assert_close(value, expected.S()[index], 1e-3 * expected.S()[index]);
        assert_close(cosines[(index, index)].abs(), 1.0, 1e-2);
    }
}

#[test]
fn iterates_svd_until_tolerance_is_met() {
    let x = generate_uniform(&mut Rng::with_seed(3), 400, 300);
    let optimum: f64 = to_faer(&x).singular_values().unwrap()[..30].iter().map(|value| value * value).sum();
    let compute_captured_fraction = |tolerance| {
        let svd = compute_svd(&x, 30, SvdParams { power_iterations: 1, oversampling: 8, tolerance });
        f64::from(x.dot(&svd.right_vectors).mapv(|value| value * value).sum()) / optimum
    };
    let planned = compute_captured_fraction(None);
    let converged = compute_captured_fraction(Some(0.02));
    assert!(planned < 0.95 && converged > 0.96, "{planned} {converged}");
}

#[test]
fn truncates_svd_at_matrix_rank() {
    let mut rng = Rng::with_seed(2);
    let x = generate_uniform(&mut rng, 60, 3).dot(&generate_uniform(&mut rng, 3, 40));
    assert_eq!(compute_svd(&x, 20, SvdParams::ACCURATE).singular_values.len(), 3);
}

#[test]
fn stops_solvers_when_progress_cancels() {
    let points = generate_uniform(&mut Rng::with_seed(1), 40, 10);
    let x = to_sparse_pair(&points);
    let cancel = &|_| Err(Error::Cancelled);
    assert_matches!(compute_truncated_svd(&x, 3, SvdParams::FAST, cancel).err(), Some(Error::Cancelled));
    assert_matches!(knn::find_nearest_neighbors(&points, 3, 100, cancel), Err(Error::Cancelled));
    assert_matches!(ridge::solve_ridge(&x, None, points, 0.5, 3, cancel), Err(Error::Cancelled));
}

#[test]
fn satisfies_elastic_net_optimality_conditions() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..100 {
        let measurement_count = rng.usize(1..30);
        let dimension = rng.usize(1..60);
        let mut matrix = generate_uniform(&mut rng, measurement_count, dimension);
        dense::normalize_rows(&mut matrix);
        let measure_row = |row| Measurement { row, target: rng.f32() * 2.0 - 1.0, weight: rng.f32() };
        let measurements = Vec::from_iter(dense::as_slice(&matrix).chunks(dimension).map(measure_row));
        let problem = ElasticNet::new(dimension, &measurements);
        let max_l1 = problem.compute_max_penalty();
        let l2 = 0.1 + rng.f32();
        let l1 = rng.f32() * max_l1;
        // Of the smooth part of the objective.
        let compute_negative_gradient = |alpha: &[f32], index: usize| {
            let terms = measurements.iter().map(|&Measurement { row, target, weight }| {
                weight * row[index] * (target - row.iter().zip(alpha).map(|(a, b)| a * b).sum::<f32>())
            });
            terms.sum::<f32>() - l2 * alpha[index]
        };
        let alpha = problem.solve(l1, l2);
        let refitted = problem.refit_support(&alpha, l2);
        for index in 0..dimension {
            if alpha[index] == 0.0 {
                assert!(
                    compute_negative_gradient(&alpha, index).abs() <= l1 + 1e-3 && refitted[index] == 0.0
                );
            } else {
                assert_close(compute_negative_gradient(&alpha, index), l1.copysign(alpha[index]), 1e-3);
                assert_close(compute_negative_gradient(&refitted, index), 0.0, 1e-3);
            }
        }
        let is_zero = |l1| problem.solve(l1, l2).iter().all(|weight| *weight == 0.0);
        assert!(is_zero(max_l1) && !is_zero(0.99 * max_l1));
    }
}

#[track_caller]
fn assert_logistic_gradient_is_zero(examples: &[Example], theta: &[f32]) {
    for index in 0..theta.len() {
        let slopes = examples.iter().map(|Example { features, offset, positive_count, negative_count }| {
            let odds = (offset + features.iter().zip(theta).map(|(a, b)| a * b).sum::<f32>()).exp();
            (negative_count * odds - positive_count) / (1.0 + odds) * features[index]
        });
        assert_close(theta[index] + slopes.sum::<f32>(), 0.0, 1e-2);
    }
}

#[test]
fn fits_logistic_regression_to_zero_gradient() {
    let mut rng = Rng::with_seed(4);
    for example_count in [0, 1, 10, 300] {
        let generate_example = |row: &[f32]| {
            let offset = rng.f32() - 0.5;
            let positive_count = f32::from(row[0] + rng.f32() > 0.5);
            Example { features: row.to_vec(), offset, positive_count, negative_count: 1.0 - positive_count }
        };
        let features = generate_uniform(&mut Rng::with_seed(5), example_count, 20);
        let examples = Vec::from_iter(dense::as_slice(&features).chunks(20).map(generate_example));
        assert_logistic_gradient_is_zero(&examples, &fit_logistic_regression(20, &examples, 500));
    }
}

/// Features of the scale that a check's score bins have, with about 3,000 judgements.
#[test]
fn fits_logistic_regression_to_large_weighted_counts() {
    let examples = Vec::from_iter((0..60).map(|bin| {
        let score = bin as f32 / 10.0 - 2.0;
        let positive_count = 50.0 / (1.0 + (4.0 - 2.5 * score).exp());
        let features = vec![3.5, 2.0 * (score - 1.8), 2.3 * (-(score - 3.6).powi(2)).exp()];
        Example { features, offset: 2.4 * score - 5.8, positive_count, negative_count: 50.0 - positive_count }
    }));
    assert_logistic_gradient_is_zero(&examples, &fit_logistic_regression(3, &examples, 10_000));
}

#[test]
fn inverts_logistic_hessian_in_covariance_root() {
    // At a probability of ½, the Hessian is I + 8 · ¼ · features · featuresᵀ.
    let examples =
        [Example { features: vec![1.0, 2.0], offset: 0.0, positive_count: 4.0, negative_count: 4.0 }];
    let root = compute_covariance_root(&examples, &fit_logistic_regression(2, &examples, 500));
    let product = root.dot(&root.t()).dot(&array![[3.0, 4.0], [4.0, 9.0]]);
    assert!((product - Array2::<f64>::eye(2)).norm_l2() < 1e-5);
}

#[test]
fn matches_dense_ridge_solution() {
    let mut rng = Rng::with_seed(6);
    let x = generate_sparse(&mut rng, 200, 30);
    let targets = generate_uniform(&mut rng, 200, 5) + 3.0;
    let center_rows = |matrix: &Array2<f32>| to_faer(&(matrix - &matrix.mean_axis(Axis(0)).unwrap()));
    let centered = center_rows(&x);
    let normal_matrix = centered.transpose() * &centered + Mat::<f64>::identity(30, 30) * 0.5;
    let expected = normal_matrix.partial_piv_lu().solve(centered.transpose() * center_rows(&targets));
    let actual = ridge::solve_ridge(&to_sparse_pair(&x), None, targets, 0.5, 40, &|_| Ok(())).unwrap();
    assert!((to_faer(&actual) - &expected).norm_max() < 1e-3 * expected.norm_max());
}

#[test]
fn matches_dense_ridge_solution_with_dense_features() {
    let mut rng = Rng::with_seed(7);
    let x = generate_sparse(&mut rng, 200, 30);
    let mut features = generate_uniform(&mut rng, 200, 6);
    dense::center_rows(&mut features);
    let targets = generate_uniform(&mut rng, 200, 5);
    let joined = to_sparse_pair(&dense::concatenate_columns(&x, &features));
    let expected = ridge::solve_ridge(&joined, None, targets.clone(), 0.5, 40, &|_| Ok(())).unwrap();
    let actual =
        ridge::solve_ridge(&to_sparse_pair(&x), Some(&features), targets, 0.5, 40, &|_| Ok(())).unwrap();
    assert!((actual - &expected).norm_max() < 1e-3 * expected.norm_max());
}

#[test]
fn satisfies_gram_lasso_optimality_conditions() {
    for seed in 0..20 {
        let mut rng = Rng::with_seed(seed);
        let design = generate_uniform(&mut rng, 10, 25);
        let hessian = design.t().dot(&design) + Array2::<f32>::eye(25);
        let correlations = generate_uniform(&mut rng, 1, 25).row(0).to_vec();
        let problem = GramLasso { hessian, correlations, is_nonnegative: seed % 2 == 0 };
        let penalty = 0.2 * problem.compute_max_penalty();
        let mut alpha = vec![0.0; 25];
        problem.minimize(&[penalty; 25], &mut alpha);
        let residuals =
            ndarray::aview1(&problem.correlations).to_owned() - problem.hessian.dot(&ndarray::aview1(&alpha));
        assert!(alpha.iter().any(|&weight| weight != 0.0));
        for (&weight, &residual) in alpha.iter().zip(&residuals) {
            assert!(weight >= 0.0 || !problem.is_nonnegative);
            if weight == 0.0 {
                assert!(if problem.is_nonnegative { residual } else { residual.abs() } <= penalty + 2e-3);
            } else {
                assert_close(residual, penalty.copysign(weight), 2e-3);
            }
        }
    }
}

#[test]
fn approximates_cosines_of_quantized_vectors() {
    let rows = generate_uniform(&mut Rng::with_seed(8), 20, 70);
    let mut components = vec![0; rows.len()];
    let pairs = dense::as_slice(&rows).chunks(70).zip(components.chunks_mut(70));
    let scales = Vec::from_iter(pairs.map(|(row, output)| quantized::quantize_vector(row, output)));
    let cosines = quantized::compute_cosines(&components, &scales, &rows.row(0).to_vec());
    for (row, cosine) in rows.rows().into_iter().zip(cosines) {
        assert_close(cosine, row.dot(&rows.row(0)) / row.norm_l2() / rows.row(0).norm_l2(), 5e-3);
    }
}

#[test]
fn matches_brute_force_neighbors() {
    let mut points = generate_uniform(&mut Rng::with_seed(7), 1100, 12);
    dense::normalize_rows(&mut points);
    let exact = knn::find_nearest_neighbors(&points, 5, 2000, &|_| Ok(())).unwrap();
    let approximate = knn::find_nearest_neighbors(&points, 5, 600, &|_| Ok(())).unwrap();
    let mut recalled_count = 0;
    for (row, cosines) in points.dot(&points.t()).rows().into_iter().enumerate() {
        let mut others = Vec::from_iter((0..1100).filter(|&other| other != row as u32));
        others.sort_by(|&a, &b| cosines[b as usize].total_cmp(&cosines[a as usize]));
        others[..5].sort_unstable();
        assert_eq!(exact[row], others[..5]);
        recalled_count += approximate[row].iter().filter(|other| exact[row].contains(other)).count();
    }
    assert!(recalled_count > 1100 * 5 * 2 / 3, "{recalled_count}");
}

#[test]
fn matches_sprs_products_at_every_width() {
    let mut rng = Rng::with_seed(8);
    let x = to_sparse_pair(&generate_sparse(&mut rng, 70, 40));
    for width in [1, 7, 8, 33, 100, 112, 200, 224, 301] {
        for matrix in [&x.rows, &x.columns] {
            let other = generate_uniform(&mut rng, matrix.cols(), width);
            let difference = sparse::multiply_matrices(matrix, &other) - matrix * &other;
            assert!(difference.iter().all(|value| value.abs() < 1e-4), "{width}");
        }
    }
}

#[test]
fn matches_dense_form_of_count_matrix() {
    let mut rng = Rng::with_seed(10);
    let counts = Array2::from_shape_simple_fn((30, 50), || rng.u8(..).saturating_sub(180));
    let mut generate_scales = |length| generate_uniform(&mut rng, 1, length).row(0).to_vec();
    let row_scales = generate_scales(30);
    let column_scales = generate_scales(50);
    let extra_scales = generate_scales(50);
    let weigh_count = |count: u8| f32::from(count).sqrt();
    let dense_form = Array2::from_shape_fn((30, 50), |(i, j)| {
        weigh_count(counts[[i, j]]) * row_scales[i] * column_scales[j] * extra_scales[j]
    });
    let iter_entries = |row| (0..).zip(counts.row(row).to_vec()).filter(|&(_, count)| count > 0);
    let counts = sparse::build_csr(50, 0, (0..30).map(iter_entries));
    let rows = ScaledCountMatrix::new(counts, weigh_count, row_scales, column_scales);
    let x = scale_columns(&CsrCscPair { columns: rows.to_transposed(), rows }, &extra_scales);
    for (matrix, expected) in [(&x.rows, dense_form.view()), (&x.columns, dense_form.t())] {
        let difference = sparse::multiply_matrices(matrix, &Array2::eye(expected.ncols())) - expected;
        assert!(difference.iter().all(|value| value.abs() < 1e-4));
    }
    let mut scratch = [0.0; 50];
    for row in 0..30 {
        let dots = x.rows.compute_row_dots(row, &Vec::from_iter(0..30), &mut scratch);
        for (actual, expected) in dots.into_iter().zip(dense_form.dot(&dense_form.row(row))) {
            assert_close(actual, expected, 1e-3);
        }
    }
}

#[test]
fn matches_ndarray_products() {
    let mut rng = Rng::with_seed(9);
    let tall = generate_uniform(&mut rng, 2500, 17);
    let small = generate_uniform(&mut rng, 17, 5);
    let product_error = dense::multiply_matrices(&tall, small.view()) - tall.dot(&small);
    assert!(product_error.iter().all(|value| value.abs() < 1e-4));
    let gram_error = dense::compute_gram_matrix(&tall) - tall.t().dot(&tall).mapv(f64::from);
    assert!(gram_error.iter().all(|value| value.abs() < 1e-2));
    assert_eq!(dense::transpose_matrix(tall.view()), tall.t());
}

#[test]
fn selects_same_top_k_as_sorting() {
    let mut rng = Rng::with_seed(10);
    for _ in 0..200 {
        let values = Vec::from_iter((0..rng.usize(..300)).map(|_| f32::from(rng.i8(-20..20))));
        let mut expected = Vec::from_iter((0..values.len()).filter(|&index| values[index] > 0.0));
        expected.sort_by(|&a, &b| values[b].total_cmp(&values[a]));
        let k = rng.usize(..40);
        expected.truncate(k);
        assert_eq!(vector::select_top_k(&values, k, 0.0), expected);
    }
}
