//! `tdcs report`.

use std::collections::BTreeSet;

use calamine::{Data, Reader, Xlsx, open_workbook};
use serde_json::{Value, json};
use tdcs::corpus::Split;
use tdcs::session::Session;
use tdcs::{Distiller, QUIET};

use crate::common::{CITY_CORPUS, TestDirectory, assert_contains_all};
use crate::support::{DOCUMENT_COUNT, SESSION};

const TOPICS: &str = "-t water.ron -t roads.ron";
const MARKUP: &str = "<script>alert(1)</script>";
const FORMULA: &str = "=1+2";

fn get_district(index: usize) -> &'static str {
    ["North", "South", MARKUP, FORMULA][index % 4]
}

/// With the topics, and `corpus.jsonl`, whose rows have the columns `district`, `date` and `age`.
fn create_directory() -> TestDirectory {
    let directory = TestDirectory::new();
    let format_line = |(index, document): (usize, tdcs::Document)| {
        let date = format!("{}-{}-2025", 1 + index % 28, 1 + index % 5);
        let text = format!("{} {MARKUP}", document.text);
        let label = &document.labels[0];
        json!({"id": index, "label": label, "district": get_district(index), "text": text, "date": date, "age": index % 70}).to_string() + "\n"
    };
    let documents = CITY_CORPUS.generate_documents(DOCUMENT_COUNT).into_iter().enumerate();
    directory.write_file("corpus.jsonl", String::from_iter(documents.map(format_line)));
    directory.write_file("session.ron", SESSION);
    directory.run_command("distill session.ron --name water -o water.ron");
    directory.run_command("distill session.ron --name roads -o roads.ron");
    directory
}

/// The rows that `tdcs score` says match `topic`.
fn list_matches(directory: &TestDirectory, topic: &str) -> BTreeSet<usize> {
    let rows = directory.run_json_lines(&format!("score -t {topic}.ron corpus.jsonl --only-matches"));
    rows.iter().map(|row| row["id"].as_str().unwrap().parse().unwrap()).collect()
}

fn read_sheet(directory: &TestDirectory, name: &str) -> Vec<Vec<Data>> {
    let mut workbook: Xlsx<_> = open_workbook(directory.get_path("a.xlsx")).unwrap();
    assert!(workbook.worksheet_formula(name).unwrap().cells().all(|(.., formula)| formula.is_empty()));
    workbook.worksheet_range(name).unwrap().rows().map(<[Data]>::to_vec).collect()
}

#[test]
fn counts_what_score_matches() {
    let directory = create_directory();
    let [water, roads] = ["water", "roads"].map(|topic| list_matches(&directory, topic));
    for source in [&format!("corpus.jsonl {TOPICS}"), "session.ron"] {
        let report = directory.run_json(&format!("report {source} --by district --over date --where age<60"));
        let count_rows = |predicate: &dyn Fn(usize) -> bool| {
            (0..DOCUMENT_COUNT).filter(|&row| row % 70 < 60 && predicate(row)).count()
        };
        assert_eq!(report["documents"], count_rows(&|_| true));
        assert_eq!(report["unmatched"], count_rows(&|row| !water.contains(&row) && !roads.contains(&row)));
        let topic = &report["topics"][0];
        assert_eq!([&topic["name"], &topic["estimate"]], [&json!("water"), &Value::Null]);
        assert_eq!(topic["matches"], count_rows(&|row| water.contains(&row)));
        let groups = topic["groups"]["district"].as_array().unwrap();
        assert_eq!(groups.len(), 4);
        for group in groups {
            let is_member = |row| group["value"] == get_district(row);
            assert_eq!(group["documents"], count_rows(&is_member));
            assert_eq!(group["matches"], count_rows(&|row| is_member(row) && water.contains(&row)));
        }
        let build_period = |month: usize| {
            json!({
                "period": format!("2025-0{}", month + 1),
                "documents": count_rows(&|row| row % 5 == month),
                "matches": count_rows(&|row| row % 5 == month && water.contains(&row)),
            })
        };
        assert_eq!(topic["trend"], Value::from_iter((0..5).map(build_period)));
    }
}

#[test]
fn estimates_count_from_blind_check() {
    let directory = create_directory();
    let mut session = Session::load(directory.get_path("session.ron")).unwrap();
    let distiller = Distiller::new(session.to_source().open_with(None, QUIET).unwrap().model);
    let documents = distiller.get_model().get_documents();
    let topic = &mut session.topics[0];
    let ranker = distiller.distill(&topic.definition).unwrap().build_final_ranker().unwrap();
    let relevant = documents.get_label_documents(documents.find_label("water").unwrap());
    for _ in 0..documents.get_split_range(Split::Test).len() / 2 {
        let document = topic.check.sample_document(&ranker).unwrap().unwrap();
        topic.check.judge_document(&ranker, document, relevant.contains(&document)).unwrap();
    }
    session.save(directory.get_path("session.ron")).unwrap();

    for source in ["session.ron", "corpus.jsonl -t session.ron"] {
        let report = directory.run_json(&format!("report {source} --by district -o a.html"));
        let [low, high] =
            ["low", "high"].map(|key| report["topics"][0]["estimate"][key].as_u64().unwrap() as usize);
        assert!((low..=high).contains(&relevant.len()) && high - low < DOCUMENT_COUNT / 2, "{low} to {high}");
        assert!(
            report["topics"][0]["groups"]["district"][0]["estimate"]["high"].as_u64().unwrap() < high as u64
        );
        assert_eq!(report["topics"][1]["estimate"], Value::Null);
        assert_contains_all(
            &directory.read_text("a.html"),
            &[&format!("{low} to {high}"), "not checked", "blind judgements"],
        );
    }
}

#[test]
fn writes_page_with_escaped_text_or_without_text() {
    let directory = create_directory();
    let output = directory.run_command(
        &format!("report corpus.jsonl -t {MARKUP}=water.ron -o a.html").replace("</script>", ""),
    );
    assert_contains_all(&output, &["is a guess", "Wrote a.html"]);
    let page = directory.read_text("a.html");
    assert_contains_all(
        &page,
        &["By <bdi>district", "by month", "<mark>", "&lt;script&gt;alert(1)", "Method"],
    );
    assert!(!page.contains("<script") && !page.contains(directory.get_root().to_str().unwrap()));

    directory.run_command(&format!("report corpus.jsonl {TOPICS} --no-text -o a.html -o a.csv"));
    assert!(!directory.read_text("a.html").contains("<blockquote"));
    let header =
        "\u{feff}id,label,district,date,age,water_match,water_probability,roads_match,roads_probability\n";
    assert!(directory.read_text("a.csv").starts_with(header));
}

#[test]
fn writes_original_rows_with_matches() {
    let directory = create_directory();
    directory.run_command("build corpus.jsonl -o model.tdcs");
    directory.run_command(&format!("report model.tdcs {TOPICS} --where district!=South -o a.xlsx -o a.csv"));
    let water = list_matches(&directory, "water");
    let sheet = read_sheet(&directory, "Documents");
    let mut reader = csv::Reader::from_path(directory.get_path("a.csv")).unwrap();
    let records = Vec::from_iter(reader.records().map(Result::unwrap));
    let corpus = directory.read_text("corpus.jsonl");
    let lines =
        Vec::from_iter(corpus.lines().enumerate().filter(|&(index, _)| get_district(index) != "South"));
    assert_eq!([sheet.len() - 1, records.len()], [lines.len(); 2]);
    for (((index, line), cells), record) in lines.into_iter().zip(&sheet[1..]).zip(&records) {
        let row: Value = serde_json::from_str(line).unwrap();
        let get_cell = |key: &str| Data::String(row[key].as_str().unwrap().into());
        assert_eq!(cells[1..5], ["label", "district", "text", "date"].map(get_cell));
        let is_match = water.contains(&index);
        assert_eq!(cells[5..7], [(index % 70) as f64, f64::from(is_match)].map(Data::Float));
        assert_eq!(
            [&record[0], &record[3], &record[6]],
            [&index.to_string(), row["text"].as_str().unwrap(), &u8::from(is_match).to_string()]
        );
        assert_eq!(record[2].starts_with('\''), get_district(index) == FORMULA);
        assert!((0.0..=1.0).contains(&record[7].parse::<f64>().unwrap()));
    }
    let get_probabilities = |flag: &'static str| {
        records
            .iter()
            .filter(move |record| &record[6] == flag)
            .map(|record| record[7].parse::<f64>().unwrap())
    };
    assert!(get_probabilities("1").fold(1.0, f64::min) >= get_probabilities("0").fold(0.0, f64::max));
    let counts = read_sheet(&directory, "Counts");
    assert_eq!(
        counts[1][4],
        Data::Float(water.iter().filter(|&&row| get_district(row) != "South").count() as f64)
    );
    assert!(counts.iter().any(|row| row[2] == FORMULA));
    assert_eq!(
        read_sheet(&directory, "Codebook")[1][..2],
        ["water", "leak, pipe"].map(|text| Data::String(text.into()))
    );
}

#[test]
fn restores_joined_text_columns_and_keeps_long_values_exact() {
    let directory = create_directory();
    let long_text = "pipe leak é ".repeat(3000);
    let table = format!(
        "body,title,water_match,code\n\"pipe\r\nleak\",Burst main,x,12345678901234567890\n,Only a title,y,1\n{long_text},,z,2\n"
    );
    directory.write_file("table.csv", table);
    let output = directory.run_capturing_stderr(
        "report table.csv --text-column title --text-column body -t water.ron -o a.xlsx",
    );
    assert_contains_all(&output.stderr, &["a.xlsx", "1 cell"]);
    let sheet = Vec::from_iter(
        read_sheet(&directory, "Documents").iter().map(|row| Vec::from_iter(row.iter().map(Data::to_string))),
    );
    assert_eq!(sheet[0][..5], ["body", "title", "input_water_match", "code", "water_match"]);
    assert_eq!(sheet[1][..4], ["pipe\nleak", "Burst main", "x", "12345678901234567890"]);
    assert_eq!(sheet[2][..2], ["", "Only a title"]);
    assert_eq!(sheet[3][0].chars().count(), 32_767);
}

#[test]
fn counts_documents_and_passages_of_long_texts() {
    let directory = create_directory();
    let texts = Vec::from_iter(
        CITY_CORPUS.generate_documents(DOCUMENT_COUNT).into_iter().map(|document| document.text),
    );
    let format_line = |(index, texts): (usize, &[String])| {
        json!({"year": 2000 + index % 2, "text": texts.join("\n\n")}).to_string() + "\n"
    };
    directory.write_file("long.jsonl", String::from_iter(texts.chunks(12).enumerate().map(format_line)));
    directory.run_command("distill long.jsonl --passage-words 20 -k leak,pipe --name long -o long.ron");
    let passages = directory.run_json_lines("score -t long.ron long.jsonl --passages --only-matches");
    let ids = BTreeSet::from_iter(passages.iter().map(|row| row["id"].as_str()));
    let report = directory.run_json("report long.jsonl -t long.ron --over year -o a.csv");
    let topic = &report["topics"][0];
    assert_eq!(
        [&report["documents"], &topic["matches"], &topic["passage_matches"]],
        [20, ids.len(), passages.len()]
    );
    assert_eq!(topic["trend"][1]["documents"], 10);
    assert!(
        directory
            .read_text("a.csv")
            .starts_with("\u{feff}year,text,long_match,long_probability,long_share\n")
    );
    directory.assert_command_fails("report long.jsonl -t long.ron -t water.ron", &["passage length"]);
}

#[test]
fn asks_for_order_of_ambiguous_dates() {
    let directory = create_directory();
    directory.write_file("table.csv", "text,sent\npipe leak,03/04/2025\nbus lane,03/05/2025\n");
    let command = "report table.csv -t water.ron";
    directory
        .assert_command_fails(&format!("{command} --over sent"), &["\"sent\"", "03/04/2025", "--date-order"]);
    assert_contains_all(
        &directory.run_capturing_stderr(&format!("{command} -o a.html")).stderr,
        &["no trend", "03/04/2025"],
    );
    for (order, expected) in [("dmy", "2025-04"), ("mdy", "2025-03")] {
        let report =
            directory.run_json(&format!("{command} --over sent --period month --date-order {order}"));
        assert_eq!(report["topics"][0]["trend"][0]["period"], expected);
    }
}

#[test]
fn rejects_bad_requests_and_keeps_inputs() {
    let directory = create_directory();
    let table = "text,town\npipe leak,a\nbus lane,b\n";
    directory.write_file("table.csv", table);
    directory.assert_command_fails("report table.csv -t water.ron -o ./table.csv", &["table.csv"]);
    assert_eq!(directory.read_text("table.csv"), table);
    for (arguments, fragments) in [
        ("corpus.jsonl", ["no topic", "-t"]),
        ("session.ron -o a.pdf", ["a.pdf", ".html"]),
        ("session.ron --by town -o a.html", ["\"town\"", "\"district\""]),
        ("session.ron --over district -o a.html", ["\"district\"", "not dates"]),
        ("session.ron --where district=Nort -o a.html", ["\"Nort\"", "\"North\""]),
        ("corpus.jsonl -t water.ron -t water.ron", ["\"water\"", "NAME=FILE"]),
    ] {
        directory.assert_command_fails(&format!("report {arguments}"), &fragments);
    }
    assert!(!directory.get_path("a.html").exists());
    let output =
        directory.run_capturing_stderr("report session.ron --where age>99 --over date -o a.html -o a.xlsx");
    assert_contains_all(&output.stderr, &["no document", "age>99"]);
}
