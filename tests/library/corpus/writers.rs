//! Writes tables in each format, without any of the reader's code.

use std::io::{Cursor, Write};
use std::sync::Arc;

use flate2::Compression;
use flate2::write::GzEncoder;
use parquet::data_type::{ByteArray, ByteArrayType};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;
use serde_json::Value;
use zip::write::SimpleFileOptions;

/// Rows of cells, the header first.
pub type Table = Vec<Vec<String>>;

pub fn build_table(rows: &[&[&str]]) -> Table {
    rows.iter().map(|row| row.iter().map(|&cell| cell.to_owned()).collect()).collect()
}

pub fn to_objects(table: &Table) -> Vec<Value> {
    table[1..].iter().map(|row| table[0].iter().cloned().zip(row.iter().cloned()).collect()).collect()
}

pub fn to_jsonl(table: &Table) -> String {
    to_objects(table).iter().map(|object| format!("{object}\n")).collect()
}

pub fn to_csv(table: &Table, delimiter: u8) -> String {
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).flexible(true).from_writer(Vec::new());
    table.iter().for_each(|row| writer.write_record(row).unwrap());
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

pub fn to_gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub fn to_utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(to_bytes).collect()
}

pub fn to_windows_1252(text: &str) -> Vec<u8> {
    encoding_rs::WINDOWS_1252.encode(text).0.into_owned()
}

/// A tar archive whose paths are stored as given, even `../x`.
pub fn to_tar(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (path, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..path.as_ref().len()].copy_from_slice(path.as_ref().as_bytes());
        header.set_size(bytes.as_ref().len() as u64);
        header.set_cksum();
        builder.append(&header, bytes.as_ref()).unwrap();
    }
    builder.into_inner().unwrap()
}

pub fn to_zip(entries: &[(String, String)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        writer.start_file(name.as_str(), SimpleFileOptions::default()).unwrap();
        writer.write_all(content.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// A workbook of named sheets. A cell that starts with `=` is stored as the number after it.
pub fn to_xlsx(sheets: &[(&str, &Table)]) -> Vec<u8> {
    const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let format_cell = |text: &String| match text.strip_prefix('=') {
        Some(number) => format!("<c><v>{number}</v></c>"),
        None => {
            let text = text.replace('&', "&amp;").replace('<', "&lt;");
            format!(r#"<c t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>"#)
        }
    };
    let format_relation = |id: usize, kind: &str, target: &str| {
        format!(r#"<Relationship Id="r{id}" Type="{RELATIONS}/{kind}" Target="{target}"/>"#)
    };
    let mut entries = Vec::new();
    let mut sheet_list = String::new();
    let mut relations = String::new();
    for (id, (name, table)) in (1..).zip(sheets) {
        let format_row =
            |row: &Vec<String>| format!("<row>{}</row>", row.iter().map(format_cell).collect::<String>());
        let rows: String = table.iter().map(format_row).collect();
        let path = format!("worksheets/sheet{id}.xml");
        entries.push((format!("xl/{path}"), format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")));
        sheet_list += &format!(r#"<sheet name="{name}" sheetId="{id}" r:id="r{id}"/>"#);
        relations += &format_relation(id, "worksheet", &path);
    }
    let root = format_relation(0, "officeDocument", "xl/workbook.xml");
    entries.extend([
        ("_rels/.rels".into(), format!("<Relationships>{root}</Relationships>")),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{relations}</Relationships>")),
        (
            "xl/workbook.xml".into(),
            format!(r#"<workbook xmlns:r="{RELATIONS}"><sheets>{sheet_list}</sheets></workbook>"#),
        ),
    ]);
    to_zip(&entries)
}

/// A Parquet file of string columns, in row groups of 250.
pub fn to_parquet(table: &Table, compression: parquet::basic::Compression) -> Vec<u8> {
    let fields: String = table[0].iter().map(|name| format!("required binary {name} (UTF8);")).collect();
    let schema = Arc::new(parse_message_type(&format!("message corpus {{ {fields} }}")).unwrap());
    let properties = Arc::new(WriterProperties::builder().set_compression(compression).build());
    let mut writer = SerializedFileWriter::new(Vec::new(), schema, properties).unwrap();
    for rows in table[1..].chunks(250) {
        let mut group = writer.next_row_group().unwrap();
        for index in 0..table[0].len() {
            let values: Vec<ByteArray> = rows.iter().map(|row| row[index].as_str().into()).collect();
            let mut column = group.next_column().unwrap().unwrap();
            column.typed::<ByteArrayType>().write_batch(&values, None, None).unwrap();
            column.close().unwrap();
        }
        group.close().unwrap();
    }
    writer.into_inner().unwrap()
}
