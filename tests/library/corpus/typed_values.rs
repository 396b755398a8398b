//! The typed cells of Parquet files and workbooks.

use std::sync::Arc;

use parquet::data_type::{ByteArrayType, DataType, FixedLenByteArrayType, FloatType, Int64Type};
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::parser::parse_message_type;
use rust_xlsxwriter::{Format, Workbook};
use serde_json::{Value, json};
use tdcs::corpus::ReadOptions;

use super::support::read_with_options;

fn read_first_row(name: &str, bytes: Vec<u8>) -> Value {
    let options = ReadOptions { keep_columns: true, ..Default::default() };
    let document = read_with_options(name, bytes, &options).unwrap().remove(0);
    document.columns.into_iter().map(|column| column.value).collect()
}

fn write_value<T: DataType>(group: &mut SerializedRowGroupWriter<Vec<u8>>, value: T::T) {
    let mut column = group.next_column().unwrap().unwrap();
    column.typed::<T>().write_batch(&[value], None, None).unwrap();
    column.close().unwrap();
}

#[test]
fn converts_logical_types_of_parquet() {
    let schema = "message corpus {
        required group post { required binary text (UTF8); required int64 seen (TIMESTAMP(NANOS,true)); }
        required int64 local (TIMESTAMP(MILLIS,false));
        required int64 time (TIME(NANOS,false));
        required fixed_len_byte_array(16) key (UUID);
        required float share;
    }";
    let schema = Arc::new(parse_message_type(schema).unwrap());
    let mut writer = SerializedFileWriter::new(Vec::new(), schema, Arc::default()).unwrap();
    let mut group = writer.next_row_group().unwrap();
    write_value::<ByteArrayType>(&mut group, "Dam".into());
    write_value::<Int64Type>(&mut group, 1_000_000_000_123_456_789);
    write_value::<Int64Type>(&mut group, 86_400_001);
    write_value::<Int64Type>(&mut group, 61_000_000_005);
    write_value::<FixedLenByteArrayType>(&mut group, b"0123456789abcdef".to_vec().into());
    write_value::<FloatType>(&mut group, 0.1);
    group.close().unwrap();
    let expected = json!([
        {"text": "Dam", "seen": "2001-09-09 01:46:40.123456789 +00:00"},
        "1970-01-02 00:00:00.001",
        "00:01:01.000000005",
        "30313233-3435-3637-3839-616263646566",
        0.1,
    ]);
    assert_eq!(read_first_row("a.parquet", writer.into_inner().unwrap()), expected);
}

#[test]
fn converts_times_and_durations_of_workbooks() {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, ["text", "time", "duration", "date"]).unwrap().write(1, 0, "Dam").unwrap();
    for (column, days, format) in [(1, 0.75, "hh:mm"), (2, 1.5, "[h]:mm:ss"), (3, 36526.0, "yyyy-mm-dd")] {
        sheet.write_with_format(1, column, days, &Format::new().set_num_format(format)).unwrap();
    }
    let expected = json!(["Dam", "18:00:00", "36:00:00", "2000-01-01"]);
    assert_eq!(read_first_row("a.xlsx", workbook.save_to_buffer().unwrap()), expected);
}
