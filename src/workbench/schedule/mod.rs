//! After every event: requests the query results that the screen needs, the most visible first, and cancels the rest.

mod findings;
mod request;
mod results;
mod review;
mod run;

pub use run::schedule_queries;
