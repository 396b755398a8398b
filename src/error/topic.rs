//! Errors of keyword parsing and distillation.

/// A keyword is malformed, or a method lacks a capability.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum TopicError {
    #[error(
        "keyword {keyword:?}: confidence {confidence} is not above 0 and at most 1; write it as in car:0.5, \
         or put a keyword that contains a colon in double quotes"
    )]
    InvalidConfidence { keyword: String, confidence: f32 },
    #[error("keyword {keyword:?} is empty; enter a word, a phrase or a prefix such as engin*")]
    EmptyKeyword { keyword: String },
    #[error("keyword {keyword:?}: * is not attached to a word; write it as in engin*, *paid or wom*n")]
    MisplacedWildcard { keyword: String },
    #[error(
        "keyword {keyword:?} has unbalanced parentheses, a missing operator, or a negation inside it; write it as in \
         (bag OR case) AND lost, -found"
    )]
    MalformedExpression { keyword: String },
    #[error(
        "keyword {keyword:?}: the dash may be a bullet or a minus sign; remove it, or the space after it"
    )]
    AmbiguousDash { keyword: String },
    #[error(
        "rule {rule:?} has a negation, unbalanced parentheses or a missing operator; list what a match must have as \
         required, and what it must lack as excluded"
    )]
    MalformedRule { rule: String },
    #[error(
        "the definition's keywords, banned words, concepts, method, lambda, delta or marks were edited, which does \
         not change the weights; undo the edit, or import the file in the workbench to distill it again"
    )]
    EditedDefinition,
    #[error(
        "the definition's threshold {ignored} has no effect, and the topic's is {effective}; remove the first, \
         and edit the second"
    )]
    ConflictingThresholds { ignored: f32, effective: f32 },
    #[error(
        "word_weights: {text:?} is not one word; write a word and a number, and put phrases and wildcards in \
         literal_weights"
    )]
    NotOneWord { text: String },
    #[error("only the method tdcs produces word weights; set the method to tdcs")]
    NoWordWeights,
    #[error("only negative keywords match a document; add a keyword for what the topic is about")]
    OnlyNegativeKeywords,
}
