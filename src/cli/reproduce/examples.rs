//! Tables 5 to 9 and Figure 3: the paper's own keyword lists.

use tdcs::corpus::Split;
use tdcs::eval::evaluate_ranker;
use tdcs::topic::{Definition, Distillation, Keyword, Method, WeightedTerm};

use super::inputs::{Inputs, build_settings};
use super::published::{ALGORITHM_ONE, DEFAULT, Examples, METHOD_CONFIGS, MethodConfig, TABLE_8, TABLE_9};
use super::table::{Table, format_auc};
use crate::cli::error::{CliError, Result};

/// Figure 3 shows this many rounds, and the last.
const SHOWN_ROUND_COUNT: usize = 8;
const TOP_WORD_COUNT: usize = 20;

/// Every method's AUC on each list.
pub fn report_lists(inputs: &mut Inputs, examples: &Examples) -> Result<String> {
    let mut keywords = Table::new("List", ["Keywords"]);
    for (number, list) in (1..).zip(examples.lists) {
        keywords.add_row(format!("T{number}"), [list.0]);
    }
    let mut aucs = Table::new("Method", (1..=examples.lists.len()).map(|number| format!("T{number}")));
    for (index, config) in METHOD_CONFIGS.iter().enumerate() {
        let mut cells = Vec::new();
        for (topic, list) in distill_lists(inputs, examples, config)?.iter().zip(examples.lists) {
            let auc = compute_auc(topic, topic.get_last_round_index(), examples)?;
            cells.push(format_auc(auc, list.1.get(index).copied().flatten()));
        }
        aucs.add_row(config.name, cells);
    }
    let Examples { title, label, .. } = examples;
    Ok(format!("## {title}\n\n{keywords}\nAUC for `{label}` on the test split:\n\n{aucs}"))
}

/// Table 8, Figure 3 and Table 9.
pub fn report_feedback(inputs: &mut Inputs) -> Result<String> {
    let rounds = (0..SHOWN_ROUND_COUNT).map(|round| round.to_string());
    let mut figure = Table::new("Round", rounds.chain(["Last".into()]));
    let mut words = Table::new("Method", ["T1", "T2", "In both"]);
    let mut add_words = |name, first: Vec<String>, second: Vec<String>| {
        let shared_count = first.iter().filter(|word| second.contains(word)).count();
        words.add_row(name, [first.join(", "), second.join(", "), shared_count.to_string()]);
    };
    let split_list = |list: &str| list.split(", ").map(String::from).collect();
    add_words("The paper's", split_list(TABLE_9[0]), split_list(TABLE_9[1]));
    for config in [ALGORITHM_ONE, DEFAULT] {
        let topics = distill_lists(inputs, &TABLE_8, &config)?;
        for (number, topic) in (1..).zip(&topics) {
            let format_cell = |round| Ok(format_auc(compute_auc(topic, round, &TABLE_8)?, None));
            let shown_rounds = 0..topic.rounds.len().min(SHOWN_ROUND_COUNT);
            let mut cells = shown_rounds.map(format_cell).collect::<Result<Vec<_>>>()?;
            cells.resize(SHOWN_ROUND_COUNT, String::new());
            let last_index = topic.get_last_round_index();
            cells.push(format!("{} in round {last_index}", format_cell(last_index)?));
            figure.add_row(format!("{}, T{number}", config.name), cells);
        }
        add_words(config.name, list_top_words(&topics[0])?, list_top_words(&topics[1])?);
    }
    Ok(format!(
        "{}\n## Figure 3: AUC after each round of feedback\n\n{figure}\n\
         ## Table 9: expanded keywords\n\n\
         For Algorithm 1, the words that feedback added, by their y. For the default, the heaviest words.\n\n{words}",
        report_lists(inputs, &TABLE_8)?
    ))
}

fn distill_lists(
    inputs: &mut Inputs,
    examples: &Examples,
    config: &MethodConfig,
) -> Result<Vec<Distillation>> {
    let distiller = inputs.open_distiller(examples.corpus, config.space)?;
    let settings = build_settings(examples.corpus, config.method);
    let distill =
        |list| distiller.distill(&Definition { keywords: Keyword::parse_list(list)?, ..settings.clone() });
    examples.lists.iter().map(|list| Ok(distill(list.0)?)).collect()
}

fn compute_auc(topic: &Distillation, round: usize, Examples { corpus, label, .. }: &Examples) -> Result<f64> {
    let label_id = topic.get_model().get_documents().find_label(label)?;
    let evaluation = evaluate_ranker(&topic.build_ranker(round)?, label_id, Split::Test)?;
    Ok(evaluation.ok_or(CliError::SingleClassTestSplit { corpus, label })?.auc)
}

fn list_top_words(topic: &Distillation) -> Result<Vec<String>> {
    let mut terms = if topic.definition.method == Method::Tdcs {
        topic.topic()?.list_term_weights()
    } else {
        let expansions = topic.rounds.iter().flat_map(|round| &round.added);
        expansions.map(|added| WeightedTerm { text: added.word.clone(), weight: added.weight }).collect()
    };
    terms.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    Ok(terms.into_iter().take(TOP_WORD_COUNT).map(|term| term.text).collect())
}
