//! Groups, periods, overlaps and distinctive words.

use std::collections::BTreeMap;

use tdcs::Model;
use tdcs::analysis::{Breakdown, Grouping, TopicMatches};
use tdcs::analysis::{compute_coverage, find_distinctive_words, group_by_period, group_by_value};
use tdcs::ids::DocumentIndex;
use tdcs::metadata::Period;
use tdcs::model::{DocumentSet, Filter};

use super::support::{build_column_model, build_file_model};
use crate::common::assert_error_contains;

fn select_documents(model: &Model, filter: &str) -> DocumentSet {
    filter.parse::<Filter>().unwrap().select_documents(model.get_metadata()).unwrap()
}

/// `label: size` for each group.
fn describe_groups(grouping: &Grouping) -> Vec<String> {
    grouping.groups.iter().map(|group| format!("{}: {}", group.label, group.size.document_count)).collect()
}

fn group_values(name: &str, values: &[impl AsRef<str>], max_group_count: usize) -> Vec<String> {
    let model = build_column_model(name, values);
    let column = model.get_metadata().find_column(name).unwrap();
    describe_groups(&group_by_value(&model, column, &select_documents(&model, ""), max_group_count).unwrap())
}

fn group_dates(values: &[impl AsRef<str>], period: Option<Period>) -> tdcs::Result<Grouping> {
    let model = build_column_model("when", values);
    group_by_period(&model, model.get_metadata().find_column("when")?, &select_documents(&model, ""), period)
}

/// A topic that matches the rows for which `is_match` holds.
fn build_matches(model: &Model, is_match: impl Fn(usize) -> bool) -> TopicMatches {
    let has_matching_row =
        |&unit: &DocumentIndex| is_match(model.get_documents().get_id(unit).parse().unwrap());
    TopicMatches::from_units(
        model,
        "topic",
        model.get_documents().get_all().iter().filter(has_matching_row).collect(),
        None,
    )
}

#[test]
fn orders_and_merges_values() {
    let towns = ["", "", "", "", "Zu\u{308}rich", " Zürich ", "Zürich", "Bern", "Bern", "Basel"];
    assert_eq!(group_values("town", &towns, 4), ["Zürich: 3", "Bern: 2", "Basel: 1", ": 4"]);
    assert_eq!(group_values("town", &towns, 2), ["Zürich: 3", "(3 other values): 7"]);
    assert_eq!(group_values("stars", &["10", "9", "NA", "10"], 9), ["9: 1", "10: 2", "NA: 1"]);
    assert_eq!(
        group_values("day", &["1 Feb 2015", "3 Jan 2015", ""], 9),
        ["3 Jan 2015: 1", "1 Feb 2015: 1", ": 1"]
    );
}

#[test]
fn cuts_many_numbers_into_round_ranges() {
    let ages = Vec::from_iter((18..45).map(|age| age.to_string()).chain(["99".into(), "n/a".into()]));
    let expected = ["10 to <20: 2", "20 to <30: 10", "30 to <40: 10", "40 to <50: 5", "90 to <100: 1", ": 1"];
    assert_eq!(group_values("age", &ages, 10), expected);
    assert_eq!(
        group_values("x", &["0.1", "0.3", "1.2"], 2),
        ["0.1 to <0.2: 1", "0.3 to <0.4: 1", "1.2 to <1.3: 1"]
    );
    assert_eq!(group_values("x", &["-1e308", "1e308", "5"], 2).len(), 3);
}

#[test]
fn chooses_period_that_suits_range() {
    let cases: [(&dyn Fn(usize) -> String, Period); 5] = [
        (&|index| format!("2015-02-17 {:02}:30", index % 10), Period::Hour),
        (&|index| format!("2015-02-{} {:02}:30", 17 + index % 8, index % 24), Period::Day),
        (&|index| format!("2015-{:02}-{:02}", 1 + index % 12, 1 + index % 28), Period::Month),
        (&|index| format!("{}", 2015 + index % 3), Period::Year),
        (&|index| format!("{}", 1790 + index), Period::Decade),
    ];
    for (format_date, expected) in cases {
        let grouping = group_dates(&Vec::from_iter((0..240).map(format_date)), None).unwrap();
        assert_eq!((grouping.period, grouping.count_documents()), (Some(expected), 240));
    }
}

#[test]
fn lists_empty_periods_and_omits_undated_rows() {
    let grouping =
        group_dates(&["2015-01-31 23:59", "2015-03-01", "", "2015-03-31"], Some(Period::Month)).unwrap();
    assert_eq!(describe_groups(&grouping), ["2015-01: 1", "2015-02: 0", "2015-03: 2"]);
    assert_error_contains(group_dates(&["1990", "2015"], Some(Period::Hour)), &["\"when\"", "longer period"]);
    assert_error_contains(group_dates(&["north", "south", "2015"], None), &["\"north\"", "not dates"]);
}

#[test]
fn sets_placeholder_date_aside() {
    let dates = (0..200).map(|index| format!("2015-{:02}-15", 1 + index % 5)).chain(["1900-01-01".into()]);
    let groups = describe_groups(&group_dates(&Vec::from_iter(dates), None).unwrap());
    assert_eq!(groups[..2], ["before 2015-01: 1", "2015-01: 40"]);
}

#[test]
fn counts_groups_and_overlaps_as_direct_count_does() {
    let mut rng = fastrand::Rng::with_seed(5);
    let towns = Vec::from_iter((0..300).map(|_| ["a", "b", "c", ""][rng.usize(..4)]));
    let flags = [0; 3].map(|_| Vec::from_iter((0..300).map(|_| rng.usize(..3) == 0)));
    let model = build_column_model("town", &towns);
    let topics = flags.each_ref().map(|flags| build_matches(&model, |row| flags[row]));
    let selection = select_documents(&model, "town!=b");
    let rows = || (0..300).filter(|&row| towns[row] != "b");

    let grouping =
        group_by_value(&model, model.get_metadata().find_column("town").unwrap(), &selection, 9).unwrap();
    let Breakdown { grouping, tallies } = Breakdown::new(&model, &topics, grouping);
    for (flags, tallies) in flags.iter().zip(tallies) {
        let mut expected = BTreeMap::<&str, [usize; 2]>::new();
        for row in rows() {
            let counts = expected.entry(towns[row]).or_default();
            *counts = [counts[0] + 1, counts[1] + usize::from(flags[row])];
        }
        let counts = tallies.iter().map(|tally| [tally.total.document_count, tally.matches.document_count]);
        assert_eq!(
            BTreeMap::from_iter(grouping.groups.iter().map(|group| &*group.label).zip(counts)),
            expected
        );
    }
    let coverage = compute_coverage(&model, &topics, &selection);
    let unmatched_count = rows().filter(|&row| flags.iter().all(|flags| !flags[row])).count();
    assert_eq!([coverage.unmatched.document_count, coverage.unmatched.unit_count], [unmatched_count; 2]);
    assert_eq!(coverage.pairs.len(), 3);
    for pair in coverage.pairs {
        assert_eq!(
            pair.shared_count,
            rows().filter(|&row| pair.topics.iter().all(|&index| flags[index][row])).count()
        );
    }
}

#[test]
fn finds_words_of_one_group_among_matches_only() {
    let format_row = |row: usize| {
        let town = ["north", "south"][row % 2];
        let word = [["frost", "basement"], ["tram", "tram"]][row / 100][row % 2];
        let filler = ["street", "kitchen", "garden", "school", "market"][row % 5];
        format!("{row},pipe leak {filler} {},{town}\n", if row % 4 == 1 { "" } else { word })
    };
    let model =
        build_file_model("a.csv", &format!("id,text,town\n{}", String::from_iter((0..200).map(format_row))));
    let column = model.get_metadata().find_column("town").unwrap();
    let grouping = group_by_value(&model, column, &select_documents(&model, ""), 9).unwrap();
    let words =
        find_distinctive_words(&model, &build_matches(&model, |row| row < 100), &grouping, 4).unwrap();
    assert_eq!(words, [["frost"], ["basement"]]);
}
