//! Dates, periods and numbers.

use std::assert_matches;

use tdcs::error::MetadataError;
use tdcs::metadata::DateOrder::{DayFirst, MonthFirst};
use tdcs::metadata::{ColumnKind, DateSeries, DecimalMark, Period, WrittenDate, format_percentage};

fn parse_date(text: &str) -> Option<String> {
    WrittenDate::parse_text(text, DayFirst).map(|date| date.start.strftime("%F %T").to_string())
}

#[test]
fn parses_dates_as_people_write_them() {
    let cases: [(&str, &[&str]); 5] = [
        (
            "2015-02-24 00:00:00",
            &[
                "2015-02-24",
                "2015/2/24",
                "24.02.2015",
                "24/2/15",
                "24-Feb-15",
                "February 24th, 2015",
                "2015 Feb 24",
                "24. Februar 2015",
                "24 de febrero de 2015",
                "2015年2月24日",
                "20150224",
                "42059",
                " 2015-02-24 12:00 AM",
            ],
        ),
        (
            "2015-02-24 23:35:00",
            &[
                "24-02-2015 23:35",
                "2015-02-24T23:35:00.250Z",
                "2015-02-24 23:35:00 -0800",
                "2015-02-24T23:35+01:00",
                "24/02/2015 11:35 p.m.",
                "Tue Feb 24 23:35:00 +0000 2015",
                "Tue, 24 Feb 2015 23:35:00 GMT",
                "23:35 24-02-2015",
                "42059.982638889",
                "1424820900",
                "1424820900000",
            ],
        ),
        ("1996-01-01 00:00:00", &["1-Jan-96", "1996", "1996.0", "Jan-96", "1996-01", "01/1996", "1996///"]),
        ("2015-04-01 00:00:00", &["2015-Q2", "Q2 2015", "2015Q2", "April 2015", "2015 Apr-May"]),
        ("1790-01-08 00:00:00", &["1790-01-08", "January 8, 1790"]),
    ];
    for (expected, texts) in cases {
        texts.iter().for_each(|text| assert_eq!(parse_date(text).as_deref(), Some(expected), "{text}"));
    }
}

#[test]
fn rejects_other_text() {
    let texts = [
        "",
        "May",
        "12",
        "3.5",
        "2015-02-30",
        "31/31/2015",
        "11:35",
        "room 2015",
        "1-2",
        "10.0.0.1",
        "Q5 2015",
    ];
    texts.into_iter().for_each(|text| assert_eq!(parse_date(text), None, "{text}"));
}

#[test]
fn parses_random_text_without_panic() {
    let mut rng = fastrand::Rng::with_seed(1);
    let tokens =
        ["2015", "2", "24", "99999999999", "0", "-", "/", ":", " ", "+", ".", "pm", "Q", "Feb", "é", "T"];
    for _ in 0..20_000 {
        let text = String::from_iter((0..rng.usize(1..9)).map(|_| rng.choice(tokens).unwrap()));
        if let Some(date) = WrittenDate::parse_text(&text, MonthFirst) {
            assert!(date.to_range().contains(&date.start), "{text}");
        }
    }
}

#[test]
fn takes_date_order_from_column_before_option() {
    let parse_month = |values: &[&str], order| {
        DateSeries::parse_values(values, order).map(|series| series.times[0].unwrap().month())
    };
    assert_eq!(parse_month(&["03/04/2015", "24/02/2015"], Some(MonthFirst)), Ok(4));
    assert_eq!(parse_month(&["03/04/2015", "02/24/2015"], None), Ok(3));
    assert_eq!(parse_month(&["03/04/2015", "2015-02-24"], Some(MonthFirst)), Ok(3));
    assert_eq!(parse_month(&["03/03/2015", "04/04/2015"], None), Ok(3));
    for values in [&["03/04/2015", "2015-02-24"][..], &["03/04/2015", "24/02/2015", "02/24/2015"]] {
        assert_matches!(parse_month(values, None), Err(MetadataError::AmbiguousDates { example }) if example == "03/04/2015");
    }
}

#[test]
fn names_periods() {
    use Period::*;
    let time = WrittenDate::parse_text("2015-08-30 11:35", DayFirst).unwrap().start;
    let periods = [Hour, Day, Week, Month, Quarter, Year, Decade, Century];
    assert_eq!(
        periods.map(|period| period.format_label(time)),
        ["2015-08-30 11:00", "2015-08-30", "2015-08-24", "2015-08", "2015-Q3", "2015", "2010s", "2000s"]
    );
    assert_eq!(
        periods.map(|period| period.format_label(period.find_next_start(time))),
        ["2015-08-30 12:00", "2015-08-31", "2015-08-31", "2015-09", "2015-Q4", "2016", "2020s", "2100s"]
    );
}

#[test]
fn parses_numbers_with_either_decimal_mark() {
    for values in [["1,234.5", "-$2", "12.5%"], ["1.234,5", "−2 €", "12,5"]] {
        let mark = DecimalMark::detect_mark(values.into_iter());
        assert_eq!(values.map(|text| mark.parse_number(text)), [1234.5, -2.0, 12.5].map(Some));
    }
    for text in ["", "007", "1,2", "inf", "NaN", "3 stars"] {
        assert_eq!(DecimalMark::Point.parse_number(text), None, "{text}");
    }
}

#[test]
fn infers_column_kinds() {
    use ColumnKind::*;
    let cases: [(&str, &[&str], ColumnKind); 9] = [
        ("airline", &["United", "Delta"], Category),
        ("zip", &["02139", "94110", "60601", "10001"], Category),
        ("age", &["31", "NA", "4.5"], Number),
        ("price", &["1999", "2015"], Number),
        ("candidate", &["1999", "2015"], Number),
        ("PubYear", &["1999", "2015"], Date),
        ("start_date", &["42059", "42060.5"], Date),
        ("x", &["03/04/2015", "n/a"], Date),
        ("date", &[], Category),
    ];
    for (name, values, expected) in cases {
        assert_eq!(ColumnKind::infer_kind(name, values.iter().copied()), expected, "{name}");
    }
}

#[test]
fn rounds_no_share_to_none_or_all() {
    let shares = [0.0, 0.0001, 0.042, 0.42, 0.999, 1.0];
    assert_eq!(shares.map(format_percentage), ["0%", "<0.1%", "4.2%", "42%", ">99%", "100%"]);
}
