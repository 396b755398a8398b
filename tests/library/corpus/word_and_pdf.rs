//! Word and PDF files, alone and in directories and archives.

use super::support::{assert_rejected, get_ids, get_texts, open_path, read_corpus, read_with_options};
use super::writers::{to_tar, to_zip};
use crate::common::TestDirectory;

fn build_docx(body: &str) -> Vec<u8> {
    let xml = format!("<w:document xmlns:w=\"urn:w\"><w:body>{body}</w:body></w:document>");
    to_zip(&[("[Content_Types].xml".into(), "<Types/>".into()), ("word/document.xml".into(), xml)])
}

fn build_plain_docx(paragraphs: &[&str]) -> Vec<u8> {
    build_docx(&String::from_iter(
        paragraphs.iter().map(|text| format!("<w:p><w:r><w:t>{text}</w:t></w:r></w:p>")),
    ))
}

/// Every letter of `/F` is half as wide as the font size. `/X` is a form with the content `form`.
fn build_pdf(pages: &[&str], form: &str) -> Vec<u8> {
    let format_stream =
        |keys, content: &str| format!("<<{keys}/Length {}>>stream\n{content}\nendstream", content.len());
    let page_references = String::from_iter((0..pages.len()).map(|page| format!("{} 0 R ", 5 + 2 * page)));
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        format!(
            "<</Type/Pages/Kids[{page_references}]/Count {}/Resources<</Font<</F 3 0 R>>/XObject<</X 4 0 R>>>>>>",
            pages.len()
        ),
        format!(
            "<</Type/Font/Subtype/Type1/Encoding/WinAnsiEncoding/FirstChar 32/Widths[{}]>>",
            "500 ".repeat(224)
        ),
        format_stream("/Subtype/Form", form),
    ];
    for content in pages {
        objects.push(format!("<</Type/Page/Parent 2 0 R/Contents {} 0 R>>", objects.len() + 2));
        objects.push(format_stream("", content));
    }
    let size = objects.len() + 1;
    let mut pdf = "%PDF-1.4\n".to_owned();
    let mut table = format!("xref\n0 {size}\n0000000000 65535 f \n");
    for (object, number) in objects.iter().zip(1..) {
        table += &format!("{:010} 00000 n \n", pdf.len());
        pdf += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!("{pdf}{table}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{}\n%%EOF\n", pdf.len()).into()
}

const PAGE: &str = "BT /F 10 Tf 50 700 Td (burst pipe) Tj ET";

#[test]
fn joins_runs_and_omits_deleted_text() {
    let body = "<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>R&amp;D sal</w:t></w:r>\
        <w:del><w:r><w:delText>old</w:delText></w:r></w:del><w:moveFrom><w:r><w:t>moved</w:t></w:r></w:moveFrom>\
        <w:ins><w:r><w:t>ary</w:t><w:tab/><w:t>caf&#233;</w:t><w:instrText>PAGE</w:instrText></w:r></w:ins></w:p><w:p/>\
        <w:tbl><w:tr><w:tc><w:p><w:r><w:t>one</w:t><w:br/><w:t>two</w:t></w:r></w:p></w:tc></w:tr></w:tbl>";
    assert_eq!(get_texts(&read_corpus("a.docx", build_docx(body))), ["R&D salary\tcafé", "one\ntwo"]);
}

#[test]
fn splits_news_export_into_articles() {
    let bytes = build_plain_docx(&["Title", "Body", "End of Document", "Second", "End of Document"]);
    assert_eq!(get_texts(&read_corpus("a.docx", bytes)), ["Title\n\nBody", "Second"]);
}

#[test]
fn infers_spaces_and_line_breaks_from_glyph_positions() {
    let page = "BT /F 10 Tf 50 700 Td [(w)40(ater)-300(le)]TJ 37.6 0 Td (ak)Tj 14 0 Td (caf\\351)Tj \
                -51.6 -12 Td (in-)Tj 12 TL (sured)' 0 -40 Td (next)Tj ET";
    let documents = read_corpus("a.pdf", build_pdf(&[page, "", "/X Do"], PAGE));
    assert_eq!(get_texts(&documents), ["water leak café\nin-\nsured\n\nnext", "burst pipe"]);
}

#[test]
fn reads_one_document_for_each_file_and_reports_those_without_text() {
    let files = [
        ("a.DOCX", build_plain_docx(&["one", "two"])),
        ("b.pdf", build_pdf(&[PAGE, PAGE], "")),
        ("locked.docx", b"\xd0\xcf\x11\xe0".to_vec()),
        ("scan.pdf", build_pdf(&[""], "")),
    ];
    let directory = TestDirectory::new();
    files.iter().for_each(|(name, bytes)| _ = directory.write_file(&format!("files/{name}"), bytes));
    for path in [directory.get_path("files"), directory.write_file("files.tar", to_tar(&files))] {
        let corpus = open_path(&path).unwrap();
        assert!(corpus.get_progress().get_warning().unwrap().contains("locked.docx and 1 more"));
        let documents = corpus.collect_documents().unwrap();
        assert_eq!(get_ids(&documents), ["a.DOCX", "b.pdf"]);
        assert_eq!(get_texts(&documents), ["one\n\ntwo", "burst pipe\nburst pipe"]);
    }
}

#[test]
fn reads_tables_beside_their_documentation() {
    let directory = TestDirectory::new();
    directory.write_file("guide.pdf", build_pdf(&[PAGE], ""));
    directory.write_file("part.csv", "id,text\n1,one\n");
    assert_eq!(get_texts(&open_path(directory.get_root()).unwrap().collect_documents().unwrap()), ["one"]);
}

#[test]
fn rejects_scan_and_recursive_form() {
    assert_rejected("a.pdf", build_pdf(&[""], ""), &["OCR"]);
    assert_rejected("a.pdf", build_pdf(&["/X Do"], "/X Do"), &["32"]);
}

#[test]
fn never_panics_on_corrupt_file() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (name, original) in
        [("a.pdf", build_pdf(&[PAGE, "/X Do"], PAGE)), ("a.docx", build_plain_docx(&["one"]))]
    {
        for _ in 0..100 {
            let mut bytes = original.clone();
            bytes[rng.usize(5..original.len())] = rng.u8(..);
            bytes.truncate(rng.usize(..original.len() * 4));
            if let Err(error) = read_with_options(name, bytes, &Default::default()) {
                assert!(error.to_string().contains(name), "{error}");
            }
        }
    }
}
