//! A parameter value that its type allows but the algorithm does not.

use std::fmt::Display;

/// A parameter is out of range, or is not one of the accepted values.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{name}: {value} is not valid; expected {expected}")]
pub struct ParameterError {
    /// The parameter, as the library's types name it.
    pub name: &'static str,
    /// The rejected value.
    pub value: String,
    /// The accepted values.
    pub expected: String,
}

impl ParameterError {
    /// The parameter `name` has `value`, which is not among the `expected` ones.
    pub fn new(name: &'static str, value: impl Display, expected: impl Display) -> Self {
        Self { name, value: value.to_string(), expected: expected.to_string() }
    }
}
