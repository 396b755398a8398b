//! Table 4.

use tdcs::corpus::Split;
use tdcs::eval::{TrialSummary, run_trials};
use tdcs::topic::Method;

use super::inputs::{Inputs, build_settings};
use super::published::{Benchmark, METHOD_CONFIGS, MethodConfig, TABLE_4};
use super::table::{Table, format_auc};
use crate::cli::error::Result;
use crate::cli::output::run_operation;

pub fn report_accuracy(inputs: &mut Inputs) -> Result<String> {
    let names = TABLE_4.map(|benchmark| benchmark.trials);
    let trials = names.iter().map(|name| inputs.load_trials(name)).collect::<Result<Vec<_>>>()?;
    let mut aucs = Table::new("Method", names);
    let mut feedback = Table::new("Method", names);
    aucs.add_row("Trials", trials.iter().map(Vec::len));
    for (index, &MethodConfig { name, method, space }) in METHOD_CONFIGS.iter().enumerate() {
        let mut means = Vec::new();
        let mut details = Vec::new();
        for (Benchmark { corpus, published, .. }, trials) in TABLE_4.into_iter().zip(&trials) {
            let distiller = inputs.open_distiller(corpus, space)?;
            let settings = build_settings(corpus, method);
            let TrialSummary { auc, first_round_auc, mean_concept_count, .. } = run_operation(|context| {
                let progress = |_, fraction| (context.progress)(name, fraction);
                run_trials(distiller, trials, &settings, 0, Split::Test, &progress)
            })?;
            means.push(format_auc(auc, published.get(index).copied().flatten()));
            let dimension = distiller.distill(&settings)?.rounds[0].alpha.len();
            details.push(format!("{:+.3}, {mean_concept_count:.0} of {dimension}", auc - first_round_auc));
        }
        aucs.add_row(name, means);
        if matches!(method, Method::Paper | Method::Tdcs) {
            feedback.add_row(name, details);
        }
    }
    Ok(format!(
        "## Table 4: mean AUC\n\n\
         On the test split. In brackets are the paper's figures, which come from other keywords.\n\n\
         {aucs}\nWhat feedback adds to the mean AUC, and how many concepts a topic uses:\n\n{feedback}"
    ))
}
