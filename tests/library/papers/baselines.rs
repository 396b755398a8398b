//! The TDCS paper's four methods, against their definitions in dense f64.

use faer::{Col, Mat};
use tdcs::ids::TermId;
use tdcs::topic::{Method, StopReason};
use tdcs::{Definition, Distiller, Model, ModelOptions};

use super::support::{build_count_matrix, build_planted_distiller};
use crate::common::{assert_close, build_ranker, compute_all_scores, define_topic};

const CONCEPT_COUNT: usize = 6;
const KEYWORDS: [&str; 3] = ["gear", "mazda", "clutch"];

fn build_small_distiller() -> Distiller {
    build_planted_distiller(90, &ModelOptions { concepts: Some(CONCEPT_COUNT), ..ModelOptions::default() })
}

fn define_car_topic(method: Method) -> Definition {
    Definition { method, ..define_topic(&KEYWORDS.join(",")) }
}

fn normalize_rows(matrix: Mat<f64>) -> Mat<f64> {
    Mat::from_fn(matrix.nrows(), matrix.ncols(), |i, j| matrix[(i, j)] / matrix.row(i).norm_l2())
}

fn get_fit_count(model: &Model) -> usize {
    model.get_documents().get_fit_range().len()
}

/// The fit documents that contain the term of `column`.
fn find_rows(model: &Model, column: usize) -> Vec<usize> {
    let postings = model.get_postings(TermId::new(column)).unwrap();
    postings
        .iter_range(model.get_documents().get_fit_range())
        .map(|entry| entry.document.to_usize())
        .collect()
}

fn find_column(model: &Model, word: &str) -> usize {
    model.get_vocabulary().find_term(&model.get_analyzer().derive_term(word)).unwrap().to_usize()
}

fn build_weighted_matrix(model: &Model, is_binary: bool) -> Mat<f64> {
    let counts = build_count_matrix(model);
    let compute_idf = |column| (get_fit_count(model) as f64 / find_rows(model, column).len() as f64).ln();
    normalize_rows(Mat::from_fn(counts.nrows(), counts.ncols(), |i, j| {
        if is_binary { f64::min(counts[(i, j)], 1.0) } else { counts[(i, j)] * compute_idf(j) }
    }))
}

struct Lsi {
    v: Mat<f64>,
    /// The normalized rows of XV.
    document_vectors: Mat<f64>,
}

fn compute_lsi(model: &Model) -> Lsi {
    let x = build_weighted_matrix(model, false);
    let v = x.subrows(0, get_fit_count(model)).thin_svd().unwrap().V().subcols(0, CONCEPT_COUNT).to_owned();
    Lsi { document_vectors: normalize_rows(x * &v), v }
}

fn build_query(model: &Model) -> Col<f64> {
    let columns = KEYWORDS.map(|word| find_column(model, word));
    Col::from_fn(model.get_vocabulary().get_feature_count(), |column| f64::from(columns.contains(&column)))
}

/// Scores are standardized over the fit documents.
#[track_caller]
fn assert_scores(distiller: &Distiller, definition: &Definition, expected: Col<f64>) {
    let fit_scores = expected.subrows(0, get_fit_count(distiller.get_model()));
    let mean = fit_scores.sum() / fit_scores.nrows() as f64;
    let std_dev = (fit_scores.squared_norm_l2() / fit_scores.nrows() as f64 - mean * mean).sqrt();
    for (actual, expected) in
        compute_all_scores(&build_ranker(distiller, definition)).iter().zip(expected.iter())
    {
        assert_close(*actual, (expected - mean) / std_dev, 0.01);
    }
}

#[test]
fn scores_vsm_as_cosine_with_keywords() {
    let distiller = build_small_distiller();
    for binary in [false, true] {
        let expected =
            build_weighted_matrix(distiller.get_model(), binary) * build_query(distiller.get_model());
        assert_scores(&distiller, &Definition { binary, ..define_car_topic(Method::Vsm) }, expected);
    }
}

#[test]
fn scores_lsi_as_cosine_after_exact_svd() {
    let distiller = build_small_distiller();
    let Lsi { v, document_vectors } = compute_lsi(distiller.get_model());
    let expected = document_vectors * (v.transpose() * build_query(distiller.get_model()));
    assert_scores(&distiller, &define_car_topic(Method::Lsi), expected);
}

#[test]
fn solves_lasso_and_adds_top_terms_in_algorithm_one() {
    let distiller = build_small_distiller();
    let model = distiller.get_model();
    let lambda = 0.1;
    let Lsi { v, document_vectors } = compute_lsi(model);
    let a = Mat::from_fn(KEYWORDS.len(), CONCEPT_COUNT, |i, k| v[(find_column(model, KEYWORDS[i]), k)]);
    let mut alpha = Col::<f64>::zeros(CONCEPT_COUNT);
    for _ in 0..20_000 {
        let updated = &alpha - a.transpose() * (&a * &alpha - Col::<f64>::ones(KEYWORDS.len()));
        alpha =
            Col::from_fn(CONCEPT_COUNT, |k| updated[k].signum() * (updated[k].abs() - lambda / 2.0).max(0.0));
    }
    let definition = Definition { lambda: Some(lambda as f32), ..define_car_topic(Method::Paper) };
    assert_scores(
        &distiller,
        &Definition { delta: Some(0), ..definition.clone() },
        document_vectors * &alpha,
    );

    let omega = v * alpha;
    let mut ranking = Vec::from_iter(0..omega.nrows());
    ranking.sort_by(|&a, &b| omega[b].total_cmp(&omega[a]));
    let get_word = |column: &usize| model.get_vocabulary().get_surface_form(TermId::new(*column));
    let expected_words = ranking[..5].iter().map(get_word).filter(|word| !KEYWORDS.contains(word));
    let distillation = distiller.distill(&Definition { delta: Some(5), ..definition }).unwrap();
    let added = &distillation.rounds[0].added;
    assert!(added.iter().map(|expansion| &expansion.word).eq(expected_words));
    let first_column = ranking.iter().find(|column| get_word(column) == added[0].word).unwrap();
    assert_close(added[0].weight, omega[*first_column] / omega[ranking[0]], 0.01);
    assert_eq!(distillation.stop_reason, StopReason::NoNewWord);
}

struct Constraint {
    rows: Vec<usize>,
    target: f64,
    confidence: f64,
}

#[test]
fn reaches_ge_optimum_of_numerical_gradient_descent() {
    let distiller = build_small_distiller();
    let model = distiller.get_model();
    let x = build_weighted_matrix(model, false);
    let fit_count = get_fit_count(model);
    let x = Mat::from_fn(x.nrows(), x.ncols(), |i, j| {
        x[(i, j)] - x.col(j).subrows(0, fit_count).sum() / fit_count as f64
    });
    let constraints = [("gear", 0.99, 1.0), ("mazda", 0.99, 0.5), ("oscar", 0.01, 1.0)].map(
        |(word, target, confidence)| Constraint {
            rows: find_rows(model, find_column(model, word)),
            target,
            confidence,
        },
    );
    let compute_loss = |w: &Col<f64>| {
        let logits = &x * w;
        let compute_divergence = |Constraint { rows, target, confidence }: &Constraint| {
            let mean =
                rows.iter().map(|&row| 1.0 / (1.0 + (-logits[row]).exp())).sum::<f64>() / rows.len() as f64;
            -confidence * (target * mean.ln() + (1.0 - target) * (1.0 - mean).ln())
        };
        constraints.iter().map(compute_divergence).sum::<f64>() + w.squared_norm_l2() / 4.0
    };
    let mut w = Col::<f64>::zeros(x.ncols());
    for _ in 0..100 {
        let perturb_loss =
            |j, step: f64| compute_loss(&Col::from_fn(w.nrows(), |k| w[k] + step * f64::from(k == j)));
        w = Col::from_fn(w.nrows(), |j| w[j] - 0.5 * (perturb_loss(j, 1e-5) - perturb_loss(j, -1e-5)) / 2e-5);
    }
    assert_scores(
        &distiller,
        &Definition { method: Method::Ge, ..define_topic("gear,mazda:0.5,-oscar") },
        x * w,
    );
}

#[test]
fn scores_zero_without_known_keyword() {
    let distiller = build_small_distiller();
    for method in [Method::Vsm, Method::Lsi, Method::Ge, Method::Paper] {
        let ranker = build_ranker(&distiller, &Definition { method, ..define_topic("zeppelin") });
        assert!(compute_all_scores(&ranker).iter().all(|&score| score == 0.0));
    }
}
