//! Encodes the columns of a corpus as its rows stream past.

use foldhash::HashMap;

use super::encoding::{CellValue, StoredColumn, write_cell};
use crate::Result;
use crate::corpus::{Field, FieldRole, Fields};
use crate::metadata::ColumnKind;
use crate::model::format::Section;
use crate::model::writer::ModelWriter;
use crate::text::Interner;

/// Later values are stored without a search for repeats, so that a column of distinct values needs no index.
const MAX_INDEXED_VALUE_COUNT: usize = 4096;

#[derive(Default)]
pub struct MetadataBuilder {
    columns: Vec<ColumnBuilder>,
    /// A header may repeat a name.
    indices_by_name: HashMap<String, Vec<usize>>,
    row_count: usize,
}

impl MetadataBuilder {
    pub fn add_row(&mut self, fields: &Fields) {
        self.row_count += 1;
        let mut expected_index = 0;
        for field in fields.iter() {
            let index = self.find_column(field, expected_index);
            self.columns[index].add_cell(self.row_count, field.value);
            expected_index = index + 1;
        }
    }

    fn find_column(&mut self, field: Field, expected_index: usize) -> usize {
        let is_free = |column: &ColumnBuilder| column.last_row_number < self.row_count;
        if self.columns.get(expected_index).is_some_and(|column| column.name == field.name && is_free(column))
        {
            return expected_index;
        }
        let indices = self.indices_by_name.entry(field.name.to_owned()).or_default();
        indices.iter().copied().find(|&index| is_free(&self.columns[index])).unwrap_or_else(|| {
            indices.push(self.columns.len());
            self.columns.push(ColumnBuilder::new(field));
            self.columns.len() - 1
        })
    }

    pub fn write_sections(self, writer: &mut ModelWriter) -> Result<()> {
        let mut stored_columns = Vec::new();
        let mut offset = 0;
        for column in self.columns {
            let mut append_parts = |parts: &[&[u8]]| {
                let start = offset;
                offset += parts.iter().map(|part| part.len()).sum::<usize>();
                parts
                    .iter()
                    .try_for_each(|part| writer.append(Section::MetadataCells, part))
                    .map(|()| start..offset)
            };
            let values = &column.indexed_values.strings;
            let text = Vec::from_iter(values.iter().chain([&*column.unindexed_text]).map(str::as_bytes));
            stored_columns.push(StoredColumn {
                kind: ColumnKind::infer_kind(&column.name, values.iter()),
                role: column.role,
                value_count: column.value_count,
                filled_count: column.filled_count,
                text_range: append_parts(&text)?,
                cell_range: append_parts(&[&column.cells])?,
                name: column.name,
                decoded: Default::default(),
                numbers: Default::default(),
                dates: Default::default(),
            });
        }
        let json =
            serde_json::to_vec(&stored_columns).expect("the columns have no map with a non-string key");
        writer.append(Section::MetadataColumns, &json)
    }
}

struct ColumnBuilder {
    name: String,
    role: FieldRole,
    indexed_values: Interner,
    unindexed_text: String,
    cells: Vec<u8>,
    value_count: usize,
    filled_count: usize,
    /// One-based: the last row that has this column, and the last in which it is not empty.
    last_row_number: usize,
    last_filled_row_number: usize,
}

impl ColumnBuilder {
    fn new(field: Field) -> Self {
        Self {
            name: field.name.to_owned(),
            role: field.role,
            indexed_values: Interner::default(),
            unindexed_text: String::new(),
            cells: Vec::new(),
            value_count: 0,
            filled_count: 0,
            last_row_number: 0,
            last_filled_row_number: 0,
        }
    }

    fn add_cell(&mut self, row_number: usize, text: &str) {
        self.last_row_number = row_number;
        if text.is_empty() {
            return;
        }
        let value = match self.indexed_values.find_id(text) {
            Some(id) => CellValue::Repeated { code: id + 1 },
            None => {
                if self.value_count < MAX_INDEXED_VALUE_COUNT {
                    self.indexed_values.intern(text);
                } else {
                    self.unindexed_text.push_str(text);
                }
                self.value_count += 1;
                CellValue::New { byte_count: text.len() }
            }
        };
        write_cell(&mut self.cells, row_number - self.last_filled_row_number - 1, value);
        self.last_filled_row_number = row_number;
        self.filled_count += 1;
    }
}
