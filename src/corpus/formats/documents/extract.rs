//! Text extraction by the kind of file.

use super::{docx, pdf};
use crate::corpus::formats::catch_panic::catch_silently;
use crate::corpus::location::RecordResult;

/// A file whose text is not its bytes.
#[derive(Clone, Copy, PartialEq)]
pub enum DocumentKind {
    Word,
    Pdf,
}

impl DocumentKind {
    /// `extension` is in lower case.
    pub fn from_extension(extension: &str) -> Option<Self> {
        match extension {
            "docx" | "docm" => Some(Self::Word),
            "pdf" => Some(Self::Pdf),
            _ => None,
        }
    }

    /// The paragraphs of a Word file or the pages of a PDF, without empty ones.
    pub fn extract_parts(self, bytes: &[u8]) -> RecordResult<Vec<String>> {
        self.extract_first_parts(bytes, usize::MAX)
    }

    /// A PDF's sentences continue across pages.
    pub fn get_part_separator(self) -> &'static str {
        if self == Self::Word { "\n\n" } else { "\n" }
    }

    /// False for a scan, and for a corrupt or password-protected file.
    pub fn has_text(self, bytes: &[u8]) -> bool {
        self.extract_first_parts(bytes, 1).is_ok_and(|parts| !parts.is_empty())
    }

    fn extract_first_parts(self, bytes: &[u8], min_count: usize) -> RecordResult<Vec<String>> {
        match self {
            Self::Word => docx::extract_paragraphs(bytes),
            Self::Pdf => catch_silently(|| pdf::extract_pages(bytes, min_count))
                .unwrap_or_else(|| Err(pdf::to_error("its content is inconsistent"))),
        }
    }
}
