//! The coverage of the 90% intervals of groups' counts, with a corpus's labels as the oracle.
//!
//! `cargo run --release --example group_coverage -- CORPUS TRIALS [--runs N]`

use std::path::PathBuf;

use clap::Parser;
use rayon::prelude::*;
use tdcs::eval::Trial;
use tdcs::eval::check::Check;
use tdcs::ids::DocumentIndex;
use tdcs::topic::Ranker;
use tdcs::{Definition, Distiller, QUIET, Result, Source};

/// The fraction of the documents in the first group.
const GROUP_SHARE: f64 = 0.3;

#[derive(Parser)]
struct Arguments {
    /// A corpus or model with labels
    corpus: PathBuf,
    /// The trials, as for `tdcs eval`
    trials: PathBuf,
    /// Checks for each case, over the trials in turn
    #[arg(long = "runs", default_value_t = 200)]
    run_count: usize,
}

fn main() -> Result<()> {
    let Arguments { corpus, trials, run_count } = Arguments::parse();
    let distiller = Distiller::new(Source::at(corpus)?.open(QUIET)?.model);
    let trials = Trial::load_all(&trials)?;
    let simulate_run = |run: usize| simulate_cases(&distiller, &trials[run % trials.len()], run as u64);
    let results = (0..run_count).into_par_iter().map(simulate_run).collect::<Result<Vec<_>>>()?;
    println!("| Short texts | Other texts | Uninformative scores | Other scores |");
    for column in 0..4 {
        let covered_count = results.iter().filter(|result| result.as_flattened()[column]).count();
        print!("| {:.0}% ", 100.0 * covered_count as f64 / run_count as f64);
    }
    println!("|");
    Ok(())
}

/// The first case groups the shortest texts. The second shuffles the labels within a random group, so that the
/// topic does not work there at all.
fn simulate_cases(distiller: &Distiller, trial: &Trial, seed: u64) -> Result<[[bool; 2]; 2]> {
    let documents = distiller.get_model().get_documents();
    let ranker = distiller.distill(&trial.build_definition(&Definition::default()))?.build_final_ranker()?;
    let mut labels =
        documents.compute_relevance_labels(documents.find_label(&trial.label)?, documents.get_all());
    let group_size = (GROUP_SHARE * documents.len() as f64) as usize;
    let mut order = Vec::from_iter(documents.get_all().iter());
    order.sort_by_cached_key(|&document| documents.get_text(document).map_or(0, str::len));
    let by_length = measure_coverage(&ranker, &labels, &order[..group_size], seed)?;

    let mut rng = fastrand::Rng::with_seed(seed);
    rng.shuffle(&mut order);
    let group = &order[..group_size];
    let mut group_labels = Vec::from_iter(group.iter().map(|&document| labels[document]));
    rng.shuffle(&mut group_labels);
    group.iter().zip(group_labels).for_each(|(&document, label)| labels[document] = label);
    Ok([by_length, measure_coverage(&ranker, &labels, group, seed)?])
}

/// Whether one check's intervals contain the true counts of `group` and of the other documents.
fn measure_coverage(
    ranker: &Ranker,
    labels: &[bool],
    group: &[DocumentIndex],
    seed: u64,
) -> Result<[bool; 2]> {
    let mut check = Check::from_seed(seed);
    for _ in 0..Check::RECOMMENDED_JUDGEMENT_COUNT {
        let Some(document) = check.sample_document(ranker)? else { break };
        check.judge_document(ranker, document, labels[document])?;
    }
    let Some(estimator) = check.estimate_counts(ranker)? else { return Ok([false; 2]) };
    let mut group_indices = vec![1; labels.len()];
    group.iter().for_each(|&document| group_indices[document] = 0);
    let mut true_counts = [0; 2];
    group_indices.iter().zip(labels).for_each(|(&index, &label)| true_counts[index] += usize::from(label));
    let estimates = estimator.estimate_groups(2, |document| Some(group_indices[document]));
    Ok([0, 1].map(|index| estimates[index].contains(true_counts[index])))
}
