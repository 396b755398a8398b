//! Seeded random tables and random corruption.

use fastrand::Rng;
use parquet::basic::Compression;
use serde_json::json;
use tdcs::corpus::ReadOptions;

use super::support::{get_ids, get_texts, read_corpus, read_with_options};
use super::writers::{
    Table, build_table, to_csv, to_gzip, to_jsonl, to_objects, to_parquet, to_tar, to_utf16, to_xlsx,
};

/// Strings that are syntax in at least one format.
const FRAGMENTS: [&str; 18] =
    ["a", "text", " ", "\"", "\"\"", ",", ";", "\t", "|", "\n", "\\", "{", "}", "[", "]", "é", "語", "NaN"];

fn generate_table(rng: &mut Rng, row_count: usize) -> Table {
    let generate_row = |id: usize| {
        let text: String = (0..rng.usize(..40)).map(|_| FRAGMENTS[rng.usize(..FRAGMENTS.len())]).collect();
        vec![format!("x{text}"), id.to_string()]
    };
    [build_table(&[&["text", "id"]]), (0..row_count).map(generate_row).collect()].concat()
}

fn serialize_in_each_format(table: &Table) -> Vec<(&'static str, Vec<u8>)> {
    let files: Vec<_> = table[1..].iter().map(|row| (&row[1], &row[0])).collect();
    vec![
        ("a.jsonl", to_jsonl(table).into()),
        ("a.json", format!("{:#}", json!(to_objects(table))).into()),
        ("a.csv", to_csv(table, b',').into()),
        ("a.csv", to_csv(table, b';').into()),
        ("a.tsv", to_utf16(&to_csv(table, b'\t'), u16::to_le_bytes)),
        ("a.csv.gz", to_gzip(to_csv(table, b','))),
        ("a.xlsx", to_xlsx(&[("Sheet1", table)])),
        ("a.parquet", to_parquet(table, Compression::UNCOMPRESSED)),
        ("a.tar", to_tar(&files)),
    ]
}

#[test]
fn round_trips_random_tables_in_every_format() {
    let mut rng = Rng::with_seed(4);
    // The last table spans many batches.
    for row_count in (1..60).chain([30_000]) {
        let table = generate_table(&mut rng, row_count);
        let get_column = |index: usize| table[1..].iter().map(|row| &*row[index]).collect::<Vec<_>>();
        for (name, bytes) in serialize_in_each_format(&table) {
            let documents = read_corpus(name, bytes);
            assert!(
                get_texts(&documents) == get_column(0) && get_ids(&documents) == get_column(1),
                "{name}, {row_count} rows"
            );
        }
    }
}

#[test]
fn names_file_in_errors_after_random_corruption() {
    let mut rng = Rng::with_seed(5);
    for (name, valid_bytes) in serialize_in_each_format(&generate_table(&mut rng, 6)) {
        let mut error_count = 0;
        for _ in 0..300 {
            let mut bytes = valid_bytes.clone();
            for _ in 0..rng.usize(1..4) {
                bytes[rng.usize(..valid_bytes.len())] = rng.u8(..);
            }
            if let Err(error) = read_with_options(name, bytes, &ReadOptions::default()) {
                assert!(error.to_string().contains(name), "{error}");
                error_count += 1;
            }
        }
        assert!(error_count > 0, "{name}");
    }
}
