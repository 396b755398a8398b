//! Excel workbooks.

use std::io::Cursor;
use std::ops::ControlFlow;

use bytes::Bytes;
use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use serde_json::Value;

use super::catch_panic::catch_panic;
use crate::corpus::cell::{Cell, NumberedRow, format_cell};
use crate::corpus::header::{HEADER_SEARCH_ROW_COUNT, TableHead};
use crate::corpus::{limits, location::SourceLocation, options::ReadOptions};
use crate::corpus::{opened_input::OpenedInput, pipeline::BatchSender};
use crate::corpus::{read_progress::ReadProgress, schema::Schema};
use crate::error::{CorpusError, Error, Result};

/// Excel keeps 15 significant digits.
const MAX_EXACT_INTEGER: f64 = 1e15;

const SECONDS_PER_DAY: f64 = 86_400.0;

/// calamine does not limit the decompressed size, so the caller must have checked it.
pub fn open_xlsx(
    name: &str,
    data: Bytes,
    options: &ReadOptions,
    progress: ReadProgress,
) -> Result<OpenedInput> {
    catch_panic(name, to_error, || {
        let compressed_size = data.len() as u64;
        let xlsx = Xlsx::new(Cursor::new(data)).map_err(|error| to_error(name, error))?;
        let name = name.to_owned();
        let mut workbook = Workbook { name: name.clone(), compressed_size, xlsx, progress };
        let Some(sheet) = workbook.select_sheet(options)? else { return Ok(OpenedInput::create_empty()) };
        let schema = Schema::new(&name, sheet.head.to_sample(), options)?;
        Ok(OpenedInput::new(
            schema.describe_corpus("Excel workbook"),
            Box::new(move |sender| {
                catch_panic(&name, to_error, || workbook.send_rows(sheet, schema, sender))
            }),
        ))
    })
}

fn to_error(name: &str, reason: impl ToString) -> Error {
    let remedy = "save it again as .xlsx, or as CSV";
    Error::located(name, CorpusError::CorruptFile { format: "workbook", reason: reason.to_string(), remedy })
}

struct Sheet {
    name: String,
    head: TableHead,
}

struct Workbook {
    name: String,
    compressed_size: u64,
    xlsx: Xlsx<Cursor<Bytes>>,
    progress: ReadProgress,
}

impl Workbook {
    /// The sheet that `options` names, or else the visible one whose header has the most roles.
    fn select_sheet(&mut self, options: &ReadOptions) -> Result<Option<Sheet>> {
        let mut sheets = self.xlsx.sheets_metadata().to_vec();
        sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
        if let Some(name) = options.sheet.clone() {
            if let Some(sheet) = sheets.iter().find(|sheet| sheet.name.to_lowercase() == name.to_lowercase())
            {
                return self.read_head(&sheet.name, options);
            }
            let sheets = sheets.into_iter().map(|sheet| sheet.name).collect();
            return Err(Error::located(&self.name, CorpusError::UnknownSheet { name, sheets }));
        }
        let mut candidates = Vec::new();
        for sheet in sheets.iter().filter(|sheet| sheet.visible == SheetVisible::Visible) {
            candidates.extend(self.read_head(&sheet.name, options)?);
        }
        let get_rank = |sheet: &Sheet| (sheet.head.has_text_column, sheet.head.role_count);
        let best_rank = candidates.iter().map(get_rank).max();
        candidates.retain(|sheet| Some(get_rank(sheet)) == best_rank);
        if candidates.len() > 1 {
            let sheets = candidates.into_iter().map(|sheet| sheet.name).collect();
            return Err(Error::located(&self.name, CorpusError::AmbiguousSheet { sheets }));
        }
        Ok(candidates.pop())
    }

    fn read_head(&mut self, sheet_name: &str, options: &ReadOptions) -> Result<Option<Sheet>> {
        let mut rows = Vec::new();
        self.for_each_row(sheet_name, &ReadProgress::default(), |row| {
            rows.push(format_cells(&row.cells));
            let is_complete = rows.len() >= HEADER_SEARCH_ROW_COUNT;
            Ok(if is_complete { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(TableHead::from_rows(rows, options).map(|head| Sheet { name: sheet_name.to_owned(), head }))
    }

    fn send_rows(&mut self, sheet: Sheet, schema: Schema, sender: &mut BatchSender) -> Result<()> {
        let name = self.name.clone();
        let header_rows = sheet.head.get_header_rows().to_vec();
        let mut batcher = sender.create_batcher(move |NumberedRow { number, cells }| {
            if cells.len() > 1 && header_rows.contains(&format_cells(&cells)) {
                return Ok(None);
            }
            let mut row: Vec<_> = (0..schema.columns.len()).map(|column| Cell::new(column, ())).collect();
            for cell in cells.into_iter().filter(|cell| cell.column < schema.columns.len()) {
                row[cell.column].value = cell.value;
            }
            let location = SourceLocation::Row(number);
            schema
                .build_document(row, &location)
                .map(Some)
                .map_err(|cause| location.locate_error(&name, cause))
        });
        let mut row_indices = 0..;
        self.for_each_row(&sheet.name, &self.progress.clone(), |row| {
            if row_indices.next() >= Some(sheet.head.header_range.end) {
                batcher.push(row.count_bytes(), row)?;
            }
            Ok(ControlFlow::Continue(()))
        })?;
        batcher.flush()
    }

    /// Visits the non-empty cells of each non-empty row.
    fn for_each_row(
        &mut self,
        sheet_name: &str,
        progress: &ReadProgress,
        mut visit: impl FnMut(NumberedRow) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let Self { name, compressed_size, xlsx, .. } = self;
        let mut reader = xlsx.worksheet_cells_reader(sheet_name).map_err(|error| to_error(name, error))?;
        progress.reset(reader.dimensions().end.0.into());
        let mut row = NumberedRow::default();
        let mut total_size = 0;
        while let Some(cell) = reader.next_cell().map_err(|error| to_error(name, error))? {
            let (row_index, column) = cell.get_position();
            if u64::from(row_index) + 1 != row.number && !row.cells.is_empty() {
                progress.advance(1);
                if visit(std::mem::take(&mut row))?.is_break() {
                    return Ok(());
                }
            }
            row.number = u64::from(row_index) + 1;
            limits::check_column_count(column as usize + 1)
                .map_err(|cause| SourceLocation::Row(row.number).locate_error(name, cause))?;
            let value = to_value(cell.get_value());
            let text = format_cell(&value);
            // Any number of cells can share one long string.
            total_size += text.len() as u64;
            limits::check_decompressed_size(name, total_size, *compressed_size)?;
            if !text.trim().is_empty() {
                row.cells.push(Cell::new(column as usize, value));
            }
        }
        if row.cells.is_empty() { Ok(()) } else { visit(row).map(drop) }
    }
}

fn format_cells(cells: &[Cell]) -> Vec<String> {
    let mut texts = vec![String::new(); cells.iter().map(|cell| cell.column + 1).max().unwrap_or(0)];
    for cell in cells {
        texts[cell.column] = format_cell(&cell.value).into_owned();
    }
    texts
}

fn to_value(data: &DataRef<'_>) -> Value {
    match data {
        DataRef::Empty => Value::Null,
        DataRef::Bool(flag) => (*flag).into(),
        DataRef::Int(number) => (*number).into(),
        DataRef::Float(number) if number.fract() == 0.0 && number.abs() < MAX_EXACT_INTEGER => {
            (*number as i64).into()
        }
        DataRef::Float(number) => (*number).into(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.as_str().into()
        }
        DataRef::Error(error) => error.to_string().into(),
        DataRef::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            format_days(time.as_f64()).into()
        }
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            let timestamp = format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}");
            timestamp.trim_end_matches(" 00:00:00").into()
        }
    }
}

/// A time of day or a duration, which Excel stores as a number of days.
fn format_days(days: f64) -> String {
    let seconds = (days.abs() * SECONDS_PER_DAY).round() as u64;
    let sign = if days < 0.0 { "-" } else { "" };
    format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}
