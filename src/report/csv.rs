//! The table of rows as CSV.

use std::io::Write;
use std::path::Path;

use super::findings::Findings;
use super::rows::{Cell, RowTable, round_fraction};
use crate::export::CsvRow;
use crate::{Error, Result};

/// `path` names `output` in errors.
pub fn write_csv(findings: &Findings, output: &mut impl Write, path: &Path) -> Result<()> {
    let table = RowTable::new(findings);
    // Without the byte order mark, Excel reads UTF-8 as a legacy encoding.
    let mut line = Vec::from("\u{FEFF}");
    let mut header = CsvRow::new(&mut line);
    table.header.iter().for_each(|name| header.push_text(name));
    header.finish();
    output.write_all(&line).map_err(Error::from_io(path))?;
    table.for_each_row(|cells| {
        line.clear();
        let mut row = CsvRow::new(&mut line);
        for cell in cells {
            match *cell {
                Cell::Original { text, .. } => row.push_text(text),
                Cell::Match(is_match) => row.push_text(if is_match { "1" } else { "0" }),
                Cell::Fraction(fraction) => row.push_number(round_fraction(fraction) as f32),
            }
        }
        row.finish();
        output.write_all(&line).map_err(Error::from_io(path))
    })
}
