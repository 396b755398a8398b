//! Filters.

use tdcs::Model;
use tdcs::model::Filter;

use super::support::build_file_model;
use crate::common::assert_error_contains;

const TABLE: &str = "id,text,Home Town,age,date,a=b
0,pipe leak,\"Paris, TX\",9,2015-01-31 23:59,x
1,pipe leak,Zürich,10,2015-02-01,y
2,pipe leak,Rock and Roll,10.0,2015-02-28 12:00,x
3,pipe leak, ZU\u{308}RICH,NA,2016-03-01,y
4,pipe leak,,100,,x
";

/// The ids, concatenated.
fn select_ids(model: &Model, filter: &str) -> tdcs::Result<String> {
    let selection = filter.parse::<Filter>()?.select_documents(model.get_metadata())?;
    let is_selected = |id: &&str| selection.contains(model.get_documents().find_document(id).unwrap());
    let ids = String::from_iter(["0", "1", "2", "3", "4"].into_iter().filter(is_selected));
    assert_eq!(selection.get_row_count(), ids.len());
    Ok(ids)
}

#[test]
fn selects_documents_by_type_of_column() {
    let model = build_file_model("a.csv", TABLE);
    for (filter, expected) in [
        ("", "01234"),
        ("home_town = zürich", "13"),
        ("Home Town!=zürich", "024"),
        ("Home Town=Paris, TX", "0"),
        ("Home Town='Paris, TX'|Zürich", "013"),
        ("Home Town=", "4"),
        ("Home Town~RIS", "0"),
        ("Home Town=Rock and Roll and age=10", "2"),
        ("age=10", "12"),
        ("age=9,100", "04"),
        ("age>9", "124"),
        ("age<=10", "012"),
        ("age=9..10", "012"),
        ("age=NA", "3"),
        ("date=2015-02", "12"),
        ("date<=2015", "012"),
        ("date>2015-01-31", "123"),
        ("date<2015-02-28 12:00", "01"),
        ("date=Feb 2015..2016", "123"),
        ("a=b=y AND date>=2016", "3"),
    ] {
        assert_eq!(select_ids(&model, filter).unwrap(), expected, "{filter}");
    }
}

#[test]
fn explains_invalid_filters() {
    let model = build_file_model("a.csv", TABLE);
    for (filter, fragments) in [
        ("Zürich", ["not a condition", "!="]),
        ("town=Zürich", ["\"town\"", "\"Home Town\""]),
        ("Home Town=Zurich", ["no document", "are \"Zürich\""]),
        ("Home Town>A", ["Home Town", "no order"]),
        ("age>old", ["\"old\"", "a number"]),
        ("date>soon", ["\"soon\"", "a date"]),
    ] {
        assert_error_contains(select_ids(&model, filter), &fragments);
    }
}
