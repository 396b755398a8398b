//! The view of one column.

use super::encoding::{CellDecoder, DecodedColumn, StoredColumn, slice_value};
use crate::corpus::FieldRole;
use crate::error::{MetadataError, truncate_text};
use crate::ids::DocumentIndex;
use crate::metadata::{ColumnKind, DateSeries, DecimalMark, is_missing_value};
use crate::model::format::Section;
use crate::model::reader::ModelReader;
use crate::model::sources::SourceDocuments;
use crate::{Error, Result};

const MAX_EXAMPLE_LENGTH: usize = 40;
/// The number of values from which the decimal mark is detected.
const MARK_SAMPLE_VALUE_COUNT: usize = 4096;

/// A column of the corpus. Each row has a code, which indexes the column's values.
#[derive(Clone, Copy)]
pub struct MetadataColumn<'a> {
    pub(super) reader: &'a ModelReader,
    pub(super) stored: &'a StoredColumn,
}

/// A column, decoded for random access.
#[derive(Clone, Copy)]
pub struct ColumnValues<'a> {
    text: &'a [u8],
    decoded: &'a DecodedColumn,
}

impl<'a> MetadataColumn<'a> {
    /// The name in the corpus.
    pub fn get_name(self) -> &'a str {
        &self.stored.name
    }

    /// The inferred type.
    pub fn get_kind(self) -> ColumnKind {
        self.stored.kind
    }

    /// What the column is to its document.
    pub fn get_role(self) -> FieldRole {
        self.stored.role
    }

    /// The number of distinct values that are not empty. It is an upper bound if there are thousands.
    pub fn get_value_count(self) -> usize {
        self.stored.value_count
    }

    /// The number of rows in which the column is not empty.
    pub fn get_filled_count(self) -> usize {
        self.stored.filled_count
    }

    /// The value for `document`, as written.
    pub fn get_value(self, document: DocumentIndex) -> Result<&'a str> {
        let values = self.read_values()?;
        Ok(values.get_value(values.get_codes()[find_row(self.reader, document)]))
    }

    /// Decodes the column on the first call.
    pub fn read_values(self) -> Result<ColumnValues<'a>> {
        if self.stored.decoded.get().is_none() {
            let mut cursor = self.open_cursor()?;
            self.stored.decoded.get_or_init(|| {
                let codes = (0..count_rows(self.reader)).map(|_| cursor.decoder.read_code()).collect();
                DecodedColumn { codes, offsets: cursor.decoder.offsets }
            });
        }
        let cells: &[u8] = self.reader.get_array(Section::MetadataCells);
        Ok(ColumnValues { text: &cells[self.stored.text_range.clone()], decoded: self.stored.decoded.wait() })
    }

    /// Reads the rows in order, without keeping a code for each.
    pub fn open_cursor(self) -> Result<ColumnCursor<'a>> {
        let text = self.reader.read_verified(Section::MetadataCells, self.stored.text_range.clone())?;
        let cells = self.reader.read_verified(Section::MetadataCells, self.stored.cell_range.clone())?;
        Ok(ColumnCursor { text, decoder: CellDecoder::new(cells) })
    }

    /// The number of each code, if its value is one.
    pub fn read_numbers(self) -> Result<&'a [Option<f64>]> {
        let values = self.read_values()?;
        Ok(self.stored.numbers.get_or_init(|| {
            let mark = DecimalMark::detect_mark(values.iter_values().take(MARK_SAMPLE_VALUE_COUNT));
            values.iter_values().map(|text| mark.parse_number(text)).collect()
        }))
    }

    /// The date of each code. Fails if most rows have another value, or if day and month are ambiguous.
    pub fn read_dates(self) -> Result<&'a DateSeries> {
        let values = self.read_values()?;
        let parse_dates = || {
            let texts = Vec::from_iter(values.iter_values());
            let series = DateSeries::parse_values(&texts, self.reader.header.options.date_order)?;
            let codes = values.get_codes().iter().map(|&code| code as usize);
            let date_count = codes.clone().filter(|&code| series.times[code].is_some()).count();
            let mut others =
                codes.filter(|&code| series.times[code].is_none() && !is_missing_value(texts[code]));
            if date_count > others.clone().count() {
                return Ok(series);
            }
            let example = truncate_text(others.next().map_or("", |code| texts[code]), MAX_EXAMPLE_LENGTH);
            Err(MetadataError::NotDates { example })
        };
        self.stored.dates.get_or_init(parse_dates).as_ref().map_err(|error| self.locate_error(error.clone()))
    }

    pub(crate) fn locate_error(self, cause: MetadataError) -> Error {
        Error::located(format!("column {:?}", self.get_name()), cause)
    }
}

impl<'a> ColumnValues<'a> {
    /// The code of each row. Code 0 is the empty value. Two codes may have equal values.
    pub fn get_codes(self) -> &'a [u32] {
        &self.decoded.codes
    }

    /// The value of `code`, as written.
    pub fn get_value(self, code: u32) -> &'a str {
        slice_value(self.text, &self.decoded.offsets, code)
    }

    /// The value of each code.
    pub fn iter_values(self) -> impl ExactSizeIterator<Item = &'a str> + Clone {
        (0..self.decoded.offsets.len() as u32 - 1).map(move |code| self.get_value(code))
    }
}

/// A position in a column.
pub struct ColumnCursor<'a> {
    text: &'a [u8],
    decoder: CellDecoder<'a>,
}

impl<'a> ColumnCursor<'a> {
    /// The value of the next row.
    pub fn read_value(&mut self) -> &'a str {
        let code = self.decoder.read_code();
        slice_value(self.text, &self.decoder.offsets, code)
    }
}

#[inline]
pub(super) fn find_row(reader: &ModelReader, document: DocumentIndex) -> usize {
    SourceDocuments(reader).get_source(document).to_usize()
}

pub(super) fn count_rows(reader: &ModelReader) -> usize {
    SourceDocuments(reader).len()
}
