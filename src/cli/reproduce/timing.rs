//! Table 10.

use std::hint::black_box;
use std::time::Instant;

use tdcs::model::Space;
use tdcs::topic::{Definition, Distiller, Method};

use super::inputs::{Inputs, build_settings};
use super::published::{Benchmark, TABLE_10};
use super::table::Table;
use crate::cli::error::Result;

/// The timed trials are evenly spaced in the file.
const MAX_TRIAL_COUNT: usize = 100;
const REPEAT_COUNT: usize = 7;

/// Name, method and λ. The first three are the paper's.
const ROWS: [(&str, Method, Option<f32>); 5] = [
    ("VSM, from postings", Method::Vsm, None),
    ("LSI, dense", Method::Lsi, None),
    ("Algorithm 1, sparse", Method::Paper, None),
    ("Default with λ = 0, dense", Method::Tdcs, Some(0.0)),
    ("Default, sparse", Method::Tdcs, None),
];

pub fn report_timing(inputs: &mut Inputs) -> Result<String> {
    let mut table = Table::new("Method", TABLE_10.map(|benchmark| benchmark.corpus));
    for (index, (name, method, lambda)) in ROWS.into_iter().enumerate() {
        let mut cells = Vec::new();
        for Benchmark { corpus, trials, published } in TABLE_10 {
            let trials = inputs.load_trials(trials)?;
            let settings = Definition { lambda, ..build_settings(corpus, method) };
            let distiller = inputs.open_distiller(corpus, Space::default())?;
            let timed = trials.iter().step_by(trials.len().div_ceil(MAX_TRIAL_COUNT));
            let times =
                timed.map(|trial| measure_microseconds(distiller, &trial.build_definition(&settings)));
            let times = times.collect::<Result<Vec<_>>>()?;
            let mean = times.iter().sum::<f64>() / times.len() as f64;
            let published =
                published.get(index).map(|published| format!(" ({published:.0})")).unwrap_or_default();
            cells.push(format!("{mean:.0}{published}"));
        }
        table.add_row(name, cells);
    }
    Ok(format!(
        "## Table 10: scoring time\n\n\
         Microseconds to score every document of the corpus with one topic: the best of {REPEAT_COUNT} runs, averaged over\n\
         up to {MAX_TRIAL_COUNT} trials. In brackets are the paper's times, in Matlab on a Xeon E5-2620.\n\n{table}"
    ))
}

fn measure_microseconds(distiller: &Distiller, definition: &Definition) -> Result<f64> {
    let topic = distiller.distill(definition)?;
    let ranker = topic.build_final_ranker()?;
    let documents = distiller.get_model().get_documents();
    let mut min_time = f64::INFINITY;
    for _ in 0..REPEAT_COUNT {
        let start = Instant::now();
        // Word matching has nothing to solve, and traverses the postings while it is distilled.
        if definition.method == Method::Vsm {
            black_box(distiller.distill(definition)?);
        }
        black_box(ranker.compute_raw_scores(documents.get_all())?);
        min_time = min_time.min(start.elapsed().as_secs_f64() * 1e6);
    }
    Ok(min_time)
}
