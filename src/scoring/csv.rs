//! Scores as a CSV table.

use serde_json::Value;

use super::document_scores::DocumentScores;
use super::formatter::RowFormatter;
use super::options::ScoreOptions;
use super::passages::LocatedPassage;
use super::passthrough::{INPUT_PREFIX, PassthroughColumns, deduplicate_names, format_value};
use crate::corpus::Document;
use crate::export::{CsvRow, escape_formula};

/// Holds, as a JSON object, the keys that first appear after the header has been written.
const OVERFLOW_COLUMN: &str = "other_columns";
const SEPARATOR: &str = "; ";

pub struct CsvFormatter<'a> {
    pub topic_names: &'a [&'a str],
    pub has_best_passages: bool,
    pub options: &'a ScoreOptions,
    pub passthrough: &'a PassthroughColumns<'a>,
}

impl RowFormatter for CsvFormatter<'_> {
    fn format_header(&self) -> Vec<u8> {
        let mut names = vec!["id".to_owned()];
        names.extend(
            LocatedPassage::COLUMNS.map(String::from).into_iter().filter(|_| self.options.by_passage),
        );
        let first_score_index = names.len();
        names.push("matches".to_owned());
        names.extend(self.options.include_best.then(|| "best".to_owned()));
        if self.options.include_probability {
            names.extend(self.topic_names.iter().map(|name| format!("{name}_probability")));
        }
        if self.has_best_passages {
            names.extend(
                self.topic_names.iter().flat_map(|name| [format!("{name}_share"), format!("{name}_passage")]),
            );
        }
        if self.options.explained_word_count.is_some() {
            names.extend(self.topic_names.iter().map(|name| format!("{name}_words")));
        }
        names.extend(self.passthrough.is_dynamic.then(|| OVERFLOW_COLUMN.to_owned()));
        names.splice(
            first_score_index..first_score_index,
            deduplicate_names(self.topic_names, &names, "score_").into_iter().map(String::from),
        );
        let inputs = Vec::from_iter(self.passthrough.names.iter().map(String::as_str));
        let end = names.len() - usize::from(self.passthrough.is_dynamic);
        names
            .splice(end..end, deduplicate_names(&inputs, &names, INPUT_PREFIX).into_iter().map(String::from));

        let mut header = Vec::new();
        let mut row = CsvRow::new(&mut header).with_raw_values(self.options.raw_values);
        names.iter().for_each(|name| row.push_text(name));
        row.finish();
        header
    }

    fn get_id_offset(&self) -> usize {
        0
    }

    fn is_id_changed(&self, id: &str) -> bool {
        !self.options.raw_values && escape_formula(id) != id
    }

    fn write_row(&self, output: &mut Vec<u8>, document: &Document, scores: &DocumentScores) {
        let mut row = CsvRow::new(output).with_raw_values(self.options.raw_values);
        row.push_text(&document.id);
        if let Some(LocatedPassage { number, start, end, text }) = &scores.passage {
            [number, start, end].into_iter().for_each(|value| row.push_text(&value.to_string()));
            row.push_text(text);
        }
        scores.ranking_keys.iter().for_each(|&key| row.push_number(key));
        let matches = scores.matching_topics.iter().map(|&index| self.topic_names[index]);
        row.push_text(&Vec::from_iter(matches).join(SEPARATOR));
        if self.options.include_best {
            row.push_text(scores.find_best_topic().map_or("", |index| self.topic_names[index]));
        }
        scores.probabilities.iter().for_each(|&probability| row.push_number(probability));
        for best in scores.best_passages.iter().filter(|_| self.has_best_passages) {
            row.push_text(&best.as_ref().map_or_default(|best| best.share.to_string()));
            row.push_text(best.as_ref().map_or("", |best| best.passage.text));
        }
        for words in &scores.explanations {
            let words = words.iter().map(|word| format!("{} {:+.2}", word.text, word.contribution));
            row.push_text(&Vec::from_iter(words).join(SEPARATOR));
        }
        let cells = self.passthrough.align_cells(document);
        cells.values.iter().for_each(|value| row.push_text(&value.map(format_value).unwrap_or_default()));
        if self.passthrough.is_dynamic {
            let object = Value::from_iter(cells.unaligned.iter().map(|cell| (cell.name, cell.value.clone())));
            row.push_text(&if cells.unaligned.is_empty() { String::new() } else { object.to_string() });
        }
        row.finish();
    }
}
