//! Finds the arrays of records in an object that wraps them, as in `{"total": 2, "data": [{…}, {…}]}`.

use super::object::visit_object;
use super::splitter::{is_json, replace_non_finite};

/// Search engines nest their records, as in `hits.hits`.
const MAX_WRAPPER_DEPTH: usize = 3;
/// Each array is located by a pass over the text before it.
const MAX_ARRAY_COUNT: usize = 50;

pub struct WrappedArray {
    /// The keys that lead to it, separated by dots.
    pub path: String,
    /// Blank lines replace the text before it, so that line numbers stay correct.
    pub json: String,
}

/// The arrays of objects in `record`: those of the shallowest level that has any.
pub fn find_wrapped_arrays(record: &str, includes_nested: bool) -> Vec<WrappedArray> {
    let record = replace_non_finite(record);
    let mut arrays = Vec::new();
    let mut objects = vec![(String::new(), 0..record.len())];
    for _ in 0..if includes_nested { MAX_WRAPPER_DEPTH } else { 1 } {
        for (prefix, range) in std::mem::take(&mut objects) {
            let result = visit_object(&record[range], |key, entry| {
                let raw = entry.read_raw()?;
                let start = raw.as_ptr().addr() - record.as_ptr().addr();
                if raw.starts_with('{') {
                    objects.push((format!("{prefix}{key}."), start..start + raw.len()));
                } else if raw.starts_with('[') && is_json(raw.as_bytes()) && arrays.len() < MAX_ARRAY_COUNT {
                    let json = record[..start].matches('\n').chain([raw]).collect();
                    arrays.push(WrappedArray { path: format!("{prefix}{key}"), json });
                }
                Ok(())
            });
            if result.is_err() {
                return Vec::new();
            }
        }
        if !arrays.is_empty() {
            break;
        }
    }
    arrays
}
