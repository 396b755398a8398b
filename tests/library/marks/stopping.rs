//! The stopping test, against exact arithmetic and by simulation.

use tdcs::screening::{MAX_STOPPING_ERROR, ReadingProgress, TARGET_RECALL};

#[test]
fn bounds_missing_count_as_exact_product_does() {
    let outcomes = [vec![true; 30], vec![false; 200]].concat();
    let progress = ReadingProgress { outcomes, found_count: 30, unread_count: 300 };
    // The probability that none of `count` relevant documents is among 200 drawn from 500.
    let compute_p_value =
        |count: usize| (0..count).map(|index| (300 - index) as f64 / (500 - index) as f64).product::<f64>();
    let expected = (0..).take_while(|&count| compute_p_value(count) >= 0.005).last().unwrap();
    let estimate = progress.estimate_recall();
    assert_eq!((estimate.max_missing_count, estimate.can_stop), (expected, false));
    assert_eq!(estimate.min_recall, 30.0 / (30 + expected) as f64);
}

#[test]
fn extrapolates_declining_rate() {
    let mut rng = fastrand::Rng::with_seed(0);
    let outcomes = Vec::from_iter((0..5000).map(|index| rng.f64() < 0.8 * (-f64::from(index) / 600.0).exp()));
    let relevant_count = ReadingProgress::from_prefix(&outcomes, outcomes.len()).found_count;
    assert_eq!(ReadingProgress::from_prefix(&outcomes, 0).estimate_recall().recall, None);
    for (read_count, tolerance) in [(1000, 0.3), (2500, 0.06), (5000, 0.0)] {
        let progress = ReadingProgress::from_prefix(&outcomes, read_count);
        let error =
            progress.estimate_recall().recall.unwrap() - progress.found_count as f64 / relevant_count as f64;
        assert!(error.abs() <= tolerance, "error {error} after {read_count}");
    }
}

#[test]
fn stops_without_evidence_only_when_little_is_unread() {
    let create_progress =
        |found_count, unread_count| ReadingProgress { outcomes: Vec::new(), found_count, unread_count };
    assert!(!create_progress(0, 1).can_stop() && !create_progress(19, 2).can_stop());
    assert!(create_progress(0, 0).can_stop() && create_progress(19, 1).can_stop());
}

/// The error rate and the mean fraction read. A relevant document's rank is a uniform value to the power `skew`.
fn simulate_readings(document_count: usize, relevant_count: usize, skew: i32) -> [f64; 2] {
    const READING_COUNT: u64 = 200;
    let mut totals = [0.0; 2];
    for seed in 0..READING_COUNT {
        let mut rng = fastrand::Rng::with_seed(seed);
        let flags = (0..document_count).map(|index| index < relevant_count);
        let mut keyed = Vec::from_iter(flags.map(|flag| (rng.f64().powi(if flag { skew } else { 1 }), flag)));
        keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
        let outcomes = Vec::from_iter(keyed.into_iter().map(|(_, flag)| flag));
        let read_count = ReadingProgress::find_stop(&outcomes);
        let found_count = outcomes[..read_count].iter().filter(|&&flag| flag).count();
        totals[0] += f64::from((found_count as f64) < TARGET_RECALL * relevant_count as f64);
        totals[1] += read_count as f64 / document_count as f64;
    }
    totals.map(|total| total / READING_COUNT as f64)
}

#[test]
fn keeps_error_rate_for_random_and_good_orders() {
    for (relevant_count, skew, max_fraction) in [(21, 1, 1.0), (61, 1, 1.0), (61, 4, 1.0), (100, 30, 0.9)] {
        let [error_rate, fraction] = simulate_readings(400, relevant_count, skew);
        println!("{relevant_count} relevant, skew {skew}: error rate {error_rate}, read {fraction:.3}");
        assert!(error_rate <= MAX_STOPPING_ERROR && fraction < max_fraction);
    }
}
