//! `tdcs reproduce`: the experiments of the TDCS paper, as Markdown.

mod accuracy;
mod command;
mod examples;
mod inputs;
mod published;
mod table;
mod timing;

pub use self::command::Reproduce;
