//! The default method.

pub mod iterate;
pub mod lexical;
pub mod measurements;
pub mod prf;
pub mod similar_words;
pub mod sparse_coding;
