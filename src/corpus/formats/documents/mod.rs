//! The text of Word and PDF files.

mod docx;
pub mod extract;
mod pdf;
mod pdf_font;
pub mod reader;
