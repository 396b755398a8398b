//! The stored form of a column: its values' text, and one pair of LEB128 integers for each non-empty cell.
//!
//! The first integer is the number of empty cells before it. The second is `2 × code` for a value that has
//! occurred, or `2 × length + 1` for a new one, which takes the next code and the next bytes of the text.
//! So a column takes about its size in a CSV file at most, whether it is sparse, repetitive or all distinct.

use std::ops::Range;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::corpus::FieldRole;
use crate::error::MetadataError;
use crate::metadata::{ColumnKind, DateSeries};

const CONTINUATION_BIT: u8 = 0x80;

/// A column's entry in the JSON section of columns, with what has been decoded of it.
#[derive(Serialize, Deserialize)]
pub struct StoredColumn {
    pub name: String,
    pub role: FieldRole,
    pub kind: ColumnKind,
    pub value_count: usize,
    pub filled_count: usize,
    /// Byte ranges in the section of cells.
    pub text_range: Range<usize>,
    pub cell_range: Range<usize>,
    #[serde(skip)]
    pub decoded: OnceLock<DecodedColumn>,
    #[serde(skip)]
    pub numbers: OnceLock<Vec<Option<f64>>>,
    #[serde(skip)]
    pub dates: OnceLock<Result<DateSeries, MetadataError>>,
}

pub struct DecodedColumn {
    /// By row. Code 0 is the empty value.
    pub codes: Vec<u32>,
    /// The value of code `c` is at `offsets[c]..offsets[c + 1]` in the text.
    pub offsets: Vec<usize>,
}

pub enum CellValue {
    Repeated { code: u32 },
    New { byte_count: usize },
}

pub fn write_cell(output: &mut Vec<u8>, empty_count: usize, value: CellValue) {
    let token = match value {
        CellValue::Repeated { code } => 2 * code as usize,
        CellValue::New { byte_count } => 2 * byte_count + 1,
    };
    for mut integer in [empty_count, token] {
        while integer >= usize::from(CONTINUATION_BIT) {
            output.push(integer as u8 | CONTINUATION_BIT);
            integer >>= 7;
        }
        output.push(integer as u8);
    }
}

/// Yields the code of each row, and then 0 without end.
pub struct CellDecoder<'a> {
    bytes: &'a [u8],
    empty_count: usize,
    /// Of the values so far, as in [`DecodedColumn`].
    pub offsets: Vec<usize>,
}

impl<'a> CellDecoder<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let mut decoder = Self { bytes, empty_count: 0, offsets: vec![0, 0] };
        decoder.empty_count = decoder.read_integer();
        decoder
    }

    #[inline]
    pub fn read_code(&mut self) -> u32 {
        if self.empty_count > 0 {
            self.empty_count -= 1;
            return 0;
        }
        let token = self.read_integer();
        self.empty_count = self.read_integer();
        let next_code = self.offsets.len() - 1;
        if token % 2 == 1 {
            self.offsets.push(self.offsets[next_code].saturating_add(token / 2));
            return next_code as u32;
        }
        (token / 2).min(next_code - 1) as u32
    }

    /// 0 at the end.
    #[inline]
    fn read_integer(&mut self) -> usize {
        let mut integer = 0;
        for shift in (0..usize::BITS).step_by(7) {
            let byte = self.bytes.split_off_first().copied().unwrap_or(0);
            integer |= usize::from(byte & !CONTINUATION_BIT) << shift;
            if byte < CONTINUATION_BIT {
                break;
            }
        }
        integer
    }
}

/// The value of `code` in a column's `text`.
pub fn slice_value<'a>(text: &'a [u8], offsets: &[usize], code: u32) -> &'a str {
    let bytes = text.get(offsets[code as usize]..offsets[code as usize + 1]);
    str::from_utf8(bytes.unwrap_or_default()).unwrap_or_default()
}
