//! Errors of the use cases in `operations`.

/// A request cannot be carried out on its inputs.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum OperationError {
    #[error("no keyword was given; add at least one")]
    NoKeywords,
    #[error("no topic was given; name a topic file, or give a session as the source")]
    NoTopics,
    #[error("the topics {:?} and {:?} differ in passage length; distill both on one model", names[0], names[1])]
    MixedUnits { names: [String; 2] },
    #[error("there is no topic {name:?}; choose from {}", names.join(", "))]
    UnknownTopic { name: String, names: Vec<String> },
    #[error("there are several topics; choose from {}", names.join(", "))]
    AmbiguousTopic { names: Vec<String> },
    #[error("no topic of the session has a keyword; add some in the workbench")]
    EmptySession,
    #[error("the baseline methods have no λ or δ; tune the method tdcs or paper")]
    UntunableMethod,
    #[error("no keyword matches a document; check their spelling")]
    NoKnownKeywords,
    #[error("the dev split lacks documents with the label or without; label more, or keep the defaults")]
    SingleClassDevSplit,
    #[error("the topic has no label and too few marks; mark three relevant documents and three others")]
    TooFewMarks,
}
