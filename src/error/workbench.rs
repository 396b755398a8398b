//! Errors of the terminal workbench.

/// The workbench cannot start, or has rejected an input.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum WorkbenchError {
    #[error("the workbench needs an interactive terminal; run it in one")]
    NotATerminal,
    #[error("the corpus does not open without user input; open it in the workbench to see why")]
    InputRequired,
    #[error("{input:?} is not a valid number for this setting; type another")]
    InvalidNumber { input: String },
    #[error("this session needs that file; choose another name")]
    FileInUse,
}
