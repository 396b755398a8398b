//! A topic's length and direction.

use tdcs::topic::{LogRatioVector, Method, TopicGeometry};
use tdcs::{Definition, ModelOptions};

use super::support::{build_count_matrix, build_planted_distiller};
use crate::common::{assert_close, build_ranker, compute_all_scores, define_topic};

#[test]
fn computes_log_ratio_vector_by_equations_1_and_2() {
    // The logs of 1/7, 2/7 and 4/7, minus their mean, are −ln 2, 0 and ln 2.
    let ascending = LogRatioVector::from_rates([1.0 / 7.0, 2.0 / 7.0, 4.0 / 7.0]);
    assert_close(ascending.length, 2f64.sqrt() * 2f64.ln(), 1e-6);
    for (actual, expected) in ascending.direction.iter().zip([-1.0, 0.0, 1.0]) {
        assert_close(*actual, expected / 2f64.sqrt(), 1e-6);
    }
    assert_close(ascending.compute_angle(&LogRatioVector::from_rates([9.0, 3.0, 1.0])).unwrap(), 180.0, 0.1);
    assert_close(ascending.compute_angle(&LogRatioVector::from_rates([1.0, 5.0, 1.0])).unwrap(), 90.0, 0.1);
    let uniform = LogRatioVector::from_rates([0.25; 3]);
    assert_eq!(uniform.length, 0.0);
    assert_eq!(ascending.compute_angle(&uniform), None);
}

#[test]
fn derives_geometry_from_smoothed_term_rates_of_matches() {
    let distiller = build_planted_distiller(300, &ModelOptions::default());
    let counts = build_count_matrix(distiller.get_model());
    let fit_range = distiller.get_model().get_documents().get_fit_range();
    let ranker = build_ranker(&distiller, &define_topic("gear,mazda"));
    let scores = compute_all_scores(&ranker);
    let count_frequencies = |min_score: f32| -> Vec<f32> {
        let rows = fit_range.to_range().filter(|&row| scores[row] >= min_score);
        (0..counts.ncols())
            .map(|term| rows.clone().filter(|&row| counts[(row, term)] > 0.0).count() as f32)
            .collect()
    };
    let matched = count_frequencies(ranker.get_threshold());
    let totals = count_frequencies(f32::MIN);
    let fraction = matched.iter().sum::<f32>() / totals.iter().sum::<f32>();
    let rates = matched
        .iter()
        .zip(&totals)
        .map(|(matched, total)| total * (matched + 3.0) / (fraction * total + 3.0));

    let geometry = TopicGeometry::from_ranker(&ranker).unwrap();
    let ratios = rates.clone().zip(&totals).map(|(rate, total)| rate / total);
    let expected = [LogRatioVector::from_rates(rates), LogRatioVector::from_rates(ratios)];
    for (actual, expected) in [geometry.from_uniform, geometry.from_corpus].iter().zip(expected) {
        assert_close(actual.length, expected.length, 1e-4);
        assert_close(actual.compute_angle(&expected).unwrap(), 0.0, 0.2);
    }
}

#[test]
fn gives_small_angle_between_topics_of_one_subject() {
    let distiller = build_planted_distiller(300, &ModelOptions::default());
    let compute_geometry =
        |keywords| TopicGeometry::from_ranker(&build_ranker(&distiller, &define_topic(keywords))).unwrap();
    let cars = compute_geometry("gear,mazda");
    assert!(cars.compute_angle(&compute_geometry("sedan,clutch")).unwrap() < 45.0);
    assert!(cars.compute_angle(&compute_geometry("oscar,plot")).unwrap() > 90.0);
}

#[test]
fn gives_zero_length_if_topic_matches_all_or_no_documents() {
    let distiller = build_planted_distiller(90, &ModelOptions::default());
    for (threshold, method) in [(-100.0, Method::Tdcs), (100.0, Method::Vsm)] {
        let definition = Definition { threshold: Some(threshold), method, ..define_topic("gear") };
        let geometry = TopicGeometry::from_ranker(&build_ranker(&distiller, &definition)).unwrap();
        assert_eq!(geometry.from_corpus.length, 0.0);
        assert_eq!(geometry.compute_angle(&geometry), None);
        assert!(geometry.from_uniform.length > 0.0);
    }
}
