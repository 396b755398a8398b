//! Scores as JSON Lines.

use serde::Serialize;

use super::document_scores::DocumentScores;
use super::formatter::RowFormatter;
use super::options::ScoreOptions;
use super::passages::LocatedPassage;
use super::passthrough::{INPUT_PREFIX, PassthroughColumns, deduplicate_names};
use crate::corpus::Document;

const ROW_PREFIX: &[u8] = b"{\"id\":";

pub struct JsonFormatter<'a> {
    /// Serialized as JSON strings.
    topic_names: Vec<Vec<u8>>,
    has_best_passages: bool,
    options: &'a ScoreOptions,
    passthrough: &'a PassthroughColumns<'a>,
    reserved_keys: Vec<&'static str>,
}

impl<'a> JsonFormatter<'a> {
    pub fn new(
        names: &[&str],
        has_best_passages: bool,
        options: &'a ScoreOptions,
        passthrough: &'a PassthroughColumns,
    ) -> Self {
        let mut topic_names = vec![Vec::new(); names.len()];
        topic_names.iter_mut().zip(names).for_each(|(buffer, name)| push_json(buffer, name));
        let mut reserved_keys = vec!["id", "scores", "matches"];
        reserved_keys.extend(options.include_best.then_some("best"));
        reserved_keys.extend(options.include_probability.then_some("probabilities"));
        reserved_keys.extend(options.explained_word_count.map(|_| "words"));
        reserved_keys.extend(has_best_passages.then_some("best_passage"));
        reserved_keys.extend(LocatedPassage::COLUMNS.iter().filter(|_| options.by_passage));
        Self { topic_names, has_best_passages, options, passthrough, reserved_keys }
    }

    /// Writes an object with a value for each topic.
    fn push_topic_map(&self, output: &mut Vec<u8>, values: &[impl Serialize]) {
        output.push(b'{');
        for (index, (name, value)) in self.topic_names.iter().zip(values).enumerate() {
            output.extend((index > 0).then_some(b','));
            output.extend_from_slice(name);
            output.push(b':');
            push_json(output, value);
        }
        output.push(b'}');
    }
}

impl RowFormatter for JsonFormatter<'_> {
    fn format_header(&self) -> Vec<u8> {
        Vec::new()
    }

    fn get_id_offset(&self) -> usize {
        ROW_PREFIX.len() + 1
    }

    fn write_row(&self, output: &mut Vec<u8>, document: &Document, scores: &DocumentScores) {
        output.extend_from_slice(ROW_PREFIX);
        push_json(output, &document.id);
        if let Some(passage) = &scores.passage {
            // The object's members, without its braces.
            let start = output.len();
            push_json(output, passage);
            output[start] = b',';
            output.pop();
        }
        output.extend_from_slice(b",\"scores\":");
        self.push_topic_map(output, &scores.ranking_keys);
        output.extend_from_slice(b",\"matches\":[");
        for (index, &topic_index) in scores.matching_topics.iter().enumerate() {
            output.extend((index > 0).then_some(b','));
            output.extend_from_slice(&self.topic_names[topic_index]);
        }
        output.push(b']');
        if self.options.include_best {
            output.extend_from_slice(b",\"best\":");
            output.extend_from_slice(
                scores.find_best_topic().map_or(b"null", |index| &self.topic_names[index]),
            );
        }
        if self.options.include_probability {
            output.extend_from_slice(b",\"probabilities\":");
            self.push_topic_map(output, &scores.probabilities);
        }
        if self.has_best_passages {
            output.extend_from_slice(b",\"best_passage\":");
            self.push_topic_map(output, &scores.best_passages);
        }
        if self.options.explained_word_count.is_some() {
            output.extend_from_slice(b",\"words\":");
            self.push_topic_map(output, &scores.explanations);
        }
        let cells = self.passthrough.select_cells(document);
        let names = Vec::from_iter(cells.iter().map(|cell| cell.name));
        for (name, cell) in deduplicate_names(&names, &self.reserved_keys, INPUT_PREFIX).iter().zip(cells) {
            output.push(b',');
            push_json(output, name);
            output.push(b':');
            push_json(output, cell.value);
        }
        output.extend_from_slice(b"}\n");
    }
}

pub fn push_json(output: &mut Vec<u8>, value: &(impl Serialize + ?Sized)) {
    serde_json::to_writer(output, value).expect("keys are strings, and writing to a Vec cannot fail");
}
