//! Reads a codebook's names and keywords from any table or JSON file that the corpus readers open.

use std::path::Path;

use serde_json::Value;

use super::definition::validate_topic_count;
use super::params::{MAX_TABLE_BYTES, MAX_TABLE_COLUMN_COUNT};
use crate::corpus::{Corpus, Document, Input, ReadOptions, format_cell, normalize_name};
use crate::error::{CodebookError, CorpusError};
use crate::text::split_word_list;
use crate::topic::{Definition, Keyword};
use crate::{Error, Result};

/// A column of a codebook table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableColumn {
    Name,
    Keywords,
    Required,
    Excluded,
    Banned,
}

impl TableColumn {
    pub const ALL: [Self; 5] = [Self::Name, Self::Keywords, Self::Required, Self::Excluded, Self::Banned];

    /// Normalized headers, in order of preference. The first is the one that is written.
    pub fn get_headers(self) -> &'static [&'static str] {
        match self {
            Self::Name => {
                &["name", "topic", "label", "topicname", "codename", "theme", "code", "category", "class"]
            }
            Self::Keywords => &["keywords", "keyword", "terms", "words", "searchterms", "seedwords", "seeds"],
            Self::Required => &["required", "require"],
            Self::Excluded => &["excluded", "exclude"],
            Self::Banned => &["banned", "ban"],
        }
    }

    /// The entries of this column for `definition`, in the keyword syntax.
    pub fn list_entries(self, definition: &Definition) -> Vec<String> {
        match self {
            Self::Name => vec![definition.name.clone()],
            Self::Keywords => definition.keywords.iter().map(Keyword::to_string).collect(),
            Self::Required => definition.required.clone(),
            Self::Excluded => definition.excluded.clone(),
            Self::Banned => definition.banned.clone(),
        }
    }

    /// A trailing number is ignored, as in `Keyword 2`.
    fn from_header(header: &str) -> Option<Self> {
        let header = normalize_name(header);
        let header = header.trim_end_matches(|character: char| character.is_ascii_digit());
        Self::ALL.into_iter().find(|column| column.get_headers().contains(&header))
    }
}

/// The topics of the table or trials file at `path`. Rows with the same name, or with none, extend one topic.
pub fn read_codebook_table(path: &Path) -> Result<Vec<Definition>> {
    let add_path = |cause: Error| Error::located(path.display(), cause);
    let rows = read_rows(path)?;
    let layout = TableLayout::from_rows(&rows).map_err(add_path)?;
    let mut definitions = Vec::new();
    let mut current_index = None;
    for row in &rows {
        let add_location = |cause| add_path(Error::located(&row.location, cause));
        let name = layout.read_name(row);
        let is_named = !name.is_empty();
        if is_named {
            current_index = Some(find_or_insert_topic(&mut definitions, name).map_err(add_location)?);
        }
        let mut orphan = Definition::default();
        let definition = current_index.map_or(&mut orphan, |index| &mut definitions[index]);
        let previous_count = definition.keywords.len();
        layout.extend_definition(definition, row).map_err(add_location)?;
        // Under a merged cell, each row has one keyword. A whole list without a name lacks it by mistake.
        if !is_named && definition.keywords.len() - previous_count > usize::from(current_index.is_some()) {
            return Err(add_location(CodebookError::MissingName.into()));
        }
    }
    if definitions.is_empty() {
        return Err(add_path(CodebookError::NoTopics.into()));
    }
    Ok(definitions)
}

fn find_or_insert_topic(definitions: &mut Vec<Definition>, name: String) -> Result<usize> {
    if let Some(index) = definitions.iter().position(|definition| definition.name == name) {
        return Ok(index);
    }
    definitions.push(Definition { name, ..Definition::default() });
    validate_topic_count(definitions.len()).map(|()| definitions.len() - 1)
}

/// The readers find the header, the delimiter and the sheet by the text column, so each known header is tried as that.
fn read_rows(path: &Path) -> Result<Vec<Document>> {
    let input = Input::Path(path.to_owned());
    let mut columns = Vec::new();
    for header in [TableColumn::Keywords, TableColumn::Name].iter().flat_map(|column| column.get_headers()) {
        let options = ReadOptions {
            ragged_column_count: MAX_TABLE_COLUMN_COUNT,
            ..ReadOptions::from_key_column(header)
        };
        let error = match Corpus::open(&input, &options) {
            Ok(corpus) => return collect_rows(corpus, path),
            Err(error) => error,
        };
        match error.get_cause() {
            Error::Corpus(CorpusError::Columns(choice)) => columns = list_named_columns(&choice.columns),
            Error::Corpus(CorpusError::AmbiguousSheet { sheets }) => {
                columns = sheets.iter().map(|sheet| format!("sheet {sheet}")).collect();
            }
            Error::Corpus(
                CorpusError::UnknownFormat | CorpusError::MissingHeader | CorpusError::NotJsonObject,
            ) => break,
            _ => return Err(error),
        }
    }
    Err(Error::located(path.display(), CodebookError::MissingColumns { columns }))
}

fn collect_rows(corpus: Corpus, path: &Path) -> Result<Vec<Document>> {
    let mut rows = Vec::new();
    let mut byte_count = 0;
    let append_batch = |mut batch: Vec<Document>| {
        for row in &mut batch {
            row.columns.retain(|column| !is_unnamed(&column.name) || !is_blank(&column.value));
            row.columns.shrink_to_fit();
        }
        let columns = batch.iter().flat_map(|row| &row.columns);
        byte_count +=
            columns.map(|column| column.name.len() + format_cell(&column.value).len()).sum::<usize>();
        if byte_count > MAX_TABLE_BYTES {
            let cause = CodebookError::TableTooLarge { max_megabytes: MAX_TABLE_BYTES >> 20 };
            return Err(Error::located(path.display(), cause));
        }
        rows.extend(batch);
        Ok(())
    };
    corpus.process_batches(|| (), |(), batch| Ok(batch), append_batch)?;
    Ok(rows)
}

struct TableLayout {
    name_header: String,
    /// The columns other than the name's, by header.
    roles: foldhash::HashMap<String, TableColumn>,
    /// Keywords may continue in the cells after the last header, if that is theirs.
    surplus_role: Option<TableColumn>,
}

impl TableLayout {
    fn from_rows(rows: &[Document]) -> Result<Self> {
        let mut seen = foldhash::HashSet::default();
        let all_headers = rows.iter().flat_map(|row| &row.columns).map(|column| &column.name);
        let headers = list_named_columns(all_headers.filter(|&header| seen.insert(header)));
        let mut roles = Vec::from_iter(headers.iter().map(|header| TableColumn::from_header(header)));
        match roles[..] {
            [] => return Err(CodebookError::NoTopics.into()),
            [None, Some(TableColumn::Keywords)] => roles[0] = Some(TableColumn::Name),
            _ => {}
        }
        let pairs = headers.iter().zip(&roles).filter_map(|(header, role)| Some((header.clone(), (*role)?)));
        let (names, others): (Vec<_>, Vec<_>) = pairs.partition(|(_, role)| *role == TableColumn::Name);
        let name_header =
            names.into_iter().map(|(header, _)| header).max_by_key(|header| rank_name_column(rows, header));
        let Some(name_header) = name_header.filter(|_| roles.contains(&Some(TableColumn::Keywords))) else {
            return Err(CodebookError::MissingColumns { columns: headers }.into());
        };
        let surplus_role = roles[roles.len() - 1].filter(|&role| role == TableColumn::Keywords);
        Ok(Self { name_header, roles: others.into_iter().collect(), surplus_role })
    }

    /// Fails for a cell after the last header that cannot be a keyword: unquoted commas have shifted the row.
    fn find_role(&self, row: &Document, column_index: usize) -> Result<Option<TableColumn>> {
        let header = &row.columns[column_index].name;
        if !row.columns[column_index..].iter().all(|column| is_unnamed(&column.name)) {
            return Ok(self.roles.get(header).copied());
        }
        Ok(Some(self.surplus_role.ok_or_else(|| CodebookError::SurplusCell { column: header.clone() })?))
    }

    fn read_name(&self, row: &Document) -> String {
        read_cell(row, &self.name_header)
    }

    fn extend_definition(&self, definition: &mut Definition, row: &Document) -> Result<()> {
        for (column_index, column) in row.columns.iter().enumerate() {
            let Some(role) = self.find_role(row, column_index)? else { continue };
            for entry in split_cell(&column.value) {
                match role {
                    TableColumn::Required => push_unique(&mut definition.required, entry),
                    TableColumn::Excluded => push_unique(&mut definition.excluded, entry),
                    TableColumn::Banned => push_unique(&mut definition.banned, entry),
                    TableColumn::Keywords | TableColumn::Name => {
                        for keyword in Keyword::parse_list(&entry)? {
                            push_unique(&mut definition.keywords, keyword);
                        }
                    }
                }
                definition.validate_parameters()?;
            }
        }
        Ok(())
    }
}

/// The readers name a column without a header after its position.
fn is_unnamed(header: &str) -> bool {
    header.strip_prefix("column ").is_some_and(|number| number.parse::<usize>().is_ok())
}

fn list_named_columns<'a>(headers: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    headers.into_iter().filter(|header| !is_unnamed(header)).cloned().collect()
}

fn is_blank(value: &Value) -> bool {
    format_cell(value).trim().is_empty()
}

/// Beside `code` or `category`, the name is the column with the most distinct values that are not numbers.
fn rank_name_column(rows: &[Document], header: &str) -> impl Ord + use<> {
    let values = rows.iter().map(|row| read_cell(row, header));
    let names: foldhash::HashSet<_> = values.filter(|value| value.contains(char::is_alphabetic)).collect();
    let preference =
        TableColumn::Name.get_headers().iter().rev().position(|known| *known == normalize_name(header));
    (names.len(), preference)
}

fn read_cell(row: &Document, header: &str) -> String {
    let column = row.columns.iter().find(|column| column.name == header);
    let text = column.map_or_default(|column| format_cell(&column.value));
    strip_formula_escape(&text).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The entries of a JSON list, of a list in the keyword syntax, or of a list as Python prints one.
fn split_cell(value: &Value) -> Vec<String> {
    let text = format_cell(value);
    let text = strip_formula_escape(text.trim());
    let list = match (value, text.strip_prefix("['").and_then(|items| items.strip_suffix("']"))) {
        (Value::Array(items), _) => Vec::from_iter(items.iter().map(format_cell)).join("\n"),
        (_, Some(items)) => items.replace("', '", ","),
        (_, None) => text.replace('|', ","),
    };
    split_word_list(&list).into_iter().map(String::from).collect()
}

/// CSV output puts an apostrophe before a cell that a spreadsheet would evaluate, such as `-bike` or `=AIDS`.
fn strip_formula_escape(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| !rest.starts_with(char::is_alphanumeric)).unwrap_or(text)
}

fn push_unique<T: PartialEq>(items: &mut Vec<T>, item: T) {
    if !items.contains(&item) {
        items.push(item);
    }
}
