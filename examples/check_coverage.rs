//! The coverage of check mode's 90% intervals, with a corpus's labels as the oracle.
//!
//! `cargo run --release --example check_coverage -- CORPUS TRIALS [--runs N] [--judgements N]`

use std::path::PathBuf;

use clap::Parser;
use rayon::prelude::*;
use tdcs::corpus::Split;
use tdcs::eval::Trial;
use tdcs::eval::check::{Check, Interval};
use tdcs::stats::{OperatingPoint, RankingMetrics};
use tdcs::{Definition, Distiller, QUIET, Result, Source};

#[derive(Parser)]
struct Arguments {
    /// A corpus or model with labels
    corpus: PathBuf,
    /// The trials, as for `tdcs eval`
    trials: PathBuf,
    /// Checks for each case, over trials in a seeded order
    #[arg(long = "runs", default_value_t = 400)]
    run_count: usize,
    /// Judgements in each check
    #[arg(long = "judgements", default_value_t = 60)]
    judgement_count: usize,
}

/// Which of a trial's keywords a topic has.
#[derive(Clone, Copy, PartialEq)]
enum Keywords {
    All,
    First,
}
use Keywords::{All, First};

/// The topics that sample each half of the documents, and the topic that is evaluated.
struct Case {
    name: &'static str,
    first_half: Keywords,
    second_half: Keywords,
    evaluated: Keywords,
}

const CASES: [Case; 5] = [
    Case { name: "unedited", first_half: All, second_half: All, evaluated: All },
    Case { name: "unedited, one keyword", first_half: First, second_half: First, evaluated: First },
    Case { name: "keywords added halfway", first_half: First, second_half: All, evaluated: All },
    Case { name: "keywords added after", first_half: First, second_half: First, evaluated: All },
    Case { name: "keywords removed after", first_half: All, second_half: All, evaluated: First },
];

struct Metric {
    interval: Interval,
    true_value: f64,
}

impl Metric {
    fn is_covered(&self) -> bool {
        (self.interval.low..=self.interval.high).contains(&self.true_value)
    }
}

struct Outcome {
    auc: Metric,
    precision: Metric,
    recall: Metric,
}

fn main() -> Result<()> {
    let Arguments { corpus, trials, run_count, judgement_count } = Arguments::parse();
    let distiller = Distiller::new(Source::at(corpus)?.open(QUIET)?.model);
    let mut trials = Trial::load_all(&trials)?;
    fastrand::Rng::with_seed(1).shuffle(&mut trials);
    let simulate_run =
        |run: usize| simulate_checks(&distiller, &trials[run % trials.len()], run as u64, judgement_count);
    let results = (0..run_count).into_par_iter().map(simulate_run).collect::<Result<Vec<_>>>()?;

    println!(
        "| Case | Estimates | AUC covered | Truth below | AUC width | Precision covered | Recall covered |"
    );
    println!("|---|---|---|---|---|---|---|");
    for (index, Case { name, .. }) in CASES.iter().enumerate() {
        let outcomes: Vec<&Outcome> = results.iter().filter_map(|result| result[index].as_ref()).collect();
        let count = outcomes.len();
        let compute_percentage = |predicate: fn(&Outcome) -> bool| {
            100.0 * (outcomes.iter().filter(|outcome| predicate(outcome)).count() as f64 / count as f64)
        };
        let auc = compute_percentage(|outcome| outcome.auc.is_covered());
        let precision = compute_percentage(|outcome| outcome.precision.is_covered());
        let recall = compute_percentage(|outcome| outcome.recall.is_covered());
        let below = compute_percentage(|outcome| outcome.auc.true_value < outcome.auc.interval.low);
        let widths = outcomes.iter().map(|outcome| outcome.auc.interval.high - outcome.auc.interval.low);
        let width = widths.sum::<f64>() / count as f64;
        println!(
            "| {name} | {count} | {auc:.0}% | {below:.0}% | {width:.3} | {precision:.0}% | {recall:.0}% |"
        );
    }
    Ok(())
}

/// One check for each case. A check has no outcome unless it sampled both classes.
fn simulate_checks(
    distiller: &Distiller,
    trial: &Trial,
    seed: u64,
    judgement_count: usize,
) -> Result<Vec<Option<Outcome>>> {
    let documents = distiller.get_model().get_documents();
    let test_range = documents.get_split_range(Split::Test);
    let labels = documents.compute_relevance_labels(documents.find_label(&trial.label)?, test_range);
    let mut definition = trial.build_definition(&Definition::default());
    let full_ranker = distiller.distill(&definition)?.build_final_ranker()?;
    definition.keywords.truncate(1);
    let single_keyword_ranker = distiller.distill(&definition)?.build_final_ranker()?;
    let get_ranker = |keywords| if keywords == All { &full_ranker } else { &single_keyword_ranker };
    let simulate_case = |case: &Case| {
        let mut check = Check::from_seed(seed);
        for step in 0..judgement_count {
            let ranker =
                get_ranker(if 2 * step < judgement_count { case.first_half } else { case.second_half });
            let Some(document) = check.sample_document(ranker)? else { break };
            check.judge_document(ranker, document, labels[test_range.get_offset(document)])?;
        }
        let ranker = get_ranker(case.evaluated);
        let scored = ranker.score_documents(test_range)?;
        let point = OperatingPoint::from_matches(scored.get_threshold(), scored.to_match_flags(), &labels);
        let metrics = RankingMetrics::new(scored.get_ranking_keys(), &labels);
        Ok(check.estimate_metrics(ranker)?.zip(metrics).map(|(estimate, metrics)| Outcome {
            auc: Metric { interval: estimate.auc, true_value: metrics.compute_auc() },
            precision: Metric { interval: estimate.precision, true_value: point.precision },
            recall: Metric { interval: estimate.recall, true_value: point.recall },
        }))
    };
    CASES.iter().map(simulate_case).collect()
}
