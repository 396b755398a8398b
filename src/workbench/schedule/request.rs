//! The macro that requests a query's result.

/// Calls `request_result` with a job that owns a clone of each captured value.
macro_rules! request {
    ($query:expr, $jobs:ident[$queue:ident], $key:expr, [$($captured:ident),*], $job:expr) => {{
        $(let $captured = std::sync::Arc::clone(&$captured);)*
        $query.request_result($jobs, $crate::workbench::jobs::JobQueue::$queue, $key, $job);
    }};
}

pub(super) use request;
