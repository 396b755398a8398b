//! The counts of a report.

use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::subject::ReportSubject;
use crate::analysis::{Breakdown, Coverage, Grouping, Size, Tally, TopicMatches};
use crate::analysis::{TopicPair, compute_coverage, find_distinctive_words, group_by_period, group_by_value};
use crate::metadata::Period;
use crate::model::{DocumentSet, Filter};
use crate::{Error, Result};

/// The number of groups of one column in a table of data, which a program reads.
pub const MAX_DATA_GROUP_COUNT: usize = 1000;
const MAX_DISPLAY_GROUP_COUNT: usize = 50;
const DISTINCTIVE_WORD_COUNT: usize = 4;

/// What a report counts and shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReportOptions {
    /// The documents that count.
    pub filter: Filter,
    /// The columns whose values are groups.
    pub group_columns: Vec<String>,
    /// The column of dates for the trends.
    pub date_column: Option<String>,
    /// The trends' period. `None` chooses one that suits the range.
    pub period: Option<Period>,
    /// The heading. `None` is the corpus's file name.
    pub title: Option<String>,
    /// Whether to omit the documents' texts and titles, and every other column of free text.
    pub omits_text: bool,
}

/// The units that two topics share.
pub struct Overlap {
    /// The indices of the smaller topic and of the larger.
    pub topics: [usize; 2],
    /// The shared units, out of the smaller topic's matches.
    pub tally: Tally,
}

/// Each topic's counts in total, by group and over time. It serializes as `tdcs report --json`.
pub struct Findings {
    /// The topics.
    pub subject: ReportSubject,
    /// The documents that pass the filter.
    pub selection: DocumentSet,
    /// Their amount.
    pub size: Size,
    /// One for each topic.
    pub totals: Vec<Tally>,
    /// Overlaps, and what matches no topic.
    pub coverage: Coverage,
    /// One for each of the group columns.
    pub breakdowns: Vec<Breakdown>,
    /// If there is a date column.
    pub trend: Option<Breakdown>,
    /// Why the default date column gave no trend.
    pub trend_error: Option<Error>,
    /// With any default columns.
    pub options: ReportOptions,
}

impl Findings {
    /// Counts what `options` name.
    pub fn new(subject: &ReportSubject, options: &ReportOptions) -> Result<Self> {
        Self::count_topics(subject, options.clone(), MAX_DATA_GROUP_COUNT)
    }

    /// For a person to read: with fewer groups, and with the most suitable columns where `options` name none.
    pub fn for_display(subject: &ReportSubject, options: &ReportOptions) -> Result<Self> {
        Self::with_default_columns(subject, options, MAX_DISPLAY_GROUP_COUNT)
    }

    pub(super) fn with_default_columns(
        subject: &ReportSubject,
        options: &ReportOptions,
        max_group_count: usize,
    ) -> Result<Self> {
        let metadata = subject.model.get_metadata();
        let mut options = options.clone();
        let mut trend_error = None;
        if options.group_columns.is_empty() {
            options
                .group_columns
                .extend(metadata.list_group_columns().first().map(|column| column.get_name().into()));
        }
        if let (None, Some(column)) = (&options.date_column, metadata.find_date_column()) {
            trend_error = column.read_dates().err();
            options.date_column = trend_error.is_none().then(|| column.get_name().into());
        }
        Ok(Self { trend_error, ..Self::count_topics(subject, options, max_group_count)? })
    }

    fn count_topics(subject: &ReportSubject, options: ReportOptions, max_group_count: usize) -> Result<Self> {
        let model = &*subject.model;
        let metadata = model.get_metadata();
        let topics: Vec<TopicMatches> = subject.topics.iter().map(|topic| topic.matches.clone()).collect();
        let selection = options.filter.select_documents(metadata)?;
        let count_groups = |grouping| Breakdown::new(model, &topics, grouping);
        let mut breakdowns: Vec<Breakdown> = Vec::new();
        for name in &options.group_columns {
            let column = metadata.find_column(name)?;
            if breakdowns.iter().all(|breakdown| breakdown.grouping.column_name != column.get_name()) {
                breakdowns.push(count_groups(group_by_value(model, column, &selection, max_group_count)?));
            }
        }
        let date_column = options.date_column.as_ref().map(|name| metadata.find_column(name)).transpose()?;
        let periods = date_column.map(|column| group_by_period(model, column, &selection, options.period));
        let trend = periods.transpose()?.map(count_groups);
        let overall = count_groups(Grouping::from_selection(model, &selection));
        Ok(Self {
            subject: subject.clone(),
            trend_error: None,
            size: overall.grouping.groups[0].size,
            totals: overall.tallies.concat(),
            coverage: compute_coverage(model, &topics, &selection),
            selection,
            breakdowns,
            trend,
            options,
        })
    }

    /// For each group of `breakdown`, the words that set a topic's matches there apart.
    pub fn find_distinctive_words(
        &self,
        topic_index: usize,
        breakdown: &Breakdown,
    ) -> Result<Vec<Vec<String>>> {
        let matches = &self.subject.topics[topic_index].matches;
        find_distinctive_words(&self.subject.model, matches, &breakdown.grouping, DISTINCTIVE_WORD_COUNT)
    }

    /// The matches of the smaller topic of `pair` that the other shares.
    pub fn measure_overlap(&self, pair: &TopicPair) -> Overlap {
        let mut topics = pair.topics;
        topics.sort_by_key(|&index| self.totals[index].matches.unit_count);
        let total = self.totals[topics[0]].matches;
        Overlap {
            topics,
            tally: Tally { total, matches: Size { unit_count: pair.shared_count, ..total }, estimate: None },
        }
    }

    /// The index of the topic `name`.
    pub fn find_topic(&self, name: &str) -> Option<usize> {
        self.subject.topics.iter().position(|topic| topic.get_name() == name)
    }

    /// What matches no topic.
    pub fn count_unmatched(&self) -> Tally {
        Tally { total: self.size, matches: self.coverage.unmatched, estimate: None }
    }

    /// Whether the units of shares and estimates are passages, and not documents.
    pub fn has_passages(&self) -> bool {
        self.subject.model.get_sources().has_passages()
    }

    /// `document` or `passage`.
    pub fn get_unit_noun(&self) -> &'static str {
        if self.has_passages() { "passage" } else { "document" }
    }

    /// The number of selected documents that the trend omits.
    pub fn count_undated(&self) -> usize {
        self.trend.as_ref().map_or(0, |trend| self.size.document_count - trend.grouping.count_documents())
    }

    fn convert_topic(&self, index: usize) -> Value {
        let convert_groups = |breakdown: &Breakdown, key: &str| {
            let entries = breakdown.grouping.groups.iter().zip(&breakdown.tallies[index]);
            Value::from_iter(entries.map(|(group, tally)| {
                let mut object = json!({ key: group.label, "documents": tally.total.document_count });
                self.insert_counts(&mut object, tally);
                object
            }))
        };
        let mut object = json!({ "name": self.subject.topics[index].get_name(), "estimate": null });
        self.insert_counts(&mut object, &self.totals[index]);
        let groups =
            self.breakdowns.iter().map(|by| (by.grouping.column_name.clone(), convert_groups(by, "value")));
        object["groups"] = Map::from_iter(groups).into();
        object["trend"] = self.trend.as_ref().map_or(json!([]), |trend| convert_groups(trend, "period"));
        object
    }

    fn insert_counts(&self, object: &mut Value, tally: &Tally) {
        object["matches"] = tally.matches.document_count.into();
        if let Some(estimate) = tally.estimate {
            object["estimate"] = json!(estimate);
        }
        if self.has_passages() {
            object["passages"] = tally.total.unit_count.into();
            object["passage_matches"] = tally.matches.unit_count.into();
        }
    }
}

impl Serialize for Findings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = json!({
            "documents": self.size.document_count,
            "unmatched": self.coverage.unmatched.document_count,
            "topics": Vec::from_iter((0..self.totals.len()).map(|index| self.convert_topic(index))),
            "overlap": Vec::from_iter(self.coverage.pairs.iter().map(|pair| json!({
                "topics": pair.topics.map(|index| self.subject.topics[index].get_name()),
                "matches": pair.shared_count,
            }))),
            "period": self.trend.as_ref().map(|trend| trend.grouping.period),
            "undated": self.count_undated(),
        });
        if self.has_passages() {
            object["passages"] = self.size.unit_count.into();
        }
        object.serialize(serializer)
    }
}
