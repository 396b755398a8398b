//! Apache Parquet files. Only the required columns are read.

use std::fs::File;
use std::sync::Arc;

use parquet::basic::ConvertedType;
use parquet::errors::Result as ParquetResult;
use parquet::file::reader::{ChunkReader, FileReader, SerializedFileReader};
use parquet::record::Row;
use parquet::schema::types::Type;
use serde_json::Value;

use super::{buffered, catch_panic::catch_panic, parquet_value::convert_field};
use crate::corpus::cell::{Cell, NumberedRow, format_cell};
use crate::corpus::schema::Schema;
use crate::corpus::table_sample::{SAMPLE_RECORD_COUNT, TableSample};
use crate::corpus::{input::Input, limits, location::SourceLocation, options::ReadOptions};
use crate::corpus::{opened_input::OpenedInput, pipeline::BatchSender};
use crate::corpus::{read_progress::ReadProgress, stream::Stream};
use crate::error::{CorpusError, Error, Result};

const MAX_SAMPLE_BYTES: usize = 1 << 20;

pub fn open_parquet(
    input: &Input,
    stream: Stream,
    options: &ReadOptions,
    progress: ReadProgress,
) -> Result<OpenedInput> {
    let name = stream.name.clone();
    catch_panic(&name.clone(), to_error, || {
        let table = match buffered::get_uncompressed_path(input, &stream) {
            Some(path) => Table::open(&name, File::open(path).map_err(Error::from_io(path))?)?,
            None => Table::open(&name, buffered::read_all(input, stream)?)?,
        };
        let columns = table.fields.iter().map(|field| field.name().to_owned()).collect();
        let sample = TableSample::from_records(columns, &table.read_sample(), options);
        let schema = Schema::new(&name, sample, options)?;
        Ok(OpenedInput::new(
            schema.describe_corpus("Parquet"),
            Box::new(move |sender| {
                catch_panic(&name, to_error, || table.send_rows(schema, &progress, sender))
            }),
        ))
    })
}

fn to_error(name: &str, reason: impl ToString) -> Error {
    let remedy = "write it again, compressed with snappy, zstd, gzip or lz4";
    Error::located(
        name,
        CorpusError::CorruptFile { format: "Parquet file", reason: reason.to_string(), remedy },
    )
}

struct Table {
    name: String,
    compressed_size: u64,
    reader: Box<dyn FileReader>,
    /// The columns that can be read.
    fields: Vec<Arc<Type>>,
}

impl Table {
    fn open(name: &str, bytes: impl ChunkReader + 'static) -> Result<Self> {
        let compressed_size = bytes.len();
        let reader = SerializedFileReader::new(bytes).map_err(|error| to_error(name, error))?;
        let chunks = reader.metadata().row_groups().iter().flat_map(|group| group.columns());
        let size = chunks.map(|chunk| chunk.uncompressed_size().unsigned_abs()).fold(0, u64::saturating_add);
        limits::check_decompressed_size(name, size, compressed_size)?;
        let mut fields = reader.metadata().file_metadata().schema().get_fields().to_vec();
        // The parquet crate panics at a value of this type.
        fields.retain(|field| field.get_basic_info().converted_type() != ConvertedType::INTERVAL);
        Ok(Self { name: name.to_owned(), compressed_size, reader: Box::new(reader), fields })
    }

    /// The values of `columns` in each row.
    fn iter_rows(
        &self,
        columns: &[usize],
    ) -> ParquetResult<impl Iterator<Item = ParquetResult<Vec<Value>>> + use<'_>> {
        let fields = Vec::from_iter(columns.iter().map(|&column| Arc::clone(&self.fields[column])));
        let name = self.reader.metadata().file_metadata().schema().name();
        let projection = Type::group_type_builder(name).with_fields(fields.clone()).build()?;
        let convert_row = move |row: Row| {
            let values = row.into_columns().into_iter().zip(&fields);
            values.map(|((_, field), field_type)| convert_field(field, field_type)).collect()
        };
        Ok(self.reader.get_row_iter(Some(projection))?.map(move |row| row.map(&convert_row)))
    }

    /// An error is reported when the rows are read.
    fn read_sample(&self) -> Vec<Vec<Value>> {
        let rows = self.iter_rows(&Vec::from_iter(0..self.fields.len())).into_iter().flatten();
        let mut byte_count = 0;
        let is_within_limit = |row: &Vec<Value>| {
            let is_within_limit = byte_count < MAX_SAMPLE_BYTES;
            byte_count += row.iter().map(|value| format_cell(value).len()).sum::<usize>();
            is_within_limit
        };
        rows.map_while(Result::ok).take(SAMPLE_RECORD_COUNT).take_while(is_within_limit).collect()
    }

    fn send_rows(&self, schema: Schema, progress: &ReadProgress, sender: &mut BatchSender) -> Result<()> {
        progress.reset(self.reader.metadata().file_metadata().num_rows().unsigned_abs());
        let columns: Vec<_> = (0..self.fields.len()).filter(|&column| schema.is_required(column)).collect();
        let rows = self.iter_rows(&columns);

        let name = self.name.clone();
        let mut batcher = sender.create_batcher(move |NumberedRow { number, cells }| {
            let location = SourceLocation::Row(number);
            schema.build_document(cells, &location).map_err(|cause| location.locate_error(&name, cause))
        });
        let mut total_size = 0;
        for (row, number) in rows.map_err(|error| to_error(&self.name, error))?.zip(1..) {
            let row = row.map_err(|error| to_error(&format!("{}, row {number}", self.name), error))?;
            let cells = columns.iter().zip(row).map(|(&column, value)| Cell { column, value });
            let row = NumberedRow { number, cells: cells.collect() };
            let size = row.count_bytes();
            // Dictionary and run-length encodings expand far beyond the sizes that the file declares.
            total_size += limits::RECORD_OVERHEAD_BYTES.max(size) as u64;
            limits::check_decompressed_size(&self.name, total_size, self.compressed_size)?;
            progress.advance(1);
            batcher.push(size, row)?;
        }
        batcher.flush()
    }
}
