//! Errors of atomic writes and RON files.

/// A file cannot be replaced, or is not valid RON of the expected type.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum StorageError {
    #[error("the path is not a regular file; give the name of a file to write")]
    NotRegularFile,
    #[error("{reason}, so it was not overwritten; choose another name, or remove that file")]
    NotOverwritten { reason: String },
    #[error("the output is also the input; write to another file")]
    OutputIsInput,
    #[error("the output is inside the corpus directory, and would be read as part of it; write it elsewhere")]
    OutputInsideInput,
    #[error("another program overwrote a model or corpus while it was in use; run the command again")]
    TruncatedInUse,
    #[error("the file is empty; use another copy")]
    EmptyFile,
    #[error("the file is larger than {max_megabytes} MB; use a file that tdcs wrote")]
    FileTooLarge { max_megabytes: u64 },
    #[error("the file is not Unicode text; give a RON file encoded as UTF-8")]
    NotUnicode,
    #[error("this is a {found} file; give a {expected} file")]
    WrongRonType { expected: &'static str, found: String },
    #[error("values are nested over {max_depth} deep; use a file that tdcs wrote")]
    NestingTooDeep { max_depth: usize },
    #[error("{message}; replace {character:?} there with an ASCII space or quote")]
    ConfusableCharacter { message: String, character: char },
    #[error("{message}; correct the file there, or use another copy")]
    RonSyntax { message: String },
}
