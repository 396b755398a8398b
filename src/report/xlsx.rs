//! The workbook: the rows, the counts and the codebook. A text is always a string cell, and so never a formula.

use std::io::{self, Write};
use std::path::Path;
use std::thread;

use jiff::civil::{DateTime, date};
use rust_xlsxwriter::{Format, Workbook, Worksheet, XlsxError};

use super::findings::Findings;
use super::rows::{Cell, RowTable, round_fraction};
use crate::analysis::{Breakdown, Tally};
use crate::error::MetadataError;
use crate::metadata::{ColumnKind, SERIAL_EPOCH};
use crate::{Error, Result};

/// Excel's limits.
const MAX_ROW_COUNT: u32 = 1 << 20;
const MAX_COLUMN_COUNT: usize = 1 << 14;
const MAX_CELL_UTF16_LENGTH: usize = 32_767;
const MAX_SIGNIFICANT_DIGITS: usize = 15;
/// Excel has no date before 1900, and counts a 29 February in that year.
const MIN_DATE: DateTime = date(1900, 3, 1).at(0, 0, 0, 0);
/// With more cells, a sheet's XML could exceed the 4 GB of a zip file without extensions.
const MAX_SMALL_CELL_COUNT: usize = 20_000_000;
const COLUMN_WIDTH: f64 = 18.0;
const TEXT_COLUMN_WIDTH: f64 = 70.0;

/// Streams the workbook to `output`, which `path` names in errors. Returns the number of truncated cells.
pub fn write_xlsx(findings: &Findings, output: &mut (impl Write + Send), path: &Path) -> Result<usize> {
    let table = RowTable::new(findings);
    if table.header.len() > MAX_COLUMN_COUNT {
        let cause = MetadataError::TooManyColumns { count: table.header.len(), max_count: MAX_COLUMN_COUNT };
        return Err(Error::located(path.display(), cause));
    }
    // A streaming workbook must own its writer, so it gets a pipe.
    let (mut reader, writer) = io::pipe().map_err(Error::from_io(path))?;
    thread::scope(|scope| {
        let copier = scope.spawn(move || io::copy(&mut reader, output));
        let result = WorkbookWriter::new(path).write_sheets(findings, &table, writer);
        copier.join().expect("copying does not panic").map_err(Error::from_io(path))?;
        result
    })
}

struct WorkbookWriter<'a> {
    workbook: Workbook,
    cells: CellWriter,
    path: &'a Path,
}

impl<'a> WorkbookWriter<'a> {
    fn new(path: &'a Path) -> Self {
        let cells = CellWriter {
            header: Format::new().set_bold().set_background_color("#E8EEF4"),
            share: Format::new().set_num_format("0.0%"),
            day: Format::new().set_num_format("yyyy-mm-dd"),
            time: Format::new().set_num_format("yyyy-mm-dd hh:mm:ss"),
            truncated_count: 0,
        };
        Self { workbook: Workbook::new(), cells, path }
    }

    fn write_sheets(
        mut self,
        findings: &Findings,
        table: &RowTable,
        output: io::PipeWriter,
    ) -> Result<usize> {
        let path = self.path;
        let locate_error = |error: XlsxError| Error::from_io(path)(io::Error::other(error));
        let row_count = findings.size.document_count;
        self.workbook.use_zip_large_file(row_count * table.header.len() > MAX_SMALL_CELL_COUNT);
        self.workbook.save_to_writer_start(output).map_err(locate_error)?;
        let rows_per_sheet = MAX_ROW_COUNT as usize - 1;
        self.start_row_sheet(table, 0, row_count.min(rows_per_sheet)).map_err(locate_error)?;
        let mut index = 0;
        table.for_each_row(|cells| {
            if index > 0 && index % rows_per_sheet == 0 {
                let count = (row_count - index).min(rows_per_sheet);
                self.start_row_sheet(table, index / rows_per_sheet, count).map_err(locate_error)?;
            }
            let sheet = self.workbook.worksheet_from_index(index / rows_per_sheet).map_err(locate_error)?;
            let row = (index % rows_per_sheet) as u32 + 1;
            index += 1;
            (0..)
                .zip(cells)
                .try_for_each(|(column, cell)| self.cells.write_cell(sheet, row, column, cell))
                .map_err(locate_error)
        })?;
        self.write_summaries(findings)
            .and_then(|()| self.workbook.save_to_writer_finish())
            .map_err(locate_error)?;
        Ok(self.cells.truncated_count)
    }

    fn start_row_sheet(&mut self, table: &RowTable, index: usize, row_count: usize) -> Result<(), XlsxError> {
        let sheet = self.workbook.add_worksheet_with_streaming()?;
        sheet.set_name(if index == 0 { "Documents".into() } else { format!("Documents {}", index + 1) })?;
        let last_column = table.header.len() as u16 - 1;
        sheet.set_used_range(0, 0, row_count as u32, last_column)?.autofilter(
            0,
            0,
            row_count as u32,
            last_column,
        )?;
        self.cells.write_header(sheet, &table.header, table.text_index)
    }

    fn write_summaries(&mut self, findings: &Findings) -> Result<(), XlsxError> {
        let unit = findings.get_unit_noun();
        let mut header = vec!["topic".to_owned(), "column".into(), "value".into(), format!("{unit}s")];
        header
            .extend(["matches (a guess)", "share", "estimate", "low (90%)", "high (90%)"].map(String::from));
        let sheet = self.workbook.add_worksheet().set_name("Counts")?;
        self.cells.write_header(sheet, &header, None)?;
        let mut rows = 1..;
        let mut write_tally = |names: [&str; 3], tally: &Tally| {
            let row = rows.next().unwrap_or_default();
            (0..)
                .zip(names)
                .try_for_each(|(column, name)| self.cells.write_text(sheet, row, column, name))?;
            sheet.write_row(row, 3, [tally.total.unit_count as f64, tally.matches.unit_count as f64])?;
            sheet.write_with_format(row, 5, tally.compute_match_share(), &self.cells.share)?;
            let bounds =
                tally.estimate.iter().flat_map(|estimate| [estimate.count, estimate.low, estimate.high]);
            sheet.write_row(row, 6, bounds.map(|count| count as f64)).map(drop)
        };
        let topics = &findings.subject.topics;
        let filter = findings.options.filter.to_string();
        let scope = if filter.is_empty() { "(all)" } else { &filter };
        topics
            .iter()
            .zip(&findings.totals)
            .try_for_each(|(topic, tally)| write_tally([topic.get_name(), "", scope], tally))?;
        let unmatched = findings.count_unmatched();
        write_tally(["(no topic)", "", scope], &unmatched)?;
        for Breakdown { grouping, tallies } in findings.breakdowns.iter().chain(&findings.trend) {
            for (topic, tallies) in topics.iter().zip(tallies) {
                for (group, tally) in grouping.groups.iter().zip(tallies) {
                    write_tally([topic.get_name(), &grouping.column_name, group.get_display_label()], tally)?;
                }
            }
        }
        self.write_codebook(findings)
    }

    fn write_codebook(&mut self, findings: &Findings) -> Result<(), XlsxError> {
        let sheet = self.workbook.add_worksheet().set_name("Codebook")?;
        let header =
            ["name", "keywords", "required", "excluded", "banned", "lambda", "delta", "threshold", "marks"];
        self.cells.write_header(sheet, &header.map(String::from), Some(1))?;
        for (row, topic) in (1..).zip(&findings.subject.topics) {
            let definition = topic.get_definition();
            let keywords = Vec::from_iter(definition.keywords.iter().map(ToString::to_string));
            self.cells.write_text(sheet, row, 0, topic.get_name())?;
            for (column, words) in
                (1..).zip([&keywords, &definition.required, &definition.excluded, &definition.banned])
            {
                self.cells.write_text(sheet, row, column, &words.join(", "))?;
            }
            let settings = [
                round_fraction(definition.get_lambda()),
                definition.get_delta() as f64,
                round_fraction(topic.scored.get_threshold()),
                definition.marks.len() as f64,
            ];
            sheet.write_row(row, 5, settings)?;
        }
        Ok(())
    }
}

struct CellWriter {
    header: Format,
    share: Format,
    day: Format,
    time: Format,
    truncated_count: usize,
}

impl CellWriter {
    /// The column at `wide_index` holds long text.
    fn write_header(
        &self,
        sheet: &mut Worksheet,
        names: &[String],
        wide_index: Option<usize>,
    ) -> Result<(), XlsxError> {
        sheet.set_freeze_panes(1, 0)?.set_column_range_width(0, names.len() as u16 - 1, COLUMN_WIDTH)?;
        if let Some(index) = wide_index {
            sheet.set_column_width(index as u16, TEXT_COLUMN_WIDTH)?;
        }
        sheet
            .write_row_with_format(0, 0, names.iter().map(|name| truncate_cell(name)), &self.header)
            .map(drop)
    }

    fn write_text(
        &mut self,
        sheet: &mut Worksheet,
        row: u32,
        column: u16,
        text: &str,
    ) -> Result<(), XlsxError> {
        let prefix = truncate_cell(text);
        self.truncated_count += usize::from(prefix.len() < text.len());
        sheet.write_string(row, column, prefix).map(drop)
    }

    /// A value becomes a number or a date only if nothing of what was written is lost.
    fn write_cell(
        &mut self,
        sheet: &mut Worksheet,
        row: u32,
        column: u16,
        cell: &Cell,
    ) -> Result<(), XlsxError> {
        match *cell {
            Cell::Match(is_match) => sheet.write_number(row, column, u8::from(is_match)),
            Cell::Fraction(fraction) => sheet.write_number(row, column, round_fraction(fraction)),
            Cell::Original { text, kind: ColumnKind::Number | ColumnKind::Date }
                if let Some(number) = parse_exact_number(text) =>
            {
                sheet.write_number(row, column, number)
            }
            Cell::Original { text, kind: ColumnKind::Date } if let Some(time) = parse_exact_time(text) => {
                let days = time.duration_since(SERIAL_EPOCH).as_secs_f64() / 86_400.0;
                sheet.write_number_with_format(
                    row,
                    column,
                    days,
                    if text.contains(':') { &self.time } else { &self.day },
                )
            }
            Cell::Original { text, .. } => return self.write_text(sheet, row, column, text),
        }
        .map(drop)
    }
}

fn parse_exact_number(text: &str) -> Option<f64> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let is_plain = digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
        && !matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..])
        && (digits.len() <= MAX_SIGNIFICANT_DIGITS || digits.contains('.'));
    text.parse().ok().filter(|_| is_plain)
}

/// ISO 8601 without a fraction of a second or an offset.
fn parse_exact_time(text: &str) -> Option<DateTime> {
    let is_plain =
        ["yyyy-mm-dd", "yyyy-mm-dd hh:mm", "yyyy-mm-dd hh:mm:ss"].map(str::len).contains(&text.len())
            && !text.get("yyyy-mm-dd".len()..)?.contains(['+', '-']);
    text.parse().ok().filter(|&time| is_plain && time >= MIN_DATE)
}

fn truncate_cell(text: &str) -> &str {
    if text.len() <= MAX_CELL_UTF16_LENGTH {
        return text;
    }
    let mut length = 0;
    let is_over_limit = |character: char| {
        length += character.len_utf16();
        length > MAX_CELL_UTF16_LENGTH
    };
    &text[..text.find(is_over_limit).unwrap_or(text.len())]
}
