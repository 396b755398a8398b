//! Codebooks as tables and trials files.

use tdcs::Definition;
use tdcs::codebook::read_codebook_table;
use tdcs::export::{TableFormat, format_codebook_table};

use crate::common::*;

fn read_table(file_name: &str, content: impl AsRef<[u8]>) -> tdcs::Result<Vec<Definition>> {
    let directory = TestDirectory::new();
    read_codebook_table(&directory.write_file(file_name, content))
}

#[test]
fn layouts_give_the_same_topics() {
    let expected = [
        Definition::new("water", ["leak", "burst pipe", "-soup"]).unwrap(),
        Definition::new("roads", ["pothole", "lane:0.5"]).unwrap(),
    ];
    let tables = [
        "name,keywords\nwater,\"leak, burst pipe, -soup\"\nroads,\"pothole, lane:0.5\"\n",
        "Codebook 2027;;\n\nKey words;Topic;Description\n\"leak\nburst pipe\n-soup\"; water ;Wet\npothole|lane:0.5;roads;\n",
        "label,keyword\nwater,leak\nroads,pothole\nwater,burst pipe\nwater,'-soup\nroads,lane:0.5\nwater,leak\n",
        "theme,terms\nwater,leak\n,burst pipe\n,-soup\nroads,pothole\n,lane:0.5\n",
        "Code,Name,Keyword 1,Keyword 2,Keyword 3\n1,water,leak,burst pipe,-soup\n2,roads,pothole,lane:0.5,\n",
        "name,keyword,keyword,keyword\nwater,leak,burst pipe,-soup\nroads,pothole,lane:0.5,\n",
        "name,keywords,,\nwater,leak,burst pipe,-soup\nroads,pothole,lane:0.5,\n",
        "name,keywords\nwater,leak, burst pipe,-soup\nroads,pothole,lane:0.5\n",
        "category,code,keywords\ncity,water,leak;burst pipe;-soup\ncity,roads,pothole;lane:0.5\n",
        "Thema,keywords\nwater,\"['leak', 'burst pipe', '-soup']\"\nroads,\"['pothole', 'lane:0.5']\"\n",
    ];
    for table in tables {
        assert_eq!(read_table("codes.csv", table).expect(table), expected, "{table}");
    }
    let trials = r#"{"label": "water", "keywords": ["leak", "burst pipe", "-soup"]}
        {"label": "roads", "keywords": "pothole, lane:0.5"}"#;
    assert_eq!(read_table("codes.jsonl", trials).unwrap(), expected);
}

#[test]
fn written_tables_read_back() {
    let mut definitions = [
        Definition::new("=1+1", ["-bike", "\"a, b\"", "straße:0.25", "engin*"]).unwrap(),
        Definition::new("007", ["car"]).unwrap(),
        Definition { name: "other".into(), ..Definition::default() },
    ];
    definitions[1].excluded = vec!["toy car".into(), "model".into()];
    definitions[1].banned = vec!["cheap".into()];
    for file_name in ["codes.csv", "codes.xlsx", "codes.jsonl"] {
        let bytes =
            format_codebook_table(&definitions, TableFormat::from_path(file_name.as_ref()).unwrap()).unwrap();
        assert_eq!(read_table(file_name, bytes).unwrap(), definitions, "{file_name}");
    }
    let csv = String::from_utf8(format_codebook_table(&definitions, TableFormat::Csv).unwrap()).unwrap();
    assert!(csv.starts_with("name,keywords,excluded,banned\n'=1+1,\"'-bike, "), "{csv}");
}

#[test]
fn bad_tables_name_the_cause() {
    let assert_fails =
        |table: &str, fragments| drop(assert_error_contains(read_table("codes.csv", table), fragments));
    assert_fails("water,leak\nroads,pothole\n", &["codes.csv", "water, leak", "name,keywords"]);
    assert_fails("name,description\nwater,Anything wet\n", &["name, description", "name,keywords"]);
    assert_fails("name,keywords,note\nwater,leak,pipe,wet\n", &["line 2", "column 4", "no header"]);
    assert_fails("name,keywords\nwater,leak\n,pothole|lane\n", &["line 3", "no name"]);
    assert_fails("name,keywords\n", &["no topic"]);
    assert_fails("name,keywords\n,leak\n", &["line 2", "no name"]);
    assert_fails("name,keywords\nwater,leak\nroads,lane:7\n", &["line 3", "lane:7"]);
    let rows = String::from_iter((0..501).map(|index| format!("topic {index},leak\n")));
    assert_fails(&format!("name,keywords\n{rows}"), &["more than 500 topics"]);
    assert_fails(&format!("name,keywords\n{}", "water,leak\n".repeat(400_000)), &["exceeds 4 MB"]);
}
