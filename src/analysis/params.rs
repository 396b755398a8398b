//! The tuned constants of groups, trends and distinctive words.

pub struct AnalysisParams {
    /// The shortest period is chosen that gives at most this many.
    pub max_period_count: usize,
    /// A longer period is chosen while the periods have fewer rows on average, and more than
    /// `min_period_count` would remain.
    pub min_rows_per_period: usize,
    pub min_period_count: usize,
    /// A trend's line skips a period below `min_rows_per_period` if the largest is this many times its size.
    pub negligible_period_ratio: usize,
    /// The share of rows at each end of a date range that may be errors, such as a placeholder of 1900.
    pub date_outlier_share: f64,
    /// A date is an outlier if its distance from the others is this many times their range.
    pub date_outlier_range_ratio: f64,
    /// The number of ranges into which a numeric column is cut, before their width is rounded up.
    pub number_bin_count: usize,
    /// The number of a topic's matches whose words are compared.
    pub distinctive_sample_size: usize,
    /// A rarer word could identify its author.
    pub min_distinctive_frequency: u32,
    /// The G statistic for p < .0001, since many words are tested.
    pub min_distinctive_statistic: f64,
}

pub const PARAMS: AnalysisParams = AnalysisParams {
    max_period_count: 60,
    min_rows_per_period: 20,
    min_period_count: 5,
    negligible_period_ratio: 10,
    date_outlier_share: 0.01,
    date_outlier_range_ratio: 4.0,
    number_bin_count: 12,
    distinctive_sample_size: 5000,
    min_distinctive_frequency: 3,
    min_distinctive_statistic: 15.14,
};
